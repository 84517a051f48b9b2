//! Generators and async functions in the optimizer, and how a run with an event loop ends.

use bailout_engine::report::{DeoptKind, Status};

use crate::{assert_mentions, checked, reasons, row, run};

#[test]
fn a_generator_deoptimizes_after_a_yield_with_its_variables() {
    let report = checked(
        "function* scale(by) { for (let i = 1; ; i++) by = (yield i) * by; }
         const steps = scale(3);
         steps.next(); steps.next(2); steps.next(2);
         %OptimizeFunctionOnNextCall(scale);
         steps.next(2);
         print(%ActiveTierIsTurbofan(scale), steps.next(0.5).value, %ActiveTierIsTurbofan(scale));",
        "{}",
    );
    assert_eq!((report.output.as_str(), reasons(&report)), ("true 5 false\n", vec!["not a Smi"]));
    let deopt = &report.deopts[0];
    assert_eq!((row(deopt, 0, "by").value.as_str(), row(deopt, 0, "i").value.as_str()), ("24", "4"));
}

#[test]
fn a_caller_that_resumes_a_generator_itself_deoptimizes_lazily_with_its_result() {
    let report = checked(
        "function* steps() { for (;;) if (yield 7) %DeoptimizeFunction(take); }
         function take(from, leaves) { return from.next(leaves).value + 1; }
         const all = steps();
         take(all, false); take(all, false);
         %OptimizeFunctionOnNextCall(take);
         print(take(all, false), take(all, true));",
        "{}",
    );
    let [deopt] = &report.deopts[..] else { panic!("{:?}", reasons(&report)) };
    assert_eq!((report.output.as_str(), deopt.kind), ("8 8\n", DeoptKind::Lazy));
    let remarks = &report.compilations[0].remarks;
    assert!(remarks.iter().any(|remark| remark.text.contains("resumed directly")), "{remarks:?}");
}

#[test]
fn an_async_generator_deoptimizes_lazily_after_an_await() {
    let report = checked(
        "var step = 1;
         function change(when) { if (when) step = 10; }
         %NeverOptimizeFunction(change);
         async function* count(from) { for (;;) { const when = await (yield from); change(when); from += step; } }
         (async () => {
           const numbers = count(5);
           for (let i = 0; i < 3; i++) await numbers.next(false);
           %OptimizeFunctionOnNextCall(count);
           await numbers.next(false);
           print((await numbers.next(true)).value);
         })();",
        "{}",
    );
    let [deopt] = &report.deopts[..] else { panic!("{:?}", reasons(&report)) };
    assert_eq!((report.output.as_str(), deopt.kind), ("18\n", DeoptKind::Lazy));
    assert_eq!(row(deopt, 0, "from").value, "8");
}

#[test]
fn the_end_of_a_generator_and_a_new_resume_point_need_no_feedback() {
    let report = checked(
        "function* three() { yield 1; yield 2; return 3; }
         three().next();
         %OptimizeFunctionOnNextCall(three);
         const steps = three();
         steps.next(); steps.next();
         print(steps.next().done, three().return(4).value, %ActiveTierIsTurbofan(three));",
        "{}",
    );
    assert_eq!((report.output.as_str(), reasons(&report)), ("true 4 true\n", vec![]));
}

#[test]
fn no_check_moves_in_front_of_a_loop_that_is_resumed() {
    let report = checked(
        "function* find(list, wanted) {
           for (let i = 0; i < 3; i++) if (list[i] === wanted.value) { yield i; return; }
         }
         const search = () => [...find([1, 2, 3], { value: 2 })];
         search(); search();
         %OptimizeFunctionOnNextCall(find);
         print(search(), %ActiveTierIsTurbofan(find));",
        "{}",
    );
    assert_eq!((report.output.as_str(), reasons(&report)), ("1 true\n", vec![]));
}

#[test]
fn an_error_that_leaves_a_generator_or_rejects_a_promise_is_shown_where_it_was_made() {
    for source in [
        "function* g() {\n null.x; }\ng().next();",
        "async function f() { await 1;\n null.x; }\nf().then(print);",
        "setTimeout(() => {\n null.x; });",
    ] {
        let report = run(source, "{}");
        let error = report.error.unwrap();
        assert_eq!((report.status, error.range.unwrap().line), (Status::Threw, 2), "{source}");
        assert_mentions(&error.message, &["Uncaught TypeError"]);
    }
}

#[test]
fn an_unhandled_rejection_ends_the_run_before_the_timers() {
    let report = run("setTimeout(print, 0, 'late'); Promise.reject(42); print('first');", "{}");
    assert_eq!((report.status, report.output.as_str()), (Status::Threw, "first\n"));
    assert_mentions(&report.error.unwrap().message, &["UnhandledPromiseRejection", "the reason \"42\""]);
}

#[test]
fn a_program_can_end_itself() {
    let quiet = "setInterval(print, 1, 'no'); try { process.exit(); } finally { print('no'); }";
    let report = run(quiet, r#"{"tier": "eager"}"#);
    assert_eq!((report.status, report.output.as_str(), report.error), (Status::Ok, "", None));
    for failing in ["process.exit(7)", "process.exitCode = 7"] {
        let report = run(failing, "{}");
        assert_eq!(report.status, Status::Threw);
        assert_mentions(&report.error.unwrap().message, &["exit code 7"]);
    }
}

#[test]
fn timers_do_not_wait_but_the_clocks_move() {
    let source = "const [date, now] = [Date.now(), performance.now()];
        setTimeout(() => print(Date.now() - date >= 864e5, performance.now() - now >= 864e5), 864e5);";
    assert_eq!(run(source, "{}").output, "true true\n");
}

#[test]
fn endless_callbacks_end_at_the_time_limit() {
    for source in [
        "(function again() { Promise.resolve().then(again); })();",
        "(async () => { for (;;) await null; })();",
        "setInterval(Math.abs, 1000);",
        "(function again() { process.nextTick(again); })();",
        "const endless = { then(resolve) { resolve(endless); } }; Promise.resolve(endless);",
    ] {
        let report = run(source, r#"{"timeout": 0.2, "check": false}"#);
        assert_eq!(report.status, Status::Limit, "{source}");
        assert_mentions(&report.error.unwrap().message, &["time limit"]);
    }
}

#[test]
fn resizing_a_buffer_invalidates_code_that_reads_a_typed_array() {
    let report = checked(
        "const buffer = new ArrayBuffer(4, { maxByteLength: 8 }), bytes = new Uint8Array(buffer);
         function grow(really) { if (really) buffer.resize(8); }
         %NeverOptimizeFunction(grow);
         function growth(really) { const before = bytes.length; grow(really); return bytes.length - before; }
         growth(false); growth(false);
         %OptimizeFunctionOnNextCall(growth);
         print(growth(false), growth(true));",
        "{}",
    );
    assert_eq!((report.output.as_str(), reasons(&report)), ("0 4\n", vec!["buffer changed"]));
}
