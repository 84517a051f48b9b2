//! What the report says of each kind of deopt.

use bailout_engine::report::{DeoptKind, MachineType, Storage, ValueCheck, Verdict};

use crate::{assert_mentions, case, checked, reasons, row};

#[test]
fn a_uint32_is_rebuilt_by_its_type() {
    let report = checked(&case("first-uint32-in-frame"), "{}");
    assert_eq!(report.verdict, Verdict::Passed { frames: 1, partial: None });
    let [deopt] = &report.deopts[..] else { panic!("{:?}", reasons(&report)) };
    assert_eq!((deopt.reason.as_str(), deopt.range.line, deopt.range.column), ("overflow", 4, 18));
    let u = row(deopt, 0, "u");
    assert_eq!(
        (u.r#type, &*u.bits, &*u.value, u.check),
        (MachineType::Uint32, "0xffffffff", "4294967295", ValueCheck::Passed)
    );
    assert_eq!((u.slot.as_deref(), row(deopt, 0, "n").slot.as_deref()), (Some("r0"), Some("a1")));
    assert_mentions(&deopt.explanation, &["`n * n`", "only small integers", "`n` was 100000"]);

    let point = &report.compilations[0].points[deopt.point as usize];
    let storage = |name| point.frames[0].values.iter().find(|value| value.name == name).unwrap().storage;
    assert_eq!(
        (point.fired, storage("x"), storage("square")),
        (1, Storage::OptimizedOut, Storage::Unassigned)
    );
}

#[test]
fn a_temporary_is_named_by_its_expression() {
    let source = "function f(a, b) { return (a - 1) + (b ? a & 1 : 2) + b * b; }
        f(1, 2); f(1, 0); %OptimizeFunctionOnNextCall(f); f(8, 100000);";
    let report = checked(source, "{}");
    assert_eq!(row(&report.deopts[0], 0, "(a - 1) + (b ? a & 1 : 2)").value, "7");
}

#[test]
fn what_an_explanation_foretells_is_what_the_next_compilation_does() {
    for (body, first, second, remedy, operator) in [
        ("x * x", "2", "100000", "compute with doubles", "`Float64Mul`"),
        ("x - 1", "2", "'a'", "take any value", "`Generic`"),
        ("x()", "() => 1", "() => 2", "make a real call", "`Call`"),
        ("x.a", "{ a: 1 }", "{ b: 1, a: 2 }", "allow for the 2 shapes", "`CompareMaps`"),
        ("x ? x + 1 : 0", "0", "1", "include this code", "Add`"),
    ] {
        let fail = format!(
            "function f(x) {{ return {body}; }} f({first}); %OptimizeFunctionOnNextCall(f); f({second});"
        );
        let foretold = &checked(&fail, "{}").deopts[0].explanation;
        assert_mentions(foretold, &["If the function were compiled again, it would", remedy, "once"]);
        let told = &checked(&format!("{fail} %OptimizeFunctionOnNextCall(f); f({first});"), "{}").deopts[0]
            .explanation;
        assert_mentions(told, &["compiled again, as compilation 1", remedy, operator]);
    }
}

#[test]
fn the_explanation_counts_the_other_guards_that_failed_in_the_function() {
    let source = "function f(x) { return x + x; }
        for (const x of [1, 0.5, 'a']) { f(x); %OptimizeFunctionOnNextCall(f); }";
    assert_mentions(
        &checked(source, "{}").deopts[0].explanation,
        &["failed once. In all, 2 guards failed in `f`"],
    );
}

#[test]
fn a_template_literal_is_quoted_whole() {
    let source = "function f(n) { return n * `${n}`.length; } f(2); %OptimizeFunctionOnNextCall(f); f(5e8);";
    assert_mentions(&checked(source, "{}").deopts[0].explanation, &["At `` n * `${n}`.length `` the"]);
}

#[test]
fn a_wrong_map_names_both_shapes_and_their_lines() {
    let source = "function f(box) { return box.width; }
        const first = { width: 1, height: 2 };
        const second = { height: 2, width: 1 };
        f(first); %OptimizeFunctionOnNextCall(f); f(first); f(second);";
    let report = checked(source, "{}");
    let deopt = &report.deopts[0];
    let shape = |id| {
        let shape = report.shapes.iter().find(|shape| shape.id == id).unwrap();
        (shape.properties.join(" "), shape.made_at.unwrap().line)
    };
    assert_eq!(shape(deopt.expected_shapes[0]), ("width height".to_owned(), 2));
    assert_eq!(shape(deopt.actual_shape.unwrap()), ("height width".to_owned(), 3));
    assert_eq!(deopt.offending_value.as_deref(), Some("{ height: 2, width: 1 }"));
}

#[test]
fn inlined_frames_are_rebuilt_with_too_few_and_too_many_arguments() {
    let source = "function inner(a, b) { return [a * a, b].join(); }
        function middle(a) { return inner(a) + arguments.length + arguments[2]; }
        function few(a, missing) { return inner(a, missing, 'extra'); }
        function outer(a) { return few(a) + middle(a, 1, 2); }
        outer(1); outer(2); %OptimizeFunctionOnNextCall(outer); console.log(outer(3), outer(100000));";
    let report = checked(source, "{}");
    assert_eq!(report.output, "9,9,32 10000000000,10000000000,32\n");
    let frames: Vec<&str> = report.deopts[0].frames.iter().map(|frame| frame.function.as_str()).collect();
    assert_eq!(frames, ["outer", "few", "inner"]);
}

#[test]
fn a_guard_in_an_inlined_builtin_is_marked_at_its_call() {
    let source = "function total(list) {
          let sum = 0;
          list.forEach((item) => { sum += item; });
          return sum;
        }
        for (let i = 0; i < 10; i++) total([1, 2, 3]);
        %OptimizeFunctionOnNextCall(total); total([1, 2]); total([1.5]);";
    let report = checked(source, "{}");
    assert!(report.compilations[0].points.iter().all(|point| point.range.file == Some(0)));
    assert_eq!(report.deopts[0].range.line, 3);
}

