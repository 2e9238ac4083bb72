//! A verdict's `report.html`: one file to send, in both languages, from which its games can be played.

use maud::{Markup, html};

use super::{Answers, FAIR_LEVEL, LEVELS, Verdict, answers, in_words};
use crate::engine::game::{Bitboard, Position, Rules};
use crate::report::{self, Language, say};
use crate::{Result, export};

/// The picture shows free tigers on b4, d4 and c5, or as near to that as the rules allow.
const USUAL_POINTS: Bitboard = Bitboard(0x45_0000);

pub fn page(verdict: &Verdict) -> Result<String> {
    let rules = &verdict.answers[0].rules;
    let placements = rules.placements().into_iter();
    let tigers = placements.min_by_key(|&points| (points & !USUAL_POINTS).count());
    let start = Position::start(rules).with_tigers(tigers.unwrap_or_default());
    let board = report::position_board(&start)?;
    let body = |language| body(language, &verdict.answers, &board);
    Ok(report::page_to_send("Tigers Eat Children 老虎吃小孩", body, &export::shipped_page(rules)?))
}

fn body(language: Language, all: &[Answers], board: &Markup) -> Markup {
    let first = &all[0];
    let names = [
        language.choose("These rules", "这套规则"),
        language.choose("With the change", "改动之后"),
    ];
    html! {
        h1 { (language.choose("Tigers Eat Children: who has the advantage?", "老虎吃小孩：谁占优势？")) }
        div.start {
            figure {
                (board)
                figcaption { (language.choose("The start. T is a tiger, and a number is so many children.", "开局。T 是老虎，数字是小孩的个数。")) }
            }
            ul { @for sentence in in_words::rules(language, &first.rules) { li { (sentence) } } }
        }
        @if let [_, second] = all {
            p.headline { (answers::comparison(language, first, second)) }
            (bars(language, &names, all))
            @for (name, answers) in names.iter().zip(all) { h2 { (name) } (three_answers(language, answers)) }
        } @else {
            (three_answers(language, first))
            (bars(language, &names[..1], all))
        }
    }
}

fn three_answers(language: Language, answers: &Answers) -> Markup {
    html! {
        p.headline { (answers::best_play(language, &answers.best_play)) }
        p.small { (answers::evidence(language, answers)) }
        p { (answers::by_skill(language, answers)) }
        (play(language, &answers.rules, language.choose("Play these rules", "按这套规则下一局")))
        p { (answers::fair(language, answers)) }
        ul.offers {
            @for game in answers.offers() {
                li {
                    (answers::fair_game(language, answers, game))
                    (play(language, &game.pick.rules, language.choose("Play this game", "这样下一局")))
                }
            }
        }
    }
}

/// A link to the game in this same file, and the rules' spelling.
fn play(language: Language, rules: &Rules, label: &str) -> Markup {
    let link =
        format!("#rules={rules}&player=trained:level={FAIR_LEVEL}&language={}", language.tag());
    html! { div { a.button href=(link) target="_blank" { (label) } " " code { (rules) } } }
}

fn bars(language: Language, names: &[&str], all: &[Answers]) -> Markup {
    let rows = LEVELS.iter().enumerate().map(|(level, [english, chinese])| {
        let name = format!("{}. {}", level + 1, language.choose(english, chinese));
        (name, all.iter().map(|answers| answers.levels[level]).collect())
    });
    let caption = say!(
        language,
        "Each bar has all the games with that level on both sides. Every finding is at 95% confidence. A game is even if each side wins at least two in five of the decided games, and fair if at least half are decided too.",
        "每一条是该级别自己对自己下的全部对局。每个结论都有 95% 的把握。在分出胜负的对局里双方各赢至少五分之二，叫势均力敌；如果还有至少一半的对局分出胜负，就叫公平。"
    );
    let bars = report::outcome_bars(language, names, &Vec::from_iter(rows));
    report::figure(language.choose("How games end", "对局结果"), &caption, bars)
}
