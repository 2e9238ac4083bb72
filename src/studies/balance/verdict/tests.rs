use super::super::fair::FairSearch;
use super::super::self_matches::SelfMatches;
use super::super::sequential::is_undecided;
use super::agents::decide;
use super::best_play::{Evidence, Finding};
use super::exact::Route;
use super::*;
use crate::Stop;
use crate::engine::game::Side;
use crate::engine::judge::Outlook;
use crate::report::Language;
use crate::solve::SolvedResult;
use crate::storage::files::FolderKind;
use crate::studies::units::{Inputs, Work};

const DRAWN: [usize; 2] = [0, 0];
const WON: [usize; 2] = [0, 19];

/// From each cell's wins for the tigers and for the children, of 20 games.
fn decided(
    wins: [[[usize; 2]; 3]; 3],
    distinct_games: usize,
    expected: Outlook,
) -> Option<SolvedResult> {
    let tally = |[tigers, children]: [usize; 2]| Tally {
        games: 20,
        distinct_games,
        tigers,
        children,
        repetitions: 20 - tigers - children,
        ..Tally::default()
    };
    decide(&wins.map(|row| row.map(tally)), expected).result
}

#[test]
fn agents_give_a_result_only_if_it_stands_against_every_one_of_them() {
    let children = Outlook::Win(Side::Children);
    assert_eq!(decided([[DRAWN; 3]; 3], 20, Outlook::Draw), Some(SolvedResult::Draw));
    // The children's challenger breaks a draw, and the tigers' stops a win.
    assert_eq!(decided([[DRAWN, DRAWN, WON]; 3], 20, children), Some(SolvedResult::Children));
    assert_eq!(decided([[DRAWN, DRAWN, WON]; 3], 20, Outlook::Draw), None);
    assert_eq!(decided([[WON; 3], [WON; 3], [DRAWN; 3]], 20, children), None);
    assert_eq!(decided([[[0, 8]; 3]; 3], 20, children), None);
    assert_eq!(decided([[DRAWN; 3]; 3], 20, Outlook::NotSure), None);
    assert_eq!(decided([[WON; 3]; 3], 1, children), None);
}

#[test]
fn the_best_source_that_fits_is_taken_and_honours_the_move_limit() {
    let route = |rules: &str, minutes| {
        let rules = rules.parse().unwrap();
        let question = Question {
            rule_sets: vec![rules],
            minutes,
            seed: 1,
            tables: Vec::new(),
            agents_only: false,
        };
        Route::choose(&rules, &question, inquiry::SOLVING_SHARE).unwrap()
    };
    for (rules, result, source) in [
        ("two-tigers", SolvedResult::Children, "solved"),
        ("two-tigers,children=11", SolvedResult::Draw, "solved"),
        ("two-tigers,children=12,max_plies=195", SolvedResult::Children, "solved"),
        ("two-tigers,children=12,max_plies=194", SolvedResult::Draw, "solved"),
        ("three-tigers", SolvedResult::Draw, "proved"),
    ] {
        let Route::Known(found) = route(rules, 4.0) else { panic!("{rules}") };
        assert_eq!((found.result, found.source()), (Some(result), source), "{rules}");
    }
    assert_eq!(route("two-tigers-home,children=7", 4.0), Route::Solve { with_distances: false });
    assert_eq!(
        route("two-tigers-home,children=7,max_plies=50", 4.0),
        Route::Solve { with_distances: true }
    );
    assert_eq!(route("three-tigers,children=20", 4.0), Route::Prove);
    for rules in ["two-tigers,children=25", "three-tigers,must_capture=true"] {
        assert_eq!(route(rules, 4.0), Route::Agents, "{rules}");
    }
    assert_eq!(route("two-tigers-home,max_plies=50", 0.01), Route::Agents);
}

/// Answers in which every level has these wins for the tigers and for the children, of 400 games.
fn answers_with(best_play: BestPlay, [tigers, children]: [usize; 2]) -> Answers {
    let repetitions = 400 - tigers - children;
    let tally = Tally {
        games: 400,
        distinct_games: 400,
        tigers,
        children,
        repetitions,
        ..Tally::default()
    };
    Answers {
        rules: Rules::THREE_TIGERS,
        best_play,
        levels: [tally; 8],
        fair_games: Vec::new(),
        is_search_complete: true,
    }
}

