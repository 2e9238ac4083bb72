//! The `laohu` command, run as its users run it.

mod balance;
mod commands;
mod distances;
mod exporting;
mod faults;
mod lost_work;
mod manual;
mod messages;
#[cfg(feature = "onnx")]
mod onnx;
mod playing;
mod reports;
mod resuming;
mod serving;
mod shipped_models;
mod stored_formats;
mod studies;
mod sweeps;
mod ugi;
mod verdicts;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const START: &str = "...../.T.T./...../...../33333 c";

/// An empty folder to run commands in.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Copies a folder of `tests/data` here.
    fn copy_sample(&self, name: &str) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
        if source.is_file() {
            return self.write(name, fs::read(source).unwrap());
        }
        for entry in fs::read_dir(source).unwrap() {
            self.copy_sample(&format!("{name}/{}", entry.unwrap().file_name().to_str().unwrap()));
        }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_laohu"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run_with(&self, line: &str, input: &str) -> Output {
        let mut child = self.command(line).spawn().unwrap();
        // The command may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    /// Standard output and standard error, of a command that must end with this status.
    fn expect(&self, status: i32, line: &str, input: &str) -> (String, String) {
        let output = self.run_with(line, input);
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "laohu {line}\n{out}{err}");
        (out, err)
    }

    fn ok(&self, line: &str) -> String {
        self.expect(0, line, "").0
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    fn json_lines(&self, line: &str, input: &str) -> Vec<Value> {
        let (out, _) = self.expect(0, &format!("{line} --json"), input);
        out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The command must fail with this status, and say these words.
    fn fails(&self, status: i32, line: &str, words: &str) {
        let (out, err) = self.expect(status, line, "");
        assert!(out.is_empty() && err.contains(words), "laohu {line}\n{out}{err}");
    }

    /// A run's metrics, timings aside.
    fn metrics(&self, run: &str) -> Vec<Value> {
        let without_timing = |line: &str| {
            let mut metrics: Value = serde_json::from_str(line).unwrap();
            metrics.as_object_mut().unwrap().remove("timing").unwrap();
            metrics
        };
        self.text(&format!("{run}/metrics.jsonl")).lines().map(without_timing).collect()
    }

    fn assert_same_run(&self, a: &str, b: &str) {
        assert_eq!(self.metrics(a), self.metrics(b));
        for file in ["latest.safetensors", "best.safetensors", "config.toml"] {
            assert!(
                self.read(&format!("{a}/{file}")) == self.read(&format!("{b}/{file}")),
                "{file}"
            );
        }
    }
}
