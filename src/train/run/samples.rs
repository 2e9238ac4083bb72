//! Self-play data for other trainers, as numpy's `.npz`.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use super::checkpoint::Checkpoint;
use super::folder::newest_checkpoint;
use crate::engine::error::bad_input;
use crate::engine::game::board::POINTS;
use crate::engine::game::{ACTIONS, Game, Rules, Side};
use crate::engine::net::Inference;
use crate::engine::search::{BatchSearch, Turn};
use crate::storage::files;
use crate::train::sample::{Policy, Sample};
use crate::{Result, Stop};

/// One float32 array, with a row for each sample.
pub struct SampleArray {
    pub name: &'static str,
    pub columns: usize,
    pub row: fn(&Sample, &Rules) -> Vec<f32>,
}

impl SampleArray {
    /// Laid out as the exported graph's inputs and outputs.
    pub const ALL: [Self; 4] = [
        Self {
            name: "board",
            columns: POINTS,
            row: |sample, _| sample.position.cells().map(f32::from).into(),
        },
        Self {
            name: "tigers_to_move",
            columns: 1,
            row: |sample, _| vec![f32::from(sample.position.to_move() == Side::Tigers)],
        },
        Self { name: "policy", columns: ACTIONS, row: policy },
        Self { name: "value", columns: 1, row: |sample, _| vec![sample.value.0] },
    ];
}

fn policy(sample: &Sample, rules: &Rules) -> Vec<f32> {
    let mut row = vec![0.0; ACTIONS];
    for (legal, probability) in sample.policy_target(rules) {
        row[legal.action()] = probability;
    }
    row
}

/// The replay buffer, as far as it is under the run's own rules. Positions without a policy are
/// searched now, so that all have one.
fn with_policies(
    Checkpoint { config, state, .. }: &Checkpoint,
    stop: &Stop,
) -> Result<Vec<Sample>> {
    let all = state.replay_buffer.samples().copied();
    let mut samples = Vec::from_iter(all.filter(|sample| sample.variant.is_none()));
    let evaluator = Inference::chosen().network(&state.average).evaluator();
    let mut search = BatchSearch::new(evaluator, config.search_settings(state.average.scale));
    for sample in samples.iter_mut().filter(|sample| sample.policy.is_none()) {
        let game = Game::starting_at(config.rules, sample.position);
        let turns = [Turn::new(&game, 0)];
        search.begin(&turns);
        search.run(&turns, |simulations| simulations < config.search.simulations.into());
        stop.check()?;
        sample.policy =
            Some(Policy::new(&search.result(0).policy(config.search.policy_temperature)));
    }
    Ok(samples)
}

/// Writes a run's replay buffer, oldest first, and returns the number of samples.
pub fn write_samples(
    run: &Path,
    out: &Path,
    warnings: &mut Vec<String>,
    stop: &Stop,
) -> Result<usize> {
    files::require_replaceable(out, "samples", |file| {
        zip::ZipArchive::new(file)
            .is_ok_and(|all| all.index_for_name("tigers_to_move.npy").is_some())
    })?;
    let missing = || {
        bad_input!(
            "{} has no sound .state file; give the folder of a run that has finished an iteration",
            run.display()
        )
    };
    let checkpoint = newest_checkpoint(run, warnings)?.ok_or_else(missing)?;
    let (samples, rules) = (with_policies(&checkpoint, stop)?, &checkpoint.config.rules);
    files::write_output(out, |file| {
        let mut archive = ZipWriter::new_stream(BufWriter::new(file));
        for SampleArray { name, columns, row } in SampleArray::ALL {
            archive
                .start_file(format!("{name}.npy"), SimpleFileOptions::default().large_file(true))?;
            write_header(&mut archive, samples.len(), columns)?;
            for sample in &samples {
                let bytes: Vec<u8> =
                    row(sample, rules).into_iter().flat_map(f32::to_le_bytes).collect();
                archive.write_all(&bytes)?;
            }
        }
        archive.finish()?.flush()
    })?;
    Ok(samples.len())
}

/// Version 1 of numpy's format, padded so that the numbers start at byte 128.
fn write_header(out: &mut impl Write, rows: usize, columns: usize) -> io::Result<()> {
    let description =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{description:<117}")
}
