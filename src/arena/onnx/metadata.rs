//! What a graph says of itself: its rules, and what its values mean. All of it may be left out.

use rten::ModelMetadata;

use super::conventions::{Conventions, Perspective, Policy};
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, ValueScale, earlier};
use crate::engine::options::{Given, OneOf, RawValue, Table};

const PERSPECTIVES: [(&str, Perspective); 3] = [
    ("children", Perspective::Children),
    ("tigers", Perspective::Tigers),
    ("mover", Perspective::Mover),
];
const POLICIES: [(&str, Policy); 2] =
    [("logits", Policy::Logits), ("probabilities", Policy::Probabilities)];

pub struct Metadata {
    pub rules: Option<Rules>,
    pub scale: ValueScale,
    pub value: Option<Perspective>,
    pub policy: Option<Policy>,
}

impl Metadata {
    pub fn read(metadata: &ModelMetadata) -> Result<Self> {
        let rules = metadata.get("rules").map(str::parse::<Rules>).transpose();
        let rules = rules.map_err(|error| error.at("`rules` in its metadata"))?;
        // An export of ours that states no scale was made when models were of version 3 or less.
        let ours = (metadata.producer_name() == Some("laohu")).then_some(Conventions::OURS);
        let mut scale = if ours.is_some() { earlier::SCALE_V3 } else { ValueScale::USUAL };
        let (mut value, mut policy) = ours.map(|ours| (ours.value, ours.policy)).unzip();
        let mut stated = Table::default();
        for key in ["discount", "capture_cost", "value_perspective", "policy_output"] {
            if let Some(text) = metadata.get(key) {
                stated.add(key, RawValue::Scalar(text.into()), "its metadata".into())?;
            }
        }
        stated.read("discount", &mut scale.discount, DISCOUNTS)?;
        stated.read("capture_cost", &mut scale.capture_cost, CAPTURE_COSTS)?;
        stated.read("value_perspective", &mut value, Given(OneOf(&PERSPECTIVES)))?;
        stated.read("policy_output", &mut policy, Given(OneOf(&POLICIES)))?;
        if let Some(json) = metadata.get("calibration") {
            scale.calibration = serde_json::from_str(json).map_err(|cause| {
                bad_input!("`calibration` in its metadata: {cause}; leave it out")
            })?;
            require!(
                scale.is_sound(),
                "`calibration` in its metadata is out of range; leave it out"
            );
        }
        Ok(Self { rules, scale, value, policy })
    }
}
