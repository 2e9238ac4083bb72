//! 95% confidence intervals.

/// The normal quantile for 95%, two-sided.
pub const Z: f64 = 1.959_964;

/// Wilson's score interval for a share that was observed in `trials` independent trials. It stays
/// honest at 0 and 1, and says nothing when there were no trials.
pub fn wilson(share: f64, trials: usize) -> [f64; 2] {
    if trials == 0 {
        return [0.0, 1.0];
    }
    let n = trials as f64;
    let pull = Z * Z / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let radius = Z * ((share * (1.0 - share) + pull / 4.0) / n).sqrt() / (1.0 + pull);
    // Rounding must not leave the share itself outside.
    [(centre - radius).clamp(0.0, share), (centre + radius).clamp(share, 1.0)]
}

/// Which of two rivals won more, at 95% confidence. Only the distinct share of the games counts.
pub fn leader<T>(wins: [(T, usize); 2], distinct_games: usize, games: usize) -> Option<T> {
    let [(first, won), (second, lost)] = wins;
    match wilson(share(won, won + lost), (won + lost) * distinct_games / games.max(1)) {
        [low, _] if low > 0.5 => Some(first),
        [_, high] if high < 0.5 => Some(second),
        _ => None,
    }
}

/// A share that is 0, not NaN, when there is no whole.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A count, with the interval of its share: `38 (83-99%)`.
pub fn counted(count: usize, [low, high]: [f64; 2]) -> String {
    format!("{count} ({:.0}-{:.0}%)", 100.0 * low, 100.0 * high)
}
