//! Reads TOML into a [`Table`].

use toml::de::{DeTable, DeValue};

use super::line_at;
use crate::Result;
use crate::engine::options::{RawValue, Table};

struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

pub fn parse(text: &str, name: &str) -> Result<Table> {
    let source = Source { name, text };
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        super::syntax_error(name, text, line_at(text, offset), error.message())
    })?;
    source.table(table.get_ref())
}

impl Source<'_> {
    fn origin(&self, offset: usize) -> String {
        format!("{}:{}", self.name, line_at(self.text, offset))
    }

    fn table(&self, parsed: &DeTable<'_>) -> Result<Table> {
        let mut table = Table::default();
        for (key, value) in parsed {
            let origin = self.origin(key.span().start);
            table.add(key.get_ref(), self.value(value.get_ref())?, origin)?;
        }
        Ok(table)
    }

    fn value(&self, parsed: &DeValue<'_>) -> Result<RawValue> {
        Ok(match parsed {
            DeValue::String(text) => RawValue::Scalar(text.to_string()),
            DeValue::Integer(number) => RawValue::Scalar(number.to_string()),
            DeValue::Float(number) => RawValue::Scalar(number.to_string()),
            DeValue::Boolean(flag) => RawValue::Scalar(flag.to_string()),
            DeValue::Datetime(moment) => RawValue::Scalar(moment.to_string()),
            DeValue::Array(items) => RawValue::List(
                items.iter().map(|item| self.value(item.get_ref())).collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => RawValue::Table(self.table(table)?),
        })
    }
}
