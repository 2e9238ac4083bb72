//! Rules that are drawn afresh for a game, so that one network learns many.

use rand::RngExt;
use rand::seq::IteratorRandom;
use serde::{Deserialize, Serialize};

use crate::engine::game::{MAX_CHILDREN, Retreat, Rules};
use crate::engine::random::Random;

type Change = fn(&mut Rules, &mut Random);

/// The options that `train.vary` may name, each with how it is changed.
pub const OPTIONS: [(&str, Change); 8] = [
    ("children", |rules, random| {
        (rules.children, rules.layout) = (random.random_range(5..=MAX_CHILDREN), None);
    }),
    ("home_capacity", |rules, random| rules.home_capacity = Some(random.random_range(1..=5))),
    // Tigers who need only a few captures soon have them, so low numbers are the games to learn.
    ("resign_below", |rules, random| {
        let mut any = || random.random_range(1..=rules.children);
        rules.resign_below = any().min(any());
    }),
    ("home_win", |rules, _| rules.home_win ^= true),
    ("jump_stacks", |rules, _| rules.jump_stacks ^= true),
    ("ban_fixed_triangle", |rules, _| rules.ban_fixed_triangle ^= rules.tigers == 3),
    ("must_capture", |rules, _| rules.must_capture ^= true),
    ("retreat", |rules, random| {
        let others = Retreat::NAMES.into_iter().filter(|&(_, each)| each != rules.retreat);
        rules.retreat = others.choose(random).map_or(rules.retreat, |(_, other)| other);
    }),
];
/// Some draws cannot be played, such as more children than the homes hold.
const ATTEMPTS: usize = 20;

/// One game's options, in few bytes, since each of its samples has them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Variant([u8; 4], [bool; 4]);

impl Variant {
    /// In a `share` of the games, each of the `varied` options is as likely to change as not. The others
    /// keep the run's own rules, and get nothing.
    pub fn draw(own: &Rules, varied: &[String], share: f32, random: &mut Random) -> Option<Self> {
        if varied.is_empty() || random.random::<f32>() >= share {
            return None;
        }
        let attempt = |_| {
            let mut rules = *own;
            for (name, change) in OPTIONS {
                if varied.iter().any(|each| each == name) && random.random() {
                    change(&mut rules, random);
                }
            }
            Some(Self::of(&rules)).filter(|variant| variant.is_playable(own))
        };
        (0..ATTEMPTS).find_map(attempt)
    }

    const fn of(rules: &Rules) -> Self {
        Self(
            [rules.children, rules.home_capacity(), rules.resign_below, rules.retreat as u8],
            [rules.home_win, rules.jump_stacks, rules.ban_fixed_triangle, rules.must_capture],
        )
    }

    /// Whether it makes a game of the run's rules. A stored one may be anything.
    pub fn is_playable(self, own: &Rules) -> bool {
        let [children, capacity, resign_below, _] = self.0;
        (5..=MAX_CHILDREN).contains(&children)
            && (1..=5).contains(&capacity)
            && resign_below > 0
            && own.in_variant(Some(self)).flaw().is_none()
    }
}

impl Rules {
    pub(super) fn in_variant(&self, variant: Option<Variant>) -> Self {
        let Some(Variant(numbers, switches)) = variant else { return *self };
        let [children, capacity, resign_below, retreat] = numbers;
        let [home_win, jump_stacks, ban_fixed_triangle, must_capture] = switches;
        Self {
            children,
            home_capacity: Some(capacity).filter(|&capacity| capacity != children.div_ceil(5)),
            resign_below,
            retreat: Retreat::NAMES[usize::from(retreat) % Retreat::NAMES.len()].1,
            home_win,
            jump_stacks,
            ban_fixed_triangle,
            must_capture,
            layout: self.layout.filter(|_| children == self.children),
            ..*self
        }
    }
}
