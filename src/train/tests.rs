use std::collections::{BTreeSet, HashSet};

use super::checkpoint::Checkpoint;
use super::replay::{Example, Replay, Sample};
use super::starts::Archive;
use super::targets::{Origin, Ply, TargetSettings};
use super::*;
use crate::arena::SolvedPositions;
use crate::engine::game::scatter::near_trap;
use crate::engine::game::tests::position;
use crate::engine::game::{MAX_MOVES, Outcome, Position, Rules, Side, Value};
use crate::engine::net::Activation;
use crate::engine::random::{Purpose, stream};
use crate::{Player, Stop};

const RULES: Rules = Rules::TWO_TIGERS;

fn smoke(overrides: &[&str]) -> Config {
    Config::load("smoke", overrides).unwrap()
}

fn trained(config: &Config, iterations: usize) -> Checkpoint {
    let mut run = Checkpoint::new(config.clone(), State::new(config).unwrap());
    (0..iterations).for_each(|_| iterate(&mut run));
    run
}

fn iterate(run: &mut Checkpoint) {
    let opponents = opponents::load(&run.config).unwrap();
    let metrics = run.state.iterate(&run.config, &opponents, &Stop::default()).unwrap();
    run.record(metrics);
}

/// The children to move, with all of the policy on the first legal move.
fn sample(value: f32) -> Sample {
    let mut policy = [0.0; MAX_MOVES];
    policy[0] = 1.0;
    Sample::new(position("T..../...T./...../1..../32... c"), Value(value), &policy)
}

#[test]
fn brief_training_teaches_the_network_the_game_with_each_activation() {
    for (activation, _) in Activation::NAMES {
        let config = smoke(&[
            "train.iterations=12",
            "selfplay.games=256",
            "network.width=64",
            "learner.window=50000",
            &format!("network.activation={activation}"),
        ]);
        let mistakes = |run: Checkpoint| {
            let policy = Player::from_model(&run.state.model(&config), 0).unwrap();
            let [usual, _] = SolvedPositions::shipped(&RULES).unwrap();
            let found = usual.score(&policy, 1, &Stop::default()).unwrap();
            [found.as_tigers.rate(), found.as_children.rate()]
        };
        let (before, after) = (mistakes(trained(&config, 0)), mistakes(trained(&config, 12)));
        let has_learned = after[0] < 0.6 * before[0] && after[1] < 0.7 * before[1];
        assert!(has_learned, "{activation}: {before:?} {after:?}");
    }
}

#[test]
fn the_mirror_moves_the_policy_with_the_board_and_keeps_the_sides() {
    let sample = sample(0.5);
    let [plain, mirrored] = [false, true].map(|mirrored| Example { sample: &sample, mirrored });
    let favourite = |example: Example<'_>| {
        example.policy(&RULES).find(|&(_, share)| share == 1.0).unwrap().0.to_string()
    };
    assert_eq!(mirrored.position(), position("....T/.T.../...../....1/...23 c"));
    assert_eq!([favourite(plain), favourite(mirrored)], ["a1b1", "e1d1"]);
}

#[test]
fn only_a_win_is_a_result() {
    let targets = |outcome, origin, prior| {
        let mut plies =
            [0.1, 0.4].map(|value| Ply { sample: sample(value), estimate: Value::DRAW, origin });
        let settings = TargetSettings { search_weight: 0.5, ..TargetSettings::default() };
        settings.assign(&mut plies, outcome, &RULES, 0.5, prior);
        plies.map(|ply| (ply.sample.value.0 * 1e4).round() / 1e4)
    };
    for draw in [None, Some(Outcome::MoveLimit), Some(Outcome::Repetition)] {
        assert_eq!(targets(draw, Origin::Search, 0.0), [0.15, 0.4]);
    }
    assert_eq!(targets(Some(Outcome::Win(Side::Tigers)), Origin::Search, 0.0), [0.0375, -0.05]);
    assert_eq!(targets(Some(Outcome::Win(Side::Tigers)), Origin::Random, 0.0), [0.1, 0.4]);
    assert_eq!(targets(Some(Outcome::Win(Side::Tigers)), Origin::Opponent, 0.0), [-0.25, -0.5]);
    // tanh(0.25 × (6 − 12) − 0.1 × 6 + 0.02 × 1 − 0.3)
    assert_eq!(targets(None, Origin::Search, 1.0), [-0.983; 2]);
}

