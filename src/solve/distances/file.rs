//! One layer's distances on disk.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::NEVER;
use crate::Result;
use crate::engine::game::{Position, Rules, Side};
use crate::solve::Question;
use crate::solve::block_file::{self, BlockFile, BlockList, Header, block_list};
use crate::storage::files::Folder;
use crate::storage::files::sealed::Format;

pub const BLOCK_PLACES: usize = 16_384;

/// One of the positions of a layer in which a side's win takes longest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct LongestWin {
    pub plies: u32,
    pub position: Position,
}

/// One winner's depths, compressed.
pub struct PackedDepths {
    /// A block in which it wins nothing has no bytes.
    blocks: Vec<Vec<u8>>,
    longest: Option<LongestWin>,
}

impl PackedDepths {
    pub fn new(depths: &[u8], longest: Option<LongestWin>) -> Result<Self> {
        let compress = |block: &[u8]| match block.iter().all(|&depth| depth == NEVER) {
            true => Ok(Vec::new()),
            false => block_file::compress(block),
        };
        Ok(Self {
            blocks: depths.par_chunks(BLOCK_PLACES).map(compress).collect::<Result<_>>()?,
            longest,
        })
    }

    /// For a side that wins none of so many places.
    pub fn none(places: usize) -> Self {
        Self { blocks: vec![Vec::new(); places.div_ceil(BLOCK_PLACES)], longest: None }
    }
}

/// Each pair is for the children's wins, and then the tigers'.
#[derive(Serialize, Deserialize)]
pub struct DistanceHeader {
    rules: Rules,
    children: u8,
    longest: [Option<LongestWin>; 2],
    blocks: [BlockList; 2],
}

impl Header for DistanceHeader {
    const FORMAT: Format = Format { name: "table of distances", magic: *b"LAOHUDST", version: 1 };
    const EXTENSION: &str = "distances";
    const BLOCK_BYTES: usize = BLOCK_PLACES;

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn children(&self) -> u8 {
        self.children
    }

    fn blocks(&self, question: Question) -> &BlockList {
        &self.blocks[question as usize]
    }
}

pub type DistanceFile = BlockFile<DistanceHeader>;

impl DistanceFile {
    /// `packed` has the children's wins, and then the tigers'.
    pub fn store(
        folder: &Folder,
        rules: Rules,
        children: u8,
        packed: [PackedDepths; 2],
    ) -> Result<()> {
        let longest = packed.each_ref().map(|packed| packed.longest);
        let blocks = packed.each_ref().map(|packed| block_list(&packed.blocks));
        let header = DistanceHeader { rules, children, longest, blocks };
        Self::write(folder, &header, packed.map(|packed| packed.blocks))
    }

    pub const fn longest(&self, winner: Side) -> Option<LongestWin> {
        self.header.longest[Question::about(winner) as usize]
    }

    /// One winner's depths, whole.
    pub fn depths(&self, winner: Side, places: usize) -> Result<Vec<u8>> {
        let mut depths = vec![NEVER; places];
        depths.par_chunks_mut(BLOCK_PLACES).enumerate().try_for_each(|(number, depths)| {
            let stored = self.bytes(Question::about(winner), number)?;
            depths.iter_mut().zip(stored).for_each(|(depth, stored)| *depth = stored);
            Result::<()>::Ok(())
        })?;
        Ok(depths)
    }
}