#[test]
fn levels_that_disagree_with_a_proof_are_explained() {
    let proved = BestPlay::new(SolvedResult::Draw, Evidence::Proved);
    let said = |wins| answers::by_skill(Language::English, &answers_with(proved, wins));
    assert_eq!(said([0, 0]), "At every level every game is drawn.");
    let disagreeing = said([127, 272]);
    assert!(
        disagreeing.starts_with("At every level the children have the advantage. Even level 8")
    );
    assert!(disagreeing.contains("the draw takes more precision than the tigers have"));
}

#[test]
fn a_draw_by_agents_is_only_a_win_that_was_not_found() {
    let held =
        BestPlay::new(SolvedResult::Draw, Evidence::Agents(Tally::default(), Finding::BothHeld));
    assert_eq!(
        answers::best_play(Language::English, &held),
        "With best play no win has been found for either side."
    );
}

#[test]
fn each_option_has_words_of_its_own_in_both_languages() {
    let rules: Rules = "three-tigers,children=10,placement=a5+c5+e5,first=tigers,home_win=true,\
        jump_stacks=false,resign_below=2,max_plies=90,must_capture=true,retreat=never,home_capacity=4,\
        layout=...../...../...../11111/11111"
        .parse()
        .unwrap();
    for (language, and) in [(Language::English, " and "), (Language::Chinese, "，而且")] {
        let back = in_words::changes(language, &Rules::TWO_TIGERS, &rules);
        let forth = in_words::changes(language, &rules, &Rules::TWO_TIGERS);
        let clauses =
            std::collections::HashSet::<_>::from_iter(back.split(and).chain(forth.split(and)));
        assert!(clauses.len() >= 26, "{clauses:?}");
    }
}

/// Plays level 3 under each rule set until it is decided, and seeks the first one's fair games.
fn casual_play(rule_sets: &[&str]) -> (Vec<Tally>, Vec<Recommendation>) {
    let rule_sets = Vec::from_iter(rule_sets.iter().map(|rules| rules.parse().unwrap()));
    let (base, level, stop) = (rule_sets[0], FAIR_LEVEL - 1, &Stop::default());
    let pairings = Vec::from_iter(rule_sets.iter().map(|&rules| (rules, level)));
    let question =
        Question { rule_sets, minutes: 1.0, seed: 1, tables: Vec::new(), agents_only: false };
    let (study, folder) = (question.study().unwrap(), tempfile::tempdir().unwrap());
    let work = Work::claim(folder.path(), FolderKind::VERDICT, &Inputs::default()).unwrap();
    let matches = &mut SelfMatches::new(&study, &work, 2048);
    matches
        .play_while(&pairings, |_, tally| tally.games < 1024 || is_undecided(tally), stop)
        .unwrap();
    let mut search = FairSearch::new(&study, base, level, 1).unwrap();
    if pairings.len() == 1 {
        search.run(matches, stop, &|_| {}).unwrap();
    }
    let tallies = pairings.iter().map(|&pairing| matches.tally(pairing)).collect();
    (tallies, search.recommendations(matches))
}

#[test]
fn one_change_that_keeps_the_house_rules_is_enough_and_its_game_is_fair() {
    let rules =
        "two-tigers,children=10,must_capture=true,retreat=not-home,resign_below=4,first=tigers";
    let Recommendation { rules: fair, tally, is_confirmed, .. } = casual_play(&[rules]).1.remove(0);
    let changes = fair.differences(&rules.parse().unwrap());
    assert!(is_confirmed && changes.len() == 1 && changes[0].starts_with("children="), "{fair}");
    assert!(tally.games > 2000 && 5 * tally.tigers.min(tally.children) > 2 * tally.decided());
}

#[test]
fn a_level_plays_until_it_is_decided_and_a_comparison_uses_all_of_those_games() {
    let three = "three-tigers,children=20,retreat=never,home_win=true";
    let (tallies, _) = casual_play(&["two-tigers", "two-tigers,retreat=not-home", three]);
    assert!(!tallies.iter().any(is_undecided), "{tallies:?}");
    let [first, second] = [0, 1].map(|place| {
        let mut answers = answers_with(BestPlay::OUT_OF_TIME, [0, 0]);
        answers.levels[FAIR_LEVEL - 1] = tallies[place];
        answers
    });
    let said = answers::comparison(Language::English, &first, &second);
    assert!(said.ends_with("It helps the tigers at level 3."), "{said}");
}
