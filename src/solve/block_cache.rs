//! The blocks that were read last, without their compression.

use std::sync::{Mutex, PoisonError};

use super::Question;
use crate::Result;

/// At 24 kB a block, or less.
const SLOTS: usize = 2048;

/// A layer's number of children, a question, and a block's number.
type Key = (u8, Question, usize);

pub struct BlockCache<Block>(Vec<Mutex<Option<(Key, Block)>>>);

impl<Block> BlockCache<Block> {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| Mutex::new(None)).collect())
    }

    /// Looks into a block, which is `read` unless it is here.
    pub fn look<T>(
        &self,
        key @ (children, question, number): Key,
        read: impl FnOnce() -> Result<Block>,
        look: impl FnOnce(&Block) -> T,
    ) -> Result<T> {
        let slot = (2 * number + question as usize + 613 * usize::from(children)) % SLOTS;
        let mut cached = self.0[slot].lock().unwrap_or_else(PoisonError::into_inner);
        let block = match cached.take() {
            Some((held, block)) if held == key => block,
            _ => read()?,
        };
        Ok(look(&cached.insert((key, block)).1))
    }
}
