//! A refusal says what is wrong, and comes at once.

use crate::Desk;

#[test]
fn a_studys_faults_are_named() {
    let desk = Desk::new();
    let players: Vec<String> = (1..=32).map(|sims| format!("trained:sims={sims}")).collect();
    let huge = format!(
        "[study]\nplayers = {players:?}\n[[rule_sets]]\nchildren = '6..25'\nmax_plies = '101..600'"
    );
    for (study, words) in [
        ("[[rule_sets]]\nchildren = '15..9'", "runs backwards"),
        ("[study]\nplayers = []", "is an empty list"),
        (&huge, "500000"),
    ] {
        desk.write("study.toml", study);
        desk.fails(2, "balance study.toml --out study --list-units", words);
        assert!(!desk.path("study").exists());
    }
}

#[test]
fn a_refusal_echoes_what_was_typed_and_advises_only_what_helps() {
    let desk = Desk::new();
    desk.write("positions.txt", "TT.../...../...../...../3333X c");
    desk.fails(2, "moves --positions positions.txt", "`TT.../...../...../...../3333X c`");
    desk.fails(2, "train smoke --set network.kind=x --out run", "width, blocks");
    desk.write("positions.txt", "TTT../...../...../...../33333 c");
    desk.ok("solve --rules three-tigers,children=5,resign_below=5 --out proof");
    desk.fails(2, "probe --tables proof --positions positions.txt", "too many for tables");
}

#[test]
fn a_ladder_takes_a_single_checkpoint() {
    let desk = Desk::new();
    desk.ok("train smoke --out run");
    let shown = desk.ok("ladder run:sims=0 random --checkpoints 1 --games 2 --out ladder");
    assert_eq!(shown.matches("checkpoints").count(), 1, "{shown}");
}

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_gpu_says_how_to_get_it() {
    let desk = Desk::new();
    desk.fails(2, "train smoke --out run --set learner.device=gpu", "--features gpu");
    assert!(desk.list(".").is_empty());
}
