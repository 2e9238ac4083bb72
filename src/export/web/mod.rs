//! The whole agent for browsers and Node. `laohu.wasm` is built by `bindings/web/build`.

use serde_json::json;

use crate::engine::game::Rules;
use crate::export::page;

/// Each file's name and contents.
pub fn files(rules: &Rules) -> Vec<(&'static str, Vec<u8>)> {
    let package = json!({
        "name": "laohu", "version": env!("CARGO_PKG_VERSION"), "license": env!("CARGO_PKG_LICENSE"),
        "description": "Tigers Eat Children: its rules, a search and a trained agent, in WebAssembly",
        "type": "module", "main": "./laohu.js", "types": "./laohu.d.ts",
    });
    let mut files = vec![
        ("laohu.wasm", include_bytes!("laohu.wasm").to_vec()),
        ("laohu.js", include_bytes!("laohu.js").to_vec()),
        ("laohu.d.ts", include_bytes!("laohu.d.ts").to_vec()),
        ("worker.js", include_bytes!("worker.js").to_vec()),
        ("package.json", format!("{package:#}\n").into()),
        ("setup.json", page::setup(rules, true).to_string().into()),
    ];
    let with_worker = |text: &str| {
        text.replace(r#"<body data-engine="server">"#, r#"<body data-engine="worker">"#)
    };
    files.extend(page::FILES.map(|(name, text)| (name, with_worker(text).into())));
    files
}
