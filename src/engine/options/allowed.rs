//! What a key allows, and how written values become typed ones.

use std::ops::RangeInclusive;

use super::{RawValue, Table};
use crate::Result;
use crate::engine::text::{list_items, plain};

/// The values that a key takes.
pub trait Allowed<T> {
    fn read(&self, value: &RawValue) -> Option<T>;
    /// Completes "must be …".
    fn describe(&self) -> String;
}

fn word(value: &RawValue) -> Option<String> {
    match value {
        RawValue::Scalar(text) => Some(plain(text)),
        _ => None,
    }
}

/// Takes `100000`, `100_000` and `1e5` alike.
fn whole_number(value: &RawValue) -> Option<u64> {
    let digits = word(value)?.replace('_', "");
    digits.parse().ok().or_else(|| {
        let number: f64 = digits.parse().ok()?;
        (number.fract() == 0.0 && (0.0..9e15).contains(&number)).then_some(number as u64)
    })
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Allowed<$type> for RangeInclusive<$type> {
            fn read(&self, value: &RawValue) -> Option<$type> {
                <$type>::try_from(whole_number(value)?).ok().filter(|number| self.contains(number))
            }

            fn describe(&self) -> String {
                format!("a whole number from {} to {}", self.start(), self.end())
            }
        }
    )*};
}

whole_numbers!(u8, u32, u64, usize);

impl Allowed<f32> for RangeInclusive<f32> {
    fn read(&self, value: &RawValue) -> Option<f32> {
        word(value)?.replace('_', "").parse().ok().filter(|number| self.contains(number))
    }

    fn describe(&self) -> String {
        format!("a number from {} to {}", self.start(), self.end())
    }
}

/// For a key whose value is worked out if it is left out.
pub struct Given<A>(pub A);

impl<T, A: Allowed<T>> Allowed<Option<T>> for Given<A> {
    fn read(&self, value: &RawValue) -> Option<Option<T>> {
        self.0.read(value).map(Some)
    }

    fn describe(&self) -> String {
        self.0.describe()
    }
}

pub struct Flag;

impl Allowed<bool> for Flag {
    fn read(&self, value: &RawValue) -> Option<bool> {
        word(value)?.parse().ok()
    }

    fn describe(&self) -> String {
        "true or false".into()
    }
}

/// Text that is kept as written, such as a path.
pub struct AnyText;

impl Allowed<String> for AnyText {
    fn read(&self, value: &RawValue) -> Option<String> {
        match value {
            RawValue::Scalar(text) => Some(text.trim().to_owned()),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        "text in quotes".into()
    }
}

/// One of a few words, each standing for a value.
#[derive(Clone)]
pub struct OneOf<'a, T>(pub &'a [(&'a str, T)]);

impl<T: Clone> Allowed<T> for OneOf<'_, T> {
    fn read(&self, value: &RawValue) -> Option<T> {
        let word = word(value)?.replace(['_', ' '], "-");
        self.0.iter().find(|(name, _)| *name == word).map(|(_, meaning)| meaning.clone())
    }

    fn describe(&self) -> String {
        let names: Vec<String> = self.0.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        format!("one of {}", names.join(", "))
    }
}

/// A list with at least one item. A lone value is a list of one, or else a list without its brackets.
pub struct ListOf<A>(pub A);

impl<T, A: Allowed<T>> Allowed<Vec<T>> for ListOf<A> {
    fn read(&self, value: &RawValue) -> Option<Vec<T>> {
        match value {
            RawValue::List(items) if items.is_empty() => None,
            RawValue::List(items) => items.iter().map(|item| self.0.read(item)).collect(),
            lone => self.0.read(lone).map(|item| vec![item]).or_else(|| {
                let text = word(lone)?;
                let items = list_items(&text).map(|item| RawValue::Scalar(item.into()));
                self.read(&RawValue::List(items.collect()))
            }),
        }
    }

    fn describe(&self) -> String {
        format!("a list of one item or more, each {}", self.0.describe())
    }
}

/// A list that may also have no item.
pub struct OrEmpty<A>(pub ListOf<A>);

impl<T, A: Allowed<T>> Allowed<Vec<T>> for OrEmpty<A> {
    fn read(&self, value: &RawValue) -> Option<Vec<T>> {
        self.0.read(value).or_else(|| (*value == RawValue::List(Vec::new())).then(Vec::new))
    }

    fn describe(&self) -> String {
        format!("a list, each item {}", self.0.0.describe())
    }
}

impl Table {
    /// Reads a key into `target`, which keeps its default if the key is left out.
    pub fn read<T>(&self, key: &str, target: &mut T, allowed: impl Allowed<T>) -> Result<()> {
        if let Some(value) = self.get(key) {
            let complaint = || match value {
                RawValue::List(items) if items.is_empty() => {
                    format!("is an empty list, but must be {}", allowed.describe())
                }
                _ => format!("is {value}, but must be {}", allowed.describe()),
            };
            *target = allowed.read(value).ok_or_else(|| self.refuse(key, complaint()))?;
        }
        Ok(())
    }
}
