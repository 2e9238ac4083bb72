//! Reads JSON into a [`Table`]. serde_json's own `Value` would lose lines and repeated keys.

use std::cell::Cell;
use std::{fmt, io};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Table, Value};
use crate::Result;
use crate::error::mistake;

pub fn parse(text: &str, name: &str) -> Result<Table> {
    let line = Cell::new(1);
    let mut json =
        serde_json::Deserializer::from_reader(LineCounter { rest: text.as_bytes(), line: &line });
    let value = Located { name, line: &line }.deserialize(&mut json);
    match value.and_then(|value| json.end().map(|()| value)) {
        Ok(Value::Table(table)) => Ok(table),
        Ok(_) => Err(mistake!("{name}: a JSON config is one object")),
        Err(error) if error.is_data() => Err(mistake!("{error}")),
        Err(error) => Err(super::syntax_error(name, text, error.line(), &error)),
    }
}

/// serde_json reads a byte at a time, so the count is the line of the token just read.
struct LineCounter<'a> {
    rest: &'a [u8],
    line: &'a Cell<usize>,
}

impl io::Read for LineCounter<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.read(buffer)?;
        self.line.update(|line| line + buffer[..count].iter().filter(|&&b| b == b'\n').count());
        Ok(count)
    }
}

#[derive(Clone, Copy)]
struct Located<'a> {
    name: &'a str,
    line: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Located<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty)),*) => {$(
        fn $method<E>(self, scalar: $type) -> Result<Value, E> {
            Ok(Value::Scalar(scalar.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Located<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a setting")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Scalar("null".into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = json.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut json: A) -> Result<Value, A::Error> {
        let mut table = Table::default();
        while let Some(key) = json.next_key::<String>()? {
            let origin = format!("{}:{}", self.name, self.line.get());
            table.add(&key, json.next_value_seed(self)?, origin).map_err(de::Error::custom)?;
        }
        Ok(Value::Table(table))
    }
}
