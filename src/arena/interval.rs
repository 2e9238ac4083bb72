//! 95% confidence intervals, and exact tests.

/// The normal quantile for 95%, two-sided.
pub const Z: f64 = 1.959_964;

/// The Elo that one unit of log-odds is worth.
pub const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// Wilson's score interval for a share that was observed in `trials` independent trials. It stays
/// honest at 0 and 1, and says nothing when there were no trials.
pub fn wilson(share: f64, trials: usize) -> [f64; 2] {
    wilson_at(Z, share, trials)
}

/// The same for trials that may stop on what they show, if they are looked at no more than 13 times. Each
/// look gets a thirteenth of the 5% (Bonferroni).
pub fn wilson_at_any_look(share: f64, trials: usize) -> [f64; 2] {
    wilson_at(2.9, share, trials)
}

fn wilson_at(z: f64, share: f64, trials: usize) -> [f64; 2] {
    if trials == 0 {
        return [0.0, 1.0];
    }
    let n = trials as f64;
    let pull = z * z / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let radius = z * ((share * (1.0 - share) + pull / 4.0) / n).sqrt() / (1.0 + pull);
    // Rounding must not leave the share itself outside.
    [(centre - radius).clamp(0.0, share), (centre + radius).clamp(share, 1.0)]
}

/// The exact two-sided chance of a lead this large, if each result was as likely to go either way.
/// `narrow` results weigh one, and `wide` ones two.
pub fn chance_of_lead(lead: usize, narrow: usize, wide: usize) -> f64 {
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

/// The greatest lead that the exact test puts down to chance, at 95% confidence.
pub fn greatest_lead_by_chance(narrow: usize, wide: usize) -> usize {
    let leads = Vec::from_iter(1..=narrow + 2 * wide);
    leads.partition_point(|&lead| chance_of_lead(lead, narrow, wide) >= 0.05)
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
    let [ahead, behind] = [won, lost].map(|count| count * distinct_games / games.max(1));
    let chance = chance_of_lead(ahead.abs_diff(behind), ahead + behind, 0);
    (chance < 0.05).then_some(if won > lost { first } else { second })
}

/// A share that is 0, not NaN, when there is no whole.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// A count, with the interval of its share: `38 (83-99%)`.
pub fn counted(count: usize, [low, high]: [f64; 2]) -> String {
    format!("{count} ({:.0}-{:.0}%)", 100.0 * low, 100.0 * high)
}
