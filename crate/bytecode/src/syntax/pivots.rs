//! Where an expression of several lines does its own work: at its property, operator or parenthesis.
//!
//! ```text
//! order          Both reads start at `order`, so a deopt or an exception in either would be
//!   .customer    shown on a line that did not fail. V8 shows them at `customer` and at `name`,
//!   .name        and so does Bailout. An expression on one line is shown whole.
//! ```

use crate::{Lines, Offset, Span};
use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression, Program};
use oxc_span::GetSpan;
use rustc_hash::FxHashMap;

/// The byte offset of each pivot, by the span of its expression.
#[derive(Default)]
pub struct Pivots(FxHashMap<Span, u32>);

impl Pivots {
    pub fn find<'a>(program: &Program, nodes: impl Iterator<Item = AstKind<'a>>) -> Pivots {
        let (lines, tokens) = (Lines::new(program.source_text), Tokens { program });
        let is_long = |span: oxc_span::Span| {
            lines.start_of(lines.line(span.start) + 1).is_some_and(|next| next <= span.end)
        };
        // Most nodes are names, which have one line.
        let is_name = |node: &AstKind| {
            matches!(
                node,
                AstKind::IdentifierReference(_) | AstKind::IdentifierName(_) | AstKind::BindingIdentifier(_)
            )
        };
        let long = nodes.filter(|node| !is_name(node) && is_long(node.span()));
        Pivots(long.filter_map(|node| Some((node.span().into(), tokens.pivot(node)?))).collect())
    }

    /// For [`crate::Function::pivots`].
    pub fn of_instructions(&self, spans: &[Span]) -> Vec<(Offset, u32)> {
        (0..).zip(spans).filter_map(|(offset, span)| Some((offset, *self.0.get(span)?))).collect()
    }
}

/// The tree has no positions for punctuation, so they are found in the text.
struct Tokens<'a> {
    program: &'a Program<'a>,
}

impl Tokens<'_> {
    /// `None` for what starts with its operator, as `new`, `-x` and `++x` do.
    fn pivot(&self, node: AstKind) -> Option<u32> {
        Some(match node {
            AstKind::StaticMemberExpression(member) if member.optional => self.token_after(&member.object),
            AstKind::StaticMemberExpression(member) => member.property.span.start,
            AstKind::ComputedMemberExpression(member) => self.bracket_after(&member.object),
            AstKind::PrivateFieldExpression(member) => self.token_after(&member.object),
            AstKind::CallExpression(call) => self.call_pivot(call),
            AstKind::TaggedTemplateExpression(tagged) => tagged.quasi.span.start,
            AstKind::BinaryExpression(binary) => self.token_after(&binary.left),
            AstKind::LogicalExpression(logical) => self.token_after(&logical.left),
            AstKind::PrivateInExpression(test) => self.token_after(&test.left),
            AstKind::AssignmentExpression(assignment) => self.token_after(&assignment.left),
            AstKind::UpdateExpression(update) if !update.prefix => self.token_after(&update.argument),
            _ => return None,
        })
    }

    /// The name that is called, or else the parenthesis.
    fn call_pivot(&self, call: &CallExpression) -> u32 {
        match &call.callee {
            callee if call.optional => self.bracket_after(callee),
            Expression::StaticMemberExpression(member) => member.property.span.start,
            callee @ (Expression::Identifier(_) | Expression::Super(_)) => callee.span().start,
            callee => self.bracket_after(callee),
        }
    }

    /// The `[` or `(` after an operand, with or without `?.`.
    fn bracket_after(&self, operand: &impl GetSpan) -> u32 {
        let token = self.token_after(operand);
        if self.text_from(token).starts_with("?.") { self.token_from(token + 2) } else { token }
    }

    fn token_after(&self, operand: &impl GetSpan) -> u32 {
        self.token_from(operand.span().end)
    }

    /// Skips space, comments and the parentheses that close around an operand.
    fn token_from(&self, mut offset: u32) -> u32 {
        let comments = &self.program.comments;
        loop {
            let rest = self.text_from(offset);
            let token = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == ')');
            offset += (rest.len() - token.len()) as u32;
            match comments.binary_search_by_key(&offset, |comment| comment.span.start) {
                Ok(index) => offset = comments[index].span.end,
                Err(_) => return offset,
            }
        }
    }

    fn text_from(&self, offset: u32) -> &str {
        &self.program.source_text[offset as usize..]
    }
}
