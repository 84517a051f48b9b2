//! Turns the FILE arguments into sources.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use bailout_engine::permalink::LinkedLesson;
use bailout_engine::source::MAX_PROGRAM_BYTES;
use bailout_engine::{Before, Options, Permalink, Source};

/// The input may never end. This leaves room for a byte-order mark.
const MAX_READ_BYTES: usize = MAX_PROGRAM_BYTES + 4;

#[derive(Default)]
pub struct Input {
    pub sources: Vec<Source>,
    /// These five come from the last permalink among the files.
    pub options: Options,
    pub view: Option<serde_json::Value>,
    pub lesson: Option<LinkedLesson>,
    pub note: Option<String>,
    pub before: Option<Before>,
    /// A permalink brings its files along, and must not read those of whoever opens it.
    pub has_link: bool,
}

impl Input {
    pub fn read(files: &[PathBuf]) -> Result<Self, String> {
        let mut input = Self::default();
        for file in files {
            let name = file.to_string_lossy();
            if name == "-" {
                input.add("<stdin>", &read_text("<stdin>", Ok(io::stdin()))?)?;
            } else if Permalink::is_link(&name) && !file.exists() {
                input.add_link(&name)?;
            } else if name.contains("://") && !file.exists() {
                return Err(format!("{name} is no permalink: it has no #v1="));
            } else {
                input.add(&name, &read_text(&name, File::open(file))?)?;
            }
        }
        Ok(input)
    }

    /// A long permalink does not fit on a command line, so a file may hold one. No script starts as it does.
    fn add(&mut self, name: &str, text: &str) -> Result<(), String> {
        let source = Source::new(name, text);
        let text = source.text().trim();
        let is_url = text.starts_with("http") && text.contains("://") && !text.contains(char::is_whitespace);
        if (is_url || text.starts_with("#v")) && Permalink::is_link(text) {
            return self.add_link(text);
        }
        if source.text().len() > MAX_PROGRAM_BYTES {
            return Err(past_the_limit(name));
        }
        self.options.main = None;
        self.sources.push(source);
        Ok(())
    }

    fn add_link(&mut self, text: &str) -> Result<(), String> {
        let link = Permalink::decode(text).map_err(|error| error.to_string())?;
        (self.options, self.view, self.note) = (link.options.unwrap_or_default(), link.view, link.note);
        self.before = link.before;
        self.lesson = link.lesson;
        self.options.files.extend(link.files);
        self.has_link = true;
        self.sources.push(Source::new(self.options.main.as_deref().unwrap_or("<permalink>"), &link.source));
        Ok(())
    }
}

pub fn read_text(name: &str, reader: io::Result<impl Read>) -> Result<String, String> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(MAX_READ_BYTES as u64).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() == MAX_READ_BYTES {
        return Err(past_the_limit(name));
    }
    String::from_utf8(bytes).map_err(|_| format!("{name} is not UTF-8 text; save it as UTF-8"))
}

fn past_the_limit(name: &str) -> String {
    format!("{name} is past the source limit of 16 MB")
}
