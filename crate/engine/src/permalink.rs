//! A program and its settings in a URL fragment: `#v1=`, then unpadded base64url of raw-deflated JSON.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use indexmap::IndexMap;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::options::Options;
use crate::source::MAX_LINK_BYTES;

/// JSON may spend six bytes on one byte of source; the rest is room for the view and the note.
const MAX_JSON_BYTES: usize = 8 * MAX_LINK_BYTES;
const COMPRESSION_LEVEL: u8 = 9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Permalink {
    pub source: String,
    /// What the source imports, by path.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub files: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "changed_options")]
    pub options: Option<Options>,
    /// What the page shows. Only the page knows its fields, so they pass through unread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "unknown"))]
    pub view: Option<Value>,
    /// A few words from the link's author.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// An earlier version of the program, which the page compares this one with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Before>,
    /// The lesson that the page shows with the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<LinkedLesson>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Before {
    pub source: String,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub files: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "changed_options")]
    pub options: Option<Options>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LinkedLesson {
    pub name: String,
    /// Whether its experiment has been tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiment: Option<bool>,
    /// The file of the teacher's course that it belongs to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub course: Option<String>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PermalinkError {
    #[error("this permalink is damaged: {0}")]
    Damaged(String),
    #[error("this permalink has version {0}, and this Bailout reads only version 1")]
    UnknownVersion(String),
    #[error("too large for a permalink: the limit is 1 MB of source")]
    TooLarge,
}

impl Permalink {
    /// The fragment, with its `#`.
    pub fn encode(&self) -> Result<String, PermalinkError> {
        let json = serde_json::to_vec(self).expect("every key of a permalink is a string");
        if self.is_too_large() || json.len() > MAX_JSON_BYTES {
            return Err(PermalinkError::TooLarge);
        }
        Ok(format!("#v1={}", URL_SAFE_NO_PAD.encode(compress_to_vec(&json, COMPRESSION_LEVEL))))
    }

    /// Reads a fragment, with or without its `#`, or a whole URL.
    pub fn decode(link: &str) -> Result<Self, PermalinkError> {
        let damaged = |why: &str| PermalinkError::Damaged(why.to_owned());
        let (version, payload) = split(link).ok_or_else(|| damaged("it does not start with #v1="))?;
        if version != "1" {
            return Err(PermalinkError::UnknownVersion(version.to_owned()));
        }
        let cut_or_changed = || damaged("it was cut short or changed on its way here");
        let deflated = URL_SAFE_NO_PAD.decode(base64_in(payload)).map_err(|_| cut_or_changed())?;
        let json = decompress_to_vec_with_limit(&deflated, MAX_JSON_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput {
                PermalinkError::TooLarge
            } else {
                cut_or_changed()
            }
        })?;
        let permalink: Self = serde_json::from_slice(&json).map_err(|error| damaged(&error.to_string()))?;
        if permalink.is_too_large() {
            return Err(PermalinkError::TooLarge);
        }
        Ok(permalink)
    }

    fn is_too_large(&self) -> bool {
        let before = self.before.as_ref();
        let before = before.map_or(0, |before| source_bytes(&before.source, &before.files, &before.options));
        source_bytes(&self.source, &self.files, &self.options).max(before) > MAX_LINK_BYTES
    }

    /// Whether the text is meant as a permalink, intact or not.
    pub fn is_link(text: &str) -> bool {
        split(text).is_some()
    }
}

fn source_bytes(source: &str, files: &IndexMap<String, String>, options: &Option<Options>) -> usize {
    let files = files.values().chain(options.iter().flat_map(|options| options.files.values()));
    source.len() + files.map(String::len).sum::<usize>()
}

/// The version and the payload.
fn split(link: &str) -> Option<(&str, &str)> {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
    let (version, payload) = fragment.strip_prefix('v')?.split_once('=')?;
    version.parse::<u32>().is_ok().then_some((version, payload))
}

/// Mail wraps long lines, and an address bar escapes the breaks. Padding, or the punctuation of the sentence
/// around the link, ends it.
fn base64_in(payload: &str) -> String {
    let unescaped = ["%20", "%0A", "%0D"].iter().fold(payload.to_owned(), |text, gap| text.replace(gap, ""));
    let characters = unescaped.chars().filter(|character| !character.is_whitespace());
    characters
        .take_while(|&character| character.is_ascii_alphanumeric() || "-_".contains(character))
        .collect()
}

