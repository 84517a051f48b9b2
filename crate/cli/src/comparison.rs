//! Both engines' deopts, side by side.

use bailout_engine::Source;
use bailout_engine::report::{ComparedLine, Comparison, DeoptClass, Side, Sighting};

use crate::table::columns;

const SIDES: [(Side, &str); 3] =
    [(Side::Both, "both"), (Side::OnlyV8, "only V8"), (Side::OnlyBailout, "only Bailout")];

pub fn render(comparison: &Comparison, sources: &[Source], follows_v8: bool) -> String {
    let Comparison { version, misfit, lines, elsewhere } = comparison;
    let title =
        format!("against V8{}", version.as_ref().map(|number| format!(" {number}")).unwrap_or_default());
    if let Some(misfit) = misfit {
        return format!("{title}: its list does not fit the source. {}\n", printable(misfit));
    }
    let on = |side| lines.iter().filter(move |line| line.side == side);
    let mut text = if lines.is_empty() {
        format!("{title}: neither engine deoptimized\n")
    } else {
        let counts = SIDES.map(|(side, name)| format!("{name} {}", on(side).count())).join(", ");
        let header = ["where", "position", "V8", "Bailout"].map(str::to_owned).to_vec();
        let rows = SIDES.iter().flat_map(|&(side, name)| on(side).map(move |line| row(name, line, sources)));
        format!("{title}: {counts}\n{}", columns(std::iter::once(header).chain(rows)))
    };
    if *elsewhere > 0 {
        text += &format!("note: V8 also had {elsewhere} outside the program, as in Node's own code\n");
    }
    if !follows_v8 && lines.iter().any(|line| line.side != Side::Both) {
        text += "help: with --tier v8, code gets hot when it does in V8\n";
    }
    text
}

fn row(side: &str, line: &ComparedLine, sources: &[Source]) -> Vec<String> {
    let column = line.v8.iter().chain(&line.bailout).next().map_or(1, |first| first.column);
    let position = format!("{}:{}:{column}", sources[line.file as usize].name(), line.line);
    vec![side.to_owned(), position, reasons(&line.v8, line.class), reasons(&line.bailout, line.class)]
}

fn reasons(sightings: &[Sighting], class: DeoptClass) -> String {
    let prefix = match class {
        DeoptClass::Lazy => "lazy: ",
        DeoptClass::Invalidation => "discarded: ",
        DeoptClass::Guard | DeoptClass::WarmUp | DeoptClass::OsrExit => "",
    };
    let reasons = sightings.iter().map(|Sighting { reason, times, .. }| match times {
        1 => printable(reason),
        _ => format!("{} ({times} times)", printable(reason)),
    });
    if sightings.is_empty() {
        "-".to_owned()
    } else {
        prefix.to_owned() + &reasons.collect::<Vec<_>>().join(", ")
    }
}

/// V8's list may come from a stranger's link.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
