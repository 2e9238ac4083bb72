//! What the commands do, over the code that they use. Each gives the JSON of its `--json`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Flags, named_rules};
use crate::arena::{MatchRequest, Openings, Schedule, SolvedMistakes, read_games};
use crate::engine::agent::ModelSource;
use crate::engine::game::{Game, Rules};
use crate::engine::options::{Flag, Given, OneOf};
use crate::solve::Tables;
use crate::studies::balance::{Inquiry, Question};
use crate::studies::ladder::{self, Ladder};
use crate::studies::units::Report;
use crate::{Model, Player, Result, Stop};

/// A result, and what the command would tell the user beside it.
pub type Noted<T = Value> = (T, Vec<String>);

fn forfeits(reasons: &BTreeSet<String>) -> Vec<String> {
    reasons.iter().map(|reason| format!("forfeit: {reason}")).collect()
}

pub fn evaluate(players: [&Player; 2], rules: Rules, flags: &Flags, stop: &Stop) -> Result<Noted> {
    let request = MatchRequest {
        games: flags.get("games", None, Given(1..=Schedule::MAX_GAMES))?,
        openings: flags.get("openings", Openings::Random, OneOf(&Openings::NAMES))?,
        starts: flags.path("starts"),
        sprt: flags.get("sprt", None, Given(1..=MatchRequest::MAX_SPRT_ELO))?,
        tables: flags.path("tables"),
        save: flags.path("save"),
        seed: flags.seed()?,
    };
    let result = request.play(players, rules, stop, |_, _| {})?;
    let noted = (json!(result), forfeits(&result.forfeit_reasons));
    result.failure.map_or(Ok(noted), Err)
}

pub fn mistakes(player: &Player, rules: &Rules, flags: &Flags, stop: &Stop) -> Result<Value> {
    let file = flags.path("solved");
    Ok(json!(SolvedMistakes::count(player, rules, file.as_deref(), flags.seed()?, stop)?))
}

/// The spellings that this one stands for in a ladder.
pub fn checkpoints(spelling: &str, flags: &Flags) -> Result<Vec<String>> {
    let count = flags.get("checkpoints", 1, 1..=ladder::MAX_PLAYERS)?;
    let specs = ladder::with_checkpoints(&[spelling.parse()?], count)?;
    Ok(specs.iter().map(ToString::to_string).collect())
}

pub fn ladder(players: &[Player], rules: Rules, flags: &Flags, stop: &Stop) -> Result<Noted> {
    let games = flags.get("games", 1, 1..=Schedule::MAX_GAMES)?;
    let openings = flags.get("openings", Openings::Random, OneOf(&Openings::NAMES))?;
    let schedule = Schedule::new(rules, openings, games, flags.seed()?);
    let ladder = Ladder::play(players, &schedule, flags.path("out").as_deref(), stop, || {})?;
    Ok((ladder.json(), [forfeits(&ladder.forfeit_reasons), ladder.warnings].concat()))
}

/// A file's games, each with the fields that head its review.
pub fn saved_games(file: &Path) -> Result<Noted<Vec<(Game, Value)>>> {
    let mut warnings = Vec::new();
    let lines = read_games(file, |warning| warnings.push(warning))?.zip(1..);
    let games =
        lines.map(|(line, number)| line?.record().map(|saved| (saved.heading(number), saved)));
    let games = games.map_ok(|(heading, saved)| (saved.played.game, heading)).try_collect()?;
    Ok((games, warnings))
}

pub fn review(judge: &Player, game: &Game, flags: &Flags, stop: &Stop) -> Result<Value> {
    let tables =
        flags.path("tables").map(|folder| Tables::open(&folder, game.rules()).map(Arc::new));
    Ok(judge.review(game, 0, tables.transpose()?.as_ref(), flags.seed()?, stop)?.json(json!({})))
}

pub fn verdict(out: &Path, tables: Vec<PathBuf>, flags: &Flags, stop: &Stop) -> Result<Noted> {
    let rules = match flags.text("rules") {
        Some(name) => named_rules(&name)?,
        None => Question::rules_of(&tables)?.unwrap_or_default(),
    };
    let rule_sets = Question::rule_sets(rules, flags.text("compare").as_deref());
    let question = Question {
        rule_sets: rule_sets.map_err(|error| error.at("compare"))?,
        minutes: flags.get("minutes", Question::USUAL_MINUTES, Question::MINUTES)?,
        seed: flags.seed()?,
        tables,
        agents_only: flags.get("agents_only", false, Flag)?,
    };
    let inquiry = Inquiry::new(question, out)?;
    let verdict = inquiry.answer(stop, &|_| {})?;
    let warnings = [inquiry.work().folder.warnings(), inquiry.work().save(&verdict)?].concat();
    Ok((verdict.json(), warnings))
}

pub fn export(model: &str, out: &Path, flags: &Flags) -> Result<Noted> {
    let source = ModelSource::new(model);
    let rules = match flags.text("rules") {
        Some(name) => named_rules(&name)?,
        None => source.stored_rules()?.unwrap_or_default(),
    };
    let model = Model { rules, ..source.model(&rules)? };
    let options = crate::export::Options {
        examples: flags.get("examples", 1, 1..=crate::export::MAX_EXAMPLES)?,
        for_web: flags.get("web", false, Flag)?,
        is_shipped: source == ModelSource::Trained,
        is_forced: flags.get("force", false, Flag)?,
    };
    let (manifest, warnings) = crate::export::export(&model, out, &options)?;
    Ok((manifest, model.coverage().caveat(&source, &rules).into_iter().chain(warnings).collect()))
}
