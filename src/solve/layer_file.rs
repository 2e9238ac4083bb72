//! One layer on disk: a sealed header, then its blocks.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Question;
use super::arrangements::Layout;
use super::blocks::{BLOCK_ROWS, Block, Index, Packed};
use super::pairs::TigerPairs;
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::storage::files::Folder;
use crate::storage::files::sealed::Format;
use crate::{Error, Result};

const FORMAT: Format = Format { name: "table", magic: *b"LAOHUTBL", version: 1 };
const MAX_HEADER_BYTES: u32 = 16_000_000;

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

pub struct LayerFile {
    path: PathBuf,
    file: Mutex<File>,
    header: Header,
    /// Where each block starts, for the first question and then the second.
    starts: Vec<u64>,
}

impl LayerFile {
    pub fn path(folder: &Path, children: u8) -> PathBuf {
        folder.join(Self::name(children))
    }

    fn name(children: u8) -> String {
        format!("children-{children:02}.table")
    }

    pub fn write(
        folder: &Folder,
        rules: Rules,
        counts: Counts,
        [win, survive]: [Packed; 2],
    ) -> Result<()> {
        let header = FORMAT.seal(&Header { rules, counts, indices: [win.index, survive.index] })?;
        let start = [(header.len() as u32).to_le_bytes().to_vec(), header];
        let parts: Vec<Vec<u8>> =
            start.into_iter().chain(win.blocks).chain(survive.blocks).collect();
        folder.write(Self::name(counts.children), parts.concat())
    }

    /// Reads the header alone.
    pub fn open(folder: &Path, children: u8) -> Result<Self> {
        let path = Self::path(folder, children);
        let mut file = File::open(&path).map_err(|cause| Error::reading(&path, &cause))?;
        let bytes = read_header(&mut file).map_err(|_| damaged(&path))?;
        let header: Header = match FORMAT.unseal(&bytes) {
            Ok((1, payload)) => FORMAT.decode(payload).map_err(|_| damaged(&path))?,
            Err(error) if FORMAT.is_newer(&bytes) => return Err(error.at(path.display())),
            _ => return Err(damaged(&path)),
        };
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
            Ok(bytes)
        };
        let stored = if length == 0 { Ok(Vec::new()) } else { read() };
        stored
            .and_then(|bytes| Block::decompress(&bytes, *inverted))
            .map_err(|_| damaged(&self.path))
    }

    /// Reads every block, to find any damage.
    pub fn verify(&self) -> Result<()> {
        [Question::CanWin, Question::CanSurvive].into_iter().try_for_each(|question| {
            let blocks = 0..self.header.indices[question as usize].blocks.len();
            blocks.into_par_iter().try_for_each(|number| self.block(question, number).map(drop))
        })
    }

    /// Whether an error of this module says that this layer is damaged.
    pub fn is_damage(error: &Error, folder: &Path, children: u8) -> bool {
        *error == damaged(&Self::path(folder, children))
    }

    /// One question's rows, whole.
    pub fn rows(&self, question: Question, layout: &Layout) -> Result<Vec<TigerPairs>> {
        let mut rows = vec![TigerPairs::NONE; layout.rows()];
        rows.par_chunks_mut(BLOCK_ROWS).enumerate().try_for_each(|(number, rows)| {
            let block = self.block(question, number)?;
            rows.iter_mut().enumerate().for_each(|(index, row)| *row = block.row(index));
            Result::<()>::Ok(())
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
    bad_input!(
        "{} is cut off, altered or no laohu table; solving again in that folder mends it",
        path.display()
    )
}
