use std::collections::HashSet;

use super::learner::ReplayBuffer;
use super::run::checkpoint::Checkpoint;
use super::sample::{Policy, Sample};
use super::schedule::Schedule;
use super::state::State;
use super::variants::OPTIONS;
use super::*;
use crate::arena::SolvedMistakes;
use crate::engine::game::tests::position;
use crate::engine::game::{MAX_MOVES, Position, Rules, Value};
use crate::engine::net::{Inference, Model};
use crate::engine::random::{Purpose, stream};
use crate::storage::presets;
use crate::{Player, Stop};

const RULES: Rules = Rules::TWO_TIGERS;

pub fn smoke(overrides: &[&str]) -> Config {
    Config::load("smoke", overrides).unwrap()
}

fn trained(config: &Config, iterations: usize) -> Checkpoint {
    let mut config = config.clone();
    let state = State::new(config.resolve(&mut Vec::new()).unwrap(), config.train.seed);
    let mut run = Checkpoint::new(config, state);
    (0..iterations).for_each(|_| iterate(&mut run));
    run
}

fn iterate(run: &mut Checkpoint) {
    let opponents = run.config.training_opponents().unwrap();
    let metrics = run.state.iterate(&run.config, &opponents, &Stop::default()).unwrap();
    run.record(metrics);
}

/// The children to move, with all of the policy on the first legal move.
pub fn sample(value: f32) -> Sample {
    let mut shares = [0.0; MAX_MOVES];
    shares[0] = 1.0;
    let position = position("T..../...T./...../1..../32... c");
    Sample { position, value: Value(value), policy: Some(Policy::new(&shares)), variant: None }
}

#[test]
fn brief_training_teaches_the_network_the_game() {
    let config = smoke(&["selfplay.positions=8192", "learner.batch_size=1024", "network.width=64"]);
    let mistakes = |player: Player| {
        let found = SolvedMistakes::count(&player, &RULES, None, 1, &Stop::default()).unwrap();
        let found = found.mistakes;
        [found.as_tigers.rate(), found.as_children.rate()]
    };
    // An untrained policy takes the first move, which is a capture if there is one. So it is no guess.
    let before = mistakes(Player::load("random", &RULES).unwrap());
    let after =
        mistakes(Player::from_model(&trained(&config, 12).state.model(&config), 0).unwrap());
    assert!(after[0] < 0.6 * before[0] && after[1] < 0.7 * before[1], "{before:?} {after:?}");
}

#[test]
fn the_schedule_calms_down_and_is_calm_from_the_start_for_a_trained_network() {
    let [new, old] = [0, 100_000_000].map(|positions| Schedule::after(positions, &smoke(&[])));
    assert!(
        old.learning_rate < new.learning_rate / 6.0
            && old.averaging_step < new.averaging_step / 6.0
    );
    assert!((new.scale.discount - 0.955).abs() < 1e-6 && old.scale.discount == 0.995);
    let child = Schedule::after(0, &trained(&smoke(&["train.start_from=trained"]), 0).config);
    assert!(child.learning_rate < old.learning_rate);
    assert_eq!(child.scale.discount, Model::shipped(&RULES).unwrap().weights.scale.discount);
}

