//! One-line explanations of the names in a report, taken from the doc lines of their definitions.

use std::fmt::Display;

use serde::Serialize;
use strum::{EnumMessage, VariantArray};

use crate::options::{Bug, Optimization, Tier};
use crate::report::{DeoptKind, MachineType};

pub fn glossary() -> Vec<Term> {
    let mut terms = Vec::new();
    terms.extend(documented::<Tier>(Topic::Tier));
    terms.extend(documented::<Optimization>(Topic::Optimization));
    terms.extend(documented::<Bug>(Topic::Bug));
    terms.extend(documented::<MachineType>(Topic::MachineType));
    terms.extend(documented::<DeoptKind>(Topic::DeoptKind));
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
    T::VARIANTS.iter().map(move |variant| Term {
        topic,
        name: variant.to_string(),
        explanation: variant.get_documentation().unwrap_or_default().trim().replace('\n', " "),
    })
}
