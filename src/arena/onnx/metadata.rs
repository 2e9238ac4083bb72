//! What a graph says of itself: its rules, and what its values mean. All of it may be left out.

use rten::ModelMetadata;

use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, ValueScale, earlier};
use crate::engine::options::{RawValue, Table};

pub fn read(metadata: &ModelMetadata) -> Result<(Option<Rules>, ValueScale)> {
    let rules = metadata.get("rules").map(str::parse::<Rules>).transpose();
    let rules = rules.map_err(|error| error.at("`rules` in its metadata"))?;
    // An export of ours that states no scale was made when models were of version 3 or less.
    let is_ours = metadata.producer_name() == Some("laohu");
    let (mut scale, mut numbers) =
        (if is_ours { earlier::SCALE_V3 } else { ValueScale::USUAL }, Table::default());
    for key in ["discount", "capture_cost"] {
        if let Some(text) = metadata.get(key) {
            numbers.add(key, RawValue::Scalar(text.into()), "its metadata".into())?;
        }
    }
    numbers.read("discount", &mut scale.discount, DISCOUNTS)?;
    numbers.read("capture_cost", &mut scale.capture_cost, CAPTURE_COSTS)?;
    if let Some(json) = metadata.get("calibration") {
        scale.calibration = serde_json::from_str(json)
            .map_err(|cause| bad_input!("`calibration` in its metadata: {cause}; leave it out"))?;
        require!(scale.is_sound(), "`calibration` in its metadata is out of range; leave it out");
    }
    Ok((rules, scale))
}