/// Leaves out options that have their default value, which keeps links short.
fn changed_options<S: serde::Serializer>(
    options: &Option<Options>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let to_json = |options| serde_json::to_value(options).map_err(serde::ser::Error::custom);
    let defaults = to_json(Some(Options::default()))?;
    let mut changed = to_json(options.clone())?;
    if let Some(fields) = changed.as_object_mut() {
        fields.retain(|name, value| *value != defaults[name]);
    }
    changed.serialize(serializer)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::options::Bug;

    fn link_to(json: &[u8]) -> String {
        format!("#v1={}", URL_SAFE_NO_PAD.encode(compress_to_vec(json, 1)))
    }

    fn example() -> Permalink {
        Permalink {
            source: "console.log('é😀')\r\n".to_owned(),
            files: [("z.js", "export {}"), ("a/b.json", "1")]
                .map(|(path, text)| (path.into(), text.into()))
                .into(),
            options: Some(Options { bugs: vec![Bug::UntypedFrames], ..Options::default() }),
            view: Some(json!({ "tab": "x86", "fromTheFuture": [1, { "a": null }] })),
            note: Some("Look at u.".to_owned()),
            before: Some(Before {
                source: "import './z.js'".to_owned(),
                files: [("z.js".to_owned(), String::new())].into(),
                options: Some(Options { check: false, ..Options::default() }),
            }),
            lesson: Some(LinkedLesson {
                name: "week-1/shapes".to_owned(),
                experiment: Some(true),
                course: Some("title: Week 1".to_owned()),
            }),
        }
    }

    #[test]
    fn keeps_everything_including_unknown_view_fields() {
        assert_eq!(Permalink::decode(&example().encode().unwrap()), Ok(example()));
    }

    #[test]
    fn writes_only_the_options_that_were_changed() {
        assert_eq!(
            serde_json::to_value(example()).unwrap()["options"],
            json!({ "bugs": ["untyped-frames"] })
        );
    }

    #[test]
    fn reads_whole_urls_and_bare_fragments() {
        let fragment = example().encode().unwrap();
        for link in [format!("https://example.org/bailout/?embed{fragment}\n"), fragment[1..].to_owned()] {
            assert!(Permalink::is_link(&link));
            assert_eq!(Permalink::decode(&link), Ok(example()));
        }
        assert!(!Permalink::is_link("vector#2.js"));
    }

    #[test]
    fn reads_a_link_that_was_wrapped_or_padded() {
        let link = example().encode().unwrap();
        assert_eq!(Permalink::decode(&format!("{}\r\n  {}==", &link[..30], &link[30..])), Ok(example()));
    }

    #[test]
    fn reads_a_link_with_the_punctuation_after_it() {
        let link = example().encode().unwrap();
        for end in [".", ")", ").", ",", "!", "%22", ">", "”", "%3D"] {
            let quoted = format!("{}%20{}{end}", &link[..30], &link[30..]);
            assert_eq!(Permalink::decode(&quoted), Ok(example()), "{end}");
        }
    }

    #[test]
    fn a_link_cut_anywhere_is_damaged() {
        let link = example().encode().unwrap();
        for length in 0..link.len() {
            assert!(
                matches!(Permalink::decode(&link[..length]), Err(PermalinkError::Damaged(_))),
                "{length}"
            );
        }
    }

    #[test]
    fn wrong_content_is_damaged_and_named() {
        for (json, cause) in [
            (&br#"{"note":""}"#[..], "missing field `source`"),
            (br#"{"source":"","options":{"bugs":["nope"]}}"#, "unknown variant `nope`"),
            (b"{\"source\":\"\xff\"}", "invalid unicode"),
        ] {
            let message = Permalink::decode(&link_to(json)).unwrap_err().to_string();
            assert!(message.contains("damaged") && message.contains(cause), "{message}");
        }
    }

    #[test]
    fn names_an_unknown_version() {
        assert_eq!(Permalink::decode("#v2=AAAA"), Err(PermalinkError::UnknownVersion("2".to_owned())));
    }

    #[test]
    fn holds_the_source_limit_in_both_directions() {
        let of_length = |length| Permalink { source: "\n".repeat(length), ..Permalink::default() };
        let largest = of_length(MAX_LINK_BYTES);
        assert!(Permalink::decode(&largest.encode().unwrap()) == Ok(largest));
        let too_large = of_length(MAX_LINK_BYTES + 1);
        assert_eq!(too_large.encode(), Err(PermalinkError::TooLarge));
        let link = link_to(&serde_json::to_vec(&too_large).unwrap());
        assert_eq!(Permalink::decode(&link), Err(PermalinkError::TooLarge));
    }

    #[test]
    fn each_side_has_the_whole_limit() {
        let with_before = |length| Permalink {
            source: " ".repeat(MAX_LINK_BYTES),
            before: Some(Before { source: " ".repeat(length), ..Before::default() }),
            ..Permalink::default()
        };
        assert!(with_before(MAX_LINK_BYTES).encode().is_ok());
        assert_eq!(with_before(MAX_LINK_BYTES + 1).encode(), Err(PermalinkError::TooLarge));
    }

    #[test]
    fn stops_inflating_at_the_limit() {
        let link = link_to(&vec![b' '; MAX_JSON_BYTES + 1]);
        assert_eq!(Permalink::decode(&link), Err(PermalinkError::TooLarge));
    }
}
