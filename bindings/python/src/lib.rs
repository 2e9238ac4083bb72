//! The compiled half of the Python package. `python/laohu` wraps it, and has the documentation.

mod calls;
mod environments;
mod exporting;
mod failure;
mod game;
mod network;
mod players;
mod training;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::environments::Environments;
    #[pymodule_export]
    use crate::exporting::export;
    #[pymodule_export]
    use crate::game::{Game, Tables};
    #[pymodule_export]
    use crate::players::Player;
    #[pymodule_export]
    use crate::training::{SelfPlay, Trainer};
}
