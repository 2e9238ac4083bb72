//! A verdict as JSON and as text. Each begins with the answers.

use itertools::Itertools;
use serde_json::{Value, json};

use super::best_play::BestPlay;
use super::{Answers, FairGame, LEVELS, Verdict, answers};
use crate::Result;
use crate::arena::Tally;
use crate::engine::text::aligned;
use crate::report::Language::English;
use crate::studies::units::{Provenance, Report, Row};

impl Answers {
    /// The three answers. The last has a line for each fair game.
    fn sentences(&self) -> [String; 3] {
        let offer = |game: &FairGame| {
            let sentence = answers::fair_game(English, self, game);
            format!("\n  {sentence}\n    --rules {}", game.pick.rules)
        };
        [
            English.paragraph([
                answers::best_play(English, &self.best_play),
                answers::evidence(English, self),
            ]),
            answers::by_skill(English, self),
            answers::fair(English, self) + &String::from_iter(self.offers().map(offer)),
        ]
    }

    fn json(&self) -> Value {
        let result = |best: &BestPlay| best.result.map_or(json!("unknown"), |result| json!(result));
        let fair_games = Vec::from_iter(self.fair_games.iter().map(|FairGame { pick, best_play }| {
            json!({
                "rules": pick.rules.to_string(), "confirmed": pick.is_confirmed, "results": pick.tally,
                "best_play": best_play.map(|best| json!({"result": result(&best), "source": best.source()})),
            })
        }));
        json!({
            "rules": self.rules.to_string(), "answers": self.sentences(),
            "fair": fair_games.first(), "fair_games": fair_games,
            "best_play": {
                "result": result(&self.best_play), "source": self.best_play.source(),
                "evidence": answers::evidence(English, self),
            },
        })
    }

    fn text(&self) -> String {
        let rows = self.levels.iter().zip(LEVELS).zip(1..).map(|((tally, [name, _]), level)| {
            let Tally { games, tigers, children, .. } = tally;
            format!("{level}. {name}\t{games}\t{tigers}\t{}\t{children}", tally.draws())
        });
        let table = aligned("level\tgames\ttigers won\tdrawn\tchildren won", rows);
        format!("{}\n{}\n\n{table}", self.rules, self.sentences().join("\n"))
    }
}

impl Verdict {
    fn comparison(&self) -> Option<String> {
        let [first, second] = &self.answers[..] else { return None };
        Some(answers::comparison(English, first, second))
    }
}

impl Report for Verdict {
    fn provenance(&self) -> &Provenance {
        self.cells.provenance()
    }

    fn fields(&self) -> Value {
        let verdicts = Vec::from_iter(self.answers.iter().map(Answers::json));
        json!({
            "best_play": verdicts[0]["best_play"], "comparison": self.comparison(), "verdicts": verdicts,
            "cells": self.rows(),
        })
    }

    fn rows(&self) -> Vec<Row> {
        self.cells.rows()
    }

    fn text(&self) -> String {
        let each = self.answers.iter().map(Answers::text);
        self.comparison().into_iter().chain(each).join("\n\n")
    }

    fn page(&self) -> Result<String> {
        super::page::page(self)
    }
}
