//! Sorting the few moves of a position.

/// A stable insertion sort. On so few items it is as fast as the library's, each use of which would add
/// several kilobytes to the engine for the web.
pub fn sort_few<T>(items: &mut [T], comes_before: impl Fn(&T, &T) -> bool) {
    for next in 1..items.len() {
        let mut place = next;
        while place > 0 && comes_before(&items[place], &items[place - 1]) {
            items.swap(place, place - 1);
            place -= 1;
        }
    }
}
