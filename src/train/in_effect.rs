//! Which parts of a config come into play.

use std::collections::BTreeMap;

use super::Config;
use super::settings::{OnePlySettings, OpponentSettings, OptimiserKind};
use crate::Result;
use crate::engine::agent::{Kind, Spec};
use crate::engine::options::Table;
use crate::storage::files;

impl Config {
    /// The spelling of every player that a run meets.
    pub(crate) fn players_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let OpponentSettings { share, players, practice, practice_against, .. } =
            &mut self.opponents;
        let fixed = players.iter_mut().filter(|_| *share > 0.0);
        let practised = (*practice > 0.0).then_some(practice_against);
        fixed.chain(practised).chain([&mut self.evaluation.opponent])
    }

    pub(crate) fn players(&self) -> Result<Vec<Spec>> {
        self.clone().players_mut().map(|spelling| spelling.parse()).collect()
    }

    /// The SHA-256 of each of those players' models, by its name.
    pub(super) fn opponents_models(&self) -> Result<BTreeMap<String, String>> {
        let mut digests = BTreeMap::new();
        for spec in self.players()? {
            if let Kind::Network { source, .. } = spec.kind {
                digests.insert(source.to_string(), files::sha256(&source.bytes(&self.rules)?));
            }
        }
        Ok(digests)
    }

    /// With the default for each key that changes neither what is learned nor what is measured.
    pub(crate) fn in_effect(&self) -> Result<Self> {
        let (mut config, usual) = (self.clone(), Self::read(&Table::default())?);
        let Self { search, train, network, one_ply, opponents, starts, targets, learner, .. } =
            &mut config;
        (train.keep_models, train.save_every) = (usual.train.keep_models, usual.train.save_every);
        if network.policy_layers == 0 {
            network.policy_width = usual.network.policy_width;
        }
        if network.blocks + network.policy_layers == 0 {
            learner.optimiser = OptimiserKind::AdamW;
        }
        if learner.optimiser == OptimiserKind::AdamW {
            learner.muon_every = usual.learner.muon_every;
        }
        if one_ply.positions == 0 {
            *one_ply = OnePlySettings::default();
        }
        if one_ply.policy_share == 0.0 {
            one_ply.sharpness = usual.one_ply.sharpness;
        }
        if opponents.share == 0.0 {
            opponents.players = usual.opponents.players;
        }
        if opponents.share + opponents.earlier == 0.0 {
            opponents.side = usual.opponents.side;
            opponents.most_children = usual.opponents.most_children;
        }
        if opponents.practice == 0.0 {
            opponents.practice_against = usual.opponents.practice_against;
            search.practical_weight = usual.search.practical_weight;
        }
        if starts.archived == 0.0 {
            starts.archive_size = usual.starts.archive_size;
            starts.archive_jitter = usual.starts.archive_jitter;
        }
        if starts.scattered + starts.near_trap + starts.archived == 0.0 {
            starts.phases = usual.starts.phases;
        }
        if targets.shaping == 0.0 {
            targets.shaping_fades_by = usual.targets.shaping_fades_by;
        }
        if !self.players()?.iter().any(Spec::is_outside) {
            config.ugi = usual.ugi;
        }
        Ok(config)
    }
}
