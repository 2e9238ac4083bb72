use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::engine::error::require;
use crate::engine::game::board::Point;
use crate::engine::game::{Bitboard, Game, Rules, Side};
use crate::engine::text::{aligned, plain};
use crate::solve::{Counts, Lengths, SolvedResult, Solver, Tables, endless};
use crate::storage::files::{Folder, FolderKind};
use crate::storage::machine::{self, size_text};
use crate::{Result, Stop};

/// Solve a two-tiger game exactly, or prove the result of a three-tiger start; resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu solve --out tables/ten --set rules.children=10")]
pub struct Args {
    /// The folder for the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Stop after the layer with this many children
    #[arg(long, value_name = "N", value_parser = whole::<u8>(1, 25))]
    up_to: Option<u8>,
    /// Also store how many plies each decided position lasts; solved tables can have them added
    #[arg(long)]
    distances: bool,
    /// With three tigers, hold one of them to this point for ever
    #[arg(long, value_name = "POINT", value_parser = point)]
    still_tiger: Option<Point>,
}

fn point(text: &str) -> Result<Point, &'static str> {
    Point::parse(&plain(text)).ok_or("must be a point such as b4")
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let rules = globals.rules(|| Ok(Tables::stored_rules(&self.out).ok()))?;
        if rules.tigers == 3 {
            require!(
                !self.distances,
                "three tigers are too many for tables, and so for --distances"
            );
            return prove(&rules, self.still_tiger, &self.out, globals, stop);
        }
        require!(
            self.still_tiger.is_none(),
            "--still-tiger is for three tigers; add --rules three-tigers"
        );
        let solver = Solver::new(rules, self.up_to, self.distances, &self.out)?;
        solver.warnings.iter().for_each(output::warning);
        let disk = match solver.with_distances() {
            true => format!(
                " The distances take at most {} of disk.",
                size_text(solver.most_disk_for_distances())
            ),
            false => String::new(),
        };
        let memory = size_text(solver.memory_needed());
        output::note(format_args!("Solving {rules}, in about {memory} of memory.{disk}"));
        let layers = solve_layers(&solver, stop)?;
        if solver.with_distances() {
            measure_layers(&solver, &layers, stop)?;
        }

        let tables = Tables::open(&self.out, &rules)?;
        let (mut start, mut placements) = (None, Vec::new());
        let mut text = layer_table(&layers);
        if solver.layers.contains(&rules.children) {
            let result = tables.result_in(&Game::new(rules))?;
            (start, placements) = (Some(result), tables.placements()?);
            text += &format!("\nThe start of {rules}, with best play: {result}.");
            text += &placement_list(&placements);
        } else {
            text += &format!("\nThe start, with {} children, was not reached.", rules.children);
        }
        let layers = layers.iter().map(|counts| {
            let mut row = json!(counts);
            row["rules"] = json!(rules.to_string());
            row
        });
        let mut json = json!({"layers": layers.collect::<Vec<_>>(), "start": start, "placements": placement_json(&placements)});
        if solver.with_distances() {
            let lengths = tables.lengths(*solver.layers.end())?;
            (json["distances"], text) = (json!(lengths), text + &length_table(&lengths, &rules));
        }
        output::result(globals, &json, text)
    }
}

fn solve_layers(solver: &Solver, stop: &Stop) -> Result<Vec<Counts>> {
    let effort = |children| solver.effort(children) / 1000;
    let bar =
        output::progress_bar(0, solver.layers.clone().map(effort).sum(), "thousand arrangements");
    let mut layers = Vec::new();
    for children in solver.layers.clone() {
        layers.push(solver.layer(children, stop)?);
        bar.suspend(|| output::note(format_args!("{children} children: done")));
        bar.inc(effort(children));
    }
    Ok(layers)
}

fn measure_layers(solver: &Solver, layers: &[Counts], stop: &Stop) -> Result<()> {
    let decided = layers.iter().map(Counts::decided_with_children_to_move).sum();
    let bar = output::progress_bar(0, decided, "distances");
    for Counts { children, .. } in layers {
        solver.distances(*children, stop, &|positions| bar.inc(positions))?;
        bar.suspend(|| output::note(format_args!("{children} children: distances done")));
    }
    Ok(())
}

