//! Deopt tables as aligned text.

use std::io::Write;

use bailout_engine::report::{Deopt, Point, PointValue, RebuiltValue, Storage, ValueCheck};
use tabwriter::TabWriter;

/// A point's frames and removed objects; with the bits and values of `deopt` if it fired.
pub fn deopt_table(point: &Point, deopt: Option<&Deopt>) -> String {
    let mut text = String::new();
    for (index, frame) in point.frames.iter().enumerate() {
        let title = format!("{}frame of {}", if index == 0 { "" } else { "inlined " }, frame.function);
        let rebuilt = deopt.map(|deopt| &deopt.frames[index].values[..]);
        let is_wrong = rebuilt.into_iter().flatten().any(|value| value.check == ValueCheck::Mismatch);
        if frame.builtin && !is_wrong {
            text += &format!("  {title}, a built-in: its variables are left out\n");
        } else {
            text += &section(&title, &frame.values, rebuilt);
        }
    }
    for (index, object) in point.objects.iter().enumerate() {
        let title = format!("object #{}, {}, never allocated by the code", object.id, object.description);
        text += &section(&title, &object.fields, deopt.map(|deopt| &deopt.objects[index].fields[..]));
    }
    text
}

/// Lines up the cells of each row in columns, indented.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = TabWriter::new(Vec::new()).minwidth(0);
    for row in rows {
        writeln!(writer, "    {}", row.join("\t")).expect("a vector takes any write");
    }
    let aligned = writer.into_inner().expect("a vector takes any write");
    String::from_utf8_lossy(&aligned).lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn section(title: &str, values: &[PointValue], rebuilt: Option<&[RebuiltValue]>) -> String {
    let header = ["variable", "lives in", "type", "bits", "rebuilt as", "check"];
    let header =
        header[..if rebuilt.is_some() { 6 } else { 3 }].iter().map(|&cell| cell.to_owned()).collect();
    let rows =
        values.iter().enumerate().map(|(index, value)| row(value, rebuilt.map(|rebuilt| &rebuilt[index])));
    format!("  {title}\n{}", columns(std::iter::once(header).chain(rows)))
}

fn row(value: &PointValue, rebuilt: Option<&RebuiltValue>) -> Vec<String> {
    let mut cells = vec![value.name.clone(), value.location.clone()];
    let absent = matches!(value.storage, Storage::OptimizedOut | Storage::Unassigned);
    if !absent || rebuilt.is_some_and(|rebuilt| rebuilt.check == ValueCheck::Mismatch) {
        cells.push(value.r#type.to_string());
        if let Some(rebuilt) = rebuilt {
            cells.extend([rebuilt.bits.clone(), rebuilt.value.clone(), check(rebuilt)]);
        }
    }
    cells.resize(6, String::new());
    cells
}

fn check(value: &RebuiltValue) -> String {
    match value.check {
        ValueCheck::Passed => "ok".to_owned(),
        ValueCheck::Unchecked => "unchecked".to_owned(),
        ValueCheck::Mismatch => {
            format!("MISMATCH: the interpreter has {}", value.expected.as_deref().unwrap_or("another value"))
        }
    }
}
