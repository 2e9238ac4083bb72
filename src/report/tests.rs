use super::*;

#[test]
fn text_in_pages_and_charts_stays_text() {
    let hostile = "<script>alert(1)</script>";
    let lines =
        LineChart::new(hostile, hostile, vec![Series::new(hostile, Colour::INK, vec![(1.0, 2.0)])]);
    let page = page(hostile, &figure(hostile, hostile, lines.draw().unwrap()));
    assert!(!page.contains("<script"));
    assert_eq!(page.matches("&lt;script&gt;").count(), 7);
}

#[test]
fn a_chart_without_points_is_still_drawn() {
    assert!(LineChart::new("x", "y", Vec::new()).draw().unwrap().0.contains("<svg"));
}
