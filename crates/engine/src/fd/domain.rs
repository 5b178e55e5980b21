//! Sets of integers off the heap, and their notation as terms such as `1..3\/5`.

use super::integer::{Int, Scalar, ZERO};
use crate::term::{Cell, Exception, Heap, Outcome};

/// The least and the greatest value.
pub(super) type Interval = (Int, Int);

/// Ascending intervals that are not empty and do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Domain(pub(super) Vec<Interval>);

impl FromIterator<Interval> for Domain {
    /// The union of any intervals.
    fn from_iter<T: IntoIterator<Item = Interval>>(intervals: T) -> Self {
        let mut intervals: Vec<_> = intervals.into_iter().filter(|(a, b)| a <= b).collect();
        intervals.sort();
        intervals.dedup_by(|(low, high), (_, end)| {
            let touches = *low <= end.next();
            if touches && high > end {
                *end = high.clone();
            }
            touches
        });
        Self(intervals)
    }
}

impl FromIterator<Int> for Domain {
    fn from_iter<T: IntoIterator<Item = Int>>(values: T) -> Self {
        values.into_iter().map(|value| (value.clone(), value)).collect()
    }
}

impl Domain {
    pub(super) fn between(low: Int, high: Int) -> Self {
        Self(if low <= high { vec![(low, high)] } else { Vec::new() })
    }

    pub(super) fn size(&self) -> Int {
        self.0.iter().fold(ZERO, |size, (low, high)| size.plus(&high.minus(low).next()))
    }

    /// The values from the least up. Look at the size first.
    pub(super) fn values(&self) -> impl Iterator<Item = Int> {
        self.0.iter().flat_map(|(low, high)| {
            std::iter::successors(Some(low.clone()), move |value| {
                (value < high).then(|| value.next())
            })
        })
    }

    pub(super) fn intersection(&self, other: &Self) -> Self {
        let (mut left, mut right, mut common) = (0, 0, Vec::with_capacity(self.0.len() + 1));
        while let (Some(a), Some(b)) = (self.0.get(left), other.0.get(right)) {
            let (low, high) = ((&a.0).max(&b.0), (&a.1).min(&b.1));
            if low <= high {
                common.push((low.clone(), high.clone()));
            }
            *(if a.1 < b.1 { &mut left } else { &mut right }) += 1;
        }
        Self(common)
    }

    pub(super) fn complement(&self) -> Self {
        let lows = [Int::Inf].into_iter().chain(self.0.iter().map(|(_, high)| high.next()));
        let highs = self.0.iter().map(|(low, _)| low.previous()).chain([Int::Sup]);
        Self(lows.zip(highs).filter(|(low, high)| *low != Int::Sup && *high != Int::Inf).collect())
    }

    /// Each value, negated if `mirrored`, plus `offset`.
    pub(super) fn moved(&self, mirrored: bool, offset: &Int) -> Self {
        let image = |(low, high): &Interval| match mirrored {
            true => (offset.minus(high), offset.minus(low)),
            false => (offset.plus(low), offset.plus(high)),
        };
        self.0.iter().map(image).collect()
    }

    /// The values and their negations.
    pub(super) fn symmetric(self) -> Self {
        self.moved(true, &ZERO).0.into_iter().chain(self.0).collect()
    }

    pub(super) fn read(heap: &mut Heap, term: Cell) -> Outcome<Self> {
        let malformed = || Exception::domain("clpfd_domain", term);
        if !heap.is_ground(term) {
            return Err(Exception::instantiation());
        } else if !heap.cycles(term).is_empty() {
            return Err(malformed());
        }
        let (mut work, mut intervals) = (vec![heap.resolve(term)], Vec::new());
        while let Some(part) = work.pop() {
            heap.meter.charge(1)?;
            if intervals.len() % 1024 == 1023 {
                heap.reserve(intervals.len() * 4)?;
            }
            let end = |end, name, infinity| {
                let infinite = (heap.atom_text(end) == Some(name)).then_some(infinity);
                Int::read(heap, end).or(infinite).ok_or_else(malformed)
            };
            match heap.spelled(part) {
                Some(("\\/", parts)) if parts.len() == 2 => work.extend(parts),
                Some(("..", ends)) if ends.len() == 2 => {
                    intervals.push((end(ends[0], "inf", Int::Inf)?, end(ends[1], "sup", Int::Sup)?))
                }
                _ => {
                    let value = Int::read(heap, part).ok_or_else(malformed)?;
                    intervals.push((value.clone(), value));
                }
            }
        }
        Ok(intervals.into_iter().collect())
    }

    pub(super) fn term(&self, heap: &mut Heap) -> Cell {
        let mut union = None;
        for (low, high) in &self.0 {
            let ends = [low.term(heap), high.term(heap)];
            let is_value = low == high && self.0.len() > 1;
            let part = if is_value { ends[0] } else { heap.build("..", &ends) };
            union = Some(union.map_or(part, |before| heap.build("\\/", &[before, part])));
        }
        union.unwrap_or(Cell::NIL)
    }
}
