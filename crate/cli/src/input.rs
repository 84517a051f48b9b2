//! Turns the FILE arguments into sources.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bailout_engine::source::MAX_SOURCE_BYTES;
use bailout_engine::{Options, Permalink, Source};

#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    /// These three come from the last permalink among the files.
    pub options: Options,
    pub view: Option<serde_json::Value>,
    pub note: Option<String>,
}

impl Input {
    pub fn read(files: &[PathBuf]) -> Result<Self, String> {
        let mut input = Self::default();
        for file in files {
            let name = file.to_string_lossy();
            let source = if name == "-" {
                read_source("<stdin>", Ok(io::stdin()))?
            } else if Permalink::is_link(&name) && !Path::exists(file) {
                let link = Permalink::decode(&name).map_err(|error| error.to_string())?;
                (input.options, input.view, input.note) =
                    (link.options.unwrap_or_default(), link.view, link.note);
                Source::new("<permalink>", &link.source)
            } else {
                read_source(&name, File::open(file))?
            };
            input.sources.push(source);
        }
        Ok(input)
    }
}

fn read_source(name: &str, reader: io::Result<impl Read>) -> Result<Source, String> {
    // Reads no further than it takes to know that the limit is passed: the input may never end.
    let limit = MAX_SOURCE_BYTES + '\u{feff}'.len_utf8();
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() > limit {
        return Err(format!("{name} is past the source limit of 1 MB"));
    }
    let text = String::from_utf8(bytes).map_err(|_| format!("{name} is not UTF-8 text; save it as UTF-8"))?;
    Ok(Source::new(name, &text))
}
