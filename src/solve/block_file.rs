//! A file about one layer: a sealed header, then compressed blocks for each of the two questions.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use positioned_io::ReadAt;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Question;
use crate::engine::error::{bad_input, failure, require};
use crate::engine::game::Rules;
use crate::storage::files::Folder;
use crate::storage::files::sealed::Format;
use crate::{Error, Result};

const MAX_HEADER_BYTES: u32 = 16_000_000;

/// Each block's length and CRC-32.
pub type BlockList = Vec<(u32, u32)>;

pub fn block_list(blocks: &[Vec<u8>]) -> BlockList {
    blocks.iter().map(|block| (block.len() as u32, crc32fast::hash(block))).collect()
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    const ZSTD_LEVEL: i32 = 1;
    let compressed = zstd::bulk::compress(bytes, ZSTD_LEVEL);
    let compressed = compressed.map_err(|cause| failure!("cannot compress a table: {cause}"))?;
    // zstd reserves room for the worst case, and an allocator need not give that back.
    Ok(compressed.as_slice().to_vec())
}

pub trait Header: Serialize + DeserializeOwned + Sync {
    const FORMAT: Format;
    const EXTENSION: &str;
    /// The size of a whole block without its compression.
    const BLOCK_BYTES: usize;

    fn rules(&self) -> &Rules;
    fn children(&self) -> u8;
    fn blocks(&self, question: Question) -> &BlockList;
}

pub struct BlockFile<H> {
    path: PathBuf,
    /// Reads name their place, since a fork shares the file's own.
    file: File,
    pub header: H,
    /// Where each block starts, for the first question and then the second.
    starts: Vec<u64>,
}

impl<H: Header> BlockFile<H> {
    pub fn path(folder: &Path, children: u8) -> PathBuf {
        folder.join(Self::name(children))
    }

    fn name(children: u8) -> String {
        format!("children-{children:02}.{}", H::EXTENSION)
    }

    pub fn write(folder: &Folder, header: &H, blocks: [Vec<Vec<u8>>; 2]) -> Result<()> {
        let sealed = H::FORMAT.seal(header)?;
        let start = [(sealed.len() as u32).to_le_bytes().to_vec(), sealed];
        let parts: Vec<Vec<u8>> = start.into_iter().chain(blocks.into_iter().flatten()).collect();
        folder.write_parts(Self::name(header.children()), &parts)
    }

    /// Reads the header alone.
    pub fn open(folder: &Path, children: u8) -> Result<Self> {
        let path = Self::path(folder, children);
        let mut file = File::open(&path).map_err(|cause| Error::reading(&path, &cause))?;
        let bytes = read_header(&mut file).map_err(|_| damaged(&path))?;
        let header: H = match H::FORMAT.unseal(&bytes) {
            Ok((1, payload)) => H::FORMAT.decode(payload).map_err(|_| damaged(&path))?,
            Err(error) if H::FORMAT.is_newer(&bytes) => return Err(error.at(path.display())),
            _ => return Err(damaged(&path)),
        };
        let mut starts = vec![4 + bytes.len() as u64];
        for &(length, _) in Question::BOTH.into_iter().flat_map(|question| header.blocks(question))
        {
            starts.push(starts[starts.len() - 1] + u64::from(length));
        }
        let is_whole = file.metadata().is_ok_and(|metadata| Some(&metadata.len()) == starts.last());
        require!(is_whole && header.children() == children, "{}", damaged(&path));
        Ok(Self { path, file, header, starts })
    }

    /// A block without its compression. One that holds nothing of note has no bytes.
    pub fn bytes(&self, question: Question, number: usize) -> Result<Vec<u8>> {
        let stored = self.stored(question, number)?;
        if stored.is_empty() {
            return Ok(stored);
        }
        zstd::bulk::decompress(&stored, H::BLOCK_BYTES).map_err(|_| damaged(&self.path))
    }

    fn stored(&self, question: Question, number: usize) -> Result<Vec<u8>> {
        let listed = self.header.blocks(question).get(number);
        let &(length, checksum) = listed.ok_or_else(|| damaged(&self.path))?;
        let earlier = question as usize * self.header.blocks(Question::CanWin).len();
        let mut bytes = vec![0; length as usize];
        let is_read = self.file.read_exact_at(self.starts[earlier + number], &mut bytes).is_ok();
        require!(is_read && crc32fast::hash(&bytes) == checksum, "{}", damaged(&self.path));
        Ok(bytes)
    }

    /// Reads every block, to find any damage.
    pub fn verify(&self) -> Result<()> {
        Question::BOTH.into_iter().try_for_each(|question| {
            let blocks = 0..self.header.blocks(question).len();
            blocks.into_par_iter().try_for_each(|number| self.stored(question, number).map(drop))
        })
    }

    /// Whether an error of this module says that this file is damaged.
    pub fn is_damage(error: &Error, folder: &Path, children: u8) -> bool {
        *error == damaged(&Self::path(folder, children))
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
