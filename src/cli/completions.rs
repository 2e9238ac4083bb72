use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::Result;

/// Print a script that completes laohu's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(laohu completions bash)")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "laohu", &mut script);
        output::line(String::from_utf8_lossy(&script))
    }
}
