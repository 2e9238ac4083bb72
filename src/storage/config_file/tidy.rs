//! Turns config text as people type it into text that a parser takes: ASCII for a Chinese
//! keyboard's characters, lower case, and no Markdown fences or line comments. Lines keep their
//! numbers, and what stands in quotes keeps its characters.

use std::iter::Peekable;
use std::str::Chars;

use super::MAX_NESTING;
use crate::Result;
use crate::engine::error::require;
use crate::engine::text::ascii_form;

pub fn tidy(text: &str, source: &str) -> Result<String> {
    let mut tidied = String::with_capacity(text.len());
    let mut nesting = 0_usize;
    for (index, line) in text.lines().enumerate() {
        let mut rest = line.chars().peekable();
        while let Some(typed) = rest.next() {
            for character in ascii_form(typed) {
                match character {
                    '/' if rest.peek() == Some(&'/') => rest.by_ref().for_each(drop),
                    '`' if line.trim_start().starts_with("```") => rest.by_ref().for_each(drop),
                    '#' => rest.by_ref().for_each(drop),
                    '"' | '\'' if rest.clone().take(2).eq([typed; 2]) => {
                        // TOML's triple quotes, in which laohu writes text that has both kinds.
                        tidied.push(typed);
                        tidied.extend(rest.by_ref());
                    }
                    '"' | '\'' => copy_quoted(typed, character, &mut rest, &mut tidied),
                    '、' => tidied.push(','),
                    '_' if tidied.ends_with(|last: char| last.is_ascii_digit())
                        && rest.peek().is_some_and(|next| next.is_numeric()) => {}
                    other => tidied.push(other.to_ascii_lowercase()),
                }
                match character {
                    '[' | '{' => nesting += 1,
                    ']' | '}' => nesting = nesting.saturating_sub(1),
                    _ => {}
                }
            }
            require!(
                nesting <= MAX_NESTING,
                "{source}:{}: brackets nest more than {MAX_NESTING} deep, which is the limit",
                index + 1
            );
        }
        tidied.push('\n');
    }
    Ok(tidied)
}

/// Copies a string up to its closing quote. `typed` is the opening quote, and `quote` its ASCII.
fn copy_quoted(typed: char, quote: char, rest: &mut Peekable<Chars<'_>>, tidied: &mut String) {
    let closes = |next: char| next == quote || (typed != quote && ascii_form(next).eq([quote]));
    let mut inside = String::new();
    let mut closed = false;
    while let Some(next) = rest.next() {
        closed = closes(next);
        if closed {
            break;
        }
        inside.push(next);
        if next == '\\' && quote == '"' {
            inside.extend(rest.next_if(|&escaped| escaped == '\\' || escaped == '"'));
        }
    }
    if quote == '"' && has_bare_backslashes(&inside) {
        inside = inside.replace('\\', "\\\\");
    }
    tidied.push(quote);
    tidied.push_str(&inside);
    if closed {
        tidied.push(quote);
    }
}

/// No setting holds a control character, so the `\r` and `\n` of `"C:\runs\new"` are no escapes.
fn has_bare_backslashes(inside: &str) -> bool {
    let mut rest = inside;
    while let Some((_, after)) = rest.split_once('\\') {
        let is_code_point = after.strip_prefix('u').and_then(|digits| digits.get(..4));
        let is_code_point = is_code_point.is_some_and(|hex| u16::from_str_radix(hex, 16).is_ok());
        if !is_code_point && !after.starts_with(['\\', '"', '/']) {
            return true;
        }
        rest = &after[1..];
    }
    false
}
