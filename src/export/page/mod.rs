//! The page that `serve` and a web export share. It only draws: the rules and the search are the
//! engine's, on the server or in a worker.

use crate::engine::game::Rules;

/// Each file's name and text.
macro_rules! files {
    ($($name:literal),*) => { [$(($name, include_str!($name))),*] };
}

pub const FILES: [(&str, &str); 11] = files![
    "index.html",
    "style.css",
    "app.js",
    "backend.js",
    "board.js",
    "editor.js",
    "lesson.js",
    "link.js",
    "review.js",
    "rules.js",
    "words.js"
];

/// What `laohu balance fair` recommends for a beginner, a club player and an expert.
const FAIR_GAMES: [&str; 3] = [
    "two-tigers,children=18,resign_below=11",
    "two-tigers,children=14,retreat=never",
    "two-tigers,children=13,retreat=never",
];

/// What the page's menu of rules offers: `first`, then the presets, and the fair games. With
/// `one_model`, only games with as many tigers as `first` has.
pub fn setup(first: &Rules, one_model: bool) -> serde_json::Value {
    let suits = |rules: &Rules| !one_model || rules.tigers == first.tigers;
    let presets = Rules::PRESETS
        .into_iter()
        .map(|(_, preset)| preset)
        .filter(|preset| preset != first && suits(preset));
    let names: Vec<String> =
        [*first].into_iter().chain(presets).map(|rules| rules.to_string()).collect();
    let fair = if suits(&Rules::TWO_TIGERS) { &FAIR_GAMES[..] } else { &[] };
    serde_json::json!({"rules": names, "fair": fair})
}
