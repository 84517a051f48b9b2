//! An expression as V8 quotes it in a message: `list.map(x => x).first` is `list.map(...).first`.
//!
//! As in V8, the text is parsed again when the error is thrown, so a program that throws none pays nothing.

use crate::first_token_deeper_than;
use oxc_allocator::Allocator;
use oxc_ast::ast::{ChainElement, Expression, MemberExpression};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

const UNNAMED: &str = "(intermediate value)";
/// The error may come from deep inside the host's stack.
const STACK_BYTES: u32 = 60_000;

pub fn quote_expression(text: &str) -> String {
    if first_token_deeper_than(text, STACK_BYTES).is_some() {
        return UNNAMED.to_owned();
    }
    let allocator = Allocator::default();
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    match Parser::new(&allocator, text, SourceType::script()).with_options(options).parse_expression() {
        Ok(expression) => Quoter { text }.expression(&expression),
        Err(_) => text.lines().map(str::trim).collect(),
    }
}

struct Quoter<'a> {
    text: &'a str,
}

impl Quoter<'_> {
    fn expression(&self, expression: &Expression) -> String {
        if let Some(member) = expression.as_member_expression() {
            return self.member(member);
        }
        let infix = |left, operator: &str, right| {
            format!("({} {operator} {})", self.expression(left), self.expression(right))
        };
        match expression {
            Expression::Identifier(_)
            | Expression::ThisExpression(_)
            | Expression::NullLiteral(_)
            | Expression::BooleanLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::RegExpLiteral(_) => self.source(expression),
            Expression::StringLiteral(string) => format!("\"{}\"", string.value),
            Expression::TemplateLiteral(template) if template.expressions.is_empty() => {
                format!("\"{}\"", self.source(expression).trim_matches('`'))
            }
            Expression::TemplateLiteral(template) => self.list(&template.expressions, ""),
            Expression::CallExpression(call) => format!("{}(...)", self.expression(&call.callee)),
            Expression::TaggedTemplateExpression(tagged) => format!("{}(...)", self.expression(&tagged.tag)),
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => format!("{}(...)", self.expression(&call.callee)),
                other => {
                    other.as_member_expression().map_or(UNNAMED.to_owned(), |member| self.member(member))
                }
            },
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().map(|item| {
                    item.as_expression().map_or(UNNAMED.to_owned(), |item| self.expression(item))
                });
                format!("[{}]", items.collect::<Vec<_>>().join(","))
            }
            Expression::ObjectExpression(object) => {
                format!("{{{}}}", UNNAMED.repeat(object.properties.len()))
            }
            Expression::BinaryExpression(binary) => {
                infix(&binary.left, binary.operator.as_str(), &binary.right)
            }
            Expression::LogicalExpression(logical) => {
                infix(&logical.left, logical.operator.as_str(), &logical.right)
            }
            Expression::UnaryExpression(unary) => {
                let gap = if unary.operator.is_keyword() { " " } else { "" };
                format!("({}{gap}{})", unary.operator.as_str(), self.expression(&unary.argument))
            }
            Expression::UpdateExpression(_) => format!("({})", self.source(expression)),
            Expression::SequenceExpression(sequence) => {
                format!("({})", self.list(&sequence.expressions, " , "))
            }
            Expression::AssignmentExpression(assignment) => self.source(&assignment.left),
            Expression::ConditionalExpression(_) => UNNAMED.repeat(3),
            _ => UNNAMED.to_owned(),
        }
    }

    fn member(&self, member: &MemberExpression) -> String {
        let object = self.expression(member.object());
        let (dot, bracket) = if member.optional() { ("?.", "?.[") } else { (".", "[") };
        match member {
            MemberExpression::StaticMemberExpression(member) => {
                format!("{object}{dot}{}", member.property.name)
            }
            MemberExpression::PrivateFieldExpression(member) => {
                format!("{object}{bracket}#{}]", member.field.name)
            }
            MemberExpression::ComputedMemberExpression(member) => match &member.expression {
                Expression::StringLiteral(name) => format!("{object}{dot}{}", name.value),
                key => format!("{object}{bracket}{}]", self.expression(key)),
            },
        }
    }

    fn list(&self, expressions: &[Expression], separator: &str) -> String {
        expressions.iter().map(|expression| self.expression(expression)).collect::<Vec<_>>().join(separator)
    }

    fn source(&self, node: &impl GetSpan) -> String {
        node.span().source_text(self.text).to_owned()
    }
}
