//! An engine for the Universal Game Interface. The tigers are player 1.

mod thinking;

use std::io::{self, BufRead};

use thinking::{Limit, Thinker, Thinking};

use super::globals::whole;
use super::{Globals, output};
use crate::Result;
use crate::arena::player::{Player, UgiSettings};
use crate::engine::agent::Spec;
use crate::engine::error::bad_input;
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::options::MAX_SEED;

/// Be an engine for the Universal Game Interface, on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'ugi\\nposition startpos\\ngo nodes 500\\n' | laohu ugi trained"
)]
pub struct Args {
    /// Any player, spelt as for `laohu eval`; a depth or sims given here is the most that it uses
    #[arg(default_value = "trained")]
    player: Spec,
}

struct Engine {
    spec: Spec,
    ugi: UgiSettings,
    /// Each game has its own, or a random player would replay itself.
    seed: u64,
    rules: Rules,
    /// The last `Rules` that was set was refused, so no game can be played until another is.
    are_rules_unknown: bool,
    thinker: Thinker,
    /// None after a position that was refused, so that no answer is given for an older one.
    game: Option<Game>,
    thinking: Option<Thinking>,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let (rules, player) = globals.player(&self.player, None)?;
        let game = Some(Game::new(rules));
        let mut engine = Engine {
            thinker: Thinker::new(&player, &self.player),
            spec: self.player,
            ugi: globals.ugi(),
            seed: globals.seed(),
            rules,
            are_rules_unknown: false,
            game,
            thinking: None,
        };
        for line in io::stdin().lock().split(b'\n').map_while(io::Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let words: Vec<&str> = line.trim_start_matches('\u{feff}').split_whitespace().collect();
            if words.first() == Some(&"quit") {
                engine.obey(&["stop"])?;
                break;
            }
            engine
                .obey(&words)
                .or_else(|error| output::line(format_args!("info string {error}")))?;
        }
        engine.thinking.map_or(Ok(()), Thinking::finish)
    }
}

impl Engine {
    /// As the protocol asks, what is not understood is ignored.
    fn obey(&mut self, words: &[&str]) -> Result<()> {
        match words {
            ["ugi", ..] => output::line(format_args!(
                "id name laohu {}\nid author the laohu project\noption name Rules type string default {}\n\
                 option name Seed type spin default {} min 0 max {}\nugiok",
                env!("CARGO_PKG_VERSION"),
                self.rules,
                self.seed,
                UgiSettings::MAX_SEED
            ))?,
            ["isready", ..] => output::line("readyok")?,
            ["setoption", "name", name, rest @ ..] if name.eq_ignore_ascii_case("rules") => {
                (self.are_rules_unknown, self.game) = (true, None);
                let ["value", value @ ..] = rest else {
                    return Err(bad_input!("write `setoption name Rules value NAME`"));
                };
                let rules = value.join(" ").parse()?;
                let player = Player::from_spec(&self.spec, &rules, &self.ugi)?;
                self.thinker = Thinker::new(&player, &self.spec);
                (self.rules, self.are_rules_unknown, self.game) =
                    (rules, false, Some(Game::new(rules)));
                player
                    .caveat()
                    .map_or(Ok(()), |caveat| output::line(format_args!("info string {caveat}")))?;
            }
            ["setoption", "name", name, "value", value] if name.eq_ignore_ascii_case("seed") => {
                self.seed =
                    whole(0, MAX_SEED)(value).map_err(|advice| bad_input!("Seed {advice}"))?;
            }
            ["uginewgame" | "position", ..] if self.are_rules_unknown => {
                return Err(bad_input!("the last Rules was refused; set one that exists"));
            }
            ["uginewgame", ..] => {
                self.thinking.take().map_or(Ok(()), Thinking::finish)?;
                self.thinker.begin_game();
                (self.game, self.seed) = (Some(Game::new(self.rules)), self.seed.wrapping_add(1));
            }
            ["position", rest @ ..] => {
                self.game = None;
                self.game = Some(read_game(rest, self.rules)?);
            }
            ["query", question, ..] => {
                output::line(format_args!("response {}", self.answer(question)))?
            }
            ["go", limits @ ..] => {
                self.thinking.take().map_or(Ok(()), Thinking::finish)?;
                let Some(game) = self.game.clone().filter(|game| game.outcome().is_none()) else {
                    return output::line("bestmove 0000");
                };
                let limit = Limit::read(limits, game.position().to_move());
                self.thinking = Some(Thinking::start(self.thinker.clone(), game, limit, self.seed));
            }
            ["stop", ..] => self.thinking.take().map_or(Ok(()), Thinking::stop)?,
            _ => {}
        }
        Ok(())
    }

    fn answer(&self, question: &str) -> String {
        let outcome = self.game.as_ref().and_then(Game::outcome);
        let mover = self.game.as_ref().map(|game| game.position().to_move());
        match (question, outcome) {
            ("p1turn", _) => (mover == Some(Side::Tigers)).to_string(),
            // A refused position has no move, and a caller who heard "false" would ask for ever.
            ("gameover", _) => (outcome.is_some() || self.game.is_none()).to_string(),
            ("result", Some(Outcome::Win(Side::Tigers))) => "p1win".into(),
            ("result", Some(Outcome::Win(Side::Children))) => "p2win".into(),
            ("result", Some(_)) => "draw".into(),
            _ => "none".into(),
        }
    }
}

fn read_game(words: &[&str], rules: Rules) -> Result<Game> {
    let (start, moves) =
        words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let mut game = match start {
        ["startpos"] | ["fen", "startpos"] => Game::new(rules),
        ["fen", position @ ..] => {
            Game::starting_at(rules, Position::parse(&position.join(" "), &rules)?)
        }
        _ => {
            return Err(bad_input!(
                "write `position startpos` or `position fen POSITION`, then any moves"
            ));
        }
    };
    moves.iter().skip(1).try_for_each(|text| game.try_play(text))?;
    Ok(game)
}
