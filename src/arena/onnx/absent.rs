//! Stands in for ONNX networks in a build that cannot run them.

use std::path::Path;

use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::engine::net::{Evaluator, Network};

pub enum OnnxNetwork {}

impl OnnxNetwork {
    pub fn load(path: &Path, _: &[u8], _: Option<&Path>) -> Result<Self> {
        Err(bad_input!(
            "{}: this laohu was built without the feature `onnx`; build it with --features onnx",
            path.display()
        ))
    }

    pub const fn rules(&self) -> Option<&Rules> {
        match *self {}
    }
}

impl Network for OnnxNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        match *self {}
    }
}
