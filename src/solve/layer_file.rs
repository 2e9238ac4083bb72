//! One layer's results on disk.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Question;
use super::arrangements::Layout;
use super::block_file::{BlockFile, BlockList, Header};
use super::blocks::{BLOCK_ROWS, Block, Index, Packed};
use super::pairs::TigerPairs;
use crate::Result;
use crate::engine::game::{Rules, Side};
use crate::storage::files::Folder;
use crate::storage::files::sealed::Format;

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

impl Counts {
    pub const fn decided_with_children_to_move(&self) -> u64 {
        self.children_win_children_to_move + self.tigers_win_children_to_move
    }

    /// The positions that a side wins, with the tigers to move and with the children.
    pub const fn won_by(&self, winner: Side) -> [u64; 2] {
        match winner {
            Side::Tigers => [self.tigers_win_tigers_to_move, self.tigers_win_children_to_move],
            Side::Children => {
                [self.children_win_tigers_to_move, self.children_win_children_to_move]
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct LayerHeader {
    pub rules: Rules,
    pub counts: Counts,
    /// One for each [`Question`].
    indices: [Index; 2],
}

impl Header for LayerHeader {
    const FORMAT: Format = Format { name: "table", magic: *b"LAOHUTBL", version: 1 };
    const EXTENSION: &str = "table";
    const BLOCK_BYTES: usize = BLOCK_ROWS * size_of::<TigerPairs>();

    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn children(&self) -> u8 {
        self.counts.children
    }

    fn blocks(&self, question: Question) -> &BlockList {
        &self.indices[question as usize].blocks
    }
}

pub type LayerFile = BlockFile<LayerHeader>;

impl LayerFile {
    pub fn store(
        folder: &Folder,
        rules: Rules,
        counts: Counts,
        [win, survive]: [Packed; 2],
    ) -> Result<()> {
        let header = LayerHeader { rules, counts, indices: [win.index, survive.index] };
        Self::write(folder, &header, [win.blocks, survive.blocks])
    }

    pub fn block(&self, question: Question, number: usize) -> Result<Block> {
        let inverted = self.header.indices[question as usize].inverted;
        Ok(Block { bytes: self.bytes(question, number)?, inverted })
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
