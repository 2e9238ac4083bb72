//! Looking positions up in a folder of solved layers.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;

use super::arrangements::{Layout, Location};
use super::block_cache::BlockCache;
use super::block_file::{BlockFile, Header};
use super::blocks::{BLOCK_ROWS, Block};
use super::distances::{self, BLOCK_PLACES, DistanceFile, LongestWin, NEVER, Places};
use super::layer_file::LayerFile;
use super::{Question, SolvedResult};
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::{Bitboard, MAX_CHILDREN, Move, MoveList, Position, Rules, Side};
use crate::storage::files::FolderKind;

/// Solved layers, read a block at a time as positions are asked about.
pub struct Tables {
    folder: PathBuf,
    rules: Rules,
    /// By number of children.
    layers: Vec<Option<Layer>>,
    results: BlockCache<Block>,
    depths: BlockCache<Vec<u8>>,
}

struct Layer {
    results: LayerFile,
    distances: Option<DistanceFile>,
    layout: OnceLock<Layout>,
    places: OnceLock<Places>,
}

impl Tables {
    /// Whether every position has the same result under both. The number of children at the start
    /// matters only through what a home holds.
    pub fn serve(solved_for: &Rules, rules: &Rules) -> bool {
        let essence = |rules: &Rules| Rules {
            children: 0,
            home_capacity: Some(rules.home_capacity()),
            ..rules.of_play()
        };
        essence(solved_for) == essence(rules)
    }

    /// The rules that a folder was solved for.
    pub fn stored_rules(folder: &Path) -> Result<Rules> {
        let layers =
            (1..=MAX_CHILDREN).rev().filter(|&children| LayerFile::path(folder, children).exists());
        // Any sound layer will do, so that a damaged one can be solved again under the same rules.
        let opened = layers.map(|children| LayerFile::open(folder, children)).reduce(Result::or);
        require!(
            opened.is_some() || !FolderKind::PROOF.is_in(folder),
            "{} holds the proof of a three-tiger start; three tigers are too many for tables, so no \
             position can be looked up",
            folder.display()
        );
        let missing = || {
            bad_input!(
                "{0} holds no tables; make them with `laohu solve --out {0}`",
                folder.display()
            )
        };
        Ok(opened.ok_or_else(missing)??.header.rules)
    }

    pub fn open(folder: &Path, rules: &Rules) -> Result<Self> {
        Self::stored_rules(folder)?;
        let layer = |children: u8| {
            let Some(results) = open_if_there(folder, children, rules)? else { return Ok(None) };
            let distances = open_if_there(folder, children, rules)?;
            Ok(Some(Layer { results, distances, layout: OnceLock::new(), places: OnceLock::new() }))
        };
        Ok(Self {
            folder: folder.to_owned(),
            rules: *rules,
            layers: (0..=MAX_CHILDREN).map(layer).collect::<Result<_>>()?,
            results: BlockCache::new(),
            depths: BlockCache::new(),
        })
    }

    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn require_serving(&self, rules: &Rules) -> Result<()> {
        require_serving(&self.folder, &self.rules, rules)
    }

    /// Refuses tables that lack a layer which a game with this many children can reach.
    pub fn require_layers(&self, children: u8) -> Result<()> {
        (self.rules.resign_below..=children).try_for_each(|children| self.layer(children).map(drop))
    }

    /// The most children that every game can have with these tables, if any.
    pub fn most_children(&self) -> Option<u8> {
        (self.rules.resign_below..=MAX_CHILDREN)
            .take_while(|&children| self.layer(children).is_ok())
            .last()
    }

    /// Whether there are distances for every position of a game with this many children.
    pub fn has_distances(&self, children: u8) -> bool {
        let has_them = |children: u8| matches!(self.layers.get(usize::from(children)), Some(Some(layer)) if layer.distances.is_some());
        // Where the game is over at once, the smallest layer speaks for the folder.
        (self.rules.resign_below..=children.max(self.rules.resign_below)).all(has_them)
    }

    pub fn require_distances(&self, children: u8) -> Result<()> {
        (self.rules.resign_below..=children)
            .try_for_each(|children| self.distances(children).map(drop))
    }

    fn distances(&self, children: u8) -> Result<&DistanceFile> {
        self.layer(children)?.distances.as_ref().ok_or_else(|| {
            bad_input!(
                "{0} has no distances for {children} children; add them with `laohu solve --distances --out {0}`",
                self.folder.display()
            )
        })
    }

    /// A position with this many children in which a side's win takes longest, if it wins any.
    pub fn longest_win(&self, children: u8, winner: Side) -> Result<Option<LongestWin>> {
        Ok(self.distances(children)?.longest(winner))
    }

    fn layer(&self, children: u8) -> Result<&Layer> {
        let layer = self.layers.get(usize::from(children)).and_then(Option::as_ref);
        layer.ok_or_else(|| {
            bad_input!(
                "{} has no table for {children} children; solve there again, up to that many",
                self.folder.display()
            )
        })
    }

    /// The result of a position with best play.
    pub fn result(&self, position: &Position) -> Result<SolvedResult> {
        if let Some(winner) = position.winner(&self.rules) {
            return Ok(SolvedResult::win_for(winner));
        }
        if position.to_move() == Side::Tigers {
            // Only the children's side is stored; this one is a ply away.
            let mut after = self.after_each_move(position);
            return after.try_fold(SolvedResult::Children, |worst, after| Ok(worst.min(after?.1)));
        }
        Ok(if self.look_up(position, Question::CanWin)? {
            SolvedResult::Children
        } else if self.look_up(position, Question::CanSurvive)? {
            SolvedResult::Draw
        } else {
            SolvedResult::Tigers
        })
    }

