//! What games between equals show, where more are played until they show something. The intervals hold
//! whenever the games stop.

use super::standing::Standing;
use crate::arena::Tally;
use crate::arena::interval::{share, wilson_at_any_look};
use crate::engine::game::Side;

/// A game is even if each side is shown to win at least this share of the decided games, and fair if at
/// least that share of all games is shown to be decided too.
const EVEN: f64 = 0.4;
const DECIDED: f64 = 0.5;
/// Rules that are shown to be within this of either bound are given up, since deciding would take very long.
const INDIFFERENCE: f64 = 0.05;
/// With fewer decided games than this share, it does not matter who wins them.
const FEW_DECIDED: f64 = 0.25;

/// The interval for the share that `count` makes of `among` of these games. Only distinct games count.
fn interval(tally: &Tally, count: usize, among: usize) -> [f64; 2] {
    wilson_at_any_look(share(count, among), among * tally.distinct_games / tally.games.max(1))
}

/// The side that has won fewer, and its share of the decided games.
fn trailing(tally: &Tally) -> (Side, [f64; 2]) {
    let side = if tally.tigers < tally.children { Side::Tigers } else { Side::Children };
    (side, interval(tally, tally.wins(side), tally.decided()))
}

fn decided(tally: &Tally) -> [f64; 2] {
    interval(tally, tally.decided(), tally.played_out())
}

pub fn standing(tally: &Tally) -> Standing {
    let (behind, [low, high]) = trailing(tally);
    let leader = (high < 0.5).then_some(behind.opponent());
    let is_mostly_drawn = decided(tally)[1] < DECIDED;
    match leader {
        _ if tally.forfeits() > 0 => Standing::Forfeited(tally.forfeits()),
        _ if is_mostly_drawn && tally.decided() == 0 => Standing::Drawn,
        _ if is_mostly_drawn => Standing::MostlyDrawn(leader),
        _ if low >= EVEN => Standing::Even(leader),
        Some(side) => Standing::Ahead(side),
        None => Standing::TooFewGames,
    }
}

/// Whether more games could still change what [`standing`] says.
pub fn is_undecided(tally: &Tally) -> bool {
    match standing(tally) {
        Standing::TooFewGames => true,
        Standing::Drawn | Standing::MostlyDrawn(None) => {
            decided(tally)[1] >= FEW_DECIDED && trailing(tally).1[0] < EVEN
        }
        _ => false,
    }
}

pub fn is_fair(tally: &Tally) -> bool {
    matches!(standing(tally), Standing::Even(_)) && decided(tally)[0] >= DECIDED
}

pub fn may_be_fair(tally: &Tally) -> bool {
    trailing(tally).1[1] >= EVEN + INDIFFERENCE && decided(tally)[1] >= DECIDED + INDIFFERENCE
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::{Purpose, stream};

    /// Of 1,000 matches whose games double from 4 while `goes_on`, those that end as `is_counted`.
    fn count(
        [tigers, children]: [f64; 2],
        goes_on: fn(&Tally) -> bool,
        is_counted: impl Fn(&Tally) -> bool,
    ) -> usize {
        let mut random = stream(1, Purpose::Match, 0);
        let play = |_| {
            let mut tally = Tally::default();
            while tally.games < 2048 && goes_on(&tally) {
                for _ in 0..tally.games.max(4) {
                    *match random.random::<f64>() {
                        drawn if drawn < tigers => &mut tally.tigers,
                        drawn if drawn < tigers + children => &mut tally.children,
                        _ => &mut tally.repetitions,
                    } += 1;
                    (tally.games, tally.distinct_games) = (tally.games + 1, tally.games + 1);
                }
            }
            tally
        };
        (0..1000).map(play).filter(is_counted).count()
    }

    #[test]
    fn stopping_early_seldom_gives_a_wrong_answer() {
        let says = |shares, is_said: fn(Standing) -> bool| {
            count(shares, is_undecided, |tally| is_said(standing(tally)))
        };
        assert!(says([0.45, 0.45], |standing| standing == Standing::Even(None)) >= 950);
        assert!(says([0.39, 0.61], |standing| standing == Standing::Ahead(Side::Children)) >= 950);
        assert!(
            says([0.2, 0.1], |standing| standing == Standing::MostlyDrawn(Some(Side::Tigers)))
                >= 950
        );
        assert_eq!(says([0.0, 0.0], |standing| standing == Standing::Drawn), 1000);
    }

    #[test]
    fn a_dozen_evenly_split_games_are_too_few_to_tell() {
        let tally =
            Tally { games: 12, distinct_games: 12, tigers: 6, children: 6, ..Tally::default() };
        assert!(
            standing(&tally) == Standing::TooFewGames && is_undecided(&tally) && !is_fair(&tally)
        );
    }

    #[test]
    fn fair_rules_are_kept_and_others_are_not() {
        assert!(count([0.42, 0.48], may_be_fair, is_fair) >= 950);
        for unfair in [[0.39, 0.61], [0.24, 0.24]] {
            assert!(count(unfair, may_be_fair, is_fair) <= 10, "{unfair:?}");
        }
    }
}
