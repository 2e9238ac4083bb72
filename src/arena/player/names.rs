//! What players are called in reports and results. Those are made to be sent, so they name none of their
//! maker's folders.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::text::without_folders;

/// The folder in which a run keeps its models.
pub const CHECKPOINTS: &str = "checkpoints";

/// A player's spelling, with each path cut to its last part. A checkpoint keeps the name of its run.
pub fn public_name(spec: &Spec) -> String {
    let name = match &spec.kind {
        Kind::Outside { command } => {
            let words = shlex::split(command).unwrap_or_default();
            format!("ugi:{}", words.iter().map(|word| without_folders(word)).join(" "))
        }
        Kind::Network { source: ModelSource::Path(path), .. } => {
            spec.with_model(public_path(path).as_ref()).to_string()
        }
        _ => spec.to_string(),
    };
    match spec.tables.as_ref().map(|folder| folder.to_string_lossy()) {
        Some(folder) => name.replace(&*folder, without_folders(&folder)),
        None => name,
    }
}

/// A model's path, as [`public_name`] gives it.
pub fn public_path(model: &Path) -> String {
    let last_part = |path: &Path| without_folders(&path.to_string_lossy()).to_owned();
    match run_of(model) {
        Some(run) => format!("{}/{CHECKPOINTS}/{}", last_part(run), last_part(model)),
        None => last_part(model),
    }
}

/// The folder of the run that kept this model as a checkpoint.
pub fn run_of(model: &Path) -> Option<&Path> {
    let run = model.parent().filter(|folder| folder.ends_with(CHECKPOINTS))?.parent();
    run.filter(|run| run.file_name().is_some())
}

/// Numbers any names that are the same, as two files of different folders may be.
pub fn told_apart(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashMap::new();
    let numbered = |name: String| {
        let count = seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { name } else { format!("{name} ({count})") }
    };
    names.into_iter().map(numbered).collect()
}

#[test]
fn no_kind_of_player_keeps_a_folder_in_its_name() {
    for (spelling, name) in [
        ("trained:level=3", "trained:level=3"),
        ("/home/me/a, b=2/run/:sims=8", "run:sims=8"),
        (r"C:\Users\me\net.onnx", "net.onnx"),
        ("/home/me/run/checkpoints/000002.safetensors", "run/checkpoints/000002.safetensors"),
        ("../me/run:tables=/home/me/a,b/solved,sims=8", "run:tables=solved,sims=8"),
        ("ugi:'/home/me too/engine' ugi /home/me/run:sims=4", "ugi:engine ugi run:sims=4"),
    ] {
        assert_eq!(public_name(&spelling.parse().unwrap()), name);
    }
    assert_eq!(told_apart(["a", "b", "a"].map(String::from)), ["a", "b", "a (2)"]);
}
