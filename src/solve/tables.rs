//! Looking positions up in a folder of solved layers.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::arrangements::Layout;
use super::blocks::{BLOCK_ROWS, Block};
use super::layer_file::LayerFile;
use super::{Question, SolvedResult};
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::{Bitboard, MAX_CHILDREN, Move, MoveList, Position, Rules, Side};
use crate::storage::files::FolderKind;

/// At 24 kB a block.
const CACHED_BLOCKS: usize = 2048;

type BlockKey = (u8, Question, usize);

/// Solved layers, read a block at a time as positions are asked about.
pub struct Tables {
    folder: PathBuf,
    rules: Rules,
    /// By number of children.
    layers: Vec<Option<(LayerFile, OnceLock<Layout>)>>,
    cache: Vec<Mutex<Option<(BlockKey, Block)>>>,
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
        Ok(*opened.ok_or_else(missing)??.rules())
    }

    pub fn open(folder: &Path, rules: &Rules) -> Result<Self> {
        Self::stored_rules(folder)?;
        let layer = |children: u8| {
            let exists = LayerFile::path(folder, children).exists();
            exists.then(|| Ok((open_layer(folder, children, rules)?, OnceLock::new()))).transpose()
        };
        Ok(Self {
            folder: folder.to_owned(),
            rules: *rules,
            layers: (0..=MAX_CHILDREN).map(layer).collect::<Result<_>>()?,
            cache: (0..CACHED_BLOCKS).map(|_| Mutex::new(None)).collect(),
        })
    }

    pub fn require_serving(&self, rules: &Rules) -> Result<()> {
        require_serving(&self.folder, &self.rules, rules)
    }

    /// Refuses tables that lack a layer which a game with this many children can reach.
    pub fn require_layers(&self, children: u8) -> Result<()> {
        (self.rules.resign_below..=children).try_for_each(|children| self.layer(children).map(drop))
    }

    fn layer(&self, children: u8) -> Result<&(LayerFile, OnceLock<Layout>)> {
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
        let verdicts = after.iter().map(|&(_, verdict)| verdict);
        let best = if position.to_move() == Side::Tigers { verdicts.min() } else { verdicts.max() };
        Ok(after
            .iter()
            .filter(|(_, verdict)| Some(*verdict) == best)
            .map(|&(legal, _)| legal)
            .collect())
    }

    /// The result of each placement of the tigers.
    pub fn placements(&self) -> Result<Vec<(Bitboard, SolvedResult)>> {
        let start = Position::start(&self.rules).with_to_move(self.rules.first);
        let placements = self.rules.placements().into_iter();
        placements.map(|tigers| Ok((tigers, self.result(&start.with_tigers(tigers))?))).collect()
    }

    fn look_up(&self, position: &Position, question: Question) -> Result<bool> {
        let children = position.child_count();
        let (file, layout) = self.layer(children)?;
        let layout = layout.get_or_init(|| Layout::new(children, self.rules.home_capacity()));
        let (row, tigers) =
            layout.locate(position).ok_or_else(|| bad_input!("{position} is in no table"))?;
        let key = (children, question, row / BLOCK_ROWS);
        let slot = (2 * key.2 + question as usize + 613 * usize::from(children)) % CACHED_BLOCKS;
        let mut cached = self.cache[slot].lock().unwrap_or_else(PoisonError::into_inner);
        let block = match cached.take() {
            Some((held, block)) if held == key => block,
            _ => file.block(question, key.2)?,
        };
        Ok(cached.insert((key, block)).1.row(row % BLOCK_ROWS).contains(tigers))
    }
}

/// Opens a layer, which must have been solved for rules that play as these do.
pub fn open_layer(folder: &Path, children: u8, rules: &Rules) -> Result<LayerFile> {
    let file = LayerFile::open(folder, children)?;
    require_serving(folder, file.rules(), rules).map(|()| file)
}

fn require_serving(folder: &Path, solved_for: &Rules, rules: &Rules) -> Result<()> {
    require!(
        Tables::serve(solved_for, rules),
        "{} was solved for {solved_for}, which says nothing about {rules}; solve those rules in another folder",
        folder.display()
    );
    Ok(())
}
