//! The page that `serve` and a web export share. It only draws: the rules and the search are the
//! engine's, on the server or in a worker.

mod bundle;
mod setup;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use bundle::bundle;
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};
use serde_json::{Value, json};
pub use setup::{Offer, setup};

use super::asset;
use crate::Result;
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::storage::files::sha256;

const HTML: &str = include_str!("index.html");
const STYLE: &str = include_str!("style.css");

/// Each file's name and text, for a page that asks the server that it came from.
pub fn for_a_server() -> [(&'static str, String); 4] {
    files(&json!("server"))
}

/// The same for a page that brings its engine along, and last `play.html`, which holds them all.
/// A shipped model comes with the others.
pub fn standing_alone(model: &Model, offer: Offer) -> Result<Vec<(&'static str, String)>> {
    let (mut models, is_shipped) = (Value::Null, offer == Offer::Shipped);
    if is_shipped {
        let presets = Rules::PRESETS.map(|(_, rules)| rules);
        let forced = presets.map(|rules| Rules { must_capture: true, ..rules });
        let by_name =
            presets.into_iter().chain(forced).map(|rules| (Model::shipped_name(&rules), rules));
        for (name, rules) in BTreeMap::from_iter(by_name) {
            models[name] = packed(Model::shipped_bytes(&rules));
        }
    } else {
        models["own"] = packed(&model.to_bytes()?);
    }
    let (setup, worker) =
        (setup(&model.rules, !is_shipped, offer), bundle("page/engine-worker.js"));
    let wasm = deflated(asset("web/laohu.wasm"), CompressionStrategy::Default);
    let engine = json!({"setup": setup, "worker": worker, "wasm": wasm, "models": models});
    let mut files = files(&engine).to_vec();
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
    let app = bundle("page/app.js");
    // By this an installed page knows that the files which it has fetched are whole, and belong together.
    let digest = sha256([HTML, STYLE, &engine, &app].concat().as_bytes());
    let stamp = format!("laohu export {}", &digest[..16]);
    [
        ("index.html", format!("{HTML}<!-- {stamp} -->\n")),
        ("style.css", format!("{STYLE}/* {stamp} */\n")),
        ("engine.js", format!("globalThis.LAOHU_ENGINE = {engine};\n// {stamp}\n")),
        ("app.js", format!("{app}// {stamp}\n")),
    ]
}

/// Every other byte of a model, and then the rest. The high bytes of float16 numbers are much alike, and
/// so are the low ones, which makes them compress far better apart. They hold no strings worth matching.
fn packed(model: &[u8]) -> Value {
    let halves = model.iter().step_by(2).chain(model.iter().skip(1).step_by(2));
    deflated(&Vec::from_iter(halves.copied()), CompressionStrategy::RLE)
}

fn deflated(bytes: &[u8], strategy: CompressionStrategy) -> Value {
    const LEVEL: i32 = 6;
    const WINDOW_BITS: i32 = 15;
    let flags = create_comp_flags_from_zip_params(LEVEL, WINDOW_BITS, strategy as i32);
    let mut deflated = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |part| {
        deflated.extend(part);
        true
    });
    BASE64_STANDARD.encode(deflated).into()
}
