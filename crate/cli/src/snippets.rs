//! Source lines with a range underlined, and positions in words.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use bailout_engine::Source;
use bailout_engine::report::SourceRange;

/// Adds the source lines of the range, underlined, unless it lies in a built-in.
pub fn annotate<'a>(
    group: Group<'a>,
    sources: &'a [Source],
    range: Option<SourceRange>,
    kind: AnnotationKind,
    label: &'a str,
) -> Group<'a> {
    let Some((range, source)) = in_script(range, sources) else { return group };
    // A snippet does not end a line at a lone CR.
    let text = match source.text() {
        text if text.contains('\n') => Cow::from(text),
        text => text.replace('\r', "\n").into(),
    };
    let annotation = kind.span(source.bytes(&range)).label(label);
    group.element(Snippet::source(text).path(source.name()).annotation(annotation))
}

/// A snippet's heading counts its column in characters, and everything else counts UTF-16 units.
pub fn draw(group: Group, sources: &[Source], annotated: &[Option<SourceRange>]) -> String {
    let mut text = Renderer::styled().render(&[group]);
    for (range, source) in annotated.iter().filter_map(|&range| in_script(range, sources)) {
        let before = &source.text()
            [source.bytes(&SourceRange { column: 1, ..range }).start..source.bytes(&range).start];
        let heading = |column| position(SourceRange { column, ..range }, sources) + "\n";
        text = text.replacen(&heading(before.chars().count() as u32 + 1), &heading(range.column), 1);
    }
    text
}

pub fn position(range: SourceRange, sources: &[Source]) -> String {
    match in_script(Some(range), sources) {
        Some((range, source)) => format!("{}:{}:{}", source.name(), range.line, range.column),
        None => "built-in".to_owned(),
    }
}

fn in_script(range: Option<SourceRange>, sources: &[Source]) -> Option<(SourceRange, &Source)> {
    Some((range?, sources.get(range?.file? as usize)?))
}
