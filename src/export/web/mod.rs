//! The whole agent for browsers and Node. `laohu.wasm` is built by `bindings/web/build`.

use serde_json::json;

use crate::Result;
use crate::arena::player::StoredNetwork;
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::export::{asset, page};

/// These go into an export as they are.
const COPIED: [&str; 7] = [
    "laohu.wasm",
    "laohu.js",
    "laohu.d.ts",
    "worker.js",
    "app.webmanifest",
    "offline.js",
    "icon.png",
];

/// The `play.html` of the shipped models, which begins under these rules.
pub fn shipped_page(rules: &Rules) -> Result<String> {
    let model = Model { rules: *rules, ..Model::shipped(rules)? };
    let mut files = page::standing_alone(&model, page::Offer::Shipped)?;
    Ok(files.pop().map(|(_, whole)| whole).unwrap_or_default())
}

/// Each file's name and contents.
pub fn files(model: &Model, is_shipped: bool) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let package = json!({
        "name": "laohu", "version": env!("CARGO_PKG_VERSION"), "license": env!("CARGO_PKG_LICENSE"),
        "description": "Tigers Eat Children: its rules, a search and a trained agent, in WebAssembly",
        "type": "module", "main": "./laohu.js", "types": "./laohu.d.ts",
        "files": ["laohu.js", "laohu.d.ts", "laohu.wasm", "model.safetensors", "worker.js", "setup.json"],
    });
    let offer = match is_shipped {
        true => page::Offer::Shipped,
        false => page::Offer::of_own(&StoredNetwork::Model(model.clone()), &model.rules)?,
    };
    let mut setup = page::setup(&model.rules, true, offer);
    setup["puzzles"] = json!([]);
    let mut files = vec![
        ("LICENSE", include_bytes!("../../../LICENSE").to_vec()),
        ("package.json", format!("{package:#}\n").into()),
        ("setup.json", setup.to_string().into()),
    ];
    files.extend(COPIED.map(|name| (name, asset(&format!("web/{name}")).to_vec())));
    let page = page::standing_alone(model, offer)?;
    files.extend(page.into_iter().map(|(name, text)| (name, text.into())));
    Ok(files)
}
