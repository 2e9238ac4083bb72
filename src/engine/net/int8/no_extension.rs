//! On processors other than x86-64 the portable loops are all that is needed.

use super::forward::Pass;

#[derive(Clone, Copy)]
pub enum Extension {}

impl Extension {
    pub fn detect() -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    pub const fn name(self) -> &'static str {
        match self {}
    }

    pub const fn run(self, _: Pass<'_>) {
        match self {}
    }
}
