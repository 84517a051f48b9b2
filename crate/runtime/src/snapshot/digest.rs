//! Digests of strings, in time that grows with the heap and not with their lengths.
//!
//! A program that keeps every step of `s += x` has n strings of n²/2 code units in n rope nodes. A
//! polynomial digest of two halves gives that of the whole, so each node is visited once, and a rope
//! comes out like the flat string that it stands for. Likewise two prefixes give the slice between them.

use crate::{InstanceType, Value};
use bailout_heap::Heap;
use bailout_heap::layout::string;
use rustc_hash::FxHashMap;

/// A prime. Modulo a power of two, there are short strings that collide whatever the base.
const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x0b5a_d4ec_eda1_ce2b;
const STRIDE: usize = 64;

#[derive(Default)]
pub(super) struct Digests {
    known: FxHashMap<Value, u64>,
    /// For a string that has slices, the digest of each prefix whose length is a multiple of the stride.
    prefixes: FxHashMap<Value, Vec<u64>>,
}

impl Digests {
    pub fn of(&mut self, heap: &Heap, whole: Value) -> u64 {
        let mut pending = vec![whole];
        while let Some(&piece) = pending.last() {
            if !self.known.contains_key(&piece) {
                let halves = [string::LEFT, string::RIGHT].map(|half| heap.field(piece, half));
                let digest = match heap.as_flat(piece) {
                    Some(flat) => self.of_flat(heap, flat),
                    // Only a damaged rope, which may be a circle, has such a half.
                    None if halves
                        .iter()
                        .any(|&half| heap.string_length(half) >= heap.string_length(piece)) =>
                    {
                        0
                    }
                    None => match halves.map(|half| self.known.get(&half)) {
                        [Some(&left), Some(&right)] => {
                            (shift(left, heap.string_length(halves[1])) + right) % MODULUS
                        }
                        _ => {
                            pending.extend(halves);
                            continue;
                        }
                    },
                };
                self.known.insert(piece, digest);
            }
            pending.pop();
        }
        self.known[&whole]
    }

    fn of_flat(&mut self, heap: &Heap, flat: Value) -> u64 {
        if heap.instance_type(flat) != InstanceType::SlicedString {
            return of_units(heap.units(flat));
        }
        let parent = heap.field(flat, string::PARENT);
        let units = heap.units(parent);
        let prefixes = self.prefixes.entry(parent).or_insert_with(|| {
            let mut prefixes = vec![0];
            units.chunks(STRIDE).for_each(|chunk| prefixes.push(extend(prefixes[prefixes.len() - 1], chunk)));
            prefixes
        });
        let up_to = |end: u32| {
            let end = units.len().min(end as usize);
            extend(prefixes[end / STRIDE], &units[end - end % STRIDE..end])
        };
        let (start, length) = (heap.count(flat, string::START), heap.string_length(flat));
        (up_to(start.saturating_add(length)) + MODULUS - shift(up_to(start), length)) % MODULUS
    }
}

pub(super) fn of_units(units: &[u16]) -> u64 {
    extend(0, units)
}

fn extend(digest: u64, units: &[u16]) -> u64 {
    units.iter().fold(digest, |digest, &unit| (multiply(digest, BASE) + u64::from(unit)) % MODULUS)
}

/// The digest of the same text with `count` zeros after it.
fn shift(mut digest: u64, mut count: u32) -> u64 {
    let mut power = BASE;
    while count > 0 {
        if count & 1 == 1 {
            digest = multiply(digest, power);
        }
        (power, count) = (multiply(power, power), count >> 1);
    }
    digest
}

fn multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    ((product >> 61) as u64 + (product as u64 & MODULUS)) % MODULUS
}
