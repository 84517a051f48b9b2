//! The record of the instructions around a deopt.

use bailout_engine::report::{Cell, Step};

use crate::{case, checked};

fn cell<'a>(step: &'a Step, variable: &str) -> &'a Cell {
    let mut cells = step.registers.iter().chain(&step.frame);
    cells.find(|cell| cell.variable.as_deref() == Some(variable)).unwrap_or_else(|| panic!("{step:#?}"))
}

#[test]
fn the_steps_lead_through_the_guard_into_the_interpreter() {
    let report = checked(&case("first-uint32-in-frame"), r#"{"step": 0}"#);
    let trace = report.trace.unwrap();
    let [.., guard, _exit] = &trace.before[..] else { panic!() };
    assert_eq!(guard.position, report.compilations[0].points[report.deopts[0].point as usize].pc);
    assert!(guard.text.starts_with("jo") && guard.flags.contains(&"OF".to_owned()), "{guard:#?}");
    assert_eq!(
        (&*cell(guard, "u").bits, cell(guard, "u").value.as_deref()),
        ("0xffffffff", Some("4294967295"))
    );

    let mut same_call = trace.before.iter().filter(|step| step.tick == guard.tick);
    assert!(same_call.all(|step| !step.text.contains("Runtime.Tick")), "the replay took a detour");

    let resumed = &trace.after[0];
    assert!(resumed.compilation.is_none() && resumed.text.starts_with("Multiply"), "{resumed:#?}");
    assert_eq!(cell(resumed, "u").value.as_deref(), Some("4294967295"));
}

#[test]
fn a_late_deopt_is_reached() {
    let source =
        "function f() { let sum = 0; for (let i = 0; i < 1100000; i++) sum += 2000; return sum; } f();";
    let trace = checked(source, r#"{"step": 0}"#).trace.unwrap();
    assert_eq!(cell(trace.before.last().unwrap(), "i").value.as_deref(), Some("1073741"));
}

#[test]
fn a_lazy_deopt_shows_the_callee_that_caused_it() {
    let trace = checked(&case("lazy-result-in-use"), r#"{"step": 0}"#).trace.unwrap();
    let [.., returning, exit] = &trace.before[..] else { panic!() };
    assert!(
        returning.text.starts_with("Return") && exit.text.contains("Deoptimize"),
        "{returning:#?} {exit:#?}"
    );
}

#[test]
fn the_steps_lead_across_a_suspension() {
    for (keyword, suspend, drive) in
        [("async function", "await", "await f(n)"), ("function*", "yield", "[...f(n)]")]
    {
        let source = format!(
            "{keyword} f(n) {{ const kept = n + 7; {suspend} 0; return n * n + kept; }}
            (async () => {{ for (const n of [1, 2, 100000]) {{ if (n > 2) %OptimizeFunctionOnNextCall(f); {drive}; }} }})();"
        );
        let report = checked(&source, r#"{"step": 0, "stepReach": 4}"#);
        assert_eq!(report.deopts[0].reason, "overflow");
        let trace = report.trace.unwrap();
        let guard = &trace.before[trace.before.len() - 2];
        let entries = trace.before.iter().filter(|step| step.compilation.is_some() && step.position == 0);
        assert!(entries.count() >= 2, "the code runs before the suspension and after it");
        assert!(guard.text.starts_with("jo") && trace.after[0].text.starts_with("Multiply"), "{guard:#?}");
        assert_eq!(
            [guard, &trace.after[0]].map(|step| cell(step, "kept").value.as_deref()),
            [Some("100007"); 2]
        );
    }
}

#[test]
fn a_deopt_that_never_fired_has_no_steps() {
    assert!(checked(&case("first-uint32-in-frame"), r#"{"step": 1}"#).trace.is_none());
}

#[test]
fn a_larger_reach_records_more_of_the_same_steps() {
    let source = "function f() { let sum = 0; for (let i = 0; i < 3000; i++) sum += 1e6; return sum; } f();";
    let near = checked(source, r#"{"step": 0}"#).trace.unwrap();
    let far = checked(source, r#"{"step": 0, "stepReach": 4}"#).trace.unwrap();
    assert!(near.cut_before && near.cut_after);
    assert!(far.before.len() > near.before.len() && far.after.len() > near.after.len());
    let places = |steps: &[Step]| steps.iter().map(|step| (step.tick, step.position)).collect::<Vec<_>>();
    assert!(places(&far.before).ends_with(&places(&near.before)));
    assert!(places(&far.after).starts_with(&places(&near.after)));

    let whole = checked(&case("first-uint32-in-frame"), r#"{"step": 0, "stepReach": 16}"#).trace.unwrap();
    assert!(!whole.cut_before && !whole.cut_after);
}