#[test]
fn the_schedules_end_and_then_hold() {
    let config = smoke(&[
        "targets.prior=0.1",
        "targets.prior_fades_by=0.5",
        "learner.final_learning_rate=1e-4",
    ]);
    assert_eq!(
        [0.0, 0.25, 0.5, 3.0].map(|progress| config.targets.shaping_at(progress)),
        [0.1, 0.05, 0.0, 0.0]
    );
    let rates = [0, 10, 500, 1000, 5000].map(|step| config.learner.learning_rate_at(step, 1000));
    assert!(
        rates[0] < rates[1] && rates[1] > rates[2] && rates[2] > rates[3] && rates[3] == rates[4]
    );
    assert!((rates[4] - 1e-4).abs() < 1e-9);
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
        let (settings, mut archive) = (smoke(&[]).starts, Archive::default());
        let mut counts = HashSet::new();
        for _ in 0..3000 {
            let (start, _) = settings.draw(&rules, &archive, &mut random);
            assert!(start.checked(&rules).is_ok() && start.winner(&rules).is_none(), "{start}");
            archive.extend([start], 50);
            counts.insert(start.child_count());
        }
        assert_eq!(counts.len(), usize::from(rules.children - rules.resign_below + 1));
        assert_eq!(archive.positions().count(), 50);
    }
}

#[test]
fn games_from_one_start_all_differ() {
    let only_real_starts =
        ["scattered", "near_trap", "archived", "handicap"].map(|kind| format!("starts.{kind}=0"));
    let config = smoke(
        &[&only_real_starts.each_ref().map(String::as_str)[..], &["selfplay.moves=12"]].concat(),
    );
    let mut state = State::new(&config).unwrap();
    state.play(&config, &*state.network(), &[], &Stop::default()).unwrap();
    let lines: HashSet<_> = state.slots.iter().map(|slot| slot.game.moves()).collect();
    assert_eq!(lines.len(), config.selfplay.games);
}

#[test]
fn the_window_keeps_only_the_newest_samples() {
    let mut replay = Replay::default();
    let samples: Vec<Sample> = (0..25).map(|index| sample(index as f32)).collect();
    for part in [&samples[..3], &samples[3..18], &samples[18..]] {
        replay.extend(part, 10);
    }
    assert!(replay.samples().eq(&samples[15..]));
}

#[test]
fn settings_under_which_nothing_is_learned_are_refused() {
    for change in ["learner.window=100", "learner.reuse=0.01"] {
        let error = Config::load("smoke", &[change]).unwrap_err().to_string();
        assert!(error.contains("no training step"), "{error}");
    }
    // One move each finishes no game, so the iteration plays on until there is something to learn.
    let run = trained(&smoke(&["selfplay.moves=1", "selfplay.games=2", "learner.batch=2"]), 1);
    assert!(run.state.learner.steps > 0 && run.history[0].samples > 0);
}

#[test]
fn every_thread_plays_and_their_number_changes_nothing() {
    let config = smoke(&[
        "learner.batch=600",
        "opponents.share=0.2",
        "opponents.earlier=0.2",
        "one_ply.positions=5000",
        "network.value_heads=4",
    ]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| trained(&config, 2).state.model(&config))
    };
    assert_eq!(on(1), on(3));
    for (name, _) in crate::storage::presets::TRAINING {
        let selfplay = Config::load(name, &[]).unwrap().selfplay;
        assert!(selfplay.games / selfplay.batch >= 4, "{name} leaves cores without a batch");
    }
}

#[test]
fn a_checkpoint_holds_all_that_the_next_iteration_needs() {
    for optimiser in [
        "learner.optimiser=adamw",
        "learner.optimiser=muon",
        "opponents.earlier=0.5",
        "opponents.share=0.5",
        "opponents.practice=0.2",
        "search.keeps_tree=true",
        "one_ply.positions=3000",
        "starts.phases=11 even",
    ] {
        let config = smoke(&[optimiser, "opponents.practice_against=heuristic:depth=2"]);
        let mut resumed = Checkpoint::from_bytes(&trained(&config, 2).to_bytes().unwrap()).unwrap();
        iterate(&mut resumed);
        let bytes = |state: &State| postcard::to_stdvec(state).unwrap();
        assert!(bytes(&resumed.state) == bytes(&trained(&config, 3).state), "{optimiser}");
    }
}

#[test]
fn every_key_is_documented() {
    let page = include_str!("../../docs/configuration.md");
    let defaults: toml::Table =
        Config::read(&Default::default()).unwrap().to_toml().unwrap().parse().unwrap();
    for (section, keys) in Config::SCHEMAS.into_iter().skip(1) {
        let text =
            page.split(&format!("## `[{section}]`")).nth(1).unwrap().split("\n## ").next().unwrap();
        for key in keys {
            let row = format!("| `{key}` | {} |", defaults[section][key]);
            assert!(text.contains(&row), "[{section}] lacks {row}");
        }
    }
}

