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
use super::pairs::Pairs;
use super::tables::open_layer;
use crate::error::require;
use crate::files::Folder;
use crate::game::Rules;
use crate::machine::{self, size_text};
use crate::{Result, Stop};

/// Above this a home holds four, and the layers are many times larger.
pub const MOST_CHILDREN: u8 = 15;

pub struct Solver {
    rules: Rules,
    folder: Folder,
    pub layers: RangeInclusive<u8>,
}

impl Solver {
    /// Refuses what cannot be solved here, before any folder is made.
    pub fn new(rules: Rules, up_to: Option<u8>, folder: &Path) -> Result<Self> {
        let layers =
            rules.resign_below..=up_to.map_or(rules.children, |most| most.min(rules.children));
        require!(
            !layers.is_empty(),
            "--up-to must be at least {}: with fewer children the game is over",
            rules.resign_below
        );
        let sizes = |children| size(children, rules.home_capacity());
        require!(
            rules.children <= MOST_CHILDREN,
            "{rules} has {:.0} billion positions and would need {} of memory; \
             the solver takes up to {MOST_CHILDREN} children",
            (rules.resign_below..=rules.children)
                .map(|children| 2.0 * sizes(children).1)
                .sum::<f64>()
                / 1e9,
            size_text(memory_needed(&rules, rules.children))
        );
        let unsolved =
            layers.clone().filter(|&children| !LayerFile::path(folder, children).exists());
        let needed = unsolved.map(|children| memory_needed(&rules, children)).max().unwrap_or(0);
        machine::require_memory(needed, "stop at fewer children with --up-to")?;
        for children in
            (1..=MOST_CHILDREN).filter(|&children| LayerFile::path(folder, children).exists())
        {
            open_layer(folder, children, &rules)?;
        }
        Ok(Self { rules, folder: Folder::claim(folder, "tables")?, layers })
    }

    pub fn memory_needed(&self) -> u64 {
        memory_needed(&self.rules, *self.layers.end())
    }

    /// A layer's share of the work, for a progress bar.
    pub fn effort(&self, children: u8) -> u64 {
        size(children, self.rules.home_capacity()).0 as u64
    }

    /// Solves a layer, unless the folder has it. The one below must be there.
    pub fn layer(&self, children: u8, stop: &Stop) -> Result<Counts> {
        let (rules, folder) = (&self.rules, self.folder.path());
        if LayerFile::path(folder, children).exists() {
            return Ok(open_layer(folder, children, rules)?.counts());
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
        LayerFile::write(folder, *rules, counts, [wins, safe])?;
        Ok(counts)
    }
}

/// Two tables of half the arrangements each, and a margin for indices and compressed answers.
fn memory_needed(rules: &Rules, children: u8) -> u64 {
    (1.15 * size(children, rules.home_capacity()).0 * size_of::<Pairs>() as f64) as u64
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
