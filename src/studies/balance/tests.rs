use super::break_even::break_even;
use super::findings::{findings, headline};
use super::results::Cell;
use super::*;
use crate::arena::Tally;
use crate::solve::SolvedResult;
use crate::storage::{config_file, presets};
use crate::studies::units::Report;

fn study(text: &str) -> crate::Result<Study> {
    Study::read(&config_file::parse(text, "study.toml")?, false)
}

fn names(study: &Study) -> Vec<&str> {
    study.rule_sets().map(|set| set.name.as_str()).collect()
}

/// Results made up from each cell's wins for the tigers, wins for the children, and draws.
fn constructed(text: &str, counts: &[[usize; 3]]) -> Results {
    let study = study(text).unwrap();
    let mut counts = counts.iter();
    let mut cell = |matchup| {
        let &[tigers, children, repetitions] = counts.next().unwrap();
        let games = tigers + children + repetitions;
        let tally = Tally {
            games,
            distinct_games: games,
            tigers,
            children,
            repetitions,
            ..Tally::default()
        };
        Cell { matchup, tally, ..Cell::default() }
    };
    let cells: Vec<Vec<Cell>> =
        study.rule_sets().map(|_| study.matchups().map(&mut cell).collect()).collect();
    Results {
        solved: vec![None; cells.len()],
        in_plies: Vec::new(),
        study,
        cells,
        provenance: Default::default(),
        caveats: Default::default(),
        recommended: Vec::new(),
    }
}

#[test]
fn the_built_in_studies_are_sound() {
    let studies: Vec<Study> =
        presets::STUDIES.iter().map(|(_, text)| study(text).unwrap()).collect();
    assert_eq!(names(&studies[0]), ["two-tigers", "two-tigers-home", "three-tigers"]);
    assert!(studies[0].settings.games >= 40 && studies[2].settings.train);
}

#[test]
fn lists_and_ranges_multiply_out() {
    let swept = study("[rules]\nmax_plies=99\n[[rule_sets]]\nname='mine'\nchildren='9..10'\nfirst=['tigers','children']").unwrap();
    assert_eq!(
        names(&swept)[1..3],
        ["mine,children=9,first=children", "mine,children=10,first=tigers"]
    );
    assert!(swept.rule_sets().all(|set| set.rules.max_plies == 99));
    let count = |option: &str| names(&study(&format!("[[rule_sets]]\n{option}")).unwrap()).len();
    assert_eq!(count("placement='each'"), 105);
    assert_eq!(count("placement='each'\npreset='three-tigers'"), 449);
    assert_eq!(count("placement=['b4','d4']"), 1);
    assert_eq!(count("placement=[['b4','d4'],'a5 e5','free']"), 3);
}

