//! The characters and strings that `\p{…}` names.

use crate::set::CharSet;
use icu_properties::props::{BasicEmoji, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::RangeInclusive;

pub fn characters(name: &str, value: Option<&str>) -> Option<CharSet> {
    thread_local! {
        /// Finding a category or a script takes a walk through all of Unicode.
        static KNOWN: RefCell<FxHashMap<String, Option<CharSet>>> = RefCell::default();
    }
    let key = format!("{name}={}", value.unwrap_or_default());
    KNOWN.with_borrow_mut(|known| known.entry(key).or_insert_with(|| look_up(name, value)).clone())
}

/// The members of a property of strings, such as `RGI_Emoji`.
pub fn strings(name: &str) -> impl Iterator<Item = &'static str> {
    // The library lists skin tones and hair styles only as parts of other emoji.
    const PARTS: [&str; 9] = ["🏻", "🏼", "🏽", "🏾", "🏿", "🦰", "🦱", "🦲", "🦳"];
    let toned = emojis::iter().filter_map(emojis::Emoji::skin_tones).flatten();
    let all = emojis::iter().chain(toned).map(emojis::Emoji::as_str).chain(PARTS);
    all.filter(move |emoji| name == "RGI_Emoji" || name == property_of(emoji))
}

fn property_of(emoji: &str) -> &'static str {
    match emoji.chars().next_back() {
        _ if EmojiSetData::new::<BasicEmoji>().contains_str(emoji) => "Basic_Emoji",
        _ if emoji.contains('\u{200d}') => "RGI_Emoji_ZWJ_Sequence",
        Some('\u{20e3}') => "Emoji_Keycap_Sequence",
        Some('\u{e007f}') => "RGI_Emoji_Tag_Sequence",
        Some('🇦'..='🇿') => "RGI_Emoji_Flag_Sequence",
        _ => "RGI_Emoji_Modifier_Sequence",
    }
}

fn look_up(name: &str, value: Option<&str>) -> Option<CharSet> {
    let script = |value| PropertyParser::<Script>::new().get_strict(value);
    let scripts = ScriptWithExtensions::new();
    Some(match (name, value) {
        ("Any", None) => CharSet::all(),
        ("ASCII", None) => CharSet::range(0, 0x7f),
        ("Assigned", None) => look_up("General_Category", Some("Unassigned"))?.complement(),
        ("space", None) => look_up("White_Space", None)?,
        (_, None) => collect(&mut CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges()),
        ("General_Category" | "gc", Some(value)) => {
            let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(value)?;
            collect(&mut CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group))
        }
        ("Script" | "sc", Some(value)) => {
            collect(&mut CodePointMapData::<Script>::new().iter_ranges_for_value(script(value)?))
        }
        (_, Some(value)) => collect(&mut scripts.get_script_extensions_ranges(script(value)?)),
    })
}

fn collect(ranges: &mut dyn Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    ranges.map(RangeInclusive::into_inner).collect()
}
