use std::collections::HashSet;

use super::buffer::{Buffer, Example, Policy, Sample};
use super::checkpoint::Checkpoint;
use super::games::{Games, Harvest};
use super::returns::{Ply, lambda_returns};
use super::schedule::Schedule;
use super::starts::Start;
use super::state::State;
use super::surprises::Surprises;
use super::variants::OPTIONS;
use super::*;
use crate::arena::SolvedPositions;
use crate::engine::game::tests::position;
use crate::engine::game::{MAX_MOVES, Position, Rules, Value};
use crate::engine::net::{Inference, Meaning, Model};
use crate::engine::random::{Purpose, stream};
use crate::storage::presets;
use crate::{Player, Stop};

const RULES: Rules = Rules::TWO_TIGERS;

fn smoke(overrides: &[&str]) -> Config {
    Config::load("smoke", overrides).unwrap()
}

fn trained(config: &Config, iterations: usize) -> Checkpoint {
    let mut config = config.clone();
    let state = State::new(config.fit(&mut Vec::new()).unwrap(), config.train.seed);
    let mut run = Checkpoint::new(config, state);
    (0..iterations).for_each(|_| iterate(&mut run));
    run
}

fn iterate(run: &mut Checkpoint) {
    let opponents = run.config.training_opponents().unwrap();
    let metrics = run.state.iterate(&run.config, &opponents, &Stop::default()).unwrap();
    run.record(metrics);
}

/// A round of the shipped model's games.
fn played(overrides: &[&str]) -> Harvest {
    let config = &smoke(overrides);
    let network = &*Inference::fastest().network(&Model::shipped(&RULES).unwrap().weights);
    let (opponents, surprises) = (&config.training_opponents().unwrap(), &Surprises::default());
    Games {
        config,
        network,
        schedule: Schedule::after(0, config),
        opponents,
        surprises,
        in_step: 3,
    }
    .play(0, &Stop::default())
    .unwrap()
}

/// The children to move, with all of the policy on the first legal move.
fn sample(value: f32) -> Sample {
    let mut shares = [0.0; MAX_MOVES];
    shares[0] = 1.0;
    let position = position("T..../...T./...../1..../32... c");
    Sample { position, value: Value(value), policy: Some(Policy::new(&shares)), variant: None }
}

#[test]
fn brief_training_teaches_the_network_the_game() {
    let config = smoke(&["selfplay.positions=8192", "learner.window=8192", "network.width=64"]);
    let mistakes = |run: Checkpoint| {
        let policy = Player::from_model(&run.state.model(&config), 0).unwrap();
        let [usual, _] = SolvedPositions::shipped(&RULES).unwrap();
        let found = usual.score(&policy, 1, &Stop::default()).unwrap();
        [found.as_tigers.rate(), found.as_children.rate()]
    };
    let (before, after) = (mistakes(trained(&config, 0)), mistakes(trained(&config, 12)));
    assert!(after[0] < 0.6 * before[0] && after[1] < 0.7 * before[1], "{before:?} {after:?}");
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
fn a_return_carries_back_a_share_of_each_surprise() {
    let returns = |lambda| {
        let ply = |credited, played| Ply {
            position: sample(0.0).position,
            policy: None,
            credited,
            played,
            lambda,
        };
        Vec::from_iter(
            lambda_returns(
                &[ply(0.25, 0.125), ply(1.0, 1.0)],
                Meaning { discount: 0.5, ..Meaning::USUAL },
                None,
            )
            .map(|each| each.value.0),
        )
    };
    // 0.25 + 0.5 × (0.5 × 1 − 0.125)
    assert_eq!(returns(0.5), [1.0, 0.4375]);
    assert_eq!(returns(0.0), [1.0, 0.25]);
}

#[test]
fn the_schedule_calms_down_and_is_calm_from_the_start_for_a_trained_network() {
    let [new, old] = [0, 100_000_000].map(|positions| Schedule::after(positions, &smoke(&[])));
    assert!(
        old.learning_rate < new.learning_rate / 6.0
            && old.averaging_step < new.averaging_step / 6.0
    );
    assert!((new.meaning.discount - 0.955).abs() < 1e-6 && old.meaning.discount == 0.995);
    let mature = Schedule::after(140_000_000, &smoke(&[]));
    assert!(old.searched_share < 0.5 && mature.searched_share == 1.0);
    let child = Schedule::after(0, &trained(&smoke(&["train.start_from=trained"]), 0).config);
    assert!(child.learning_rate < old.learning_rate && child.averaging_step == old.averaging_step);
    assert_eq!(child.meaning.discount, Model::shipped(&RULES).unwrap().weights.meaning.discount);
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
        let (mut config, mut surprises) = (smoke(&[]), Surprises::default());
        config.rules = rules;
        let mut counts = HashSet::new();
        for _ in 0..3000 {
            let (drawn @ Start(start, _), _) = Start::draw(&config, &surprises, &mut random);
            assert!(start.checked(&rules).is_ok() && start.winner(&rules).is_none(), "{start}");
            surprises.note(&[], &[drawn]);
            counts.insert(start.child_count());
        }
        assert_eq!(counts.len(), usize::from(rules.children - rules.resign_below + 1));
    }
}

