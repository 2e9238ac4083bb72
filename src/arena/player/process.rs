//! An outside program, as lines sent and received.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::engine::error::bad_input;

const LONGEST_LINE: u64 = 65_536;

/// A running engine. Its pipes have threads of their own, so that it can never block ours.
pub struct Process {
    child: Child,
    requests: Sender<String>,
    pub answers: Receiver<String>,
}

impl Process {
    pub fn start(command: &str) -> Result<Self> {
        let escaped =
            if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let words = shlex::split(&escaped).filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| bad_input!("ugi:{command} needs a command, with its quotes closed"))?;
        let mut program = Command::new(&words[0]);
        // Ctrl-C must reach only us, or the engine's death would look like a forfeit.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut program, 0);
        let started =
            program.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            started.map_err(|cause| bad_input!("ugi:{command} cannot be started: {cause}"))?;
        let ((requests, outgoing), (incoming, answers)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(64));
        if let (Some(mut input), Some(output)) = (child.stdin.take(), child.stdout.take()) {
            thread::spawn(move || {
                outgoing.iter().try_for_each(|line| input.write_all((line + "\n").as_bytes()))
            });
            thread::spawn(move || {
                let (mut output, mut line) = (BufReader::new(output), Vec::new());
                while let Ok(1..) = output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)
                    && incoming.send(String::from_utf8_lossy(&line).into_owned()).is_ok()
                {
                    line.clear();
                }
            });
        }
        Ok(Self { child, requests, answers })
    }

    /// An engine that has gone shows it by not answering.
    pub fn send(&self, line: String) {
        let _ = self.requests.send(line);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit".into());
        let deadline = Instant::now() + Duration::from_millis(200);
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(2));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