    /// Each legal move, with the result that it leads to.
    pub fn after_each_move(
        &self,
        position: &Position,
    ) -> impl Iterator<Item = Result<(Move, SolvedResult)>> {
        let moves = position.moves(&self.rules).into_iter();
        moves.map(|legal| Ok((legal, self.result(&position.after(legal, &self.rules))?)))
    }

    /// The moves that keep a position's result.
    pub fn keeping_moves(&self, position: &Position) -> Result<MoveList> {
        let after: Vec<_> = self.after_each_move(position).collect::<Result<_>>()?;
        let best = match position.to_move() {
            Side::Tigers => after.into_iter().min_set_by_key(|&(_, result)| result),
            Side::Children => after.into_iter().max_set_by_key(|&(_, result)| result),
        };
        Ok(best.into_iter().map(|(legal, _)| legal).collect())
    }

    /// The result of each placement of the tigers.
    pub fn placements(&self) -> Result<Vec<(Bitboard, SolvedResult)>> {
        let start = Position::start(&self.rules).with_to_move(self.rules.first);
        let placements = self.rules.placements().into_iter();
        let placing = self.rules.tigers - start.tigers().count() as u8;
        let plies_left = self.rules.max_plies as usize - usize::from(placing);
        placements
            .map(|tigers| Ok((tigers, self.result_within(&start.with_tigers(tigers), plies_left)?)))
            .collect()
    }

    /// The plies to the end when the winner hurries and the loser delays, and none in a draw.
    pub fn plies(&self, position: &Position) -> Result<Option<u32>> {
        let Some(winner) = self.result(position)?.winner() else { return Ok(None) };
        self.plies_to_win(position, winner)
    }

    /// The plies that a side needs to win, if it can force that.
    pub fn plies_to_win(&self, position: &Position, winner: Side) -> Result<Option<u32>> {
        if let Some(actual) = position.winner(&self.rules) {
            return Ok((actual == winner).then_some(0));
        }
        if position.to_move() == Side::Children {
            let depth = Some(self.depth(position, winner)?).filter(|&depth| depth != NEVER);
            return Ok(depth.map(|depth| distances::plies(depth, winner, Side::Children)));
        }
        let moves = position.moves(&self.rules).into_iter();
        let after =
            moves.map(|legal| self.plies_to_win(&position.after(legal, &self.rules), winner));
        let after = after.collect::<Result<Vec<_>>>()?.into_iter();
        let best = match winner {
            Side::Tigers => after.flatten().min(),
            Side::Children => {
                after.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max())
            }
        };
        Ok(best.map(|plies| plies + 1))
    }

    fn locate(&self, position: &Position) -> Result<(&Layer, &Layout, Location)> {
        let (children, capacity) = (position.child_count(), self.rules.home_capacity());
        let layer = self.layer(children)?;
        let layout = layer.layout.get_or_init(|| Layout::new(children, capacity));
        let location =
            layout.locate(position).ok_or_else(|| bad_input!("{position} is in no table"))?;
        Ok((layer, layout, location))
    }

    fn look_up(&self, position: &Position, question: Question) -> Result<bool> {
        let (layer, layout, location) = self.locate(position)?;
        let row = layout.groups[location.group].rows.start + location.number;
        self.results.look(
            (position.child_count(), question, row / BLOCK_ROWS),
            || layer.results.block(question, row / BLOCK_ROWS),
            |block| block.row(row % BLOCK_ROWS).contains(location.tigers),
        )
    }

    fn depth(&self, position: &Position, winner: Side) -> Result<u8> {
        let (layer, layout, location) = self.locate(position)?;
        let (file, question) = (self.distances(position.child_count())?, Question::about(winner));
        let place = layer.places.get_or_init(|| Places::new(layout)).of_location(layout, location);
        let place = place.ok_or_else(|| bad_input!("{position} is in no table"))?;
        self.depths.look(
            (position.child_count(), question, place / BLOCK_PLACES),
            || file.bytes(question, place / BLOCK_PLACES),
            |block| block.get(place % BLOCK_PLACES).copied().unwrap_or(NEVER),
        )
    }
}

/// Opens a layer's file, which must have been solved for rules that play as these do.
pub fn open_file<H: Header>(folder: &Path, children: u8, rules: &Rules) -> Result<BlockFile<H>> {
    let file = BlockFile::<H>::open(folder, children)?;
    require_serving(folder, file.header.rules(), rules).map(|()| file)
}

pub fn open_if_there<H: Header>(
    folder: &Path,
    children: u8,
    rules: &Rules,
) -> Result<Option<BlockFile<H>>> {
    let exists = BlockFile::<H>::path(folder, children).exists();
    exists.then(|| open_file(folder, children, rules)).transpose()
}

fn require_serving(folder: &Path, solved_for: &Rules, rules: &Rules) -> Result<()> {
    require!(
        Tables::serve(solved_for, rules),
        "{} was solved for {solved_for}, which says nothing about {rules}; solve those rules in another folder",
        folder.display()
    );
    Ok(())
}
