//! What V8 said about its deopts, cut down to what a comparison needs.

use serde::{Deserialize, Serialize};

use crate::report::DeoptClass;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct V8Run {
    /// Such as "11.3.244.8". Only a `v8.log` has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub deopts: Vec<V8Deopt>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct V8Deopt {
    pub class: DeoptClass,
    pub reason: String,
    /// The function that was compiled. Only a trace names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// Where it happened, then each call that this was inlined at. A trace has them only for an eager deopt.
    pub places: Vec<V8Place>,
    pub times: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct V8Place {
    /// A path or a URL.
    pub script: String,
    pub line: u32,
    pub column: u32,
    /// From the start of the script, in UTF-16 units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
}

impl V8Run {
    /// Cuts each script's path down to one of these names, or else to its last part, so that a link
    /// does not show its author's folders.
    pub fn shorten_paths(&mut self, names: &[&str]) {
        for place in self.deopts.iter_mut().flat_map(|deopt| &mut deopt.places) {
            if is_host_script(&place.script) {
                continue;
            }
            let parts = parts_of(&place.script);
            let known = names.iter().map(|name| parts_of(name)).filter(|name| parts.ends_with(name));
            let kept = known.map(|name| name.len()).max().unwrap_or(1);
            place.script = parts[parts.len().saturating_sub(kept)..].join("/");
        }
    }
}

/// One of Node's own, or of a browser's extension.
pub(super) fn is_host_script(script: &str) -> bool {
    ["node:", "chrome:", "chrome-extension:", "devtools:", "extensions::"]
        .iter()
        .any(|scheme| script.starts_with(scheme))
}

/// The folders and the file name in a path or a URL.
pub(super) fn parts_of(script: &str) -> Vec<String> {
    let path = match script.split_once("://") {
        Some((_, url)) => {
            let path = url.split(['?', '#']).next().unwrap_or_default();
            percent_encoding::percent_decode_str(path).decode_utf8_lossy()
        }
        None => script.into(),
    };
    path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).map(str::to_owned).collect()
}
