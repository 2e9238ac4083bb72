//! Solves a two-tiger rule set into a folder, a layer at a time from the fewest children up.

use std::ops::RangeInclusive;
use std::path::Path;

use super::Question;
use super::arrangements::Layout;
use super::block_file::{BlockFile, Header};
use super::blocks::Packed;
use super::distances::{self, DistanceFile};
use super::fixed_point::answer;
use super::homes::Fillings;
use super::jumps::Solved;
use super::layer_file::{Counts, LayerFile};
use super::pairs::TigerPairs;
use super::tables::{open_file, open_if_there};
use crate::engine::error::require;
use crate::engine::game::{MAX_CHILDREN, Retreat, Rules, Side};
use crate::storage::files::{Folder, FolderKind};
use crate::storage::machine::{self, size_text};
use crate::{Result, Stop};

/// On one core.
const POSITIONS_A_SECOND: f64 = 165e6;

pub struct Solver {
    rules: Rules,
    folder: Folder,
    pub layers: RangeInclusive<u8>,
    /// The layers that the folder holds whole.
    solved: Vec<Counts>,
    /// The layers whose distances it holds whole, if distances are wanted.
    measured: Option<Vec<u8>>,
    /// The damage that was found, which solving will mend.
    pub warnings: Vec<String>,
}

impl Solver {
    /// Rules that need more memory than this would also take hours.
    pub const MOST_MEMORY: u64 = 16_000_000_000;

    /// Refuses what cannot be solved here, before any folder is made.
    pub fn new(
        rules: Rules,
        up_to: Option<u8>,
        with_distances: bool,
        folder: &Path,
    ) -> Result<Self> {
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
        let memory = most_memory(&rules, layers.clone(), with_distances);
        require!(
            memory <= Self::MOST_MEMORY,
            "{rules} has {:.0} billion positions and would need {} of memory; the solver takes up to {}",
            positions / 1e9,
            size_text(memory),
            size_text(Self::MOST_MEMORY)
        );
        let mut warnings = Vec::new();
        let solved: Vec<LayerFile> = whole_files(folder, &rules, &mut warnings)?;
        let solved: Vec<Counts> = solved.iter().map(|file| file.header.counts).collect();
        // Damaged distances would keep the tables from opening, so they are mended unasked.
        let sound = warnings.len();
        let measured: Vec<DistanceFile> = whole_files(folder, &rules, &mut warnings)?;
        let measured: Option<Vec<u8>> = (with_distances || warnings.len() > sound)
            .then(|| measured.iter().map(|file| file.header.children()).collect());
        let is_done = |children: u8| {
            solved.iter().any(|done| done.children == children)
                && measured.as_ref().is_none_or(|measured| measured.contains(&children))
        };
        let due = layers.clone().filter(|&children| !is_done(children));
        let memory = most_memory(&rules, due, measured.is_some());
        machine::require_memory(memory, "stop at a layer with fewer children")?;
        let folder = Folder::claim(folder, FolderKind::TABLES)?;
        warnings.extend(folder.warnings());
        Ok(Self { rules, folder, layers, solved, measured, warnings })
    }

    /// Roughly what a whole solve takes: the seconds of one core, and the bytes of memory.
    pub fn cost(rules: &Rules, with_distances: bool) -> (f64, u64) {
        let layers = rules.resign_below..=rules.children;
        let positions: f64 =
            layers.clone().map(|children| 2.0 * size(children, rules.home_capacity()).1).sum();
        // Moves that cannot be taken back spread results more slowly.
        let retreat = if rules.retreat == Retreat::Anywhere { 1.0 } else { 2.0 };
        let distances = if with_distances { 14.0 } else { 1.0 };
        let seconds = positions / POSITIONS_A_SECOND * retreat * distances;
        (seconds, most_memory(rules, layers, with_distances))
    }

    pub const fn with_distances(&self) -> bool {
        self.measured.is_some()
    }

    pub fn memory_needed(&self) -> u64 {
        most_memory(&self.rules, self.layers.clone(), self.with_distances())
    }

    /// The most that the distances take on disk: a byte for a position and its mirror image.
    pub fn most_disk_for_distances(&self) -> u64 {
        let positions = |children| size(children, self.rules.home_capacity()).1;
        (self.layers.clone().map(positions).sum::<f64>() / 2.0) as u64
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
        let below: Option<LayerFile> = (children > rules.resign_below)
            .then(|| open_file(folder, children - 1, rules))
            .transpose()?;
        let ask = |question| {
            let rows = below.as_ref().map(|file| file.rows(question, &layout_below)).transpose()?;
            let below = rows.map(|rows| Solved { layout: &layout_below, rows });
            let found = answer(question, &layout, below, rules, stop)?;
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
        LayerFile::store(&self.folder, *rules, counts, [wins, safe])?;
        Ok(counts)
    }

    /// Finds a solved layer's distances, unless the folder has them. Those below must be there.
    /// `progress` hears of each decided position with the children to move.
    pub fn distances(&self, children: u8, stop: &Stop, progress: &dyn Fn(u64)) -> Result<()> {
        let (rules, folder) = (&self.rules, self.folder.path());
        let results: LayerFile = open_file(folder, children, rules)?;
        if self.measured.as_ref().is_some_and(|measured| measured.contains(&children)) {
            progress(results.header.counts.decided_with_children_to_move());
            return Ok(());
        }
        let below = (children > rules.resign_below).then(|| open_file(folder, children - 1, rules));
        let below: Option<DistanceFile> = below.transpose()?;
        let measure = |winner| distances::measure(winner, &results, below.as_ref(), stop, progress);
        // In the large layers the tigers win little, so their depths cost little to hold meanwhile.
        let tigers = measure(Side::Tigers)?;
        DistanceFile::store(&self.folder, *rules, children, [measure(Side::Children)?, tigers])
    }
}

/// The folder's files of one kind that are sound. Each damaged one adds a warning.
fn whole_files<H: Header>(
    folder: &Path,
    rules: &Rules,
    warnings: &mut Vec<String>,
) -> Result<Vec<BlockFile<H>>> {
    let mut whole = Vec::new();
    for children in 1..=MAX_CHILDREN {
        let verified =
            |file: Option<BlockFile<H>>| file.iter().try_for_each(BlockFile::verify).map(|()| file);
        match open_if_there(folder, children, rules).and_then(verified) {
            Ok(file) => whole.extend(file),
            Err(error) if BlockFile::<H>::is_damage(&error, folder, children) => {
                warnings.push(error.to_string())
            }
            Err(error) => return Err(error),
        }
    }
    Ok(whole)
}

fn most_memory(rules: &Rules, layers: impl Iterator<Item = u8>, with_distances: bool) -> u64 {
    layers.map(|children| memory_needed(rules, children, with_distances)).max().unwrap_or(0)
}

/// Two tables of half the arrangements each, and a margin for indices and compressed answers.
/// Distances add two bytes for each of half the positions.
fn memory_needed(rules: &Rules, children: u8, with_distances: bool) -> u64 {
    let (arrangements, positions) = size(children, rules.home_capacity());
    let depths = if with_distances { 1.02 * positions } else { 0.0 };
    (1.15 * arrangements * size_of::<TigerPairs>() as f64 + depths) as u64 + 150_000_000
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
