//! Makes the second run, and names the first difference.

use std::rc::Rc;

use bailout_runtime::snapshot::Snapshot;

use super::behaviour::{self, met_limit};
use super::difference::{Comparison, Difference};
use super::reference::{Fault, Inspector};
use super::witness::Evidence;
use crate::environment::{Environment, Role, SharedHost};
use crate::execution::{Ending, Execution, Realm};
use crate::options::{Options, Tier};
use crate::program::Sources;
use crate::report::{Report, RowReference, ValueCheck, Verdict};
use crate::wording;

/// A run that met its time limit is checked for this share of it, in case a bug made it endless.
const SHARE_OF_TIME_FOR_A_CUT_RUN: f64 = 0.1;

/// All that the checker knows of the run that the user saw.
pub struct Live {
    pub execution: Execution,
    pub evidence: Evidence,
    pub final_state: Option<Snapshot>,
}

/// Sets the report's verdict, and the `check` of each rebuilt value. `live` is `None` if no machine code ran.
pub fn check(
    report: &mut Report,
    live: Option<Live>,
    sources: &Sources,
    options: &Options,
    host: &SharedHost,
) {
    let unchecked = |why: &str| Verdict::Unchecked { why: why.to_owned() };
    let Some(Live { execution: mut live, evidence, final_state }) = live else {
        report.verdict = unchecked("no machine code ran, so there is nothing to compare");
        return;
    };
    let Some(tape) = std::mem::take(&mut live.transcript.tape).rewound() else {
        report.verdict = unchecked("the program read the clock too often for its run to be replayed");
        return;
    };
    report.verdict = unchecked("the check has not finished");

    let share = if live.completion.ending == Ending::Stopped { SHARE_OF_TIME_FOR_A_CUT_RUN } else { 1.0 };
    let role = Role::Reference { live_polls: live.transcript.polls.max(1) };
    let environment = Environment::new(host, role, tape, options.timeout * share);
    let interpreter_only = Options { tier: Tier::Interpreter, profile: false, ..Options::default() };
    let Ok(mut realm) = Realm::new(sources, &interpreter_only, environment) else { return };
    realm.add_jit(&interpreter_only, Vec::new());
    let evidence = Rc::new(evidence);
    let inspector = Inspector::attach(&mut realm.vm, &realm.program, &evidence);
    let so_far = Rc::new(std::mem::take(report));
    host.borrow_mut().before_check(&so_far);
    let reference = realm.execute();
    *report = Rc::unwrap_or_clone(so_far);
    let faults = inspector.faults();

    let overflowed = live.overflowed_stack || reference.overflowed_stack;
    let later_difference = || {
        behaviour::first_difference(&reference, &live)
            .or_else(|| unmet_moment(&evidence, faults.len(), &reference))
            .or_else(|| compare_states(&realm.final_state(&reference)?, final_state.as_ref()?))
            .or_else(|| compare_ticks(&reference, &live).filter(|_| !overflowed))
    };
    let has_doubts = faults.iter().any(|faults| !faults.is_empty());
    report.verdict = match mark_rows(report, &evidence, &faults) {
        Some(mismatch) => mismatch,
        None => match (later_difference(), shortfall(&live, &reference, &evidence)) {
            (Some(difference), _) if !overflowed => mismatch(difference, None),
            (difference, _) if difference.is_some() || has_doubts => {
                unchecked("the stack overflowed, which happens at a different depth in each tier")
            }
            (_, Some(why)) => unchecked(why),
            (_, None) => {
                Verdict::Passed { frames: evidence.frame_count(), partial: left_out(&evidence, overflowed) }
            }
        },
    };
}

