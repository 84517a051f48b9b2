//! One-line explanations of the names in a report, taken from the doc lines of their definitions.

use std::fmt::Display;

use bailout_bytecode::{Intrinsic, Opcode};
use bailout_codegen::RuntimeEntry;
use bailout_optimizer::Pass;
use bailout_optimizer::ir::Reason;
use serde::Serialize;
use strum::{EnumMessage, VariantArray};

use crate::options::{Bug, Optimization, Tier};
use crate::report::{DeoptKind, LazyReason, MachineType};

pub fn glossary() -> Vec<Term> {
    let mut terms = Vec::new();
    terms.extend(documented::<Tier>(Topic::Tier));
    terms.extend(documented::<Optimization>(Topic::Optimization));
    terms.extend(documented::<Bug>(Topic::Bug));
    terms.extend(documented::<MachineType>(Topic::MachineType));
    terms.extend(documented::<DeoptKind>(Topic::DeoptKind));
    terms.extend(documented::<Reason>(Topic::Reason));
    terms.extend(documented::<LazyReason>(Topic::Reason));
    terms.extend(Opcode::VARIANTS.iter().map(|opcode| term(Topic::Opcode, opcode, opcode.description())));
    terms.extend(documented::<Intrinsic>(Topic::Opcode));
    terms.extend(
        bailout_optimizer::glossary().into_iter().map(|(name, text)| term(Topic::Operator, name, text)),
    );
    terms.extend(documented::<Pass>(Topic::Pass));
    terms.extend(
        RuntimeEntry::all()
            .map(|entry| term(Topic::Mnemonic, entry, entry.get_documentation().unwrap_or_default())),
    );
    terms.extend(
        bailout_codegen::mnemonics().into_iter().map(|(name, text)| term(Topic::Mnemonic, name, &text)),
    );
    terms
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Term {
    pub topic: Topic,
    /// Spelled as the report spells it.
    pub name: String,
    pub explanation: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Tier,
    Optimization,
    Bug,
    MachineType,
    DeoptKind,
    Reason,
    Opcode,
    Operator,
    Pass,
    Mnemonic,
}

fn documented<T: VariantArray + EnumMessage + Display>(topic: Topic) -> impl Iterator<Item = Term> {
    T::VARIANTS
        .iter()
        .map(move |variant| term(topic, variant, variant.get_documentation().unwrap_or_default()))
}

fn term(topic: Topic, name: impl Display, explanation: &str) -> Term {
    Term { topic, name: name.to_string(), explanation: explanation.trim().replace('\n', " ") }
}
