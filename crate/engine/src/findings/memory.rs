//! Objects and boxed numbers that hot code makes.

use bailout_bytecode::{Instruction, Intrinsic, Opcode};
use bailout_optimizer::ir::Allocation;
use bailout_runtime::Site;
use bailout_runtime::feedback::{Feedback, KeyFeedback};
use bailout_runtime::ledger::Purpose;
use bailout_runtime::speculation::Broker;

use super::draft::{Cause, Draft, Evidence, Words, how_often};
use crate::profile::{Account, Entry, Item, Role, Use, UseKind};
use crate::report::FindingKind;

/// Fewer objects than this from one place are the program setting itself up.
const LEAST_OBJECTS: u64 = 1_000;

pub fn boxing(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let is_boxing = |entry: &Entry| matches!(entry.role(), Some(Role::Boxing { .. })) && entry.times > 0;
    let Some(Role::Boxing { is_integer, stop: Use { kind, site: user } }) =
        account.dearest(is_boxing)?.role()
    else {
        return None;
    };
    let cost = Some(account.cost(is_boxing)).filter(|&cost| evidence.counts(cost))?;
    let (place, origin) = (evidence.place(site), origin_of_boxes(evidence, user));
    let (target, advice) = match kind {
        UseKind::Element => (
            "This array holds values of any kind, so it cannot store one directly.",
            "Keep only numbers in the array, with `NaN` for a missing one, or use a `Float64Array`.",
        ),
        UseKind::Field => (
            "This property has also held other kinds of value, so it cannot store one directly.",
            "Start the property with a number, such as `0` or `NaN`, and store nothing else in it.",
        ),
        UseKind::Variable => (
            "A variable that is global, or that a closure uses, cannot store one directly.",
            "Compute in a local variable, and store the result once, after the loop.",
        ),
        UseKind::Argument | UseKind::Returned => (
            "One that is passed to a call or returned from it needs a box, unless the call is inlined.",
            "Move the loop into the function that does the arithmetic, or keep that function short enough to be inlined.",
        ),
        UseKind::Merged | UseKind::Unknown => (
            "Here it shares a variable with other kinds of value, such as `undefined` or `null`.",
            "Let the variable hold only numbers: start it with `0`, `NaN` or `Infinity`.",
        ),
    };
    let (number, advice) = match is_integer {
        true => (
            "An integer past about a billion (in Chrome; Node has room for twice that)",
            "Keep the integer below 2³⁰, or keep it in a local variable or an `Int32Array`.",
        ),
        false => ("A fraction or a large integer", advice),
    };
    let since =
        origin.map(|origin| format!(" The cause is on {}.", evidence.line(origin, site))).unwrap_or_default();
    let message = format!(
        "{number} does not fit where any value may go, so it is put in a box: a small object of its own. {target} {}{since}",
        how_often(account.times(is_boxing), cost, 0)
    );
    let words = Words::new(format!("{place} boxes numbers"), "boxed numbers", message, advice);
    Some(
        Draft::new(FindingKind::BoxedNumbers, site, cost, words)
            .caused_at(origin, "starts to hold any value here"),
    )
}

/// What x86 allocates, because escape analysis could not remove it.
pub fn allocation(evidence: &Evidence, account: &Account) -> Option<Draft> {
    let is_allocation = |entry: &Entry| matches!(entry.role(), Some(Role::Allocation { .. }));
    let dearest = account.dearest(is_allocation)?;
    let Some(Role::Allocation { whole, made_at, escape, .. }) = dearest.role() else { return None };
    let is_kept = matches!(escape.kind, UseKind::Field | UseKind::Element);
    let entries = account.entries.iter().filter(|entry| is_allocation(entry));
    // An object that the program keeps must be filled in, even if an old one is used again.
    let cost: u64 = entries.map(|entry| if is_kept { entry.parts.allocation } else { entry.cost() }).sum();
    let compilations = account.entries.chunk_by(|a, b| a.compilation == b.compilation);
    let times = compilations
        .filter_map(|entries| {
            entries.iter().filter(|entry| is_allocation(entry)).map(|entry| entry.times).max()
        })
        .sum();
    if times < LEAST_OBJECTS || !evidence.counts(cost) {
        return None;
    }
    let (thing, things) = match whole {
        Allocation::Object => ("an object", "objects"),
        Allocation::Array | Allocation::Elements | Allocation::DoubleElements => ("an array", "arrays"),
        Allocation::Closure => ("a function", "functions"),
        Allocation::Context => ("a record of the variables that closures use", "closure variables"),
    };
    let line = evidence.line(escape.site, made_at);
    let (why, advice) = match escape.kind {
        UseKind::Variable => (
            format!("it is stored in a variable that outlives the call, on {line}"),
            "Take that store out of the hot code, or store only the values that you need.",
        ),
        UseKind::Field | UseKind::Element => (
            format!("it is stored in another object, on {line}"),
            "If it only replaces an older one, change that one in place. If the program needs them all, this cost is the price of its data.",
        ),
        UseKind::Argument => (
            format!("it is passed to a call that was not inlined, on {line}"),
            "Pass the values themselves, or make it once outside the loop and use it again.",
        ),
        UseKind::Returned => (
            "it is returned to a caller that did not inline this function".to_owned(),
            "Let the caller pass in one to fill, or keep this function short enough to be inlined.",
        ),
        UseKind::Merged => (
            "a variable holds now this one and now another, as when a loop or an `if` assigns it".to_owned(),
            "Keep its values in plain variables, or change one object in place.",
        ),
        UseKind::Unknown => (
            "it is used in a way that the optimizer cannot follow, such as by a computed index".to_owned(),
            "Make it once outside the loop, and use it again.",
        ),
    };
    let message = format!(
        "The optimizer removes {thing} that never leaves the optimized code. This one escapes: {why}. So it is really made, and collected later. {}",
        how_often(times, cost, 0)
    );
    // An `arguments` object and a function's own variables are made before its first statement.
    let has_text = evidence.program.quote_site(evidence.vm, made_at).is_some();
    let (site, maker) = if has_text {
        (made_at, evidence.place(made_at))
    } else {
        (escape.site, evidence.function(made_at.function))
    };
    let title = format!("{maker} allocates {things}");
    let draft =
        Draft::new(FindingKind::Allocation, site, cost, Words::new(title, "allocates", message, advice));
    let is_placed =
        matches!(escape.kind, UseKind::Variable | UseKind::Field | UseKind::Element | UseKind::Argument);
    Some(Draft {
        cause: Cause::At(made_at),
        ..draft.caused_at(Some(escape.site).filter(|_| is_placed), "escapes here")
    })
}

