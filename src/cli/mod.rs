//! The command line, one file a command.

mod analyse;
mod balance;
mod bench;
mod completions;
mod config;
mod eval;
mod export;
mod globals;
mod info;
mod ladder;
mod moves;
mod output;
mod perft;
mod play;
mod probe;
mod puzzles;
mod replay;
mod review;
mod samples;
mod scheduling;
mod serve;
mod solve;
mod sweep;
mod train;
mod ugi;
mod unit;
mod verdict;

use std::process::ExitCode;
use std::{panic, process, thread};

use clap::{Parser, Subcommand};
use globals::Globals;

use crate::engine::net::Inference;
use crate::storage::machine::BUILD;
use crate::{Error, Result, Stop};

/// Trains, measures and plays agents for Tigers Eat Children (老虎吃小孩).
#[derive(Parser)]
#[command(name = "laohu", version = BUILD, after_help = "Example:\n  laohu train --out runs/first")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    globals: Globals,
}

#[derive(Subcommand)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
enum Command {
    Train(train::Args),
    Sweep(sweep::Args),
    Samples(samples::Args),
    Eval(eval::Args),
    Analyse(analyse::Args),
    Ladder(ladder::Args),
    Replay(replay::Args),
    Review(review::Args),
    Balance(balance::Args),
    Unit(unit::Args),
    Solve(solve::Args),
    Probe(probe::Args),
    Puzzles(puzzles::Args),
    Export(export::Args),
    Play(play::Args),
    Serve(serve::Args),
    Ugi(ugi::Args),
    Moves(moves::Args),
    Perft(perft::Args),
    Config(config::Args),
    Info(info::Args),
    Bench(bench::Args),
    Completions(completions::Args),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let Cli { command, globals } = Cli::parse();
    panic::set_hook(Box::new(|fault| {
        output::note(format_args!("error: a fault in laohu itself; please report it: {fault}"));
        process::exit(1);
    }));
    let Err(error) = start_threads(&globals).and_then(|()| run(command, &globals)) else {
        return ExitCode::SUCCESS;
    };
    let (status, label) = match error {
        Error::Input(_) => (2, "error: "),
        Error::Failure(_) => (1, "error: "),
        Error::Interrupted => (130, ""),
    };
    output::note(format_args!("{label}{error}"));
    ExitCode::from(status)
}

fn run(command: Command, globals: &Globals) -> Result<()> {
    Inference::requested()?;
    let stop = stop_on_ctrl_c();
    match command {
        Command::Train(args) => args.run(globals, &stop),
        Command::Sweep(args) => args.run(globals, &stop),
        Command::Samples(args) => args.run(globals, &stop),
        Command::Eval(args) => args.run(globals, &stop),
        Command::Analyse(args) => args.run(globals, &stop),
        Command::Solve(args) => args.run(globals, &stop),
        Command::Probe(args) => args.run(globals),
        Command::Puzzles(args) => args.run(globals, &stop),
        Command::Ladder(args) => args.run(globals, &stop),
        Command::Replay(args) => args.run(globals),
        Command::Review(args) => args.run(globals, &stop),
        Command::Balance(args) => args.run(globals, &stop),
        Command::Unit(args) => args.run(globals, &stop),
        Command::Export(args) => args.run(globals),
        Command::Play(args) => args.run(globals, &stop),
        Command::Serve(args) => args.run(globals),
        Command::Ugi(args) => args.run(globals),
        Command::Completions(args) => args.run(),
        Command::Moves(args) => args.run(globals),
        Command::Perft(args) => args.run(globals, &stop),
        Command::Config(args) => args.run(globals),
        Command::Info(args) => args.run(globals),
        Command::Bench(args) => args.run(globals, &stop),
    }
}

fn start_threads(globals: &Globals) -> Result<()> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(globals.threads.map_or(cores, usize::from));
    pool.build_global().map_err(Error::starting_threads)
}

/// Work gets a moment to wind down. Whatever is still waiting then, such as a read from the
/// terminal, is cut short, which is safe because every file is replaced in one step.
fn stop_on_ctrl_c() -> Stop {
    let stop = Stop::default();
    let shared = stop.clone();
    // Without a handler Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        shared.request();
        thread::sleep(std::time::Duration::from_millis(700));
        process::exit(130);
    });
    stop
}
