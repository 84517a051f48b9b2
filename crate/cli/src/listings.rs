//! The listings of `--print`.

use bailout_engine::Report;
use bailout_engine::report::{Compilation, FunctionReport, PassListing, SourceRange};

use crate::arguments::Print;
use crate::table::{columns, deopt_table};

pub fn render(report: &Report, wanted: &[Print]) -> String {
    let mut text = String::new();
    if wanted.contains(&Print::Bytecode) {
        text.extend(report.functions.iter().filter(|function| !function.bytecode.is_empty()).map(bytecode));
    }
    for compilation in &report.compilations {
        let mut section = |print, title: &str, body: &dyn Fn() -> String| {
            if wanted.contains(&print) {
                text += &format!("--- {title} of {} ---\n{}\n", name(compilation), body());
            }
        };
        let last = compilation.passes.last();
        section(Print::Ir, "IR", &|| every_pass(compilation));
        section(Print::Lowered, "lowered IR", &|| last.map(blocks).unwrap_or_default());
        section(Print::Cps, "CPS", &|| {
            last.iter().flat_map(|pass| &pass.cps).flat_map(|line| [&line.text, "\n"]).collect()
        });
        section(Print::Asm, "x86", &|| assembly(compilation));
        section(Print::Deopts, "deopt table", &|| points(compilation));
    }
    text
}

fn name(compilation: &Compilation) -> String {
    let entry = compilation.osr_entry.map(|range| format!(", entered at the loop on line {}", range.line));
    format!("{}, compilation {}{}", compilation.function, compilation.id, entry.unwrap_or_default())
}

fn bytecode(function: &FunctionReport) -> String {
    let rows = function.bytecode.iter().map(|line| {
        vec![line.offset.to_string(), place(line.range), line.text.clone(), comment(line.feedback.as_deref())]
    });
    format!("--- bytecode of {} ---\n{}\n", function.name, columns(rows))
}

fn every_pass(compilation: &Compilation) -> String {
    let mut text = String::new();
    let mut previous = String::new();
    for pass in &compilation.passes {
        let current = blocks(pass);
        let changed = current != previous;
        text += &format!("after {}:{}\n", pass.pass, if changed { "" } else { " no change" });
        text.extend(changed.then_some(current.as_str()));
        previous = current;
    }
    if !compilation.remarks.is_empty() {
        let remarks = compilation.remarks.iter();
        text += "remarks:\n";
        text += &columns(
            remarks.map(|remark| vec![place(remark.range), remark.pass.clone(), remark.text.clone()]),
        );
    }
    text
}

fn blocks(pass: &PassListing) -> String {
    let mut text = String::new();
    for block in &pass.blocks {
        text += &format!("  {}\n", block.header);
        text.extend(block.lines.iter().flat_map(|line| ["    ", &line.text, "\n"]));
    }
    text
}

fn assembly(compilation: &Compilation) -> String {
    columns(compilation.asm.iter().map(|line| {
        let label = line.label.as_ref().map(|label| format!("{label}:")).unwrap_or_default();
        let pc = format!("{:04x}", line.pc);
        vec![label, pc, line.bytes.clone(), line.text.clone(), comment(line.comment.as_deref())]
    }))
}

fn points(compilation: &Compilation) -> String {
    let mut text = format!("{} points in {} bytes\n", compilation.points.len(), compilation.table.len() / 2);
    for point in &compilation.points {
        let (at, table) = (place(Some(point.range)), deopt_table(point, None));
        text += &format!(
            "#{} {} ({}) at {at}, pc {:04x}, fired: {}\n{table}",
            point.id, point.reason, point.kind, point.pc, point.fired
        );
    }
    text
}

fn place(range: Option<SourceRange>) -> String {
    let in_script = range.filter(|range| range.file.is_some());
    in_script.map(|range| format!("{}:{}", range.line, range.column)).unwrap_or_default()
}

fn comment(text: Option<&str>) -> String {
    text.map(|text| format!("; {text}")).unwrap_or_default()
}
