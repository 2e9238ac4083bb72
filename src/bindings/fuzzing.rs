//! The targets of `fuzz/run`. Each takes any bytes, and panics only on a fault of ours.

use crate::Config;
use crate::engine::agent::Spec;
use crate::engine::game::{Game, Position, Rules};
use crate::engine::net::{Inference, Model};
use crate::storage::config_file;
use crate::storage::files::sealed::Format;
use crate::train::checkpoint::{Checkpoint, FORMAT};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 6] = [
    ("position", position),
    ("moves", moves),
    ("player", player),
    ("config", config),
    ("model", model),
    ("checkpoint", checkpoint),
];

fn position(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    crate::storage::position_file::rows(&text).for_each(drop);
    for (_, rules) in Rules::PRESETS {
        let Ok(position) = Position::parse(&text, &rules) else { continue };
        assert_eq!(Position::parse(&position.to_string(), &rules), Ok(position));
        assert_eq!(position.moves(&rules).is_empty(), position.winner(&rules).is_some());
        for legal in position.moves(&rules) {
            assert!(position.after(legal, &rules).checked(&rules).is_ok());
        }
    }
}

fn moves(bytes: &[u8]) {
    for (_, rules) in Rules::PRESETS {
        let mut game = Game::new(rules);
        let text = String::from_utf8_lossy(bytes);
        let played = text.split(',').filter(|text| game.try_play(text).is_ok()).count();
        assert_eq!(game.moves().len(), played);
        assert!(game.position().checked(&rules).is_ok());
    }
}

fn player(bytes: &[u8]) {
    if let Ok(spec) = String::from_utf8_lossy(bytes).parse::<Spec>() {
        assert_eq!(spec.to_string().parse(), Ok(spec));
    }
}

fn config(bytes: &[u8]) {
    let read = |text: &str| Config::read(&config_file::parse(text, "fuzz")?);
    if let Ok(config) = read(&String::from_utf8_lossy(bytes)) {
        assert_eq!(config.to_toml().and_then(|text| read(&text)), Ok(config));
    }
}

fn model(bytes: &[u8]) {
    if let Ok(model) = Model::from_bytes(bytes) {
        Inference::fastest()
            .network(&model.weights)
            .evaluator()
            .evaluate(&[Position::start(&model.rules)], &model.rules);
    }
}

/// The checksum is made right first, or nothing behind it would ever be reached.
fn checkpoint(bytes: &[u8]) {
    let mut stamped = bytes.to_vec();
    stamped.resize(bytes.len().max(16), 0);
    let version = u32::from(stamped[8]).clamp(1, FORMAT.version);
    Format { version, ..FORMAT }.stamp(&mut stamped);
    assert!(Checkpoint::from_bytes(bytes).is_err() || bytes == stamped);
    if let Ok(checkpoint) = Checkpoint::from_bytes(&stamped) {
        assert!(checkpoint.to_bytes().is_ok());
    }
}

#[test]
fn every_kept_input_passes() {
    for (name, target) in TARGETS {
        let files =
            std::fs::read_dir(format!("{}/tests/data/fuzz/{name}", env!("CARGO_MANIFEST_DIR")));
        for file in files.unwrap() {
            target(&std::fs::read(file.unwrap().path()).unwrap());
        }
    }
}