#[test]
fn the_shaping_term_pulls_as_hard_as_the_manual_says() {
    let settings = TargetSettings::default();
    let mut plies =
        vec![Ply { sample: sample(0.0), estimate: Value::DRAW, origin: Origin::Search }; 60];
    settings.assign(&mut plies, None, &RULES, 0.99, 0.1);
    let share = 0.1 / (1.0 - 0.9 * (1.0 - settings.search_weight) * 0.99);
    assert!((plies[0].sample.value.0 / -0.983 - share).abs() < 1e-3 && (share - 0.3).abs() < 0.01);
}

#[test]
fn a_run_against_a_frozen_player_trains_one_side_only_against_it() {
    let config = smoke(&["opponents.share=1", "opponents.side=tigers", "opponents.players=random"]);
    let run = trained(&config, 1);
    for slot in &run.state.slots {
        let is_opponents = |ply: &Ply| ply.origin == Origin::Opponent;
        assert!(
            slot.plies
                .iter()
                .all(|ply| is_opponents(ply) == (ply.sample.position.to_move() == Side::Children))
        );
    }
    assert!(run.state.slots.iter().any(|slot| slot.plies.len() > 2));
}

#[test]
fn only_games_with_few_enough_children_meet_an_opponent() {
    let state = State::new(&smoke(&["opponents.share=1", "opponents.most_children=10"])).unwrap();
    let has_few = |slot: &&selfplay::Slot| slot.game.position().child_count() <= 10;
    let (few, many): (Vec<_>, Vec<_>) = state.slots.iter().partition(has_few);
    assert!(!few.is_empty() && few.iter().all(|slot| slot.opponent.is_some()));
    assert!(!many.is_empty() && many.iter().all(|slot| slot.opponent.is_none()));
}

#[test]
fn practice_teaches_the_practical_value_and_leaves_the_value_alone() {
    let config = smoke(&[
        "selfplay.moves=100",
        "learner.warmup_steps=0",
        "opponents.practice=0.9999",
        "opponents.practice_against=random",
    ]);
    let run = trained(&config, 4);
    assert!(run.state.replay.samples().all(Sample::is_practical));
    // Random children are soon eaten, and the value stays about where a new network has it.
    let network = crate::engine::net::Inference::Float32.network(&run.state.learner.weights);
    let said = network.evaluator().evaluate(&[position("...../.T.../.1.T./1.1../11.11 c")])[0];
    let (value, practical) = (said.value().0, said.practical().unwrap().0);
    assert!(value.abs() < 0.15 && practical < -0.3, "{value} {practical}");
}

#[test]
fn iterations_between_checkpoints_are_saved_when_the_trainer_is_dropped() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let config = smoke(&["train.iterations=9", "train.save_every=3", "evaluation.games=0"]);
    let saved = || Vec::from_iter(models(folder.path()).into_iter().map(|(number, _)| number));
    let mut trainer = Trainer::open(config.clone(), &folder).unwrap();
    (0..4).for_each(|_| _ = trainer.step(&stop).unwrap());
    assert_eq!(saved(), [1, 3]);
    drop(trainer);
    assert_eq!(saved(), [1, 3, 4]);
    assert_eq!(Trainer::open(config, &folder).unwrap().history().len(), 4);
}

#[test]
fn the_library_obeys_the_time_limit() {
    let folder = tempfile::tempdir().unwrap();
    let mut trainer = Trainer::open(smoke(&["train.minutes=1e-6"]), &folder).unwrap();
    while trainer.step(&Stop::default()).unwrap().is_some() {}
    assert!(trainer.history().len() == 1 && !trainer.is_finished());
}

#[test]
fn a_trainer_whose_folder_was_replaced_stops_and_leaves_the_new_run_alone() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let path = folder.path().join("run");
    let mut old = Trainer::open(smoke(&[]), &path).unwrap();
    std::fs::remove_dir_all(&path).unwrap();
    Trainer::open(smoke(&["train.seed=2"]), &path).unwrap().step(&stop).unwrap();
    let model = std::fs::read(path.join("latest.safetensors")).unwrap();
    assert!(old.step(&stop).unwrap_err().to_string().contains("removed or replaced"));
    assert!(std::fs::read(path.join("latest.safetensors")).unwrap() == model);
}

