//! Sums of big integers, and their products with small ones, computed where they lie on the heap.
//!
//! These take one pass over the words, so copying them to the big-number library and back would
//! cost more than the arithmetic.

use super::Operation;
use crate::term::{Cell, Heap, Outcome};
use std::cmp::Ordering;
use std::ops::Range;

/// A big integer's sign and the addresses of its words, least first.
type Big = (bool, Range<usize>);

impl Heap {
    /// The result, if the operation and its dereferenced operands are of these kinds.
    pub(crate) fn operate_in_place(
        &mut self,
        operation: Operation,
        left: Cell,
        right: Cell,
    ) -> Outcome<Option<Cell>> {
        Ok(Some(
            match (
                operation,
                self.words(left),
                self.words(right),
                left.as_small().or(right.as_small()),
            ) {
                (Operation::Add, Some(a), Some(b), _) => self.sum(a, b)?,
                (Operation::Subtract, Some(a), Some((is_negative, b)), _) => {
                    self.sum(a, (!is_negative, b))?
                }
                (Operation::Multiply, Some(big), _, Some(factor))
                | (Operation::Multiply, _, Some(big), Some(factor)) => self.scaled(big, factor)?,
                _ => return Ok(None),
            },
        ))
    }

    /// The order of two dereferenced terms, if both are big integers.
    pub(crate) fn compare_in_place(&self, left: Cell, right: Cell) -> Option<Ordering> {
        Some(match (self.words(left)?, self.words(right)?) {
            ((false, a), (false, b)) | ((true, b), (true, a)) => self.compare_words(a, b),
            ((a, _), (b, _)) => b.cmp(&a),
        })
    }

    fn compare_words(&self, a: Range<usize>, b: Range<usize>) -> Ordering {
        a.len()
            .cmp(&b.len())
            .then_with(|| self.cells[a].iter().rev().cmp(self.cells[b].iter().rev()))
    }

    fn scaled(&mut self, (is_negative, words): Big, factor: i64) -> Outcome<Cell> {
        self.new_big(is_negative != (factor < 0), words.len() + 1, |heap, result| {
            let mut carry = 0;
            for (digit, word) in result.iter_mut().zip(&heap[words.clone()]) {
                let product =
                    u128::from(word.0) * u128::from(factor.unsigned_abs()) + u128::from(carry);
                (digit.0, carry) = (product as u64, (product >> 64) as u64);
            }
            result[words.len()].0 = carry;
        })
    }

    fn sum(&mut self, a: Big, b: Big) -> Outcome<Cell> {
        let subtracts = a.0 != b.0;
        let ((is_negative, long), (_, short)) =
            if self.compare_words(a.1.clone(), b.1.clone()).is_lt() { (b, a) } else { (a, b) };
        // Subtracting is adding the complement and one.
        let flip = if subtracts { u64::MAX } else { 0 };
        self.new_big(is_negative, long.len() + 1, |heap, result| {
            let mut carry = u64::from(subtracts);
            let mut add = |digit: &mut Cell, a: u64, b: u64| {
                let sum = u128::from(a) + u128::from(b ^ flip) + u128::from(carry);
                (digit.0, carry) = (sum as u64, (sum >> 64) as u64);
            };
            let (long, short) = (&heap[long.clone()], &heap[short.clone()]);
            let (low, high) = result.split_at_mut(short.len());
            low.iter_mut()
                .zip(long.iter().zip(short))
                .for_each(|(digit, (a, b))| add(digit, a.0, b.0));
            high.iter_mut()
                .zip(long[short.len()..].iter().chain([&Cell(0)]))
                .for_each(|(digit, a)| add(digit, a.0, 0));
        })
    }
}
