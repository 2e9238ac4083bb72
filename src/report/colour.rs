//! The palette: Okabe and Ito's, which colour-blind readers can tell apart.

use plotters::style::RGBColor;

use crate::engine::game::Side;

/// Orange is always the tigers, and blue always the children.
#[derive(Debug, Clone, Copy)]
pub struct Colour(pub(super) RGBColor);

impl Colour {
    pub const TIGERS: Self = Self(RGBColor(230, 159, 0));
    pub const CHILDREN: Self = Self(RGBColor(0, 114, 178));
    pub const DRAW: Self = Self(RGBColor(150, 150, 150));
    pub const OTHER: Self = Self(RGBColor(204, 121, 167));
    pub const INK: Self = Self(RGBColor(34, 34, 34));

    /// One for each of several settings, none of them a side's.
    pub const fn of_setting(index: usize) -> Self {
        const PALETTE: [Colour; 8] = [
            Colour::INK,
            Colour(RGBColor(0, 158, 115)),
            Colour::OTHER,
            Colour(RGBColor(213, 94, 0)),
            Colour(RGBColor(86, 180, 233)),
            Colour::DRAW,
            Colour(RGBColor(51, 34, 136)),
            Colour(RGBColor(153, 153, 51)),
        ];
        PALETTE[index % PALETTE.len()]
    }

    pub(super) fn css(self) -> String {
        let RGBColor(red, green, blue) = self.0;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The colour of the side that wins more, as strong as its lead. It fades to a pale grey for
    /// draws, and to a darker one where both sides win.
    pub fn of_results([tigers, children]: [f64; 2]) -> Self {
        let Self(RGBColor(red, green, blue)) =
            if tigers > children { Self::TIGERS } else { Self::CHILDREN };
        let (lead, grey) = ((tigers - children).abs(), 238.0 - 100.0 * tigers.min(children));
        let mix = |channel: u8| (lead * f64::from(channel) + (1.0 - lead) * grey) as u8;
        Self(RGBColor(mix(red), mix(green), mix(blue)))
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
