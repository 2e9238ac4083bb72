//! The languages of a report that is made to be sent.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub const BOTH: [Self; 2] = [Self::English, Self::Chinese];

    /// As HTML's `lang` has it.
    pub const fn tag(self) -> &'static str {
        self.choose("en", "zh")
    }

    pub const fn choose(self, english: &'static str, chinese: &'static str) -> &'static str {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    /// Chinese has no space between sentences.
    pub fn paragraph(self, sentences: impl IntoIterator<Item = String>) -> String {
        Vec::from_iter(sentences).join(self.choose(" ", ""))
    }
}

/// As `format!`, with an English text and a Chinese one.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal $(,)?) => {
        match $language {
            $crate::report::Language::English => format!($english),
            $crate::report::Language::Chinese => format!($chinese),
        }
    };
}

pub(crate) use say;
