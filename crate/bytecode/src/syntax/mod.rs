//! From text to a checked syntax tree, and what each name in it means.

mod declarations;
mod nesting;
mod pivots;
mod resolver;
mod scopes;
pub mod tree;
mod unsupported;

pub use nesting::first_token_deeper_than;
pub use pivots::Pivots;
pub use resolver::resolve;
pub use scopes::{ScopeId, ScopeKind, Scopes, VariableId, VariableKind, names};

use crate::{Refusal, RefusalKind, Span};
use oxc_allocator::Allocator;
use oxc_ast::ast::{Program, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, LabeledSpan, SourceType};

/// Parses a script and reports the first of its early errors.
pub fn parse<'a>(allocator: &'a Allocator, source: &'a str) -> Result<(&'a Program<'a>, Pivots), Refusal> {
    nesting::check(source)?;
    let options =
        ParseOptions { preserve_parens: false, allow_v8_intrinsics: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, SourceType::script()).with_options(options).parse();
    let program = &*allocator.alloc(parsed.program);
    if let Some(statement) = program.body.iter().find(|statement| statement.is_module_declaration()) {
        return Err(Refusal::unsupported(unsupported::MODULES, Statement::span(statement)));
    }
    let (mut errors, mut pivots) = (parsed.diagnostics, Pivots::default());
    if errors.is_empty() {
        let checked =
            SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true).build(program);
        errors = checked.diagnostics;
        pivots = Pivots::find(program, checked.semantic.nodes().iter().map(|node| node.kind()));
    }
    let located = errors.iter().map(|error| (culprit(&error.labels, source), &error.message));
    match located.min_by_key(|(span, _)| span.start) {
        // Pasted code that awaits at its top level was meant as a module, and is no mistake.
        Some((span, message)) if message.contains("`await`") && message.contains("top level") => {
            Err(Refusal::unsupported(unsupported::ASYNC, span))
        }
        Some((span, message)) => {
            Err(Refusal { kind: RefusalKind::Syntax, message: message.to_string(), span })
        }
        None => Ok((program, pivots)),
    }
}

/// Of two places, such as a declaration and its duplicate, the later one is the mistake.
fn culprit(labels: &[LabeledSpan], source: &str) -> Span {
    let end = source.len() as u32;
    let label = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    label.map_or(Span { start: end, end }, |label| label.span().into())
}
