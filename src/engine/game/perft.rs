//! Counting move sequences, to check and time the move generator.

use super::{Position, Rules};
use crate::{Result, Stop};

/// The number of move sequences of each length from 1 to `depth`.
pub fn perft(position: Position, rules: &Rules, depth: usize, stop: &Stop) -> Result<Vec<u64>> {
    let mut counts = vec![0; depth];
    count(position, rules, &mut counts, stop)?;
    Ok(counts)
}

fn count(position: Position, rules: &Rules, counts: &mut [u64], stop: &Stop) -> Result<()> {
    match counts {
        [] => {}
        [last] => position.for_each_move(rules, |_| *last += 1),
        [here, deeper @ ..] => {
            stop.check()?;
            for legal in position.moves(rules) {
                *here += 1;
                count(position.after(legal, rules), rules, deeper, stop)?;
            }
        }
    }
    Ok(())
}
