//! Seeded choices for the property tests.

use std::ops::Range;

/// The seeds to try: the first `usual`, or those in `PROLOG_RS_SEEDS`, which is like `500..9000`.
pub fn seeds(usual: u64) -> Range<u64> {
    let Ok(text) = std::env::var("PROLOG_RS_SEEDS") else { return 0..usual };
    let range = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    range.expect("PROLOG_RS_SEEDS is FIRST..END")
}

/// SplitMix64, from a seed.
pub struct Random(pub u64);

impl Random {
    /// A number from 0 up to `end`, which is left out.
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    /// True that many times in a hundred.
    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    /// One of `items`.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
