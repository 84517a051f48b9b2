//! Which characters are the same under the `i` flag.

use super::properties;
use crate::set::CharSet;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// Pairs of characters that are the same but for case, each in both orders, sorted.
pub struct Cases(Vec<(u32, u32)>);

impl Cases {
    pub fn new(is_unicode: bool) -> &'static Cases {
        static UNICODE: LazyLock<Cases> = LazyLock::new(|| Cases::grouped_by(folded));
        static LEGACY: LazyLock<Cases> = LazyLock::new(|| Cases::grouped_by(upper_case));
        if is_unicode { &UNICODE } else { &LEGACY }
    }

    /// The other cases of the characters in a set. Some may be in the set already.
    pub fn variants(&self, set: &CharSet) -> impl Iterator<Item = u32> {
        set.ranges().iter().flat_map(|&(first, last)| self.variants_in(first, last))
    }

    /// The one character that stands for all cases of this one.
    pub fn canonical(&self, character: u32) -> u32 {
        self.variants_in(character, character).fold(character, u32::min)
    }

    fn variants_in(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        let start = self.0.partition_point(|&(character, _)| character < first);
        self.0[start..]
            .iter()
            .take_while(move |&&(character, _)| character <= last)
            .map(|&(_, variant)| variant)
    }

    fn grouped_by(key: fn(char) -> Option<String>) -> Cases {
        let cased = properties::characters("Changes_When_Casemapped", None).unwrap_or_default();
        let mut groups = FxHashMap::<String, Vec<u32>>::default();
        let mut pairs = Vec::new();
        for character in cased.ranges().iter().flat_map(|&(first, last)| first..=last) {
            let Some(key) = char::from_u32(character).and_then(key) else { continue };
            let group = groups.entry(key).or_default();
            pairs.extend(group.iter().flat_map(|&other| [(character, other), (other, character)]));
            group.push(character);
        }
        pairs.sort_unstable();
        Cases(pairs)
    }
}

/// Two characters have the same simple case folding if this is equal. Only Turkish folds the dotless i.
fn folded(character: char) -> Option<String> {
    (character != 'ı').then(|| character.to_lowercase().flat_map(char::to_uppercase).collect())
}

/// Without `u` or `v`, a code unit stands for its upper case if that is one unit and does not move it into ASCII.
fn upper_case(character: char) -> Option<String> {
    let upper: String = character.to_uppercase().collect();
    (upper.encode_utf16().count() == 1 && upper.is_ascii() == character.is_ascii()).then_some(upper)
}