#[test]
fn a_studys_mistakes_are_located() {
    for (text, expected) in [
        ("[[rule_sets]]\n\nchildren='4..9'", "study.toml:3: rules.children is `4`"),
        (
            "[[rule_sets]]\nchildern=9",
            "study.toml:2: unknown key rule_sets.childern; did you mean rule_sets.children?",
        ),
        (
            "[study]\nplayers=['heuristic:dept=2']",
            "study.toml:2: study.players has a wrong spelling",
        ),
        (
            "[[rule_sets]]\nchildren='15..9'",
            "study.toml:2: rule_sets.children is the range 15..9, which runs backwards",
        ),
        ("[[rule_sets]]\nchildren=[]", "study.toml:2: rule_sets.children is an empty list"),
        ("[study]\nplayers=[]", "study.toml:2: study.players is an empty list"),
        (
            "[study]\nseeds=[1,2,3,4]\n[[rule_sets]]\nmax_plies='10..9999'",
            "the study has 639360 units of work",
        ),
        ("[fair]\nlevers='retreat=sideways'", "study.toml:2: fair.levers cannot be used"),
        ("[study]\nseeds=[1,1]", "study.toml:2: study.seeds names one twice"),
        (
            "[[rule_sets]]\nmax_plies='10..90000'",
            "study.toml:2: rule_sets.max_plies makes more than 10000",
        ),
    ] {
        let error = study(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn findings_say_what_the_counts_support_and_no_more() {
    for (counts, wording) in [
        ([0, 0, 40], "every game is drawn"),
        ([0, 40, 0], "the children have the advantage"),
        ([30, 5, 5], "the tigers have the advantage"),
        ([0, 4, 0], "there are too few distinct games to tell"),
        ([22, 18, 0], "neither side is shown to be ahead"),
        ([1, 2, 37], "most games are drawn:"),
        ([12, 0, 28], "most games are drawn, and the tigers win more of the rest"),
    ] {
        let finding = findings(&constructed("[study]\nplayers=['random']", &[counts])).concat();
        assert!(
            finding.starts_with(&format!("Under two-tigers, with random on both sides, {wording}")),
            "{finding}"
        );
        assert!(!finding.contains("balanced") && !finding.contains("even"));
    }
}

#[test]
fn the_most_even_setting_is_never_one_that_only_draws() {
    let sweep = "[study]\nplayers=['random']\n[[rule_sets]]\nchildren='9..12'\nresign_below=5";
    let finding =
        findings(&constructed(sweep, &[[38, 2, 0], [0, 0, 40], [9, 14, 17], [1, 39, 0]])).concat();
    assert!(
        finding.contains("at children = 10, every game is drawn")
            && finding.contains("most even setting is 11 with"),
        "{finding}"
    );
    let mut drawn = constructed(sweep, &[[0, 0, 40]; 4]);
    drawn.solved[0] = Some(SolvedResult::Draw);
    let finding = findings(&drawn).concat();
    assert!(
        finding.contains("none is called even")
            && finding.ends_with("With perfect play, at 9 it is a draw."),
        "{finding}"
    );
}

#[test]
fn breaking_even_is_measured_in_search() {
    let ladder = "[study]\nplayers=['rollouts:sims=10','rollouts:sims=40','rollouts:sims=160']";
    let (lost, even) = ([0, 40, 0], [20, 20, 0]);
    let results = constructed(ladder, &[lost, lost, lost, lost, lost, lost, even, lost, lost]);
    assert_eq!(
        break_even(&results.measured().next().unwrap(), &results.study.players),
        [
            "Against children played by rollouts:sims=10, the tigers break even with rollouts:sims=160 (16 times the search).",
            "Against children played by rollouts:sims=40, no player on the ladder breaks even with the tigers."
        ]
    );
}

#[test]
fn names_stay_text_in_the_page_and_the_csv() {
    let hostile = "[study]\nplayers=['random']\n[[rule_sets]]\nname='<script>'\n[[rule_sets]]\nname='=1+1'\nchildren=[9,10]";
    let results = constructed(hostile, &[[1, 2, 3]; 3]);
    let page = page::page(&results).unwrap();
    assert!(page.contains("<h2>&lt;script&gt;</h2>") && !page.contains("<script>"));
    let csv = String::from_utf8(crate::report::csv(&results.rows()).unwrap()).unwrap();
    assert!(csv.contains("\n\"'=1+1,children=9\",random,random,6,1,"), "{csv}");
}

#[test]
fn neither_a_few_wins_among_draws_nor_a_rout_is_the_most_even() {
    let sweep = "[study]\nplayers=['random']\n[[rule_sets]]\nchildren='9..10'";
    assert!(
        findings(&constructed(sweep, &[[3, 1, 56], [34, 2, 4]]))
            .concat()
            .contains("none is called even")
    );
}

#[test]
fn the_report_opens_with_one_answer_by_name_and_shows_two_options_as_a_grid() {
    let named = "[study]\nplayers=['random','heuristic']\nnames=['a child','an expert']\nequal_skill_only=true";
    let results = constructed(named, &[[40, 0, 0], [0, 40, 0]]);
    assert!(headline(&results).contains(
        "a child on both sides, the tigers have the advantage; with an expert on both sides, the children"
    ));
    assert!(page::page(&results).unwrap().contains("With perfect play, the children win"));

    let two = "[study]\nplayers=['random']\n[[rule_sets]]\nchildren=[12,15]\nresign_below=[6,8,10]";
    let page = page::page(&constructed(two, &[[10, 30, 0]; 6])).unwrap();
    assert!(
        page.contains("<tr><th>children</th><th>6</th><th>8</th><th>10</th></tr><tr><th>12</th>")
    );
}

#[test]
fn fair_candidates_come_nearest_first_and_are_all_playable() {
    let study =
        study("[fair]\nlevers=['children=13..14','resign_below=14..15','first=tigers']").unwrap();
    let groups = study.fair.as_ref().unwrap().candidates(&study.rules()[0]).unwrap();
    assert_eq!(groups.iter().map(Vec::len).collect::<Vec<_>>(), [1, 5, 5]);
    assert_eq!(
        [0, 1].map(|place| groups[1][place].to_string()),
        ["two-tigers,first=tigers", "two-tigers,children=14"]
    );
}

#[test]
fn placements_are_pooled_and_none_is_singled_out_by_chance() {
    let each = "[study]\nplayers=['random']\n[[rule_sets]]\nplacement='each'";
    let mut counts = Vec::from_iter((0..105).map(|place| [8 + place % 9, 32 - place % 9, 0]));
    let noisy = constructed(each, &counts);
    assert!(headline(&noisy).ends_with("the children have the advantage."));
    assert!(findings(&noisy)[0].contains("No placement differs"));
    assert!(findings::recommendations(&noisy)[0].starts_with("No rule set"));
    counts[0] = [30, 10, 0];
    assert!(
        findings(&constructed(each, &counts))[0]
            .contains("The tigers do better than elsewhere from a3 b3.")
    );
}
