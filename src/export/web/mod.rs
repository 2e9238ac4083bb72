//! The whole agent for browsers and Node. `laohu.wasm` is built by `bindings/web/build`.

use serde_json::json;

use crate::Result;
use crate::arena::player::StoredNetwork;
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::export::page;

const WASM: &[u8] = include_bytes!("laohu.wasm");

/// The `play.html` of the shipped models, which begins under these rules.
pub fn shipped_page(rules: &Rules) -> Result<String> {
    let model = Model { rules: *rules, ..Model::shipped(rules)? };
    let mut files = page::standing_alone(&model, page::Offer::Shipped, WASM)?;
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
        ("laohu.wasm", WASM.to_vec()),
        ("laohu.js", include_bytes!("laohu.js").to_vec()),
        ("laohu.d.ts", include_bytes!("laohu.d.ts").to_vec()),
        ("package.json", format!("{package:#}\n").into()),
        ("worker.js", include_bytes!("worker.js").to_vec()),
        ("setup.json", setup.to_string().into()),
        ("app.webmanifest", include_bytes!("app.webmanifest").to_vec()),
        ("offline.js", include_bytes!("offline.js").to_vec()),
        ("icon.png", include_bytes!("icon.png").to_vec()),
    ];
    let page = page::standing_alone(model, offer, WASM)?;
    files.extend(page.into_iter().map(|(name, text)| (name, text.into())));
    Ok(files)
}
