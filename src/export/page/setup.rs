//! What the page offers: its games and its puzzles.

use serde_json::{Value, json};

use crate::arena::player::StoredNetwork;
use crate::engine::game::Rules;
use crate::solve::{SolvedResult, known_result};
use crate::{Result, Stop};

/// For each level. The first six are what `laohu balance fair` finds. The last two are never careless, and
/// get the most children with which best play is a draw.
const FAIR_GAMES: [&str; 8] = [
    "two-tigers,children=20",
    "two-tigers-home,children=16",
    "two-tigers,retreat=not-home",
    "two-tigers,retreat=never",
    "two-tigers,children=13,must_capture=true",
    "two-tigers,children=12",
    "two-tigers,children=11",
    "two-tigers,children=11",
];

/// What a page may claim, by whose model it has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offer {
    /// The levels' names and the fair games were measured with these models, and hold for no other.
    Shipped,
    Own {
        can_judge: bool,
    },
}

impl Offer {
    /// Plays a short match under these rules.
    pub fn of_own(network: &StoredNetwork, rules: &Rules) -> Result<Self> {
        Ok(Self::Own { can_judge: network.is_fit_to_judge(rules, &Stop::default())? })
    }
}

/// The games are `first` and then the presets. With `one_model`, only those with as many tigers as
/// `first` has.
pub fn setup(first: &Rules, one_model: bool, offer: Offer) -> Value {
    let suits = |rules: &Rules| !one_model || rules.tigers == first.tigers;
    let presets = Rules::PRESETS.into_iter().map(|(_, preset)| preset);
    let games: Vec<Rules> = [*first]
        .into_iter()
        .chain(presets.filter(|preset| preset != first && suits(preset)))
        .collect();
    let lost_for_tigers =
        games.iter().filter(|rules| known_result(rules) == Some(SolvedResult::Children));
    let usual = [Rules::TWO_TIGERS, Rules::THREE_TIGERS].into_iter().filter(suits);
    let puzzles = include_str!("puzzles.jsonl").lines().flat_map(serde_json::from_str::<Value>);
    json!({
        "rules": games.iter().map(Rules::to_string).collect::<Value>(),
        "fair": if offer == Offer::Shipped && suits(&Rules::TWO_TIGERS) { &FAIR_GAMES[..] } else { &[] },
        "own": match offer {
            Offer::Shipped => Value::Null,
            Offer::Own { can_judge } => json!({"judges": can_judge.then(|| first.to_string())}),
        },
        "lost_for_tigers": lost_for_tigers.map(Rules::to_string).collect::<Value>(),
        "usual": usual.map(|rules| (rules.tigers.to_string(), json!(rules))).collect::<Value>(),
        "puzzles": puzzles.collect::<Value>(),
    })
}
