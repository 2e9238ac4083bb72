use crate::engine::game::Side;
pub fn has_turned(_side: Side, _value_before: f32, loss: f32) -> bool {
    loss >= 0.15
}
