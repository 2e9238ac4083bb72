//! The graph itself is run by real runtimes, in `tests/python` and `tests/web`.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::Desk;

#[test]
fn the_manifest_says_how_to_use_the_files_and_what_they_must_give() {
    let desk = Desk::new();
    let manifest = desk.json("export trained --rules three-tigers --out out");
    assert_eq!(
        manifest,
        serde_json::from_slice::<serde_json::Value>(&desk.read("out/manifest.json")).unwrap()
    );
    for name in ["model.onnx", "model.safetensors"] {
        let digest: String = Sha256::digest(desk.read(&format!("out/{name}")))
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(manifest["files"][name]["sha256"], digest);
    }
    let described =
        ["inputs", "outputs"].iter().flat_map(|list| manifest[list].as_array().unwrap());
    let described: Vec<_> = described
        .filter(|item| item["meaning"].is_string())
        .map(|item| json!([item["name"], item["shape"]]))
        .collect();
    assert_eq!(
        json!(described),
        json!([
            ["board", ["N", 25]],
            ["tigers_to_move", ["N", 1]],
            ["policy", ["N", 125]],
            ["value", ["N", 1]]
        ])
    );

    assert_eq!(manifest["examples"][0]["board"].as_array().unwrap()[..6], [5, 5, 5, 5, 5, 0]);
    for example in manifest["examples"].as_array().unwrap() {
        let analysis = &desk.json_lines(
            "analyse out/model.safetensors:sims=0 --positions -",
            example["position"].as_str().unwrap(),
        )[0];
        assert_eq!(analysis["move"], example["move"]);
        assert!(
            (analysis["value"].as_f64().unwrap() - example["value"].as_f64().unwrap()).abs() < 1e-5
        );
    }
}

#[test]
fn the_kept_play_html_is_current_and_small() {
    let desk = Desk::new();
    desk.ok("export trained --web --out out");
    let page = desk.read("out/play.html");
    assert!(page.len() <= 3_500_000, "{} bytes", page.len());
    // The packaged crate leaves the kept copy out.
    if let Ok(kept) = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/play.html")) {
        assert!(page == kept, "copy play.html from `laohu export trained --web` to docs/");
    }
}

#[test]
fn an_export_is_a_player_names_no_local_folder_and_claims_no_fair_game() {
    let desk = Desk::new();
    desk.ok("train smoke --out private/parent");
    let parent = desk.path("private/parent");
    desk.ok(&format!("train smoke --out run --set 'train.start_from={}'", parent.display()));
    desk.ok("export run --out sent --web");
    for name in desk.list("sent") {
        assert!(
            !String::from_utf8_lossy(&desk.read(&format!("sent/{name}"))).contains("private/"),
            "{name}"
        );
    }
    assert_eq!(desk.json("info sent")["parent"], "parent");
    let result =
        |player: &str| desk.json(&format!("eval {player}:sims=4 --against random --games 2"));
    assert_eq!(result("sent"), result("run"));
    assert!(desk.text("sent/setup.json").contains(r#""fair":[]"#));
}

#[test]
fn nothing_that_is_made_to_be_sent_names_a_local_folder() {
    let desk = Desk::new();
    desk.ok("train smoke --out private/parent");
    let parent = desk.path("private/parent").display().to_string();
    desk.ok(&format!(
        "train smoke --out run --set 'train.start_from={parent}' --set 'evaluation.opponent={parent}:sims=2'"
    ));
    desk.ok("export run --out sent --web");
    let sent = desk.list("sent").into_iter().map(|name| format!("sent/{name}"));
    for name in sent.chain(["run/report.html".into(), "run/latest.safetensors".into()]) {
        assert!(!String::from_utf8_lossy(&desk.read(&name)).contains("private/parent"), "{name}");
    }
    assert!(desk.text("run/report.html").contains("parent:sims=2"));
}
