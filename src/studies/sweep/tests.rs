use super::comparison::{Difference, two_sided_tail};
use super::*;
use crate::storage::config_file;

fn names(section: &str) -> crate::Result<Vec<String>> {
    let sweep = Sweep::read(&config_file::parse(&format!("[sweep]\n{section}"), "sweep.toml")?)?;
    Ok(sweep.settings.iter().map(|setting| setting.name.clone()).collect())
}

#[test]
fn the_tail_of_t_matches_its_tables() {
    for (freedom, t) in [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (30, 2.042)] {
        assert!((two_sided_tail(t, freedom) - 0.05).abs() < 1e-4, "{freedom}");
    }
}

#[test]
fn a_difference_needs_runs_that_agree_on_it() {
    let difference = |a: &[f64]| Difference::paired(a, &[50.0; 3][..a.len()], 2.0).unwrap();
    assert!(difference(&[70.0, 72.0, 69.0]).is_significant(0.05));
    assert!(!difference(&[99.0]).is_significant(0.05));
    assert!(!difference(&[51.0; 3]).is_significant(0.05));
    // A mean of 10 with a deviation of 10 gives t = √n, which passes the table's 2.45 at 7 runs.
    assert_eq!(difference(&[50.0, 60.0, 70.0]).runs_needed(0.05), Some(7));
    assert_eq!(difference(&[50.0; 3]).runs_needed(0.05), None);
}

#[test]
fn varied_keys_multiply_out_and_changes_stand_beside_the_config() {
    let all = names("vary = ['network.width=8,16', 'rules.placement=[a3,e3], free']").unwrap();
    assert_eq!((all.len(), &*all[2]), (4, "network.width=16 rules.placement=[a3,e3]"));
    assert_eq!(
        names("changes = ['search.share=0; starts.plies=9']").unwrap(),
        ["the unchanged config", "search.share=0 starts.plies=9"]
    );
}

#[test]
fn a_bad_sweep_is_refused_with_the_reason() {
    for (section, reason) in [
        ("vary = 'network.widht=8,16'", "did you mean network.width?"),
        ("vary = 'network.width=8,1'", "network.width is `1`"),
        ("vary = 'network.width'", "sweep.toml:2: sweep.vary has `network.width`"),
        ("vary = 'train.seed=1,2'", "sweep.seeds"),
        (
            "vary = ['starts.plies=1,2,3,4,5,6,7,8,9', 'learner.reuse=1,2,3,4,5,6,7,8']",
            "more than 64",
        ),
    ] {
        let error = names(section).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}
