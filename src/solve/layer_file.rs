//! One layer on disk: a sealed header, then blocks that can each be read alone.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Question;
use super::arrangements::Layout;
use super::fixed_point::Answer;
use super::pairs::Pairs;
use crate::error::{mistake, require};
use crate::files::sealed::Format;
use crate::game::Rules;
use crate::game::board::ALL;
use crate::{Error, Result, files};

const FORMAT: Format = Format { name: "table", magic: *b"LAOHUTBL", version: 1 };
pub const BLOCK_ROWS: usize = 512;
const ROW_BYTES: usize = size_of::<Pairs>();
const MAX_HEADER_BYTES: u32 = 16_000_000;
const ZSTD_LEVEL: i32 = 1;

/// How a layer's positions come out. Mirror images are counted separately.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub children: u8,
    pub positions: u64,
    pub children_win_tigers_to_move: u64,
    pub children_win_children_to_move: u64,
    pub tigers_win_tigers_to_move: u64,
    pub tigers_win_children_to_move: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    rules: Rules,
    counts: Counts,
    /// One for each [`Question`].
    indices: [Index; 2],
}

#[derive(Serialize, Deserialize)]
struct Index {
    /// The rarer answer is what is stored, since rows of zeros take no room.
    inverted: bool,
    /// Each block's length and CRC-32. A block of zeros has no bytes.
    blocks: Vec<(u32, u32)>,
}

/// An answer, compressed.
pub struct Packed {
    index: Index,
    blocks: Vec<Vec<u8>>,
}

impl Packed {
    pub fn new(mut answer: Answer, layout: &Layout) -> Result<Self> {
        let inverted = answer.with_children_to_move > answer.positions / 2;
        if inverted {
            layout.split(&mut answer.rows).into_par_iter().zip(&layout.groups).for_each(
                |(rows, group)| {
                    let in_the_field = Pairs::within(ALL & !group.field);
                    for (row, filling) in rows.iter_mut().zip(&layout.fillings(group).all) {
                        *row = in_the_field & filling.pairs & !*row;
                    }
                },
            );
        }
        let blocks =
            answer.rows.par_chunks(BLOCK_ROWS).map(compress).collect::<io::Result<Vec<_>>>();
        let blocks =
            blocks.map_err(|cause| Error::Failure(format!("cannot compress a table: {cause}")))?;
        let sizes = blocks.iter().map(|block| (block.len() as u32, crc32fast::hash(block)));
        Ok(Self { index: Index { inverted, blocks: sizes.collect() }, blocks })
    }
}

/// The same byte of successive rows is much alike, so a block holds all first bytes, then all
/// second bytes, and so on.
fn compress(rows: &[Pairs]) -> io::Result<Vec<u8>> {
    if rows.iter().all(|row| *row == Pairs::NONE) {
        return Ok(Vec::new());
    }
    let mut bytes = [[0; BLOCK_ROWS]; ROW_BYTES];
    for (index, row) in rows.iter().enumerate() {
        let row = row.0.map(u32::to_le_bytes);
        bytes.iter_mut().zip(row.as_flattened()).for_each(|(column, &byte)| column[index] = byte);
    }
    let mut compressed = zstd::bulk::compress(bytes.as_flattened(), ZSTD_LEVEL)?;
    compressed.shrink_to_fit();
    Ok(compressed)
}

/// A block as it is stored, without its compression.
pub struct Block {
    bytes: Vec<u8>,
    inverted: bool,
}

impl Block {
    /// Pairs that would stand on a child may be in the set or not.
    pub fn row(&self, index: usize) -> Pairs {
        let mut row = Pairs::NONE;
        for (word, columns) in row.0.iter_mut().zip(self.bytes.as_chunks::<{ 4 * BLOCK_ROWS }>().0)
        {
            *word = u32::from_le_bytes([0, 1, 2, 3].map(|byte| columns[byte * BLOCK_ROWS + index]));
        }
        if self.inverted { !row } else { row }
    }
}