/// What the runtime makes: copies by a spread or a built-in, regular expressions, classes.
pub fn copies(evidence: &Evidence, site: Site, account: &Account) -> Option<Draft> {
    let made = account.entries.iter().map(|entry| match entry.item {
        Item::Bill { new_objects, .. } => new_objects,
        _ => 0,
    });
    let is_spread = matches!(
        evidence.instruction(site),
        Instruction::CallIntrinsic {
            intrinsic: Intrinsic::CopyProperties | Intrinsic::AppendSpread | Intrinsic::AppendEach,
            ..
        }
    );
    let times = if is_spread { account.runs() } else { made.sum() };
    let bills = || account.entries.iter().filter(|entry| entry.purpose().is_some());
    let (allocation, whole): (u64, u64) =
        (bills().map(|entry| entry.parts.allocation).sum(), bills().map(Entry::cost).sum());
    // A built-in such as `match` has other work too, which the program wants done.
    let cost = if account.times_for(Purpose::Builtin) > 0 { whole.min(2 * allocation) } else { whole };
    if times < LEAST_OBJECTS.min(cost / LEAST_OBJECTS).max(2)
        || 2 * times < account.runs()
        || !evidence.counts(cost)
    {
        return None;
    }
    let lists_arguments = matches!(evidence.opcode(site), Opcode::CreateArguments | Opcode::CreateRest);
    let (what, advice) = match evidence.instruction(site) {
        _ if is_spread => (
            "A spread copies all that it is given",
            "Change one array or object in place, instead of copying it at each step.",
        ),
        Instruction::CallIntrinsic { intrinsic: Intrinsic::CreateClass, .. } => (
            "This makes a new class, with a new prototype",
            "Declare the class once, outside the code that runs often.",
        ),
        _ if lists_arguments => (
            "Each call copies its arguments into a new list",
            "Name the parameters, or read the list only by index.",
        ),
        Instruction::CreateThis { .. } => (
            "The optimizer can make or remove an object by itself only if it knows the class, and here that changes",
            "Let this `new` always make the same class.",
        ),
        _ => (
            "This makes a new object or array, and the optimizer cannot remove one that a built-in makes",
            "If it is the same each time, make it once, outside the loop. If you need only part of it, use a call that makes less: an index for `slice`, `test` for `match`.",
        ),
    };
    let message = format!("{what}. {}", how_often(times, cost, 0));
    let title = match lists_arguments {
        true => format!("{} makes a list of its arguments", evidence.function(site.function)),
        false => format!("{} allocates each time", evidence.place(site)),
    };
    let cause = Cause::At(literal_of(evidence, site).filter(|_| is_spread).unwrap_or(site));
    Some(Draft {
        cause,
        ..Draft::new(FindingKind::Allocation, site, cost, Words::new(title, "allocates", message, advice))
    })
}

/// The literal that a spread fills.
fn literal_of(evidence: &Evidence, spread: Site) -> Option<Site> {
    let mut earlier = (0..spread.offset).rev().map(|offset| Site { offset, ..spread });
    earlier.find(|&site| matches!(evidence.opcode(site), Opcode::CreateObject | Opcode::CreateArray))
}

/// Where the array or the field that a store meets stopped being one for numbers.
fn origin_of_boxes(evidence: &Evidence, store: Site) -> Option<Site> {
    let (vm, clues) = (evidence.vm, evidence.vm.clues());
    let Feedback::Access(feedback) = vm.feedback(store) else { return None };
    let KeyFeedback::Name(name) = feedback.key else { return clues.array_origins.get(&store).copied() };
    feedback.shapes.iter().find_map(|&shape| {
        let owner = vm.heap.shape(vm.heap.shape(shape).find(name)?.owner?);
        let first_store = owner.origin.map(bailout_runtime::ledger::site_of);
        // The store that brought the first number is not the one to blame.
        clues.field_origins.get(&owner.id).copied().filter(|&origin| origin != store).or(first_store)
    })
}