#[test]
fn every_key_that_affects_learning_changes_the_model() {
    let common = ["selfplay.positions=512", "search.simulations=4", "network.width=16"];
    let learned = |change: &[&str]| {
        let run = trained(&smoke(&[&common, change].concat()), 1);
        run.state.average.matrices
    };
    let usual = learned(&[]);
    for change in [
        "network.layers=[8]",
        "network.initial_weights=0.1",
        "network.initial_win_logit=-1",
        "starts.near_trap=0.1",
        "starts.scattered=0.2",
        "starts.archived=0.1",
        "starts.plies=5",
        "starts.near_trap_plies=2",
        "starts.archive_size=1",
        "starts.td_error_scale=1",
        "starts.td_error_threshold=1.5",
        "starts.stage_decay=0.1",
        "starts.stage_prior=1000",
        "starts.stage_floor=1",
        "selfplay.lambda=0.5",
        "selfplay.bootstrap=false",
        "selfplay.noise=0.5",
        "selfplay.repetition_penalty=0",
        "selfplay.min_value_range=1",
        "selfplay.policy_share=1",
        "selfplay.early_decay=0.2",
        "selfplay.early_decay_positions=100",
        "selfplay.adjudication_value=0",
        "selfplay.adjudication_chance=1",
        "selfplay.adjudication_plies=20",
        "search.share=0.9",
        "search.simulations=9",
        "search.c_puct=5",
        "search.lookahead=false",
        "search.prior_temperature=5",
        "search.min_value_range=1",
        "search.estimate_weight=9",
        "search.q_epsilon=9",
        "search.kept_nodes=0",
        "search.sees_repetition=false",
        "search.policy_temperature=1",
        "search.discount=0.9",
        "search.capture_cost=0.1",
        "learner.learning_rate=0.001",
        "learner.learning_rate_positions=100",
        "learner.warmup=1",
        "learner.batch_size=128",
        "learner.window=2000",
        "learner.policy_weight=1",
        "learner.beta1=0.5",
        "learner.beta2=0.5",
        "learner.epsilon=0.01",
        "learner.weight_decay=1",
        "learner.averaging=0.1",
        "learner.averaging_offset=0",
        "learner.averaging_limit=1",
    ] {
        assert!(learned(&[change]) != usual, "{change}");
    }
    let by_policy = "search.lookahead=false";
    assert!(learned(&[by_policy, "search.fpu_reduction=9"]) != learned(&[by_policy]));
}

#[test]
fn a_larger_round_is_all_learned_from() {
    let run =
        trained(&smoke(&["selfplay.positions=40000", "search.share=0", "network.width=8"]), 1);
    assert_eq!(run.state.replay_buffer.samples().len(), 40_000);
    // The last round is learned from in the next iteration.
    assert_eq!(run.state.learner.steps, 7 * 40_000_u64.div_ceil(256));
}

#[test]
fn a_run_that_varies_its_rules_meets_each_option_and_resumes_exactly() {
    let vary = format!("train.vary={:?}", OPTIONS.map(|(name, _)| name));
    let config = smoke(&["rules.preset=three-tigers", &vary, "selfplay.positions=4000"]);
    let mut run = trained(&config, 1);
    let met = run
        .state
        .replay_buffer
        .samples()
        .flat_map(|each| config.rules.in_variant(each.variant).differences(&config.rules));
    let met: HashSet<String> =
        met.map(|change| change.split('=').next().unwrap().to_owned()).collect();
    assert_eq!(met, OPTIONS.map(|(name, _)| name.to_owned()).into());
    let mut resumed = Checkpoint::from_bytes(&run.to_bytes().unwrap()).unwrap();
    [&mut run, &mut resumed].into_iter().for_each(iterate);
    assert_eq!(run.state.model(&config), resumed.state.model(&config));
    assert!(
        run.state.model(&config).covers(&"three-tigers,children=8,retreat=never".parse().unwrap())
    );
}

#[test]
fn the_buffer_keeps_the_newest_samples_and_draws_each_before_any_again() {
    let mut buffer = ReplayBuffer::default();
    let mut random = stream(1, Purpose::Learner, 0);
    assert!(buffer.draw(5, &mut random).is_empty());
    let samples: Vec<Sample> = (0..25).map(|index| sample(index as f32)).collect();
    for part in [&samples[..3], &samples[3..18], &samples[18..]] {
        buffer.extend(part, 10);
    }
    assert!(buffer.samples().eq(&samples[15..]));
    let drawn = buffer.draw(23, &mut random);
    let distinct = |pass: &[&Sample]| {
        HashSet::<u32>::from_iter(pass.iter().map(|each| each.value.0 as u32)).len()
    };
    assert_eq!(Vec::from_iter(drawn.chunks(10).map(distinct)), [10, 10, 3]);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let config =
        smoke(&["selfplay.positions=5000", "learner.batch_size=5000", "opponents.share=0.2"]);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| trained(&config, 2).state.model(&config))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_checkpoint_holds_all_that_the_next_iteration_needs_and_names_it() {
    for change in ["search.share=0.1", "opponents.share=0.5", "train.start_from=trained"] {
        let config = smoke(&[change, "selfplay.positions=256"]);
        let bytes = trained(&config, 2).to_bytes().unwrap();
        assert!(
            ["average", "replay_buffer", "archive"]
                .iter()
                .all(|name| String::from_utf8_lossy(&bytes).contains(name))
        );
        let mut resumed = Checkpoint::from_bytes(&bytes).unwrap();
        iterate(&mut resumed);
        let bytes = |state: &State| postcard::to_stdvec(state).unwrap();
        assert!(bytes(&resumed.state) == bytes(&trained(&config, 3).state), "{change}");
    }
}