pub struct LayerFile {
    path: PathBuf,
    file: Mutex<File>,
    header: Header,
    /// Where each block starts, for the first question and then the second.
    starts: Vec<u64>,
}

impl LayerFile {
    pub fn path(folder: &Path, children: u8) -> PathBuf {
        folder.join(format!("children-{children:02}.table"))
    }

    pub fn write(
        folder: &Path,
        rules: Rules,
        counts: Counts,
        [win, survive]: [Packed; 2],
    ) -> Result<()> {
        let header = FORMAT.seal(&Header { rules, counts, indices: [win.index, survive.index] })?;
        let start = [(header.len() as u32).to_le_bytes().to_vec(), header];
        let parts: Vec<Vec<u8>> =
            start.into_iter().chain(win.blocks).chain(survive.blocks).collect();
        files::write(&Self::path(folder, counts.children), parts.concat())
    }

    /// Reads the header alone.
    pub fn open(folder: &Path, children: u8) -> Result<Self> {
        let path = Self::path(folder, children);
        let mut file = File::open(&path).map_err(|cause| Error::reading(&path, &cause))?;
        let bytes = read_header(&mut file).map_err(|_| damaged(&path))?;
        let header: Header =
            FORMAT.open(&bytes).map_err(|error| match FORMAT.is_newer(&bytes) {
                true => error.at(path.display()),
                false => damaged(&path),
            })?;
        let mut starts = vec![4 + bytes.len() as u64];
        for &(length, _) in header.indices.iter().flat_map(|index| &index.blocks) {
            starts.push(starts[starts.len() - 1] + u64::from(length));
        }
        let is_whole = file.metadata().is_ok_and(|metadata| Some(&metadata.len()) == starts.last());
        require!(is_whole && header.counts.children == children, "{}", damaged(&path));
        Ok(Self { path, file: Mutex::new(file), header, starts })
    }

    pub const fn rules(&self) -> &Rules {
        &self.header.rules
    }

    pub const fn counts(&self) -> Counts {
        self.header.counts
    }

    pub fn block(&self, question: Question, number: usize) -> Result<Block> {
        let Index { inverted, blocks } = &self.header.indices[question as usize];
        let &(length, checksum) = blocks.get(number).ok_or_else(|| damaged(&self.path))?;
        let read = || -> io::Result<Vec<u8>> {
            let mut bytes = vec![0; length as usize];
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = question as usize * self.header.indices[0].blocks.len();
            file.seek(SeekFrom::Start(self.starts[earlier + number]))?;
            file.read_exact(&mut bytes)?;
            drop(file);
            if crc32fast::hash(&bytes) != checksum {
                return Err(io::ErrorKind::InvalidData.into());
            }
            zstd::bulk::decompress(&bytes, BLOCK_ROWS * ROW_BYTES)
        };
        let bytes =
            if length == 0 { Vec::new() } else { read().map_err(|_| damaged(&self.path))? };
        Ok(Block { bytes, inverted: *inverted })
    }

    /// One question's rows, whole.
    pub fn rows(&self, question: Question, layout: &Layout) -> Result<Vec<Pairs>> {
        let mut rows = vec![Pairs::NONE; layout.rows()];
        rows.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(number, rows)| {
            let block = self.block(question, number)?;
            rows.iter_mut().enumerate().for_each(|(index, row)| *row = block.row(index));
            Ok(())
        })?;
        Ok(rows)
    }
}

fn read_header(file: &mut File) -> io::Result<Vec<u8>> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    file.read_exact(&mut length)?;
    file.take(u32::from_le_bytes(length).min(MAX_HEADER_BYTES).into()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn damaged(path: &Path) -> Error {
    mistake!(
        "{} is cut off, altered or no laohu table; delete it and run `laohu solve` again",
        path.display()
    )
}
