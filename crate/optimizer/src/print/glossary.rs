//! The explanations of operators.

use crate::ir::{NumberOp, OpKind};
use strum::VariantArray;

const TERMINATORS: [(&str, &str); 4] = [
    ("Goto", "Goes to a block, and passes it a value for each of its parameters."),
    ("Branch", "Goes to the first block if the condition is true, and otherwise to the second."),
    ("Return", "Returns a value to the caller."),
    ("Unreachable", "Control never gets here: the line above deoptimizes or throws."),
];

/// Each operator's name, with its one-line explanation.
pub fn glossary() -> Vec<(String, &'static str)> {
    // A `Number` is listed by the name of its operation.
    let kinds = OpKind::VARIANTS.iter().filter(|&&kind| kind != OpKind::Number);
    let operators = kinds.map(|kind| (kind.to_string(), kind.description()));
    let numbers = NumberOp::VARIANTS.iter().map(|op| (op.to_string(), op.description()));
    operators.chain(numbers).chain(TERMINATORS.map(|(name, text)| (name.to_owned(), text))).collect()
}
