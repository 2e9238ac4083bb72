//! The page that `serve` and a web export share. It only draws: the rules and the search are the
//! engine's, on the server or in a worker.

mod bundle;
mod setup;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use bundle::bundle;
use serde_json::{Value, json};
pub use setup::{Offer, setup};

use crate::Result;
use crate::engine::game::Rules;
use crate::engine::net::Model;

const HTML: &str = include_str!("index.html");
const STYLE: &str = include_str!("style.css");

/// Each file's name and text, for a page that asks the server that it came from.
pub fn for_a_server() -> [(&'static str, String); 4] {
    files(&json!("server"))
}

/// The same for a page that brings its engine along, and last `play.html`, which holds them all.
/// A shipped model comes with the others.
pub fn standing_alone(
    model: &Model,
    offer: Offer,
    wasm: &[u8],
) -> Result<Vec<(&'static str, String)>> {
    let (mut models, is_shipped) = (Value::Null, offer == Offer::Shipped);
    if is_shipped {
        let presets = Rules::PRESETS.map(|(_, rules)| rules);
        let forced = presets.map(|rules| Rules { must_capture: true, ..rules });
        let by_name =
            presets.into_iter().chain(forced).map(|rules| (Model::shipped_name(&rules), rules));
        for (name, rules) in BTreeMap::from_iter(by_name) {
            models[name] = deflated(&by_halves(Model::shipped_bytes(&rules)));
        }
    } else {
        models["own"] = deflated(&by_halves(&model.to_bytes()?));
    }
    let (setup, worker) =
        (setup(&model.rules, !is_shipped, offer), bundle("page/engine-worker.js"));
    let mut files =
        files(&json!({"setup": setup, "worker": worker, "wasm": deflated(wasm), "models": models}))
            .to_vec();
    let mut whole = HTML.replace(
        r#"<link rel="stylesheet" href="style.css">"#,
        &format!("<style>\n{STYLE}</style>"),
    );
    for (name, text) in files.iter().filter(|(name, _)| name.ends_with(".js")) {
        whole = whole.replace(&format!(r#"<script src="{name}">"#), &format!("<script>\n{text}"));
    }
    files.push(("play.html", whole));
    Ok(files)
}

fn files(engine: &Value) -> [(&'static str, String); 4] {
    // Nothing in the data may end the script that it stands in.
    let engine = engine.to_string().replace('<', "\\u003c");
    [
        ("index.html", HTML.into()),
        ("style.css", STYLE.into()),
        ("engine.js", format!("globalThis.LAOHU_ENGINE = {engine};\n")),
        ("app.js", bundle("page/app.js")),
    ]
}

/// Every other byte, and then the rest. The high bytes of float16 numbers are much alike, and so are
/// the low ones, which makes them compress far better apart.
fn by_halves(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().step_by(2).chain(bytes.iter().skip(1).step_by(2)).copied().collect()
}

fn deflated(bytes: &[u8]) -> Value {
    const LEVEL: u8 = 6;
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, LEVEL)).into()
}
