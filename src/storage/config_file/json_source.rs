//! Reads JSON, with comments and trailing commas, into a [`Table`].

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::options::{RawValue, Table};

pub fn parse(text: &str, name: &str) -> Result<Table> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())
        .map_err(|error| super::syntax_error(name, text, error.line_display(), error.kind()))?;
    let origin = |offset| format!("{name}:{}", super::line_at(text, offset));
    match parsed.value {
        Some(Value::Object(object)) => table(&object, &origin),
        _ => Err(bad_input!("{name}: a JSON config is one object")),
    }
}

fn table(object: &Object<'_>, origin: &dyn Fn(usize) -> String) -> Result<Table> {
    let mut table = Table::default();
    for property in &object.properties {
        let value = raw_value(property.name.as_str(), &property.value, origin)?;
        table.add(property.name.as_str(), value, origin(property.range.start))?;
    }
    Ok(table)
}

fn raw_value(key: &str, value: &Value<'_>, origin: &dyn Fn(usize) -> String) -> Result<RawValue> {
    Ok(match value {
        Value::StringLit(text) => RawValue::Scalar(text.value.to_string()),
        Value::NumberLit(number) => RawValue::Scalar(number.value.to_owned()),
        Value::BooleanLit(flag) => RawValue::Scalar(flag.value.to_string()),
        Value::NullKeyword(null) => {
            return Err(bad_input!(
                "{}: {key} has a null; give a value, or leave it out",
                origin(null.range.start)
            ));
        }
        Value::Array(array) => {
            let items = array.elements.iter().map(|item| raw_value(key, item, origin));
            RawValue::List(items.collect::<Result<_>>()?)
        }
        Value::Object(object) => RawValue::Table(table(object, origin)?),
    })
}
