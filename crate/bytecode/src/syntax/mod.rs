//! From text to a checked syntax tree, and what each name in it means.

mod declarations;
mod dynamic;
mod modules;
mod nesting;
mod pivots;
mod resolver;
mod scopes;
pub mod tree;
mod typescript;
mod unsupported;

pub use nesting::{first_token_deeper_than, without_leading_trivia};
pub use pivots::Pivots;
pub use resolver::{Resolved, resolve};
pub use scopes::{ScopeId, ScopeKind, Scopes, VariableId, VariableKind, names};

use crate::{Goal, Language, Refusal, RefusalKind, Span};
use oxc_allocator::Allocator;
use oxc_ast::ast::{Directive, Expression, Program, Statement};
use oxc_ast::builder::AstBuilder;
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::{GetSpan, LabeledSpan, SourceType};

/// Parses a text and reports the first of its early errors.
pub fn parse<'a>(
    allocator: &'a Allocator,
    source: &'a str,
    goal: Goal,
    language: Language,
) -> Result<(&'a Program<'a>, Pivots), Refusal> {
    nesting::check(source)?;
    let source_type = match goal {
        Goal::Module => SourceType::mjs(),
        Goal::CommonJs => SourceType::cjs(),
        Goal::Script | Goal::Eval(_) | Goal::Function { .. } => SourceType::script(),
    };
    let source_type = source_type.with_typescript(language == Language::TypeScript);
    let options =
        ParseOptions { preserve_parens: false, allow_v8_intrinsics: true, ..ParseOptions::default() };
    let parsed = Parser::new(allocator, source, source_type).with_options(options).parse();
    let (mut program, mut errors, mut pivots) = (parsed.program, parsed.diagnostics, Pivots::default());
    if !source_type.is_module() {
        refuse_module_syntax(&program, parsed.module_record.import_metas.first().copied())?;
    }
    let caller = if let Goal::Eval(Some(site)) = goal { site.open() } else { None };
    if caller.is_some_and(|(scopes, site)| scopes[site].strict) {
        program.directives.insert(0, Directive::new_use_strict(&AstBuilder::new(allocator)));
    }
    let is_error = |message: &str| caller.is_none() || !dynamic::depends_on_caller(message);
    errors.retain(|error| is_error(&error.message));
    let is_early_error = errors.is_empty();
    if is_early_error {
        let checked =
            SemanticBuilder::new().with_check_syntax_error(true).with_build_nodes(true).build(&program);
        errors = checked.diagnostics;
        errors.retain(|error| is_error(&error.message));
        pivots = Pivots::find(&program, checked.semantic.nodes().iter().map(|node| node.kind()));
    }
    let located = errors.iter().map(|error| (culprit(&error.labels, source), &error.message));
    if let Some((span, message)) = located.min_by_key(|(span, _)| span.start) {
        let awaits_at_top = message.contains("await`") && message.contains("top level");
        let kind = if awaits_at_top && !source_type.is_module() {
            RefusalKind::ModuleSyntax
        } else {
            RefusalKind::Syntax
        };
        return Err(Refusal { kind, message: message.to_string(), span, is_early_error });
    }
    if let Goal::Function { body_start } = goal {
        check_one_function(&program, body_start)?;
    }
    if language == Language::TypeScript {
        typescript::erase(allocator, &mut program)?;
    }
    Ok((allocator.alloc(program), pivots))
}

fn refuse_module_syntax(program: &Program, import_meta: Option<oxc_span::Span>) -> Result<(), Refusal> {
    let (message, span) =
        match (program.body.iter().find(|statement| statement.is_module_declaration()), import_meta) {
            (Some(Statement::ImportDeclaration(import)), _) => {
                ("Cannot use import statement outside a module", import.span)
            }
            (Some(export), _) => ("Unexpected token 'export'", export.span()),
            (None, Some(span)) => ("Cannot use 'import.meta' outside a module", span),
            (None, None) => return Ok(()),
        };
    Err(Refusal { kind: RefusalKind::ModuleSyntax, ..Refusal::syntax(message, span) })
}

/// `Function("/*", "*/) {")` must not become one function by being put together.
fn check_one_function(program: &Program, body_start: u32) -> Result<(), Refusal> {
    let body = match &program.body[..] {
        [Statement::ExpressionStatement(only)] => match &only.expression {
            Expression::FunctionExpression(function) => function.body.as_ref().map(|body| body.span),
            _ => None,
        },
        _ => None,
    };
    let expected = oxc_span::Span::new(body_start, program.source_text.len() as u32 - 1);
    if body == Some(expected) {
        Ok(())
    } else {
        Err(Refusal::syntax("Arg string terminates parameters early", expected))
    }
}

/// Of two places, such as a declaration and its duplicate, the later one is the mistake.
fn culprit(labels: &[LabeledSpan], source: &str) -> Span {
    let end = source.len() as u32;
    let label = labels.iter().max_by_key(|label| (label.primary(), label.offset()));
    label.map_or(Span { start: end, end }, |label| label.span().into())
}
