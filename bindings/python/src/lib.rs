//! The compiled half of the Python package. `python/laohu` wraps it, and has the documentation.

mod calls;
mod commands;
mod environments;
mod failure;
mod game;
mod network;
mod players;
mod training;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::commands::{
        balance, checkpoints, evaluate, export, ladder, mistakes, review, saved_games,
    };
    #[pymodule_export]
    use crate::environments::Environments;
    #[pymodule_export]
    use crate::game::{Game, Tables};
    #[pymodule_export]
    use crate::players::{Player, rules_of};
    #[pymodule_export]
    use crate::training::{SelfPlay, Trainer};
}
