use std::collections::HashSet;

use super::calibration::{CalibrationGame, WinCounts};
use super::returns::{Ply, lambda_returns};
use super::starts::StartKind;
use super::*;
use crate::engine::game::tests::position;
use crate::engine::game::{Position, Rules, Side, Value};
use crate::engine::net::{Calibration, Inference, Model};
use crate::train::tests::{sample, smoke};

/// A round of the shipped model's games.
fn played(overrides: &[&str]) -> Rollouts {
    let config = &smoke(overrides);
    let network = &*Inference::fastest().network(&Model::shipped(&config.rules).unwrap().weights);
    let (opponents, priorities) = (&config.training_opponents().unwrap(), &Priorities::default());
    SelfPlay { config, network, scale: config.value_scale(), opponents, priorities, batch_size: 3 }
        .play(0, &Stop::default())
        .unwrap()
}

fn ply(at: &str, base: f32, played: f32, lambda: f32) -> Ply {
    Ply { position: position(at), policy: None, base: Value(base), played: Value(played), lambda }
}

const BEFORE_CAPTURE: &str = "T1.../...T./...../...../333.. t";
const AFTER_CAPTURE: &str = "..T../...T./...../...../333.. c";

#[test]
fn a_return_carries_back_a_share_of_each_td_error() {
    let returns = |lambda, ending| {
        let plies = [(0.25, 0.125), (1.0, 1.0)].map(|(a, b)| ply(AFTER_CAPTURE, a, b, lambda));
        let scale = ValueScale { discount: 0.5, ..ValueScale::USUAL };
        Vec::from_iter(lambda_returns(&plies, scale, ending).iter().map(|value| value.0))
    };
    // 0.25 + 0.5 × (0.5 × 1 − 0.125)
    assert_eq!(returns(0.5, None), [0.4375, 1.0]);
    assert_eq!(returns(0.0, None), [0.25, 1.0]);
    assert_eq!(returns(1.0, Some(Value::DRAW)), [0.125, 0.0]);
}

#[test]
fn a_capture_that_was_foreseen_is_no_td_error_and_one_that_was_not_is() {
    let scale = ValueScale { capture_cost: 0.3, ..ValueScale::USUAL };
    let restart = |expected: Value| {
        let plies =
            [ply(BEFORE_CAPTURE, expected.0, expected.0, 0.0), ply(AFTER_CAPTURE, 0.0, 0.0, 0.0)];
        let returns = lambda_returns(&plies, scale, None);
        priorities::greatest_td_error(&plies, &returns, scale, &smoke(&[]).starts)
    };
    assert_eq!(restart(Value::DRAW.before_move(scale.discount, 0.3)), None);
    assert_eq!(restart(Value::DRAW), Some(position(AFTER_CAPTURE)));
}

#[test]
fn only_the_side_that_must_make_progress_avoids_an_earlier_position() {
    let config = smoke(&["selfplay.noise=0", "selfplay.repetition_penalty=1"]);
    let network = Inference::fastest().network(&Model::shipped(&config.rules).unwrap().weights);
    let settings = SearchSettings { simulations: 0, ..config.search_settings(ValueScale::USUAL) };
    let mut search = BatchSearch::new(network.evaluator(), settings);
    for (side, is_avoided) in [("c", true), ("t", false)] {
        let start = Start(position(&format!("...../.T.T./...../11111/22222 {side}")), None);
        let random = &mut stream(1, Purpose::SelfPlay, 0);
        let mut episode = Episode::new(&config, (start, StartKind::Scattered), 0, random);
        let mut play = |episode: &mut Episode| {
            search.begin(&[Turn::new(&episode.game, 0)]);
            search.run(&[Turn::new(&episode.game, 0)], |_| false);
            episode.play(&search.result(0), &config);
            episode.game.moves().last().unwrap().to_string()
        };
        let (first, reply) = (play(&mut episode), play(&mut episode));
        for step in [&first, &reply] {
            episode.game.try_play(format!("{}{}", &step[2..], &step[..2])).unwrap();
        }
        assert_eq!(play(&mut episode) != first, is_avoided, "{side}");
    }
}

#[test]
fn a_round_has_the_positions_asked_for_and_policies_where_it_is_told() {
    let counts = |changes: &[&str]| {
        let rollouts = played(&[changes, &["selfplay.positions=7000"]].concat());
        assert_eq!(rollouts.samples.len(), 7000);
        assert_eq!(rollouts.simulations > 0, rollouts.searched_samples > 0);
        let policies = rollouts.samples.iter().filter(|each| each.policy.is_some()).count();
        (policies as u64, rollouts.searched_samples)
    };
    assert_eq!(counts(&["search.share=0", "selfplay.policy_share=0"]), (0, 0));
    assert_eq!(counts(&["search.share=0", "selfplay.policy_share=1"]), (7000, 0));
    assert_eq!(counts(&["search.share=1"]), (7000, 7000));
    let (policies, searched) = counts(&["selfplay.policy_share=0"]);
    assert!(policies == searched && (700..3500).contains(&searched), "{policies} {searched}");
}

