//! Reads and writes that are slow for what they meet: hash tables, missing elements, and many shapes.

use bailout_bytecode::{Instruction, Intrinsic, Opcode};
use bailout_runtime::feedback::{AccessFeedback, Feedback, KeyFeedback};
use bailout_runtime::ledger::{Purpose, price};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{InstanceType, Site, Value};

use super::draft::{Cause, Draft, Evidence, Words, how_often};
use super::shapes::{self, FAST_ACCESS};
use crate::profile::{Account, Entry, Item, Role};
use crate::report::FindingKind;
use crate::wording::{figure, rough};

/// The same as [`FAST_ACCESS`], with a bounds check.
const FAST_ELEMENT: u64 = 7;
/// What a `Map` would take in the place of an object with computed keys.
const MAP_ACCESS: u64 = 8 + price::LEAF_CALL + price::HASH_LOOKUP;

pub fn find(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let paid = account.cost(Entry::is_own_work);
    if !evidence.counts(paid) {
        return None;
    }
    let feedback =
        if let Feedback::Access(access) = evidence.vm.feedback(site) { Some(access) } else { None };
    let access = Access { evidence, site, account, paid, runs: account.runs(), feedback: feedback.as_ref() };
    let has_many_shapes = feedback.as_ref().is_some_and(|feedback| feedback.megamorphic);
    // A few odd objects do not explain a site that is slow for all.
    let explains = |purpose| {
        let (times, cost) =
            (account.times_for(purpose), account.cost(|entry| entry.purpose() == Some(purpose)));
        times > 0 && (4 * cost >= paid || 2 * times >= access.runs || feedback.is_some() && !has_many_shapes)
    };
    let draft = match () {
        () if explains(Purpose::SparseElements) => access.dictionary_elements(),
        () if explains(Purpose::LockedElements) => access.locked_elements(),
        () if explains(Purpose::Proxy) => access.proxy(),
        () if explains(Purpose::Dictionary) => access.dictionary(),
        () if explains(Purpose::OutOfBounds) || access.reads_past_end() => access.out_of_bounds(),
        () if explains(Purpose::Hole) => access.holes(),
        () if has_many_shapes => shapes::megamorphic(evidence, site, paid, access.runs),
        () if access.has_many_names() && access.is_looked_up() => access.many_names(),
        () => return access.lesser_causes(),
    };
    Some(draft)
}

struct Access<'a> {
    evidence: &'a Evidence<'a>,
    site: Site,
    account: &'a Account,
    paid: u64,
    runs: u64,
    feedback: Option<&'a AccessFeedback>,
}

