//! What a `package.json` says about finding and running the package's files.

use bailout_runtime::Unresolved;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::tree::Loader;
use crate::source::Source;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    #[serde(skip_serializing_if = "Value::is_null")]
    pub name: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub r#type: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub main: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub exports: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub imports: Value,
}

impl Manifest {
    pub fn parse(source: &Source) -> Result<Manifest, Unresolved> {
        serde_json::from_str(source.text())
            .map_err(|error| Unresolved::BadPackage(format!("{} is no valid JSON ({error})", source.name())))
    }

    /// The target of "." or "./part".
    pub fn export(&self, subpath: &str, loader: Loader) -> Option<String> {
        let has_subpaths =
            self.exports.as_object().is_some_and(|map| map.keys().any(|key| key.starts_with('.')));
        match has_subpaths {
            true => look_up(&self.exports, subpath, loader),
            false => choose(&self.exports, loader).flatten().filter(|_| subpath == ".").map(str::to_owned),
        }
    }

    /// The target of "#name".
    pub fn import(&self, name: &str, loader: Loader) -> Option<String> {
        look_up(&self.imports, name, loader)
    }
}

/// Of the keys with a `*` that fit, the one with the most text before it counts.
fn look_up(map: &Value, wanted: &str, loader: Loader) -> Option<String> {
    if let Some(target) = map.get(wanted) {
        return choose(target, loader).flatten().map(str::to_owned);
    }
    let fitting = map.as_object()?.iter().filter_map(|(key, target)| {
        let (before, after) = key.split_once('*')?;
        Some(((before.len(), key.len()), wanted.strip_prefix(before)?.strip_suffix(after)?, target))
    });
    let (_, starred, target) = fitting.max_by_key(|&(rank, ..)| rank)?;
    Some(choose(target, loader)??.replace('*', starred))
}

/// `None` if no condition holds, and `Some(None)` if the package says that there is no such file.
fn choose(target: &Value, loader: Loader) -> Option<Option<&str>> {
    match target {
        Value::Array(fallbacks) => fallbacks.iter().find_map(|target| choose(target, loader)),
        Value::Object(conditions) => conditions
            .iter()
            .filter(|(name, _)| *name == "default" || loader.conditions().contains(&name.as_str()))
            .find_map(|(_, target)| choose(target, loader)),
        _ => Some(target.as_str()),
    }
}
