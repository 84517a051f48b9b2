//! Accesses that meet a hash table, of properties or of elements.

use bailout_bytecode::{Instruction, Intrinsic, Opcode};
use bailout_runtime::Site;
use bailout_runtime::ledger::{Purpose, price};

use super::access::{Access, FAST_ACCESS, FAST_ELEMENT};
use super::draft::{Draft, Evidence, Words, how_often};
use crate::profile::{Entry, Item};
use crate::report::FindingKind;

/// What a `Map` would take in the place of an object with computed keys.
const MAP_ACCESS: u64 = 8 + price::LEAF_CALL + price::HASH_LOOKUP;

pub fn dictionary(access: &Access) -> Draft {
    let (evidence, place) = (access.evidence, access.evidence.place(access.site));
    let is_access = access.feedback.is_some();
    let makes_them = origin_of(access, Purpose::Dictionary).is_none();
    let origin = origin_of(access, Purpose::Dictionary)
        .or(Some(access.site).filter(|&site| is_delete(evidence, site)));
    let (fast, is_keyed) = match access.has_many_names() {
        true => (MAP_ACCESS, true),
        false => (if is_access { FAST_ACCESS } else { 0 }, false),
    };
    let (cause, advice) = match origin.map(|origin| (evidence.instruction(origin), origin)) {
        _ if is_keyed => ("", "Keep keys that come and go in a `Map`."),
        Some((_, origin)) if is_delete(evidence, origin) => (
            "lost a property to `delete`",
            "Set the property to `undefined` instead of deleting it, or make a new object without it.",
        ),
        Some((Instruction::SetKeyed { .. } | Instruction::DefineKeyed { .. }, _)) => (
            "got many properties under computed names",
            "Make the object from one literal or constructor that names all its properties, or use a `Map`.",
        ),
        Some((
            Instruction::CallIntrinsic {
                intrinsic: Intrinsic::DefineGetter | Intrinsic::DefineSetter, ..
            },
            _,
        )) => (
            "got a getter or a setter of its own",
            "Put the getter or setter in a class, where all the objects share it.",
        ),
        Some((Instruction::SetNamed { .. } | Instruction::DefineNamed { .. }, _)) => {
            ("got more properties than a shape may have", "Split the object, or use a `Map`.")
        }
        _ => (
            "",
            "Make the object from a plain literal or a class: with a prototype, and without getters of its own.",
        ),
    };
    let since = origin.map(|origin| match cause {
        "" => format!(
            " This one became a dictionary at {}, on {}.",
            evidence.place(origin),
            evidence.line(origin, access.site)
        ),
        _ => format!(
            " This one became a dictionary when it {cause}, on {}.",
            evidence.line(origin, access.site)
        ),
    });
    let (title, what) = match makes_them {
        true => (
            format!("{place} makes or lists a dictionary"),
            "Building that table, or listing its keys in order, is slow.",
        ),
        false => (
            format!("{place} meets a dictionary"),
            "No shape says where the property is, so each access searches the table.",
        ),
    };
    let message = format!(
        "A dictionary is an object that keeps its properties in a hash table. {what} {}{}",
        how_often(access.runs, access.paid, fast),
        since.unwrap_or_default()
    );
    access
        .draft(FindingKind::DictionaryObject, fast, Words::new(title, "dictionary", message, advice))
        .caused_at(origin, "becomes a dictionary here")
}

pub fn dictionary_elements(access: &Access) -> Draft {
    let origin = origin_of(access, Purpose::SparseElements);
    let since = origin.map(|origin| {
        format!(" These went into the table on {}.", access.evidence.line(origin, access.site))
    });
    let message = format!(
        "Elements usually lie side by side. When their indices are far apart, or one of them is special, the engine keeps them in a hash table instead, and each access searches it. {}{}",
        how_often(access.runs, access.paid, FAST_ELEMENT),
        since.unwrap_or_default()
    );
    let title = format!("{} finds its elements in a hash table", access.evidence.place(access.site));
    let advice = match origin.map(|origin| access.evidence.opcode(origin)) {
        Some(Opcode::Call | Opcode::CallMethod) => {
            "Leave the elements plain: none read-only or with a getter, and no large gaps."
        }
        _ => "Number the elements from 0 and fill them in order, or keep far-apart keys in a `Map`.",
    };
    access
        .draft(
            FindingKind::DictionaryElements,
            FAST_ELEMENT,
            Words::new(title, "sparse elements", message, advice),
        )
        .caused_at(origin, "the elements go sparse here")
}

fn is_delete(evidence: &Evidence, site: Site) -> bool {
    matches!(
        evidence.instruction(site),
        Instruction::CallIntrinsic { intrinsic: Intrinsic::DeleteProperty, .. }
    )
}

fn origin_of(access: &Access, wanted: Purpose) -> Option<Site> {
    let origin = |entry: &Entry| match entry.item {
        Item::Bill { purpose, origin, .. } if purpose == wanted => origin,
        _ => None,
    };
    origin(access.account.dearest(|entry| origin(entry).is_some())?)
}
