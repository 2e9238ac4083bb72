//! Reads TOML into a [`Table`].

use toml::de::{DeTable, DeValue};

use super::{Table, Value};
use crate::Result;

struct Source<'a> {
    name: &'a str,
    text: &'a str,
}

pub fn parse(text: &str, name: &str) -> Result<Table> {
    let source = Source { name, text };
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        super::syntax_error(name, text, source.line(offset), error.message())
    })?;
    source.table(table.get_ref())
}

/// A value from the command line, where the shell may have taken the quotes.
pub fn parse_value(text: &str) -> Value {
    let text = text.trim();
    let as_toml = || {
        let line = super::tidy::tidy(&format!("value = {text}"), "").ok()?;
        parse(&line, "--set").ok()?.get("value").cloned()
    };
    let scalar = |text: &str| Value::Scalar(text.trim().to_owned());
    let written_as_toml = text.starts_with(['[', '"', '\'', '“', '【', '［']);
    written_as_toml.then(as_toml).flatten().unwrap_or_else(|| {
        match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(items) => Value::List(items.split(',').map(scalar).collect()),
            None => scalar(text),
        }
    })
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    fn origin(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line(offset))
    }

    fn table(&self, parsed: &DeTable<'_>) -> Result<Table> {
        let mut table = Table::default();
        for (key, value) in parsed {
            table.add(
                key.get_ref(),
                self.value(value.get_ref())?,
                self.origin(key.span().start),
            )?;
        }
        Ok(table)
    }

    fn value(&self, parsed: &DeValue<'_>) -> Result<Value> {
        Ok(match parsed {
            DeValue::String(text) => Value::Scalar(text.to_string()),
            DeValue::Integer(number) => Value::Scalar(number.to_string()),
            DeValue::Float(number) => Value::Scalar(number.to_string()),
            DeValue::Boolean(flag) => Value::Scalar(flag.to_string()),
            DeValue::Datetime(moment) => Value::Scalar(moment.to_string()),
            DeValue::Array(items) => Value::List(
                items.iter().map(|item| self.value(item.get_ref())).collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => Value::Table(self.table(table)?),
        })
    }
}
