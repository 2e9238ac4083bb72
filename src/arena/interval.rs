//! 95% confidence intervals, and exact tests.

/// The normal quantile for 95%, two-sided.
pub const Z: f64 = 1.959_964;

/// The Elo that one unit of log-odds is worth.
pub const ELO: f64 = 400.0 / std::f64::consts::LN_10;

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

/// The exact two-sided chance of a lead this large, if each result was as likely to go either way.
/// `narrow` and `wide` count the results for and against that weigh one and two.
pub fn sign_test_p_value(narrow: [usize; 2], wide: [usize; 2]) -> f64 {
    let lead = (narrow[0] + 2 * wide[0]).abs_diff(narrow[1] + 2 * wide[1]);
    let (narrow, wide) = (narrow[0] + narrow[1], wide[0] + wide[1]);
    // The chance of at least so many narrow results in favour.
    let mut at_least = fair_coin(narrow);
    for count in (0..narrow).rev() {
        at_least[count] += at_least[count + 1];
    }
    let each = fair_coin(wide).into_iter().enumerate().map(|(in_favour, chance)| {
        let needed = (lead + narrow + 2 * wide).saturating_sub(4 * in_favour).div_ceil(2);
        chance * at_least.get(needed).unwrap_or(&0.0)
    });
    (2.0 * each.sum::<f64>()).min(1.0)
}

/// The chance of each number of heads.
fn fair_coin(tosses: usize) -> Vec<f64> {
    let log_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    let all = log_factorial(tosses) - tosses as f64 * std::f64::consts::LN_2;
    (0..=tosses)
        .map(|heads| libm::exp(all - log_factorial(heads) - log_factorial(tosses - heads)))
        .collect()
}

/// Which of two rivals won more, at 95% confidence. Only the distinct share of the games counts.
pub fn leader<T>(wins: [(T, usize); 2], distinct_games: usize, games: usize) -> Option<T> {
    let [(first, won), (second, lost)] = wins;
    let counted = [won, lost].map(|count| count * distinct_games / games.max(1));
    (sign_test_p_value(counted, [0, 0]) < 0.05).then_some(if won > lost { first } else { second })
}

/// A share that is 0, not NaN, when there is no whole.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A count, with the interval of its share: `38 (83-99%)`.
pub fn counted(count: usize, [low, high]: [f64; 2]) -> String {
    format!("{count} ({:.0}-{:.0}%)", 100.0 * low, 100.0 * high)
}