#[test]
fn a_one_ply_target_carries_back_a_share_of_each_surprise() {
    let targets = |was_random| {
        let ply = |credited, played, was_random| one_ply::Ply {
            position: sample(0.0).position,
            credited,
            played,
            was_random,
            policy: None,
        };
        let plies = [ply(0.25, 0.125, was_random), ply(1.0, 1.0, false)];
        one_ply::targets(&plies, 0.5, 0.5).collect::<Vec<_>>()
    };
    // 0.5 × (0.25 + 0.5 × (0.5 − 0.125))
    assert_eq!(targets(false), [(1, 0.5), (0, 0.21875)]);
    assert_eq!(targets(true), [(1, 0.5), (0, 0.125)]);
}

#[test]
fn one_ply_games_teach_the_value_of_a_near_trap() {
    let overrides = ["train.iterations=24", "network.width=32", "selfplay.moves=1"];
    let network = trained(&Config::load("quick", &overrides).unwrap(), 24).state.network();
    let (mut evaluator, mut random) = (network.evaluator(), stream(1, Purpose::Analysis, 0));
    let near = std::iter::repeat_with(|| near_trap(&RULES, &mut random)).flatten();
    let traps = |at: &Position| {
        at.moves(&RULES)
            .iter()
            .any(|&legal| at.after(legal, &RULES).winner(&RULES) == Some(Side::Children))
    };
    let few = near.filter(|at| at.to_move() == Side::Children && at.child_count() <= 10).take(2000);
    let (won, others): (Vec<_>, Vec<_>) = few.partition(traps);
    let [won, others] = [won, others].map(|positions| {
        evaluator.evaluate(&positions).iter().map(|said| said.value().0).sum::<f32>()
            / positions.len() as f32
    });
    assert!(won > others + 0.1, "{won} {others}");
}

#[test]
fn starts_come_from_the_listed_phases() {
    let shares =
        ["starts.scattered=0.5", "starts.near_trap=0.5", "starts.archived=0", "starts.handicap=0"];
    let config = smoke(&[&shares[..], &[r#"starts.phases=[12, "11 Even"]"#]].concat());
    let (archive, mut random) = (Default::default(), stream(1, Purpose::Analysis, 0));
    let drawn = (0..200).map(|_| config.starts.draw(&RULES, &archive, &mut random).0);
    let phases: BTreeSet<_> = drawn.map(|at| (at.child_count(), at.is_odd())).collect();
    assert_eq!(Vec::from_iter(phases), [(11, false), (12, false), (12, true)]);

    for (phase, advice) in [("16", "these rules have 6 to 15 children"), ("11 evn", "\"11 even\"")]
    {
        let refusal =
            Config::load("smoke", &[&format!("starts.phases={phase}")]).unwrap_err().to_string();
        assert!(refusal.contains("starts.phases") && refusal.contains(advice), "{refusal}");
    }
}

#[test]
fn one_ply_games_give_up_and_grow_careless_only_where_they_are_told() {
    let played = |setting| {
        let config = smoke(&[
            "one_ply.positions=4000",
            "starts.phases=9",
            "starts.scattered=1",
            "starts.near_trap=0",
            "starts.archived=0",
            "starts.handicap=0",
            setting,
        ]);
        let mut state = State::new(&config).unwrap();
        let samples = state.play_one_ply(&config, &*state.network(), &Stop::default()).unwrap();
        samples.into_iter().map(|sample| sample.position).collect::<Vec<_>>()
    };
    let usual = played("one_ply.gives_up=12");
    assert!(usual == played("one_ply.careless=12") && usual != played("one_ply.careless=9"));
    // The tigers move at most one at a time, so where both stand elsewhere a new game has begun.
    let games = |positions: &[Position]| {
        positions
            .windows(2)
            .filter(|pair| {
                (pair[0].tigers() & (pair[1].tigers() | pair[1].mirrored().tigers())).is_empty()
            })
            .count()
    };
    assert!(games(&played("one_ply.gives_up=[6, 7, 8, 9]")) > 2 * games(&usual));
}

#[test]
fn a_practical_value_that_is_no_longer_taught_is_dropped() {
    let has_it = |practice| {
        let parent = crate::Model::shipped(&RULES).unwrap().weights;
        State::with_weights(parent, &smoke(&[practice])).learner.weights.heads.has_practical
    };
    assert_eq!(["opponents.practice=0", "opponents.practice=0.1"].map(has_it), [false, true]);
    let refusal = Config::load("smoke", &["opponents.practice=1"]).unwrap_err().to_string();
    assert!(refusal.contains("nothing but the practical value"), "{refusal}");
}