#[test]
fn a_cyclic_object_is_materialized_and_checked() {
    let report = checked(&case("call-escape-cyclic"), "{}");
    let fields: Vec<_> = report.deopts[0].objects.iter().flat_map(|object| &object.fields).collect();
    assert!(
        !fields.is_empty() && fields.iter().all(|field| field.check == ValueCheck::Passed),
        "{fields:#?}"
    );
}

#[test]
fn a_lazy_deopt_names_the_change_and_keeps_the_result() {
    let source = "var rate = 2;
        function raise(really) { if (really) rate = 3; return 7; }
        %NeverOptimizeFunction(raise);
        function price(really) { return raise(really) * rate; }
        price(false); %OptimizeFunctionOnNextCall(price); console.log(price(false), price(true));";
    let report = checked(source, "{}");
    assert_eq!(report.output, "14 21\n");
    let deopt = &report.deopts[0];
    assert_eq!((deopt.kind, deopt.reason.as_str(), deopt.range.line), (DeoptKind::Lazy, "global changed", 4));
    let invalidation = deopt.invalidation.as_ref().unwrap();
    assert_mentions(&invalidation.text, &["`rate`"]);
    assert_eq!(invalidation.range.unwrap().line, 2);
    let result = row(deopt, 0, "result of raise(really)");
    assert_eq!((&*result.value, result.check), ("7", ValueCheck::Passed));
}

#[test]
fn an_exception_in_flight_is_checked_in_every_activation() {
    let report = checked(&case("lazy-exception-unwinds-frames"), "{}");
    assert_eq!(reasons(&report), ["requested"; 4]);
    for deopt in &report.deopts {
        let thrown = deopt.frames[0].values.last().unwrap();
        assert_eq!((&*thrown.value, thrown.check), ("threw [TypeError: stop]", ValueCheck::Passed));
    }
}

#[test]
fn a_failed_guard_deoptimizes_the_outer_activations_lazily() {
    let source = "function f(depth, n) { return depth === 0 ? n * n : f(depth - 1, n) - 1; }
        f(2, 2); %OptimizeFunctionOnNextCall(f); console.log(f(2, 100000));";
    let report = checked(source, r#"{"disable": ["inlining"]}"#);
    assert_eq!(
        reasons(&report),
        ["overflow", "another activation deoptimized", "another activation deoptimized"]
    );
}

#[test]
fn a_stack_trace_passes_through_inlined_frames() {
    let source = "function inner(x) { return x.missing.field; }
        function outer(x) { return inner(x); }
        for (const x of [{ missing: 1 }, { missing: 'a' }, { missing: {} }, { missing: [] }, { missing: true }]) outer(x);
        %OptimizeFunctionOnNextCall(outer); outer({ missing: null });";
    let report = crate::run(source, "{}");
    assert!(matches!(report.verdict, Verdict::Passed { .. }), "{:?}", report.verdict);
    let stack = report.error.unwrap().stack;
    let stack: Vec<_> = stack.iter().map(|entry| (entry.function.as_str(), entry.range.line)).collect();
    assert_eq!(stack, [("inner", 1), ("outer", 2), ("(top level)", 4)]);
}

#[test]
fn a_forced_guard_fires_once_and_keeps_its_code() {
    let source = "function f(a, b) { return a + b; }
        f(1, 2); %OptimizeFunctionOnNextCall(f); console.log(f(3, 4), f(5, 6), %ActiveTierIsTurbofan(f));";
    let points = checked(source, "{}").compilations[0].points.len();
    assert!(points >= 2);
    for point in 0..points {
        let report = checked(source, &format!(r#"{{"force": [{{"compilation": 0, "point": {point}}}]}}"#));
        assert_eq!(report.output, "7 11 true\n");
        let fired: Vec<_> = report.deopts.iter().map(|deopt| (deopt.point as usize, deopt.forced)).collect();
        assert_eq!(fired, [(point, true)]);
    }
}

#[test]
fn a_forced_guard_is_found_by_its_position_whatever_its_ids() {
    let source = "function f(a) { return a * 3; }
        function g(a, b) { return f(a) + f(b); }
        g(1, 2); %OptimizeFunctionOnNextCall(f); f(1); %OptimizeFunctionOnNextCall(g); g(3, 4);";
    let plain = checked(source, "{}");
    let compilation = plain.compilations.iter().find(|compilation| compilation.function == "g").unwrap();
    let twins: Vec<_> = compilation
        .points
        .iter()
        .filter(|point| point.range.line == 1 && point.reason == "overflow")
        .collect();
    assert_eq!(twins.len(), 2);
    for occurrence in 0..3 {
        let at = serde_json::json!({
            "function": "g", "range": twins[0].range, "reason": "overflow", "occurrence": occurrence
        });
        let report =
            checked(source, &format!(r#"{{"force": [{{"compilation": 0, "point": 0, "at": {at}}}]}}"#));
        let fired: Vec<_> = report.deopts.iter().map(|deopt| (deopt.compilation, deopt.point)).collect();
        assert_eq!(fired, Vec::from_iter(twins.get(occurrence).map(|point| (compilation.id, point.id))));
    }
}