impl Access<'_> {
    fn dictionary(&self) -> Draft {
        let (evidence, place) = (self.evidence, self.evidence.place(self.site));
        let is_access = self.feedback.is_some();
        let makes_them = self.origin(Purpose::Dictionary).is_none();
        let origin =
            self.origin(Purpose::Dictionary).or(Some(self.site).filter(|&site| self.is_delete(site)));
        let (fast, is_keyed) = match self.has_many_names() {
            true => (MAP_ACCESS, true),
            false => (if is_access { FAST_ACCESS } else { 0 }, false),
        };
        let (cause, advice) = match origin.map(|origin| (evidence.instruction(origin), origin)) {
            _ if is_keyed => ("", "Keep keys that come and go in a `Map`."),
            Some((_, origin)) if self.is_delete(origin) => (
                "lost a property to `delete`",
                "Set the property to `undefined` instead of deleting it, or make a new object without it.",
            ),
            Some((Instruction::SetKeyed { .. } | Instruction::DefineKeyed { .. }, _)) => (
                "got many properties under computed names",
                "Make the object from one literal or constructor that names all its properties, or use a `Map`.",
            ),
            Some((
                Instruction::CallIntrinsic {
                    intrinsic: Intrinsic::DefineGetter | Intrinsic::DefineSetter,
                    ..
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
                evidence.line(origin, self.site)
            ),
            _ => format!(
                " This one became a dictionary when it {cause}, on {}.",
                evidence.line(origin, self.site)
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
            how_often(self.runs, self.paid, fast),
            since.unwrap_or_default()
        );
        self.draft(FindingKind::DictionaryObject, fast, Words::new(title, "dictionary", message, advice))
            .caused_at(origin, "becomes a dictionary here")
    }

    fn dictionary_elements(&self) -> Draft {
        let origin = self.origin(Purpose::SparseElements);
        let since = origin.map(|origin| {
            format!(" These went into the table on {}.", self.evidence.line(origin, self.site))
        });
        let message = format!(
            "Elements usually lie side by side. When their indices are far apart, or one of them is special, the engine keeps them in a hash table instead, and each access searches it. {}{}",
            how_often(self.runs, self.paid, FAST_ELEMENT),
            since.unwrap_or_default()
        );
        let title = format!("{} finds its elements in a hash table", self.evidence.place(self.site));
        let advice = match origin.map(|origin| self.evidence.opcode(origin)) {
            Some(Opcode::Call | Opcode::CallMethod) => {
                "Leave the elements plain: none read-only or with a getter, and no large gaps."
            }
            _ => "Number the elements from 0 and fill them in order, or keep far-apart keys in a `Map`.",
        };
        self.draft(
            FindingKind::DictionaryElements,
            FAST_ELEMENT,
            Words::new(title, "sparse elements", message, advice),
        )
        .caused_at(origin, "the elements go sparse here")
    }

    fn out_of_bounds(&self) -> Draft {
        let as_names =
            self.account.cost(|entry| entry.purpose() == Some(Purpose::OutOfBounds)) / price::INDEX_AS_NAME;
        let why = match as_names {
            0 => "Once a read has gone past the end, its code must allow for that every time, and what follows must allow for `undefined`.".to_owned(),
            times => format!(
                "A negative or fractional index is looked up as a property name, which is very slow, and this met one {} times.",
                figure(times)
            ),
        };
        let message = format!(
            "{why} It ran {} times, at about {} instructions each instead of {FAST_ELEMENT}.",
            figure(self.runs),
            rough(self.paid / self.runs.max(1))
        );
        let title = format!("{} goes out of bounds", self.evidence.place(self.site));
        let advice = match as_names {
            0 => "Test the index first, or end the loop one step earlier.",
            _ => {
                "Test the index first, or start the loop one step later. Round an index that may be a fraction."
            }
        };
        self.draft(
            FindingKind::OutOfBounds,
            FAST_ELEMENT,
            Words::new(title, "out of bounds", message, advice),
        )
    }

    fn locked_elements(&self) -> Draft {
        let message = format!(
            "A frozen or sealed array has its own kind of elements, which optimized code leaves to a general routine. {}",
            how_often(self.runs, self.paid, FAST_ELEMENT)
        );
        let title = format!("{} meets a frozen or sealed array", self.evidence.place(self.site));
        let words = Words::new(title, "frozen array", message, "Give the hot code a plain copy, made once.");
        self.draft(FindingKind::ElementsKind, FAST_ELEMENT, words)
    }

    fn proxy(&self) -> Draft {
        let message = format!(
            "A proxy has no shape that says where a property is, so each access asks its handler. {}",
            how_often(self.runs, self.paid, FAST_ACCESS)
        );
        let title = format!("{} goes through a proxy", self.evidence.place(self.site));
        let words = Words::new(
            title,
            "proxy",
            message,
            "Read the values into variables before the loop, or give it the plain object.",
        );
        self.draft(FindingKind::Megamorphic, FAST_ACCESS, words)
    }

    fn holes(&self) -> Draft {
        let message = format!(
            "Where an array has a gap, its prototypes may have that element. Usually the engine knows that they have none, but here it must look. {}",
            how_often(self.runs, self.paid, FAST_ELEMENT)
        );
        let title = format!("{} reads gaps in an array", self.evidence.place(self.site));
        let advice = "Fill the gaps, as with `fill(undefined)`, and put no elements on a prototype.";
        self.draft(FindingKind::ElementsKind, FAST_ELEMENT, Words::new(title, "holey array", message, advice))
    }

    fn many_names(&self) -> Draft {
        let message = format!(
            "Optimized code is fast for one name that it knows. This name changes, so the property is looked up each time. {}",
            how_often(self.runs, self.paid, 0)
        );
        let title = format!("{} looks up many names", self.evidence.place(self.site));
        let advice =
            "If the names are few and fixed, write each of them out, or number them and use an array.";
        self.draft(FindingKind::Megamorphic, FAST_ACCESS, Words::new(title, "many names", message, advice))
    }

    /// Those that make only a part of an access slower.
    fn lesser_causes(&self) -> Option<Draft> {
        let (evidence, site, account) = (self.evidence, self.site, self.account);
        let [dispatch, holes] =
            [Role::Dispatch, Role::HoleCheck].map(|role| account.cost(|entry| entry.role() == Some(role)));
        let widenings = account.times_for(Purpose::Widening);
        let widening = account.cost(|entry| entry.purpose() == Some(Purpose::Widening));
        if widening > dispatch.max(holes) {
            let message = format!(
                "An array stores small integers, fractions and other values each in its own way. When a new kind of value arrives, all its elements are copied. {}",
                how_often(widenings, widening, 0)
            );
            let title = format!("{} converts arrays", evidence.place(site));
            let advice = "Start each array with the kind of value that it will hold, such as `0.5` or `NaN` for fractions, or use a typed array.";
            return Some(Draft::new(
                FindingKind::ElementsKind,
                site,
                widening,
                Words::new(title, "converts arrays", message, advice),
            ));
        }
        if dispatch > holes {
            return shapes::polymorphic(evidence, site, &self.feedback?.shapes, dispatch, self.runs);
        }
        let message = format!(
            "An array that was made with gaps, as by `new Array(n)`, stays holey even when it is full, so each read tests for a gap. {}",
            how_often(self.runs, holes, 0)
        );
        let title = format!("{} reads a holey array", evidence.place(site));
        let advice =
            "Build the array with `push` or `Array.from`, or use a typed array. Expect only a small gain.";
        let draft = Draft::new(
            FindingKind::ElementsKind,
            site,
            holes,
            Words::new(title, "holey array", message, advice),
        );
        let origin = evidence.vm.clues().array_origins.get(&site).copied();
        (holes > 0).then(|| Draft {
            cause: Cause::In(site.function),
            ..draft.caused_at(origin, "the array is made here")
        })
    }

    fn reads_past_end(&self) -> bool {
        let heap = &self.evidence.vm.heap;
        let has_length = |&shape: &Value| match heap.type_in(shape) {
            InstanceType::Array => heap.kind_in(shape).is_fast(),
            other => other == InstanceType::TypedArray || other.is_string(),
        };
        self.evidence.opcode(self.site) == Opcode::GetKeyed
            && self
                .feedback
                .is_some_and(|feedback| feedback.out_of_bounds && feedback.shapes.iter().any(has_length))
    }

    fn has_many_names(&self) -> bool {
        self.feedback.is_some_and(|feedback| feedback.key == KeyFeedback::Any)
    }

    /// A `for…in` has a quicker way to its own key.
    fn is_looked_up(&self) -> bool {
        let looks_up = |entry: &Entry| matches!(entry.role(), Some(Role::Lookup { .. } | Role::Generic));
        2 * self.account.times(looks_up) >= self.runs
    }

    fn is_delete(&self, site: Site) -> bool {
        matches!(
            self.evidence.instruction(site),
            Instruction::CallIntrinsic { intrinsic: Intrinsic::DeleteProperty, .. }
        )
    }

    fn origin(&self, wanted: Purpose) -> Option<Site> {
        let origin = |entry: &Entry| match entry.item {
            Item::Bill { purpose, origin, .. } if purpose == wanted => origin,
            _ => None,
        };
        origin(self.account.dearest(|entry| origin(entry).is_some())?)
    }

    fn draft(&self, kind: FindingKind, fast: u64, words: Words) -> Draft {
        Draft::new(kind, self.site, self.paid.saturating_sub(self.runs * fast), words)
    }
}
