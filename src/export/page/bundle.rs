//! Joins the page's ES modules into one classic script, which is all that a page from the disk may
//! run. It knows only the forms that they use: `import { a } from "./b.js";` on one line, and
//! `export` before a declaration.

use std::collections::HashSet;

use crate::export::asset;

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
    let text = String::from_utf8_lossy(asset(path));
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
