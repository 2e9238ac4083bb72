//! Words as people type them.

/// The ASCII that a full-width or typographic character stands for.
pub fn ascii_form(character: char) -> impl Iterator<Item = char> {
    let replacement = match character {
        '。' | '｡' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' => Some('-'),
        '\u{feff}' | '\u{200b}' => None,
        other => Some(other),
    };
    normalised(replacement.into_iter())
}

#[cfg(not(host_normalises))]
fn normalised(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    unicode_normalization::UnicodeNormalization::nfkc(text)
}

/// JavaScript has done it, which spares the web's engine 140 kB of tables.
#[cfg(host_normalises)]
const fn normalised(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    text
}

/// A word or number in its plain form: ASCII where it has one, lower case, trimmed.
pub fn plain(text: &str) -> String {
    text.chars().flat_map(ascii_form).collect::<String>().trim().to_lowercase()
}

/// Splits at the commas that are outside brackets and quotes.
pub fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let separates = move |character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '【' | '［' => depth += 1,
            ']' | '】' | '］' => depth -= 1,
            _ => {}
        }
        [',', '，', '、'].contains(&character) && depth == 0 && !is_quoted
    };
    list.split(separates).map(str::trim)
}

/// The words of a list that is written without brackets: `b4+d4`, `b4,d4` or `b4 d4`.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '+', '、']).filter(|item| !item.is_empty())
}

/// Advice for a word that is none of the `choices`.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let nearness = |choice: &str| strsim::jaro_winkler(word, choice);
    match choices.iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b))) {
        Some(nearest) if nearness(nearest) > 0.8 => format!("did you mean {nearest}?"),
        _ => format!("the choices are {}", choices.join(", ")),
    }
}

/// The start of a user's text, made safe to quote in a one-line message.
pub fn excerpt(text: &str, characters: usize) -> String {
    text.trim().chars().take(characters).flat_map(char::escape_debug).collect()
}

/// A path's last part. What is made to be sent names none of its maker's folders.
pub fn without_folders(path: &str) -> &str {
    path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or_default()
}

/// A table for a terminal, from lines that have tabs between their cells.
#[cfg(feature = "train")]
pub fn aligned(headings: &str, rows: impl IntoIterator<Item = String>) -> String {
    let lines = Vec::from_iter([headings.to_owned()].into_iter().chain(rows)).join("\n");
    let mut table = tabwriter::TabWriter::new(Vec::new());
    // Writing to memory cannot fail.
    let _ = std::io::Write::write_all(&mut table, lines.as_bytes());
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
}

/// "512", "262k" or "17.3M".
pub fn abbreviated(count: u64) -> String {
    match count {
        ..10_000 => count.to_string(),
        10_000..1_000_000 => format!("{}k", count / 1000),
        _ => format!("{:.1}M", count as f64 / 1e6),
    }
}

/// "1 seed", "3 ways" or "2 plies".
pub fn count_of(count: impl std::fmt::Display, noun: &str) -> String {
    match (
        count.to_string(),
        noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o'])),
    ) {
        (count, _) if count == "1" => format!("1 {noun}"),
        (count, Some(stem)) => format!("{count} {stem}ies"),
        (count, None) => format!("{count} {noun}s"),
    }
}
