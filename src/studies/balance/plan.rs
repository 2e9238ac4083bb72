//! Turns a study into units of work.

use std::collections::BTreeSet;
use std::path::Path;

use super::Study;
use crate::arena::Schedule;
use crate::arena::player::StoredNetwork;
use crate::arena::player::names::public_path;
use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::game::Rules;
use crate::solve::Tables;
use crate::storage::files::FolderKind;
use crate::studies::units::{Entrant, Inputs, Unit, Work};
use crate::{Config, Result};

/// About half a minute of one core.
const FINE_TUNING_ITERATIONS: u32 = 12;

/// A study's units of work, in its folder.
pub struct Plan {
    pub(super) study: Study,
    pub work: Work,
    pub(super) units: Units,
}

/// Units of work, and what they read.
#[derive(Default)]
pub(super) struct Units {
    /// Each with its rules and its seed.
    pub agents: Vec<(Unit, Rules, u64)>,
    /// By rule set, then matchup, then seed.
    pub cells: Vec<Unit>,
    pub inputs: Inputs,
    caveats: BTreeSet<String>,
}

impl Plan {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(study: Study, out: &Path) -> Result<Self> {
        let mut units = Units::default();
        study.rules().into_iter().try_for_each(|rules| units.add_rule_set(&study, rules))?;
        Ok(Self { work: Work::claim(out, FolderKind::STUDY, &units.inputs)?, study, units })
    }

    /// What the user should know about the players.
    pub const fn caveats(&self) -> &BTreeSet<String> {
        &self.units.caveats
    }

    /// Every unit, after those that it needs.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.agents.iter().map(|(unit, ..)| unit).chain(&self.units.cells)
    }
}

impl Units {
    fn add_rule_set(&mut self, study: &Study, rules: Rules) -> Result<()> {
        for spec in &study.players {
            let Some(folder) = &spec.tables else { continue };
            let tables = Tables::open(folder, &rules)?;
            match spec.kind {
                Kind::Perfect => tables.require_distances(rules.children)?,
                _ => tables.require_layers(rules.children)?,
            }
        }
        let (games, openings) = (study.settings.games, study.settings.openings);
        let ladders = study.settings.seeds.iter().map(|&seed| self.ladder(study, rules, seed));
        let ladders: Vec<Vec<Entrant>> = ladders.collect::<Result<_>>()?;
        for matchup in study.matchups() {
            for (ladder, &seed) in ladders.iter().zip(&study.settings.seeds) {
                let entrants = matchup.map(|level| ladder[level].clone());
                let schedule = Schedule::new(rules, openings, games, seed);
                self.cells.push(Unit::cell(&schedule, entrants, &study.training.ugi));
            }
        }
        Ok(())
    }

    fn ladder(&mut self, study: &Study, rules: Rules, seed: u64) -> Result<Vec<Entrant>> {
        let is_fresh = |spec: &Spec| {
            study.settings.train
                && matches!(spec.kind, Kind::Network { source: ModelSource::Trained, .. })
        };
        let needs_agent = study.players.iter().any(is_fresh);
        let agent = needs_agent.then(|| self.add_agent(study, rules, seed)).transpose()?;
        let entrant = |spec: &Spec| match is_fresh(spec) {
            true => Ok(Entrant { player: spec.to_string(), model: agent.clone() }),
            false => self.suited_entrant(spec, rules, seed),
        };
        study.players.iter().map(entrant).collect()
    }

    /// A model that never met these rules is first fine-tuned under them. An ONNX graph cannot be.
    fn suited_entrant(&mut self, spec: &Spec, rules: Rules, seed: u64) -> Result<Entrant> {
        match &spec.kind {
            Kind::Network { source, .. }
                if let StoredNetwork::Model(model) = &self.inputs.add(source, &rules)?.network
                    && !model.covers(&rules) =>
            {
                let config = fine_tuning(source, rules, seed, FINE_TUNING_ITERATIONS, &[])?;
                let unit = Unit::agent(config, 1, &mut self.inputs)?;
                let model = Some(unit.outputs[0].clone());
                self.agents.push((unit, rules, seed));
                Ok(Entrant { player: spec.to_string(), model })
            }
            _ => self.entrant(spec, &rules),
        }
    }

    pub fn entrant(&mut self, spec: &Spec, rules: &Rules) -> Result<Entrant> {
        let mut model = None;
        if let Kind::Network { source, .. } = &spec.kind {
            let input = self.inputs.add(source, rules)?;
            self.caveats
                .extend(input.network.caveat(public_path(source.to_string().as_ref()), rules));
            model = Some(input.file_name.clone());
        }
        Ok(Entrant { player: spec.to_string(), model })
    }

    /// Returns the name of the model that it will write.
    fn add_agent(&mut self, study: &Study, rules: Rules, seed: u64) -> Result<String> {
        let mut config = study.training.clone();
        (config.rules, config.train.seed) = (rules, seed);
        let unit = Unit::agent(config, study.settings.train_threads, &mut self.inputs)?;
        let model = unit.outputs[0].clone();
        self.agents.push((unit, rules, seed));
        Ok(model)
    }
}

/// A short run from a model under these rules, with no matches.
pub(super) fn fine_tuning(
    parent: &ModelSource,
    rules: Rules,
    seed: u64,
    iterations: u32,
    overrides: &[&str],
) -> Result<Config> {
    let mut config =
        Config::recipe(&[&["evaluation.games=0", "evaluation.final_games=0"], overrides].concat())?;
    (config.rules, config.train.start_from) = (rules, parent.to_string());
    config.train.seed = seed;
    config.set_iterations(iterations);
    Ok(config)
}
