//! A verdict in plain sentences.

use super::super::findings::runs;
use super::super::sequential::standing;
use super::super::standing::Standing;
use super::best_play::{BestPlay, Evidence, Finding};
use super::{Answers, FAIR_LEVEL, FairGame, LEVELS, in_words};
use crate::arena::Tally;
use crate::engine::game::Side;
use crate::report::{Language, say};
use crate::solve::SolvedResult;

/// The levels of two rule sets are compared after any number of games, so each counts as several tests.
const LOOKS_AT_A_LEVEL: usize = 8;

/// What best play comes to, as a clause. Agents can show a win, but never that there is none.
fn outcome(language: Language, best: &BestPlay) -> String {
    let is_exact = best.exact().is_some();
    let winner = |result: SolvedResult| result.winner().map(|side| in_words::side(language, side));
    match best.result.map(winner) {
        None => say!(language, "the result is unknown", "结果还不知道"),
        Some(None) if is_exact => say!(language, "it is a draw", "是和棋"),
        Some(None) => {
            say!(language, "no win has been found for either side", "还没有找到任何一方的赢法")
        }
        Some(Some(side)) if is_exact => say!(language, "{side} win", "{side}赢"),
        Some(Some(side)) => say!(language, "{side} seem to win", "看来是{side}赢"),
    }
}

pub fn best_play(language: Language, best: &BestPlay) -> String {
    let outcome = outcome(language, best);
    say!(language, "With best play {outcome}.", "双方都不出错时，{outcome}。")
}

pub fn evidence(language: Language, answers: &Answers) -> String {
    match answers.best_play.evidence {
        Evidence::Solved => say!(
            language,
            "These rules have been solved, position by position.",
            "这套规则的每一个局面都已算清。"
        ),
        Evidence::SolvedInPlies(winner, plies) => {
            let (winner, limit) = (in_words::side(language, winner), answers.rules.max_plies);
            say!(
                language,
                "Every position has been solved: {winner} need {plies} plies to win, and the move limit is {limit}.",
                "每一个局面都已算清：{winner}要 {plies} 步才能赢，步数上限是 {limit}。"
            )
        }
        Evidence::Proved => say!(
            language,
            "That is proved: not even endless children can trap these tigers, and the children are safe at home.",
            "这已经得到证明：再多的小孩也围不住这些老虎，而小孩待在家里是安全的。"
        ),
        Evidence::ForcedWin(placement) => {
            let points = in_words::points(language, placement);
            say!(
                language,
                "An agent tried every placement, and its search found a forced win from {points}.",
                "程序试遍了老虎的每一种摆法，搜索出从 {points} 出发的必胜走法。"
            )
        }
        Evidence::Agents(tally, finding) => {
            let (games, why) = (counts(language, &tally), reason(language, finding));
            say!(
                language,
                "This is from agents, and is no proof. They tried every placement, and from the tigers' best, {games}. {why}",
                "这是程序对弈的结果，不是证明。程序试遍了老虎的每一种摆法，从最好的一种出发，{games}。{why}"
            )
        }
        Evidence::OutOfTime => say!(
            language,
            "The time ran out first. The same command goes on with it.",
            "时间不够。再运行同一条命令就会接着算。"
        ),
    }
}

const fn reason(language: Language, finding: Finding) -> &'static str {
    match finding {
        Finding::TooFewDiffer => {
            language.choose("Too few of them differ to tell.", "不同的对局太少，无法判断。")
        }
        Finding::DependsOnAgents => language
            .choose("The result depends on which agents meet.", "胜负取决于由哪两个程序对弈。"),
        Finding::NotExpected => language.choose(
            "Their own view of the start does not bear that out.",
            "程序自己对开局的判断与此不符。",
        ),
        Finding::WinStood => language.choose(
            "The win stood against an agent that was trained to stop it.",
            "专门训练来防守的程序也没能守住。",
        ),
        Finding::BothHeld => language.choose(
            "Each side held against an agent that was trained to beat it.",
            "双方都顶住了专门训练来对付自己的程序。",
        ),
    }
}

fn counts(language: Language, tally: &Tally) -> String {
    let Tally { games, tigers, children, .. } = tally;
    say!(
        language,
        "of {games} games the tigers won {tigers} and the children {children}",
        "{games} 局中老虎赢 {tigers} 局，小孩赢 {children} 局"
    )
}

fn standing_in_words(language: Language, standing: Standing) -> String {
    let side = |side| in_words::side(language, side);
    match standing {
        _ if language == Language::English => standing.to_string(),
        Standing::Forfeited(_) | Standing::TooFewGames | Standing::TooClose => {
            "对局太少，还看不出谁占优".into()
        }
        Standing::Drawn => "每一局都是和棋".into(),
        Standing::MostlyDrawn(None) => "多数是和棋".into(),
        Standing::MostlyDrawn(Some(leader)) => format!("多数是和棋，其余{}赢得多", side(leader)),
        Standing::Even(None) => "双方势均力敌".into(),
        Standing::Even(Some(leader)) => format!("双方差不多，{}稍占上风", side(leader)),
        Standing::Ahead(leader) => format!("{}占优", side(leader)),
    }
}

/// "level 3", "levels 3 and 4" or "levels 3 to 8".
fn numbered(language: Language, levels: &[String]) -> String {
    let number = |level: &String| level.parse::<usize>().unwrap_or_default();
    let all = in_words::list(language, levels);
    match levels {
        _ if levels.len() == LEVELS.len() => say!(language, "every level", "每一级"),
        [_] => say!(language, "level {all}", "第 {all} 级"),
        [first, _, .., last] if number(first) + levels.len() == number(last) + 1 => {
            say!(language, "levels {first} to {last}", "第 {first} 至 {last} 级")
        }
        _ => say!(language, "levels {all}", "第 {all} 级"),
    }
}

