//! Sets of characters: exact ones, and coarse ones that are quick to test.

const LAST_CHARACTER: u32 = char::MAX as u32;

/// Inclusive ranges of code points, in order and with gaps between them.
#[derive(Clone, Default)]
pub struct CharSet(Vec<(u32, u32)>);

impl FromIterator<(u32, u32)> for CharSet {
    fn from_iter<I: IntoIterator<Item = (u32, u32)>>(ranges: I) -> CharSet {
        let mut ranges: Vec<(u32, u32)> = ranges.into_iter().collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, last| {
            let touches = next.0 <= last.1 + 1;
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        CharSet(ranges)
    }
}

impl CharSet {
    pub fn of(ranges: &[(char, char)]) -> CharSet {
        ranges.iter().map(|&(first, last)| (first.into(), last.into())).collect()
    }

    pub fn range(first: u32, last: u32) -> CharSet {
        CharSet(vec![(first, last)])
    }

    pub fn all() -> CharSet {
        CharSet::range(0, LAST_CHARACTER)
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn only_character(&self) -> Option<u32> {
        match self.0[..] {
            [(first, last)] if first == last => Some(first),
            _ => None,
        }
    }

    pub fn contains(&self, character: u32) -> bool {
        let index = self.0.partition_point(|&(_, last)| last < character);
        self.0.get(index).is_some_and(|&(first, _)| first <= character)
    }

    pub fn complement(&self) -> CharSet {
        let starts = std::iter::once(0).chain(self.0.iter().map(|&(_, last)| last + 1));
        let ends = self.0.iter().map(|&(first, _)| first).chain([LAST_CHARACTER + 1]);
        CharSet(
            starts
                .zip(ends)
                .filter(|(start, end)| start < end)
                .map(|(start, end)| (start, end - 1))
                .collect(),
        )
    }

    pub fn union(&self, other: &CharSet) -> CharSet {
        self.0.iter().chain(&other.0).copied().collect()
    }

    pub fn without(&self, other: &CharSet) -> CharSet {
        self.complement().union(other).complement()
    }
}

/// What may come next in the text: a bit for each ASCII character, one for all others, and one for the end.
#[derive(Clone, Copy, Default)]
pub struct Next([u32; 5]);

impl Next {
    const OTHERS: u32 = 128;
    const END: u32 = 129;
    pub const ANYTHING: Next = Next([u32::MAX; 5]);

    pub fn of(set: &CharSet) -> Next {
        let mut next = Next::default();
        for &(first, last) in set.ranges() {
            (first.min(Next::OTHERS)..=last.min(Next::OTHERS)).for_each(|bit| next.add(bit));
        }
        next
    }

    pub fn or_end(mut self) -> Next {
        self.add(Next::END);
        self
    }

    pub fn or(self, other: Next) -> Next {
        Next(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn overlaps(self, other: Next) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    #[inline(always)]
    pub fn admits(&self, units: &[u16], position: usize) -> bool {
        units.get(position).map_or(self.has(Next::END), |&unit| self.admits_character(unit.into()))
    }

    /// The answer is exact for ASCII.
    #[inline(always)]
    pub fn admits_character(&self, character: u32) -> bool {
        self.has(character.min(Next::OTHERS))
    }

    #[inline(always)]
    fn has(&self, bit: u32) -> bool {
        self.0[bit as usize / 32] >> (bit % 32) & 1 != 0
    }

    fn add(&mut self, bit: u32) {
        self.0[bit as usize / 32] |= 1 << (bit % 32);
    }
}

/// The same answers as a byte each, for the loops that scan text.
pub struct Sieve([bool; Next::END as usize + 1]);

impl Sieve {
    pub fn of(next: Next) -> Sieve {
        Sieve(std::array::from_fn(|bit| next.has(bit as u32)))
    }

    /// How many units it passes over before one that it admits, which may be the end.
    #[inline(always)]
    pub fn first_admitted(&self, units: &[u16]) -> Option<usize> {
        let found = units.iter().position(|&unit| self.0[usize::from(unit).min(Next::OTHERS as usize)]);
        found.or(self.0[Next::END as usize].then_some(units.len()))
    }

    /// How many units at the start are ASCII characters that it admits.
    #[inline(always)]
    pub fn ascii_prefix(&self, units: &[u16]) -> usize {
        let is_refused = |&unit: &u16| u32::from(unit) >= Next::OTHERS || !self.0[usize::from(unit)];
        units.iter().position(is_refused).unwrap_or(units.len())
    }
}
