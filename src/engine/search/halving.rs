//! Sequential halving: how the root's simulations are shared out among its moves.

/// The schedule alone. It knows how many moves are in the running, and not which.
#[derive(Debug, Clone, Default)]
pub struct Halving {
    simulations: u32,
    phases: u32,
    /// How many moves are in the running.
    running: usize,
    /// The place among them of the next to visit.
    next: usize,
    /// The visits that each has still to get in this phase.
    rounds_left: u32,
}

/// What the schedule asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    /// The move at this place among those in the running.
    Next(usize),
    /// A new phase: keep only this many, the best, and visit the first of them.
    KeepBest(usize),
}

impl Halving {
    pub fn new(simulations: u32, considered: usize) -> Self {
        let phases = considered.next_power_of_two().ilog2().max(1);
        let mut halving =
            Self { simulations, phases, running: considered, next: 0, rounds_left: 0 };
        halving.rounds_left = halving.rounds_a_phase();
        halving
    }

    /// Each of the ⌈log₂ m⌉ phases gets an equal part of the simulations.
    fn rounds_a_phase(&self) -> u32 {
        (self.simulations / (self.phases * self.running as u32)).max(1)
    }

    #[inline]
    pub fn next(&mut self) -> Visit {
        if self.next == self.running {
            (self.next, self.rounds_left) = (0, self.rounds_left - 1);
        }
        self.next += 1;
        if self.rounds_left > 0 {
            return Visit::Next(self.next - 1);
        }
        self.running = self.running.div_ceil(2).max(2).min(self.running);
        self.rounds_left = self.rounds_a_phase();
        Visit::KeepBest(self.running)
    }
}