pub fn by_skill(language: Language, answers: &Answers) -> String {
    let standings =
        answers.levels.iter().zip(1..).map(|(tally, level)| (standing(tally), format!("{level}")));
    let sentences = runs(standings).into_iter().map(|(standing, levels)| {
        let (levels, standing) =
            (numbered(language, &levels), standing_in_words(language, standing));
        say!(language, "At {levels} {standing}.", "在{levels}，{standing}。")
    });
    language.paragraph(sentences.chain(why_the_top_level_differs(language, answers)))
}

/// Where its games do not end as best play does.
fn why_the_top_level_differs(language: Language, answers: &Answers) -> Option<String> {
    let (winner, top) = (answers.best_play.result?.winner(), LEVELS.len());
    let usual_winner = match standing(&answers.levels[top - 1]) {
        Standing::Ahead(side) => Some(side),
        Standing::Drawn | Standing::MostlyDrawn(_) => None,
        Standing::Even(_) if winner.is_none() => {
            return Some(say!(
                language,
                "Even level {top} is not best play: both sides lose games that could be held.",
                "第 {top} 级也会出错：双方都会输掉本来守得住的棋。"
            ));
        }
        Standing::Even(_) => None,
        Standing::Forfeited(_) | Standing::TooFewGames | Standing::TooClose => return None,
    };
    if winner == usual_winner {
        return None;
    }
    let (side, goal) = match winner {
        Some(winner) => (winner, language.choose("win", "赢")),
        None => (usual_winner?.opponent(), language.choose("draw", "守和")),
    };
    let side = in_words::side(language, side);
    Some(say!(
        language,
        "Even level {top} is not best play: the {goal} takes more precision than {side} have there, and these games begin with a random placement and move.",
        "第 {top} 级也会出错：{side}要走得更准才能{goal}，而且这些对局的摆法和第一步是随机的。"
    ))
}

/// The sentence that the fair games follow.
pub fn fair(language: Language, answers: &Answers) -> String {
    let between = say!(
        language,
        "between casual players (level {FAIR_LEVEL})",
        "在初级玩家（第 {FAIR_LEVEL} 级）之间"
    );
    let confirmed = answers.fair_games.iter().filter(|game| game.pick.is_confirmed).count();
    match answers.fair_games.first() {
        Some(first) if confirmed > 0 && first.pick.rules == answers.rules => {
            let games = counts(language, &first.pick.tally);
            say!(
                language,
                "It is fair as it is {between}: {games}.",
                "{between}，这套规则本来就公平：{games}。"
            )
        }
        _ if confirmed == 1 => say!(
            language,
            "The smallest change that makes it fair {between}:",
            "{between}，让它变得公平的最小改动："
        ),
        _ if confirmed > 1 => say!(
            language,
            "The smallest changes that each make it fair {between}:",
            "{between}，下面每一种最小的改动都能让它变得公平："
        ),
        _ if !answers.is_search_complete => say!(
            language,
            "The time ran out before a fair game {between} was found. The same command goes on with it.",
            "时间不够，还没找到{between}公平的规则。再运行同一条命令就会接着找。"
        ),
        _ if answers.offers().next().is_none() => say!(
            language,
            "No small change makes it fairer {between}.",
            "{between}，小的改动都不能让它更公平。"
        ),
        _ => say!(
            language,
            "No small change makes it quite fair {between}. The nearest:",
            "{between}，小的改动都不能让它真正公平。最接近的是："
        ),
    }
}

pub fn fair_game(language: Language, answers: &Answers, game: &FairGame) -> String {
    let changes = in_words::changes(language, &game.pick.rules, &answers.rules);
    let games = counts(language, &game.pick.tally);
    let sentence = say!(language, "If {changes}, then {games}.", "如果{changes}，{games}。");
    let best_play = game.best_play.map(|best| best_play(language, &best));
    language.paragraph([sentence].into_iter().chain(best_play))
}

/// What the second rule set changes beside the first.
pub fn comparison(language: Language, first: &Answers, second: &Answers) -> String {
    let changes = in_words::changes(language, &second.rules, &first.rules);
    let [before, after] = [first, second].map(|answers| outcome(language, &answers.best_play));
    let mut sentences = vec![match before == after {
        true => say!(
            language,
            "If {changes}: with best play {after}, as before.",
            "如果{changes}：双方都不出错时{after}，和原来一样。"
        ),
        false => say!(
            language,
            "If {changes}: with best play {after}, where before {before}.",
            "如果{changes}：双方都不出错时{after}，而原来{before}。"
        ),
    }];
    let gain = |(before, after): (_, &Tally)| {
        after.favours_beside(before, LOOKS_AT_A_LEVEL * LEVELS.len())
    };
    let gains = Vec::from_iter(first.levels.iter().zip(&second.levels).map(gain));
    for gainer in Side::BOTH {
        let levels = gains.iter().zip(1..).filter(|(side, _)| **side == Some(gainer));
        let levels = Vec::from_iter(levels.map(|(_, level)| format!("{level}")));
        if !levels.is_empty() {
            let (side, levels) = (in_words::side(language, gainer), numbered(language, &levels));
            sentences.push(say!(
                language,
                "It helps {side} at {levels}.",
                "在{levels}，这对{side}有利。"
            ));
        }
    }
    if gains.iter().all(Option::is_none) {
        sentences.push(say!(
            language,
            "At no level is it shown to help either side.",
            "在哪一级都还看不出这对某一方有利。"
        ));
    }
    language.paragraph(sentences)
}
