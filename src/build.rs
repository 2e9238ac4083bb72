//! Names the build after its sources. Builds of one version can differ, and a cluster must not mix them.

use std::path::Path;
use std::{fs, io};

const SOURCES: [&str; 3] = ["src", "configs", "models"];

fn main() -> io::Result<()> {
    let mut digest = crc32fast::Hasher::new();
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        add(folder.as_ref(), &mut digest)?;
    }
    let version = env!("CARGO_PKG_VERSION");
    println!("cargo::rustc-env=LAOHU_BUILD={version} (build {:08x})", digest.finalize());
    Ok(())
}

/// Only code, configs and models count, and not the line endings that a checkout gave them.
fn add(path: &Path, digest: &mut crc32fast::Hasher) -> io::Result<()> {
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, digest));
    }
    if path.extension().is_some_and(|kind| kind == "rs" || kind == "toml" || kind == "safetensors")
    {
        fs::read(path)?.split(|&byte| byte == b'\r').for_each(|part| digest.update(part));
    }
    Ok(())
}
