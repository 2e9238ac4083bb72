//! Safe writes, owned folders, the files that people write, and what the machine can hold.

pub mod clock;
pub mod config_file;
pub mod files;
pub mod machine;
pub mod onnx;
pub mod position_file;
pub mod presets;