/// Returns the first mismatch in a frame. A deopt whose difference a stack overflow may explain stays unchecked.
fn mark_rows(report: &mut Report, evidence: &Evidence, faults: &[Vec<Fault>]) -> Option<Verdict> {
    let mut first = None;
    for (index, (witness, faults)) in evidence.witnesses.iter().zip(faults).enumerate() {
        if faults.iter().any(|fault| fault.after_overflow) {
            continue;
        }
        let is_placed = faults.iter().all(|fault| fault.slot.is_some());
        if let Some(deopt) = report.deopts.get_mut(index).filter(|_| is_placed) {
            for (frame, rebuilt) in deopt.frames.iter_mut().enumerate() {
                for (row, value) in rebuilt.values.iter_mut().enumerate() {
                    let Some(slot) = witness.frames[frame].slot_of(value.index) else { continue };
                    let fault = faults.iter().find(|fault| fault.slot == Some((frame, slot)));
                    value.check = if fault.is_some() { ValueCheck::Mismatch } else { ValueCheck::Passed };
                    value.expected = fault.map(|fault| fault.expected.clone());
                    let row = RowReference { deopt: index as u32, frame: frame as u32, row: row as u32 };
                    first = first.or_else(|| Some(mismatch(fault?.difference.clone(), Some(row))));
                }
            }
            let reached =
                deopt.objects.iter_mut().zip(&witness.objects_reached).filter(|(_, reached)| **reached);
            for field in reached.flat_map(|(object, _)| &mut object.fields).filter(|_| faults.is_empty()) {
                field.check = ValueCheck::Passed;
            }
        }
        first = first.or_else(|| Some(mismatch(faults.first()?.difference.clone(), None)));
    }
    first
}

/// The first deopt whose moment never came, of which `met` did.
fn unmet_moment(evidence: &Evidence, met: usize, reference: &Execution) -> Option<Difference> {
    let moment = evidence.witnesses.get(met)?.moment;
    (!met_limit(reference) || reference.ticks > moment.tick).then(|| {
        let place = format!(
            "bytecode offset {} at tick {}, {} calls deep",
            moment.site.offset, moment.tick, moment.depth
        );
        Difference::new(format!("the place of deopt {}", met + 1), "never gets there", place)
    })
}

fn compare_states(expected: &Snapshot, actual: &Snapshot) -> Option<Difference> {
    if expected == actual {
        return None;
    }
    let found = Comparison::new(expected, actual, &[]).first_difference();
    let found = found.unwrap_or_else(|| Difference::new("the values", "some values", "other values"));
    Some(Difference { what: format!("{} at the end of the run", found.what), ..found })
}

fn compare_ticks(reference: &Execution, live: &Execution) -> Option<Difference> {
    (!met_limit(reference) && !met_limit(live) && reference.ticks != live.ticks)
        .then(|| Difference::new("the number of calls and loop iterations", reference.ticks, live.ticks))
}

/// Why a comparison that found no difference is still no pass.
fn shortfall(live: &Execution, reference: &Execution, evidence: &Evidence) -> Option<&'static str> {
    if met_limit(live) {
        Some("the run was cut short by a limit")
    } else if reference.completion.ending == Ending::OutOfMemory {
        Some("the interpreter alone met the memory limit")
    } else if met_limit(reference) {
        Some("the interpreter alone did not finish within the time limit")
    } else if evidence.is_full() {
        Some(
            "there were too many rebuilt frames to keep; the first ones, the output and the final state match",
        )
    } else {
        None
    }
}

/// What a pass does not vouch for.
fn left_out(evidence: &Evidence, overflowed: bool) -> Option<String> {
    let frames = (evidence.partial > 0).then(|| {
        format!(
            "at {} the variables led to more values than the budget allows, so only the nearest were compared",
            wording::count(evidence.partial as u64, "deopt")
        )
    });
    let ticks =
        overflowed.then(|| "the stack overflowed, so the number of calls was not compared".to_owned());
    frames.into_iter().chain(ticks).reduce(|first, second| format!("{first}; {second}"))
}

fn mismatch(Difference { what, expected, actual }: Difference, row: Option<RowReference>) -> Verdict {
    Verdict::Mismatch { what, expected, actual, row }
}