#[test]
fn games_begin_most_where_the_surprises_are() {
    let (config, mut surprises, mut random) = (
        smoke(&["starts.archived=0", "starts.scattered=0.75"]),
        Surprises::default(),
        stream(1, Purpose::SelfPlay, 0),
    );
    let mut draw = |surprises: &Surprises| {
        Vec::from_iter((0..4000).map(|_| Start::draw(&config, surprises, &mut random).0))
    };
    let is_hard = |Start(at, _): &Start| at.child_count() == 9 && at.is_odd();
    let mut starts = draw(&surprises);
    let met =
        Vec::from_iter(starts.iter().map(|&Start(position, _)| Sample { position, ..sample(0.0) }));
    starts.retain(is_hard);
    surprises.note(&met, &starts);
    assert!(starts.len() < 400 && draw(&surprises).into_iter().filter(is_hard).count() > 2000);
}

#[test]
fn a_run_that_varies_its_rules_meets_each_option_and_resumes_exactly() {
    let vary = format!("train.vary={:?}", OPTIONS.map(|(name, _)| name));
    let config = smoke(&[
        "rules.preset=three-tigers",
        &vary,
        "selfplay.positions=4000",
        "learner.window=4000",
    ]);
    let mut run = trained(&config, 1);
    let met = run
        .state
        .buffer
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
fn a_round_has_the_positions_asked_for_and_policies_where_it_is_told() {
    let policies = |search: &str, one_ply: &str| {
        let harvest = played(&["selfplay.positions=7000", search, one_ply]);
        assert_eq!(harvest.samples.len(), 7000);
        (
            harvest.samples.iter().filter(|each| each.policy.is_some()).count(),
            harvest.simulations > 0,
        )
    };
    assert_eq!(policies("search.share=0", "selfplay.policy_share=0"), (0, false));
    assert_eq!(policies("search.share=1", "selfplay.policy_share=0"), (7000, true));
    assert_eq!(policies("search.share=0", "selfplay.policy_share=1"), (7000, false));
}

#[test]
fn the_buffer_keeps_the_newest_samples_and_draws_each_before_any_again() {
    let mut buffer = Buffer::default();
    let mut random = stream(1, Purpose::Learner, 0);
    assert!(buffer.draw(5, &mut random).is_empty());
    let samples: Vec<Sample> = (0..25).map(|index| sample(index as f32)).collect();
    for part in [&samples[..3], &samples[3..18], &samples[18..]] {
        buffer.extend(part, 10);
    }
    assert!(buffer.samples().eq(&samples[15..]));
    let drawn = buffer.draw(23, &mut random);
    let distinct = |pass: &[Example<'_>]| {
        HashSet::<u32>::from_iter(pass.iter().map(|each| each.sample.value.0 as u32)).len()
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
            ["averaged", "buffer", "archive"]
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
            state.averaged.matrices == model.weights.matrices && state.training == model.training
        );
        assert!(state.learner.steps > 0 && state.buffer.samples().len() > 0);
    }
}

#[test]
fn the_keys_are_few_and_each_is_documented() {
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
    assert!(Config::SCHEMAS[1..9].iter().map(|(_, keys)| keys.len()).sum::<usize>() <= 40);
    for (name, text) in presets::TRAINING {
        assert!(
            text.matches(" = ").count() <= 12
                && Config::load(name, &[]).unwrap().retired_keys().is_empty()
        );
    }
}

#[test]
fn every_retired_key_has_its_upgrade_step() {
    let all =
        crate::storage::config_file::parse(include_str!("config/keys-of-0.1.toml"), "").unwrap();
    let retired = Config::read(&all).unwrap().retired_keys();
    assert!(retired.len() > 40);
    for key in retired {
        assert!(include_str!("../../CHANGELOG.md").contains(&format!("`{key}`")), "{key}");
    }
}

#[test]
fn an_opponent_plays_the_side_that_the_learner_does_not() {
    let tigers_wins = |side| {
        let changes =
            ["opponents.share=1", "opponents.players=random", "selfplay.positions=4000", side];
        let endings = played(&changes).endings;
        endings.tigers as f64 / endings.total() as f64
    };
    assert!(
        tigers_wins("opponents.side=tigers") > 0.6 && tigers_wins("opponents.side=children") < 0.2
    );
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
    let mut network = Inference::Float32.network(&config.fit(&mut Vec::new()).unwrap()).evaluator();
    let rules: Rules = "two-tigers,children=25".parse().unwrap();
    let starts = ["33333", "33433"].map(|homes| {
        Position::parse(&format!("...../.T.T./...../...../{homes} c"), &rules).unwrap()
    });
    let [known, new] = network.evaluate(&starts, &rules) else { panic!() };
    assert!(known.value().0 != 0.0 && (known.value().0 - new.value().0).abs() < 1e-5);
}
