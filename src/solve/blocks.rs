//! A layer's rows, compressed in blocks that can each be read alone.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::arrangements::Layout;
use super::block_file::{self, BlockList, block_list};
use super::fixed_point::Answer;
use super::pairs::TigerPairs;
use crate::Result;

pub const BLOCK_ROWS: usize = 512;
const ROW_BYTES: usize = size_of::<TigerPairs>();

#[derive(Serialize, Deserialize)]
pub struct Index {
    /// The rarer answer is what is stored, since rows of zeros take no room.
    pub inverted: bool,
    /// A block of zeros has no bytes.
    pub blocks: BlockList,
}

/// An answer, compressed.
pub struct Packed {
    pub index: Index,
    pub blocks: Vec<Vec<u8>>,
}

impl Packed {
    pub fn new(mut answer: Answer, layout: &Layout) -> Result<Self> {
        let inverted = answer.with_children_to_move > answer.positions / 2;
        if inverted {
            layout.split(&mut answer.rows).into_par_iter().zip(&layout.groups).for_each(
                |(rows, group)| {
                    let in_the_field = TigerPairs::within(!group.field);
                    for (row, filling) in rows.iter_mut().zip(&layout.fillings(group).all) {
                        *row = in_the_field & filling.pairs & !*row;
                    }
                },
            );
        }
        let blocks =
            answer.rows.par_chunks(BLOCK_ROWS).map(compress).collect::<Result<Vec<_>>>()?;
        Ok(Self { index: Index { inverted, blocks: block_list(&blocks) }, blocks })
    }
}

/// The same byte of successive rows is much alike, so a block holds all first bytes, then all
/// second bytes, and so on.
fn compress(rows: &[TigerPairs]) -> Result<Vec<u8>> {
    if rows.iter().all(|row| *row == TigerPairs::NONE) {
        return Ok(Vec::new());
    }
    let mut bytes = [[0; BLOCK_ROWS]; ROW_BYTES];
    for (index, row) in rows.iter().enumerate() {
        let row = row.0.map(|word| word.0.to_le_bytes());
        bytes.iter_mut().zip(row.as_flattened()).for_each(|(column, &byte)| column[index] = byte);
    }
    block_file::compress(bytes.as_flattened())
}

/// A block as it is stored, without its compression.
pub struct Block {
    pub bytes: Vec<u8>,
    pub inverted: bool,
}

impl Block {
    /// Pairs that would stand on a child may be in the set or not.
    pub fn row(&self, index: usize) -> TigerPairs {
        let mut row = TigerPairs::NONE;
        for (word, columns) in row.0.iter_mut().zip(self.bytes.as_chunks::<{ 4 * BLOCK_ROWS }>().0)
        {
            word.0 =
                u32::from_le_bytes([0, 1, 2, 3].map(|byte| columns[byte * BLOCK_ROWS + index]));
        }
        if self.inverted { !row } else { row }
    }
}
