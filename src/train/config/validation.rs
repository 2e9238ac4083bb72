//! Keys whose values do not go together. Every setting has its effect, or is refused.

use super::Config;
use super::sections::*;
use crate::Result;
use crate::engine::agent::Spec;
use crate::engine::net::MAX_HIDDEN_LAYERS;
use crate::engine::options::Table;
use crate::storage::config_file;

/// A section, one of its keys, and what is wrong with it.
type Flaw = (&'static str, &'static str, String);

impl Config {
    /// Earlier releases wrote keys that had no effect, so in their files those are only noted.
    pub(super) fn validate(&mut self, table: &Table) -> Result<()> {
        let refuse =
            |(section, key, complaint): Flaw| Err(table.section(section)?.refuse(key, complaint));
        self.flaw().map_or(Ok(()), refuse)?;
        for flaw @ (section, key, _) in self.reset_idle_keys() {
            if !config_file::is_of_an_earlier_version(table) {
                return refuse(flaw);
            }
            self.unused_keys.insert(format!("{section}.{key}"));
        }
        Ok(())
    }

    fn flaw(&self) -> Option<Flaw> {
        let misspelt = |text: &String| text.parse::<Spec>().err();
        let shares = self.starts.near_trap + self.starts.scattered + self.starts.archived;
        if let Some(error) = misspelt(&self.evaluation.opponent) {
            Some(("evaluation", "opponent", format!("is no player: {error}")))
        } else if let Some(error) = self.opponents.players.iter().find_map(misspelt) {
            Some(("opponents", "players", format!("has a wrong spelling: {error}")))
        } else if self.network.layers.as_ref().is_some_and(|all| all.len() > MAX_HIDDEN_LAYERS) {
            let complaint = format!("has too many layers; the limit is {MAX_HIDDEN_LAYERS}");
            Some(("network", "layers", complaint))
        } else {
            let complaint = format!(
                "with near_trap and archived adds up to {shares:.3}; keep the sum to 1 or less"
            );
            (shares > 1.0001).then_some(("starts", "scattered", complaint))
        }
    }

    /// Gives its default to each key that another setting leaves no effect. Returns those that had another
    /// value.
    fn reset_idle_keys(&mut self) -> Vec<Flaw> {
        let (has_parent, early_decay) = (self.parent().is_some(), self.early_decay());
        let Self { train, network, selfplay, search, opponents, learner, .. } = self;
        let mut found = Vec::new();
        macro_rules! idle {
            ($section:ident: $type:ident . $($key:ident),+ if $condition:expr, $fix:literal) => {$(
                if $condition && $section.$key != $type::default().$key {
                    $section.$key = $type::default().$key;
                    found.push((stringify!($section), stringify!($key), concat!("has no effect ", $fix).into()));
                }
            )+};
        }
        idle!(train: TrainSettings.minutes if train.iterations.is_some(),
            "beside train.iterations; keep one of the two");
        idle!(train: TrainSettings.vary_share if train.vary.is_empty(),
            "without train.vary; name some options there, or leave it out");
        idle!(network: NetworkSettings.initial_weights, initial_win_logit if has_parent,
            "with train.start_from; leave it out");
        idle!(selfplay: SelfPlaySettings.policy_share if search.share == 1.0,
            "where search.share is 1, since every move then teaches the policy; leave it out");
        idle!(selfplay: SelfPlaySettings.early_decay_positions if early_decay == 0.0,
            "where selfplay.early_decay is 0; set that, or leave it out");
        idle!(search: SelfPlaySearch.simulations, c_puct, lookahead, prior_temperature, estimate_weight, q_epsilon,
            sees_repetition if search.share == 0.0, "where search.share is 0; raise that, or leave it out");
        idle!(search: SelfPlaySearch.fpu_reduction if search.lookahead,
            "where search.lookahead is true, since every move then has a value; leave it out");
        idle!(opponents: OpponentSettings.players, side if opponents.share == 0.0,
            "where opponents.share is 0; set that to the share of games that they are to play");
        idle!(learner: LearnerSettings.window if learner.window < Some(selfplay.positions),
            "below selfplay.positions, since the replay buffer holds at least a round; leave it out");
        idle!(learner: LearnerSettings.averaging_offset, averaging_limit if learner.averaging == 0.0,
            "where learner.averaging is 0; raise that, or leave it out");
        found
    }
}
