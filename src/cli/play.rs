use std::io::{self, BufRead};

use super::globals::one_of;
use super::{Globals, output};
use crate::arena::player::Player;
use crate::engine::agent::{Session, Spec};
use crate::engine::game::{Game, Move, Side};
use crate::engine::search::Choice;
use crate::engine::text::{count_of, plain};
use crate::{Error, Result, Stop};

const COMMANDS: &str = "Type a move such as c1c2 or T@b4, or one of: moves, hint, undo, quit.";

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu play heuristic:depth=2 --side tigers")]
pub struct Args {
    /// Your opponent, spelt as for `laohu eval`
    #[arg(default_value = "trained")]
    opponent: Spec,
    /// The side that you play: children or tigers
    #[arg(long, default_value = "children", value_parser = one_of(&Side::NAMES))]
    side: Side,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, opponent) = globals.player(&self.opponent, None)?;
        let side = self.side;
        // With --json, standard output gets only the finished game.
        let say = |text: String| {
            if globals.json {
                output::note(text);
                Ok(())
            } else {
                output::line(text)
            }
        };
        say(format!("You play the {side} against {opponent}, under {rules}.\n{COMMANDS}"))?;
        let (mut game, mut lines) = (Game::new(rules), io::stdin().lock().split(b'\n'));
        let mut session = Session::new(opponent.agent());
        while game.outcome().is_none() {
            if game.position().to_move() != side {
                let Some(Choice { chosen, .. }) = session.choose(&game, globals.seed(), stop)?
                else {
                    break;
                };
                stop.check()?;
                game.play_unchecked(chosen);
                say(format!("The {} play {chosen}.", side.opponent()))?;
                continue;
            }
            let (diagram, children) = (game.position().diagram(), game.position().child_count());
            say(format!("\n{diagram}\n{children} children are left. Your move:"))?;
            let line =
                lines.next().transpose().map_err(|cause| Error::reading("-".as_ref(), &cause))?;
            let Ok(line) = line.map(String::from_utf8).transpose() else {
                say("That line is not UTF-8 text; please type it again.".into())?;
                continue;
            };
            match line.map(|line| plain(&line)).as_deref() {
                None | Some("quit" | "exit") => break,
                Some("" | "help") => say(COMMANDS.into())?,
                Some("moves") => say(Move::names(&game.legal_moves()).join(" "))?,
                Some("hint") => say(hint(&game, globals.seed(), stop)?)?,
                Some("undo") => game.undo_last_move_of(side),
                Some(text) => game.try_play(text).or_else(|error| say(error.to_string()))?,
            }
        }
        game.ending()
            .map_or(Ok(()), |ending| say(format!("\n{}\n{ending}", game.position().diagram())))?;
        let summary = serde_json::json!({"moves": game.moves(), "outcome": game.outcome()});
        let plies = count_of(game.moves().len(), "ply");
        output::result(globals, &summary, format_args!("The game had {plies}."))
    }
}

fn hint(game: &Game, seed: u64, stop: &Stop) -> Result<String> {
    Ok(match Player::load("trained:sims=800", game.rules())?.choice(game, seed, stop)? {
        Some(Choice { chosen, value: Some(value), .. }) => {
            format!("Try {chosen}. It rates {value:+.2}, where +1 is a win for the children.")
        }
        _ => String::new(),
    })
}
