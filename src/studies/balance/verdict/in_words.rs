//! Rules as a player would say them.

use itertools::Itertools;

use super::super::findings::listed;
use crate::engine::game::{Bitboard, Placement, Retreat, Rules, Side};
use crate::report::{Language, say};

pub const fn side(language: Language, side: Side) -> &'static str {
    match side {
        Side::Tigers => language.choose("the tigers", "老虎"),
        Side::Children => language.choose("the children", "小孩"),
    }
}

pub fn list(language: Language, items: &[String]) -> String {
    match language {
        Language::English => listed(items, "and"),
        Language::Chinese => items.join("、"),
    }
}

pub fn points(language: Language, points: Bitboard) -> String {
    list(language, &points.names())
}

/// The whole game, a sentence or two at a time, and then any house rules.
pub fn rules(language: Language, rules: &Rules) -> Vec<String> {
    let Rules { tigers, children, max_plies, .. } = *rules;
    let [placement, first, resign_below] =
        ["placement", "first", "resign_below"].map(|key| option(language, rules, key));
    let mut sentences = vec![
        say!(
            language,
            "{tigers} tigers face {children} children. At the start {placement}, and then {first}.",
            "{tigers} 只老虎对 {children} 个小孩。开局时{placement}，然后{first}。"
        ),
        say!(
            language,
            "A move is one step along a line. A tiger eats a child by jumping straight over it to an empty point. Children stack only in their homes, on the bottom row.",
            "每次一个棋子沿线走一步。老虎沿直线跳过一个小孩、落到空位上，就把这个小孩吃掉。小孩只能在最下面一行的家里叠放。"
        ),
        say!(
            language,
            "A side that cannot move loses, and {resign_below}. It is a draw when a position stands for the third time, or after {max_plies} moves.",
            "无路可走的一方输；{resign_below}。同一局面第三次出现，或者走满 {max_plies} 步，就是和棋。"
        ),
    ];
    let told = ["tigers", "children", "placement", "first", "resign_below", "max_plies"];
    let others = rules.changed_options(&Rules::TWO_TIGERS).filter(|(key, _)| !told.contains(key));
    let others =
        others.map(|(key, _)| option(language, rules, key)).join(language.choose("; ", "；"));
    if !others.is_empty() {
        sentences.push(say!(language, "Also, {others}.", "另外，{others}。"));
    }
    sentences
}

/// How rules differ from `base`.
pub fn changes(language: Language, rules: &Rules, base: &Rules) -> String {
    let mut each = rules.changed_options(base).map(|(key, _)| option(language, rules, key));
    each.join(language.choose(" and ", "，而且"))
}

/// A clause that says what one option is.
fn option(language: Language, rules: &Rules, key: &str) -> String {
    let Rules { tigers, children, resign_below, max_plies, .. } = *rules;
    let (first, capacity) = (side(language, rules.first), rules.home_capacity());
    let fixed = |english, chinese| language.choose(english, chinese).to_owned();
    match key {
        "tigers" => say!(language, "there are {tigers} tigers", "有 {tigers} 只老虎"),
        "children" => say!(language, "there are {children} children", "有 {children} 个小孩"),
        "placement" => match rules.placement {
            Placement::Free => fixed(
                "the tigers choose their points on the top three rows",
                "老虎在上面三行自选位置",
            ),
            Placement::Fixed(on) => {
                let on = points(language, on);
                say!(language, "the tigers stand on {on}", "老虎站在 {on}")
            }
        },
        "first" => say!(language, "{first} move first", "{first}先走"),
        "home_win" if rules.home_win => {
            fixed("the tigers win by all standing on homes", "老虎全部进家也算赢")
        }
        "home_win" => fixed("the tigers do not win on the homes", "老虎进家不算赢"),
        "jump_stacks" if rules.jump_stacks => fixed("stacks can be jumped", "叠放的小孩可以被跳吃"),
        "jump_stacks" => fixed("stacks cannot be jumped", "叠放的小孩不能被跳吃"),
        "ban_fixed_triangle" if rules.ban_fixed_triangle => fixed(
            "no tiger may stand on b4 or d4 with both others in the corner behind it",
            "禁止定子三角阵（一只老虎在 b4 或 d4，另两只在它身后的角上）",
        ),
        "ban_fixed_triangle" => fixed("the tigers may stand in any triangle", "允许定子三角阵"),
        "resign_below" if resign_below == 1 => {
            fixed("the tigers must eat every child", "老虎要把小孩吃光才算赢")
        }
        "resign_below" => say!(
            language,
            "the children lose with fewer than {resign_below}",
            "小孩少于 {resign_below} 个就输"
        ),
        "max_plies" => {
            say!(language, "it is a draw after {max_plies} moves", "走满 {max_plies} 步算和棋")
        }
        "must_capture" if rules.must_capture => {
            fixed("a tiger who can eat must eat", "老虎能吃就必须吃")
        }
        "must_capture" => fixed("a tiger need not eat", "老虎能吃也可以不吃"),
        "retreat" => match rules.retreat {
            Retreat::Anywhere => fixed("children may step back", "小孩可以后退"),
            Retreat::NotHome => fixed("children never go back home", "小孩出了家就不能回家"),
            Retreat::Never => fixed("children never step back", "小孩不能后退"),
        },
        "home_capacity" => {
            say!(language, "a home holds {capacity}", "每个家最多住 {capacity} 个小孩")
        }
        _ if rules.layout.is_some() => {
            fixed("the children start on points of their own", "小孩按指定的位置开局")
        }
        _ => fixed("the children start in their homes", "小孩从家里出发"),
    }
}