#[test]
fn the_textbook_method_learns_only_the_results_of_searched_games() {
    let config = &Config::load("alphazero", &["selfplay.positions=1500"]).unwrap();
    let network = &*Inference::fastest().network(&Model::shipped(&config.rules).unwrap().weights);
    let (scale, priorities) = (config.value_scale(), &Priorities::default());
    let games = SelfPlay { config, network, scale, opponents: &[], priorities, batch_size: 1 };
    let Rollouts { samples, searched_samples, .. } = games.play(0, &Stop::default()).unwrap();
    assert_eq!((searched_samples, samples[0].position), (1500, Position::start(&config.rules)));
    assert!(samples.iter().all(|each| (each.value.0 - each.value.0.round()).abs() < 1e-4));
    assert!(samples.iter().any(|each| each.value.0.abs() > 0.5));
}

#[test]
fn an_opponent_plays_the_side_that_the_learner_does_not() {
    let tigers_wins = |side| {
        let changes =
            ["opponents.share=1", "opponents.players=random", "selfplay.positions=8000", side];
        let endings = played(&changes).endings;
        endings.tigers as f64 / endings.total() as f64
    };
    assert!(
        tigers_wins("opponents.side=tigers") > 0.6 && tigers_wins("opponents.side=children") < 0.2
    );
}

#[test]
fn starts_are_legal_open_and_varied_under_any_rules() {
    for rules in [
        "two-tigers-home",
        "three-tigers",
        "two-tigers,children=5,resign_below=1",
        "two-tigers,children=25",
    ] {
        let (rules, mut random): (Rules, _) =
            (rules.parse().unwrap(), stream(1, Purpose::SelfPlay, 0));
        let (mut config, mut priorities) = (smoke(&[]), Priorities::default());
        config.rules = rules;
        let mut counts = HashSet::new();
        for _ in 0..3000 {
            let (drawn @ Start(start, _), _) = starts::draw(&config, &priorities, &mut random);
            assert!(start.checked(&rules).is_ok() && start.winner(&rules).is_none(), "{start}");
            priorities.update(&[], &[drawn], &config.starts);
            counts.insert(start.child_count());
        }
        assert_eq!(counts.len(), usize::from(rules.children - rules.resign_below + 1));
    }
}

#[test]
fn a_run_that_varies_the_children_meets_the_most_as_often_as_other_numbers() {
    let config = smoke(&["train.vary=children", "train.vary_share=1"]);
    let (priorities, mut random) = (Priorities::default(), stream(1, Purpose::SelfPlay, 0));
    let starts =
        Vec::from_iter((0..4000).map(|_| starts::draw(&config, &priorities, &mut random).0));
    let count = |children| starts.iter().filter(|start| start.0.child_count() == children).count();
    assert!(count(25) > 50 && count(25) > count(16) / 2, "{} {}", count(25), count(16));
}

#[test]
fn games_begin_most_where_the_td_errors_are() {
    let config = smoke(&["starts.archived=0", "starts.scattered=0.75"]);
    let (mut priorities, mut random) = (Priorities::default(), stream(1, Purpose::SelfPlay, 0));
    let mut draw = |priorities: &Priorities| {
        Vec::from_iter((0..4000).map(|_| starts::draw(&config, priorities, &mut random).0))
    };
    let is_hard = |Start(at, _): &Start| at.child_count() == 9 && at.is_odd();
    let mut starts = draw(&priorities);
    let met =
        Vec::from_iter(starts.iter().map(|&Start(position, _)| Sample { position, ..sample(0.0) }));
    starts.retain(is_hard);
    priorities.update(&met, &starts, &config.starts);
    assert!(starts.len() < 400 && draw(&priorities).into_iter().filter(is_hard).count() > 2000);
}

#[test]
fn the_chances_follow_the_calibration_games_and_stay_as_they_were_without_any() {
    let mut counts = WinCounts::default();
    for step in 0..2000 {
        let q = 0.05 + 0.005 * (step % 100) as f32;
        counts.count(&CalibrationGame { side: Side::Children, q, was_won: q > 0.3 }, 1.0);
    }
    let Calibration { tigers, children } = counts.calibration(Calibration::UNMEASURED);
    assert!(children.chance(0.15) < 0.05 && children.chance(0.5) > 0.95, "{children:?}");
    assert_eq!(tigers, Calibration::UNMEASURED.tigers);
}