/// No switch makes the compiler drop a live value, so these tests drop one from the evidence.
#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use bailout_heap::Value;
    use bailout_runtime::Vm;
    use bailout_runtime::speculation::Broker;

    use super::*;
    use crate::checker::witness::{State, slots_of};
    use crate::environment::Tape;
    use crate::files::Library;
    use crate::host::Host;
    use crate::jit::{Deoptimization, Listener};
    use crate::source::Source;

    struct StoppedClock;

    impl Host for StoppedClock {
        fn now(&mut self) -> f64 {
            0.0
        }
    }

    /// Shows the evidence a frame in which `u` is optimized out.
    struct Forger(Rc<RefCell<Evidence>>);

    impl Listener for Forger {
        fn deoptimized(&self, vm: &Vm, deoptimization: &Deoptimization) {
            self.0.deoptimized(vm, deoptimization);
            let mut evidence = self.0.borrow_mut();
            let witness = evidence.witnesses.last_mut().unwrap();
            let function = vm.bytecode(witness.frames[0].site.function);
            let register = function.locals.iter().find(|local| local.name == "u").unwrap().register;
            witness.frames[0].optimized_out[function.frame_index(register)] = true;

            let mut roots = Vec::new();
            for (index, (&address, frame)) in
                deoptimization.rebuilt.addresses.iter().zip(&witness.frames).enumerate()
            {
                let slots = slots_of(vm, address, index > 0).into_iter().zip(&frame.optimized_out);
                roots.extend(slots.map(|(value, &is_out)| if is_out { Value::OPTIMIZED_OUT } else { value }));
            }
            witness.state = State::Whole(Box::new(vm.snapshot_of(&roots, witness.budget).0));
        }
    }

    /// `body` runs in a function of `u`, `n` and `last`, which deoptimizes when `last` is true.
    fn verdict_without_u(body: &str) -> Verdict {
        let text = format!(
            "function next(n) {{ return n + 1; }} function fail() {{ throw 0; }}
            function f(u, n, last) {{\n{body} }}
            f(7, 1, false); f(7, 2, false); %OptimizeFunctionOnNextCall(f); f(7, 0.5, true);"
        );
        let options = Options::default();
        let sources =
            Sources::new(&Rc::new(Library::new(&[Source::new("test.js", &text)], &options, None).unwrap()));
        let host: SharedHost = Rc::new(RefCell::new(StoppedClock));
        let environment = Environment::new(&host, Role::Live, Tape::recording(), 0.0);
        let mut realm = Realm::new(&sources, &options, environment).unwrap();
        let evidence = Rc::new(RefCell::new(Evidence::default()));
        realm.add_jit(&options, vec![Rc::new(Forger(Rc::clone(&evidence)))]);
        let execution = realm.execute();
        assert_eq!(evidence.borrow().witnesses.len(), 1);
        let live = Live { final_state: realm.final_state(&execution), execution, evidence: evidence.take() };
        let mut report = Report::default();
        check(&mut report, Some(live), &sources, &options, &host);
        report.verdict
    }

    #[test]
    fn reading_an_optimized_out_slot_is_a_mismatch() {
        for body in [
            "n + 1; const copy = u;",
            "next(n); return u;",
            "n + 1; for (let i = 0; i < 50; i++) next(i); return u;",
            "n + 1; for (let i = 0; i < 50; i++) if (i === 49) next(u);",
            "next(n); try { u = fail(); } catch { return u; }",
        ] {
            let difference =
                Difference::new("`u` in the frame of `f`", "7, which line 3 then reads", "(optimized out)");
            assert_eq!(verdict_without_u(body), mismatch(difference, None), "{body}");
        }
    }

    #[test]
    fn a_slot_that_is_written_first_or_not_read_on_this_path_may_be_optimized_out() {
        for body in [
            "n + 1; u = 1; return u;",
            "u = next(n); return u;",
            "n + 1; if (!last) return u;",
            "n + 1; if (last) u = 1; return u;",
        ] {
            assert!(matches!(verdict_without_u(body), Verdict::Passed { .. }), "{body}");
        }
    }
}
