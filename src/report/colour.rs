//! The palette: Okabe and Ito's, which colour-blind readers can tell apart.

use plotters::style::RGBColor;

use crate::game::Side;

/// Orange is always the tigers, and blue always the children.
#[derive(Debug, Clone, Copy)]
pub struct Colour(pub(super) RGBColor);

impl Colour {
    pub const TIGERS: Self = Self(RGBColor(230, 159, 0));
    pub const CHILDREN: Self = Self(RGBColor(0, 114, 178));
    pub const DRAW: Self = Self(RGBColor(150, 150, 150));
    pub const OTHER: Self = Self(RGBColor(204, 121, 167));
    pub const INK: Self = Self(RGBColor(34, 34, 34));

    /// Each side's colour by its share of wins, and a pale grey for the draws that remain.
    pub fn of_results([tigers, children]: [f64; 2]) -> Self {
        let (Self(orange), Self(blue)) = (Self::TIGERS, Self::CHILDREN);
        let mix = |orange: u8, blue: u8| {
            (tigers * f64::from(orange)
                + children * f64::from(blue)
                + (1.0 - tigers - children) * 236.0) as u8
        };
        Self(RGBColor(mix(orange.0, blue.0), mix(orange.1, blue.1), mix(orange.2, blue.2)))
    }
}

impl From<Side> for Colour {
    fn from(side: Side) -> Self {
        match side {
            Side::Tigers => Self::TIGERS,
            Side::Children => Self::CHILDREN,
        }
    }
}
