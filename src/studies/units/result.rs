//! A finished unit's last output.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Unit;
use crate::arena::Played;
use crate::train::Milestone;

#[derive(Debug, Serialize, Deserialize)]
pub struct UnitResult {
    pub(super) version: u32,
    pub(super) unit: Unit,
    pub(super) laohu: String,
    /// Results agree between machines that take the same one.
    pub inference_path: String,
    /// burn adds in another order on other processors, so agents agree only where this does too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trained_on: Option<String>,
    pub(super) seconds: f64,
    pub games: Vec<Played>,
    /// An agent's measurements, and last where its run ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub milestones: Vec<Milestone>,
    /// Why games of those measurements were forfeited.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub forfeit_reasons: BTreeSet<String>,
}

impl UnitResult {
    pub fn has_forfeits(&self) -> bool {
        self.games.iter().any(|played| played.forfeit.is_some())
            || self.milestones.iter().any(|at| at.measured.forfeits() > 0)
    }
}

/// What a reader must know of the results that results were made from.
#[derive(Debug, Default)]
pub struct Provenance {
    pub inference_paths: BTreeSet<String>,
    /// The processors that agents were trained on.
    pub trained_on: BTreeSet<String>,
    pub forfeit_reasons: BTreeSet<String>,
}

impl Provenance {
    pub fn add(&mut self, result: &UnitResult) {
        let UnitResult { games, forfeit_reasons, .. } = result;
        self.inference_paths.insert(result.inference_path.clone());
        self.trained_on.extend(result.trained_on.clone());
        self.forfeit_reasons.extend(games.iter().find_map(|played| played.forfeit.clone()));
        self.forfeit_reasons.extend(forfeit_reasons.iter().cloned());
    }
}
