//! Joins the page's ES modules into one classic script, which is all that a page from the disk may
//! run. It knows only the forms that they use: `import { a } from "./b.js";` on one line, and
//! `export` before a declaration.

use std::collections::HashSet;

/// Each module's path from `src/export`, and its text.
macro_rules! modules {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../", $path)))),*] };
}

#[rustfmt::skip]
const MODULES: &[(&str, &str)] = modules![
    "page/advice.js",
    "page/app.js",
    "page/backend.js",
    "page/board/board.js",
    "page/board/geometry.js",
    "page/board/pictures.js",
    "page/board/pieces.js",
    "page/demonstration.js",
    "page/describe.js",
    "page/drill.js",
    "page/earlier.js",
    "page/editor.js",
    "page/engine-worker.js",
    "page/faults.js",
    "page/games.js",
    "page/input.js",
    "page/install.js",
    "page/judgement.js",
    "page/language.js",
    "page/lesson.js",
    "page/levels.js",
    "page/link.js",
    "page/news.js",
    "page/place.js",
    "page/play.js",
    "page/puzzles.js",
    "page/restore.js",
    "page/sharing.js",
    "page/state.js",
    "page/storage.js",
    "page/theme.js",
    "page/views/elements.js",
    "page/views/my-games.js",
    "page/views/new-game.js",
    "page/views/panel.js",
    "page/views/review.js",
    "page/views/rules.js",
    "page/views/table.js",
    "page/words.js",
    "web/laohu.js",
];

/// A script that runs the module at this path, after all that it imports.
pub fn bundle(path: &str) -> String {
    let mut script = String::new();
    add(path, &mut script, &mut HashSet::new());
    format!("\"use strict\";\n{{\nconst modules = {{}};\n{script}}}\n")
}

fn add(path: &str, script: &mut String, added: &mut HashSet<String>) {
    if !added.insert(path.to_owned()) {
        return;
    }
    let (_, text) =
        MODULES.iter().find(|(known, _)| *known == path).expect("every module is listed");
    let (mut body, mut exports) = (String::new(), Vec::new());
    for line in text.lines() {
        if let Some((names, relative)) =
            line.strip_prefix("import ").and_then(|rest| rest.split_once(" from "))
        {
            let imported = resolve(path, relative.trim_matches(['"', ';']));
            add(&imported, script, added);
            body += &format!("const {names} = modules[{imported:?}];\n");
        } else if let Some(declaration) = line.strip_prefix("export ") {
            let mut words = declaration.split([' ', '(']);
            exports
                .extend(words.find(|word| !["async", "function", "class", "const"].contains(word)));
            body += &format!("{declaration}\n");
        } else {
            body += &format!("{}\n", line.replace("import.meta.url", "location.href"));
        }
    }
    *script += &format!(
        "modules[{path:?}] = (() => {{\n{body}return {{ {} }};\n}})();\n",
        exports.join(", ")
    );
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in relative.split('/').filter(|&part| part != ".") {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}
