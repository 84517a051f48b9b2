//! Tells which cause makes a read or a write slow.

use bailout_runtime::Site;
use bailout_runtime::feedback::Feedback;
use bailout_runtime::ledger::Purpose;
use bailout_runtime::speculation::Broker;

use super::access::{Access, FAST_ACCESS};
use super::draft::{Draft, Evidence, Words, how_often};
use super::{dictionaries, elements, shapes};
use crate::profile::{Account, Entry, Role};
use crate::report::FindingKind;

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
        () if explains(Purpose::SparseElements) => dictionaries::dictionary_elements(&access),
        () if explains(Purpose::LockedElements) => elements::locked_elements(&access),
        () if explains(Purpose::Proxy) => proxy(&access),
        () if explains(Purpose::Dictionary) => dictionaries::dictionary(&access),
        () if explains(Purpose::OutOfBounds) || elements::reads_past_end(&access) => {
            elements::out_of_bounds(&access)
        }
        () if explains(Purpose::Hole) => elements::holes(&access),
        () if has_many_shapes => shapes::megamorphic(evidence, site, paid, access.runs),
        () if access.has_many_names() && is_looked_up(&access) => many_names(&access),
        () => return lesser_cause(&access),
    };
    Some(draft)
}

fn proxy(access: &Access) -> Draft {
    let message = format!(
        "A proxy has no shape that says where a property is, so each access asks its handler. {}",
        how_often(access.runs, access.paid, FAST_ACCESS)
    );
    let title = format!("{} goes through a proxy", access.evidence.place(access.site));
    let words = Words::new(
        title,
        "proxy",
        message,
        "Read the values into variables before the loop, or give it the plain object.",
    );
    access.draft(FindingKind::Megamorphic, FAST_ACCESS, words)
}

fn many_names(access: &Access) -> Draft {
    let message = format!(
        "Optimized code is fast for one name that it knows. This name changes, so the property is looked up each time. {}",
        how_often(access.runs, access.paid, 0)
    );
    let title = format!("{} looks up many names", access.evidence.place(access.site));
    let advice = "If the names are few and fixed, write each of them out, or number them and use an array.";
    access.draft(FindingKind::Megamorphic, FAST_ACCESS, Words::new(title, "many names", message, advice))
}

/// A `for…in` has a quicker way to its own key.
fn is_looked_up(access: &Access) -> bool {
    let looks_up = |entry: &Entry| matches!(entry.role(), Some(Role::Lookup { .. } | Role::Generic));
    2 * access.account.times(looks_up) >= access.runs
}

/// Those that make only a part of an access slower.
fn lesser_cause(access: &Access) -> Option<Draft> {
    let Access { evidence, site, account, runs, .. } = *access;
    let [dispatch, holes] =
        [Role::Dispatch, Role::HoleCheck].map(|role| account.cost(|entry| entry.role() == Some(role)));
    let widening = account.cost(|entry| entry.purpose() == Some(Purpose::Widening));
    match dispatch.max(holes).max(widening) {
        0 => None,
        most if most == widening => Some(elements::conversions(access, widening)),
        most if most == holes => Some(elements::hole_checks(access, holes)),
        _ => shapes::polymorphic(evidence, site, &access.feedback?.shapes, dispatch, runs),
    }
}