fn length_table(all: &[Lengths], rules: &Rules) -> String {
    let mut text = format!(
        "\n\nIn plies, with best play. A home holds {}, and the move limit is {}.\n\
         children  longest win of:  children  tigers  from the start",
        rules.home_capacity(),
        rules.max_plies
    );
    for Lengths { children, start, longest_children_win, longest_tigers_win } in all {
        let [by_children, by_tigers] = [longest_children_win, longest_tigers_win]
            .map(|longest| longest.map_or("-".into(), |longest| longest.plies.to_string()));
        text += &format!("\n{children:>8}{by_children:>27}{by_tigers:>8}");
        let Some(start) = start else { continue };
        text += &format!("  {}", start.value);
        if let Some(plies) = start.plies {
            let fit = if start.fits_move_limit == Some(true) { "within" } else { "beyond" };
            let placements = match start.stubborn_placements.as_slice() {
                many @ [first, _, _, _, _, _, _, ..] => {
                    format!("{} placements, such as {first}", many.len())
                }
                few => few.join(" "),
            };
            text += &format!(" in {plies}, {fit} the limit; the tigers do best from {placements}");
        }
    }
    text
}

fn prove(
    rules: &Rules,
    still: Option<Point>,
    out: &Path,
    globals: &Globals,
    stop: &Stop,
) -> Result<()> {
    machine::require_memory(endless::MEMORY_NEEDED, "use a larger machine")?;
    let folder = Folder::claim(out, FolderKind::PROOF)?;
    folder.warnings().iter().for_each(output::warning);
    let memory = size_text(endless::MEMORY_NEEDED);
    output::note(format_args!(
        "Three tigers are too many for tables. Proving the start, in about {memory} of memory."
    ));
    let proof = endless::prove(rules, still, stop)?;
    let proved = proof.placements.iter().filter(|&&(_, holds)| holds && proof.children_hold);
    let drawn: Vec<_> = proved.map(|&(tigers, _)| (tigers, SolvedResult::Draw)).collect();
    let tigers = match proof.tigers_hold() {
        true => "Real children can do no more, so they cannot force a win.",
        false => "That leaves open whether real children can force a win.",
    };
    let children = match proof.children_hold {
        true => {
            "The children can keep every home occupied and shuffle between homes, so the tigers cannot force a win."
        }
        false => {
            "The children are too few to sit safely at home, which leaves open whether the tigers can force a win."
        }
    };
    let count = |count: usize| if count == 0 { "none".into() } else { count.to_string() };
    let held =
        still.map(|point| format!(" and with one tiger never leaving {point}")).unwrap_or_default();
    let text = format!(
        "Against an endless supply of children{held}, the tigers have {} formations on ranks 2 to 5, and hold out \
         from {}.\nThey have {} placements, and hold out from {}. {tigers}\n{children}\n\
         The start of {rules}, with best play: {}. This says nothing about any other position.",
        proof.formations,
        count(proof.holding),
        proof.placements.len(),
        count(proof.placements.iter().filter(|(_, holds)| *holds).count()),
        proof.start().map_or("not proved".into(), |result| result.to_string()),
    );
    let mut warnings = Vec::new();
    folder.write_derived("proof.txt", format!("{text}\n"), &mut warnings)?;
    warnings.iter().for_each(output::warning);
    let json = json!({
        "layers": [], "start": proof.start(), "placements": placement_json(&drawn),
        "formations": proof.formations, "formations_that_hold": proof.holding,
    });
    output::result(globals, &json, text)
}

fn layer_table(layers: &[Counts]) -> String {
    let row = |layer: &Counts| {
        let wins = [Side::Children, Side::Tigers].into_iter().flat_map(|side| layer.won_by(side));
        format!("{}\t{}\t{}", layer.children, layer.positions, wins.format("\t"))
    };
    let headings = "\t\tchildren win,\tchildren win,\ttigers win,\ttigers win,\n\
        children\tpositions\ttigers to move\tchildren to move\ttigers to move\tchildren to move";
    aligned(headings, layers.iter().map(row)) + "\n"
}

fn placement_list(placements: &[(Bitboard, SolvedResult)]) -> String {
    let named = placements.iter().map(|&(tigers, result)| (result, tigers.names().join("+")));
    let by_result = BTreeMap::from_iter(named.into_group_map());
    let paragraph = |(result, all): (&SolvedResult, &Vec<String>)| {
        let lines: String = all.chunks(15).map(|line| format!("\n  {}", line.join(" "))).collect();
        format!("\n{result}, from {} of {} placements:{lines}", all.len(), placements.len())
    };
    by_result.iter().map(paragraph).collect()
}

fn placement_json(placements: &[(Bitboard, SolvedResult)]) -> serde_json::Value {
    let json = |&(tigers, value): &(Bitboard, _)| json!({"tigers": tigers.names(), "value": value});
    placements.iter().map(json).collect()
}