#[test]
fn an_earlier_checkpoint_has_the_weights_and_counters_of_its_model() {
    for version in ["v1", "v2", "v3"] {
        let folder = format!("{}/tests/data/{version}/run/checkpoints", env!("CARGO_MANIFEST_DIR"));
        let [state, model] = ["state", "safetensors"]
            .map(|kind| std::fs::read(format!("{folder}/000001.{kind}")).unwrap());
        let (state, model) =
            (Checkpoint::from_bytes(&state).unwrap().state, Model::from_bytes(&model).unwrap());
        assert!(
            state.average.matrices == model.weights.matrices && state.training == model.training
        );
        assert!(state.learner.steps > 0 && state.replay_buffer.samples().len() > 0);
    }
}

#[test]
fn each_key_is_documented_with_its_default() {
    let page = include_str!("../../docs/configuration.md");
    let defaults: toml::Table = Config::recipe(&[]).unwrap().to_toml().unwrap().parse().unwrap();
    for (section, keys) in Config::SCHEMAS.into_iter().skip(1) {
        let text =
            page.split(&format!("## `[{section}]`")).nth(1).unwrap().split("\n## ").next().unwrap();
        for key in keys {
            let default =
                defaults[section].get(key).map_or("left out".into(), toml::Value::to_string);
            let row = format!("| `{key}` | {default} |");
            assert!(text.contains(&row), "[{section}] lacks {row}");
        }
    }
    for (name, _) in presets::TRAINING {
        assert!(Config::load(name, &[]).unwrap().unused_keys.is_empty(), "{name}");
    }
}

#[test]
fn iterations_between_checkpoints_are_saved_when_the_trainer_is_dropped() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), Stop::default());
    let config = smoke(&[
        "train.iterations=9",
        "train.save_every=3",
        "evaluation.games=0",
        "train.keep_models=0",
    ]);
    let saved = || Vec::from_iter(models(folder.path()).into_iter().map(|(number, _)| number));
    let mut trainer = Trainer::open(config.clone(), &folder).unwrap();
    (0..4).for_each(|_| _ = trainer.step(&stop).unwrap());
    assert_eq!(saved(), [1, 3]);
    drop(trainer);
    assert_eq!(saved(), [1, 3, 4]);
    assert_eq!(Trainer::open(config, &folder).unwrap().history().len(), 4);
}

#[test]
fn a_run_with_no_time_at_all_still_ends_finished() {
    let folder = tempfile::tempdir().unwrap();
    let mut trainer = Trainer::open(smoke(&["train.minutes=1e-6"]), &folder).unwrap();
    while trainer.step(&Stop::default()).unwrap().is_some() {}
    assert!(trainer.history().len() == 1 && trainer.is_finished());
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
fn a_child_first_judges_more_children_than_its_parent_met_as_the_most_that_it_did() {
    let folder = tempfile::tempdir().unwrap();
    let (parent, path) = (trained(&smoke(&[]), 1), folder.path().join("parent.safetensors"));
    std::fs::write(&path, parent.state.model(&parent.config).to_bytes().unwrap()).unwrap();
    let mut config = smoke(&[]);
    config.train.start_from = path.display().to_string();
    let mut network =
        Inference::Float32.network(&config.resolve(&mut Vec::new()).unwrap()).evaluator();
    let rules: Rules = "two-tigers,children=25".parse().unwrap();
    let starts = ["33333", "33433"].map(|homes| {
        Position::parse(&format!("...../.T.T./...../...../{homes} c"), &rules).unwrap()
    });
    let [known, new] = network.evaluate(&starts, &rules) else { panic!() };
    assert!(known.value().0 != 0.0 && (known.value().0 - new.value().0).abs() < 1e-5);
}
