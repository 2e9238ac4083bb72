//! Solves a two-tiger rule set into a folder, a layer at a time from the fewest children up.

use std::ops::RangeInclusive;
use std::path::Path;

use super::Question;
use super::arrangements::Layout;
use super::blocks::Packed;
use super::fixed_point::answer;
use super::homes::Fillings;
use super::jumps::Solved;
use super::layer_file::{Counts, LayerFile};
use super::pairs::TigerPairs;
use super::tables::open_layer;
use crate::engine::error::require;
use crate::engine::game::{MAX_CHILDREN, Rules};
use crate::storage::files::{Folder, FolderKind};
use crate::storage::machine::{self, size_text};
use crate::{Result, Stop};

/// Rules that need more memory than this would also take hours.
const MOST_MEMORY: u64 = 16_000_000_000;

pub struct Solver {
    rules: Rules,
    folder: Folder,
    pub layers: RangeInclusive<u8>,
    /// The layers that the folder holds whole.
    solved: Vec<Counts>,
    /// The damage that was found, which solving will mend.
    pub warnings: Vec<String>,
}

impl Solver {
    /// Refuses what cannot be solved here, before any folder is made.
    pub fn new(rules: Rules, up_to: Option<u8>, folder: &Path) -> Result<Self> {
        require!(
            rules.tigers == 2,
            "three tigers are too many for tables; only their start can be proved"
        );
        let layers =
            rules.resign_below..=up_to.map_or(rules.children, |most| most.min(rules.children));
        require!(
            !layers.is_empty(),
            "the last layer must have at least {} children: with fewer the game is over",
            rules.resign_below
        );
        let positions: f64 =
            layers.clone().map(|children| 2.0 * size(children, rules.home_capacity()).1).sum();
        require!(
            most_memory(&rules, layers.clone()) <= MOST_MEMORY,
            "{rules} has {:.0} billion positions and would need {} of memory; the solver takes up to {}",
            positions / 1e9,
            size_text(most_memory(&rules, layers)),
            size_text(MOST_MEMORY)
        );
        let (mut solved, mut warnings) = (Vec::new(), Vec::new());
        for children in
            (1..=MAX_CHILDREN).filter(|&children| LayerFile::path(folder, children).exists())
        {
            match open_layer(folder, children, &rules).and_then(|file| file.verify().map(|()| file))
            {
                Ok(file) => solved.push(file.counts()),
                Err(error) if LayerFile::is_damage(&error, folder, children) => {
                    warnings.push(error.to_string())
                }
                Err(error) => return Err(error),
            }
        }
        let unsolved =
            layers.clone().filter(|&children| solved.iter().all(|done| done.children != children));
        machine::require_memory(
            most_memory(&rules, unsolved),
            "stop at a layer with fewer children",
        )?;
        Ok(Self {
            rules,
            folder: Folder::claim(folder, FolderKind::TABLES)?,
            layers,
            solved,
            warnings,
        })
    }

    pub fn memory_needed(&self) -> u64 {
        most_memory(&self.rules, self.layers.clone())
    }

    /// A layer's share of the work, for a progress bar.
    pub fn effort(&self, children: u8) -> u64 {
        size(children, self.rules.home_capacity()).0 as u64
    }

    /// Solves a layer, unless the folder has it. The one below must be there.
    pub fn layer(&self, children: u8, stop: &Stop) -> Result<Counts> {
        let (rules, folder) = (&self.rules, self.folder.path());
        if let Some(&counts) = self.solved.iter().find(|done| done.children == children) {
            return Ok(counts);
        }
        let [layout, layout_below] =
            [children, children - 1].map(|n| Layout::new(n, rules.home_capacity()));
        let below = (children > rules.resign_below)
            .then(|| open_layer(folder, children - 1, rules))
            .transpose()?;
        let ask = |question| {
            let rows = below.as_ref().map(|file| file.rows(question, &layout_below)).transpose()?;
            let found = answer(
                question,
                &layout,
                rows.map(|rows| Solved { layout: &layout_below, rows }),
                rules,
                stop,
            )?;
            let counts = [found.positions, found.with_tigers_to_move, found.with_children_to_move];
            Result::<_>::Ok((counts, Packed::new(found, &layout)?))
        };
        let ([positions, children_win_tigers_to_move, children_win_children_to_move], wins) =
            ask(Question::CanWin)?;
        let ([_, safe_tigers_to_move, safe_children_to_move], safe) = ask(Question::CanSurvive)?;
        let counts = Counts {
            children,
            positions,
            children_win_tigers_to_move,
            children_win_children_to_move,
            tigers_win_tigers_to_move: positions - safe_tigers_to_move,
            tigers_win_children_to_move: positions - safe_children_to_move,
        };
        LayerFile::write(&self.folder, *rules, counts, [wins, safe])?;
        Ok(counts)
    }
}

fn most_memory(rules: &Rules, layers: impl Iterator<Item = u8>) -> u64 {
    layers.map(|children| memory_needed(rules, children)).max().unwrap_or(0)
}

/// Two tables of half the arrangements each, and a margin for indices and compressed answers.
fn memory_needed(rules: &Rules, children: u8) -> u64 {
    (1.15 * size(children, rules.home_capacity()).0 * size_of::<TigerPairs>() as f64) as u64
        + 150_000_000
}

/// A layer's arrangements of children, and its positions with one side to move.
fn size(children: u8, capacity: u8) -> (f64, f64) {
    let choose = |n: usize, k: usize| {
        (0..k).fold(1.0, |ways, i| ways * n.saturating_sub(i) as f64 / (i + 1) as f64)
    };
    let sizes = Fillings::every_stacking(capacity).filter_map(|stacks| {
        let in_the_field = usize::from(children.checked_sub(stacks.iter().sum())?);
        let vacant =
            (20 + stacks.iter().filter(|&&stack| stack == 0).count()).checked_sub(in_the_field)?;
        Some((choose(20, in_the_field), choose(vacant, 2)))
    });
    sizes.fold((0.0, 0.0), |(rows, positions), (fields, pairs)| {
        (rows + fields, positions + fields * pairs)
    })
}
