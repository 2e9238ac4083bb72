//! The units of a layer, in groups that suit any vector instructions.

use bytemuck::{Pod, Zeroable};

/// Units are handled this many at a time.
pub const PANEL: usize = 64;
/// The positions that pass through the layers together, while a panel's weights are in the L1 cache.
pub const CHUNK: usize = 32;

/// Declares types that hold one number for each unit of a panel, aligned for any vector.
macro_rules! panels {
    ($($(#[$doc:meta])* $name:ident($unit:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, align(64))]
        pub struct $name(pub [$unit; PANEL]);
    )*};
}

panels! {
    Floats(f32);
    Sums(i32);
    /// One feature's weights.
    Words(i16);
    /// A layer's inputs. Four in a row, a quad, are multiplied at once.
    Bytes(u8);
    /// One quad's weights.
    Quads([i8; 4]);
}
