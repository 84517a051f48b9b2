//! What the switches do to the code that comes out.

mod cost;
mod leaves;
mod types;

use bailout_engine::Report;

use crate::{checked, reasons};

fn lowered(source: &str, disable: &str) -> String {
    let report = checked(source, &format!(r#"{{"listings": ["lowered"], "disable": [{disable}]}}"#));
    let lines = report.compilations[0].passes[0].blocks.iter().flat_map(|block| &block.lines);
    lines.map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn shift(condition: &str) -> String {
    format!(
        "function f(x, n) {{ if ({condition}) return x << n; return 0; }}
        f(1, 2); f(1, -1); f(1, 40); %OptimizeFunctionOnNextCall(f); f(1, 3);"
    )
}

#[test]
fn a_shift_loses_its_mask_only_when_types_prove_its_count() {
    let bounded = shift("n >= 0 && n < 32");
    assert!(!lowered(&bounded, "").contains("Word32And"));
    assert!(lowered(&bounded, r#""refinement""#).contains("Word32And"));
    assert!(lowered(&bounded, r#""shift-types""#).contains("Word32And"));
    assert!(lowered(&shift("n >= 0"), "").contains("Word32And"));
}

#[test]
fn a_uint32_across_a_call_needs_no_guard() {
    let source = "function other() {} %NeverOptimizeFunction(other);
        function f(x) { const u = x >>> 0; other(); return u; }
        f(1); f(2); %OptimizeFunctionOnNextCall(f); console.log(f(3), f(-1), %ActiveTierIsTurbofan(f));";
    assert_eq!(checked(source, "{}").output, "3 4294967295 true\n");
    let report = checked(source, r#"{"disable": ["uint32"]}"#);
    assert_eq!((report.output.as_str(), reasons(&report)), ("3 4294967295 false\n", vec!["lost precision"]));
}

#[test]
fn a_check_whose_result_is_a_constant_keeps_the_guards_that_it_rests_on() {
    for (body, printed) in [
        ("return [0, o.y * 0];", "[ 0, -0 ]\n"),
        ("return [0, o.y % 1];", "[ 0, -0 ]\n"),
        ("let z = 0; for (let i = 0; i < o.n; i++) z = o.y * 0; return [0, z];", "[ 0, -0 ]\n"),
        ("const p = { z: 0 }; p.z = o.y * 0; return p;", "{ z: -0 }\n"),
    ] {
        let source = format!(
            "function f(o) {{ {body} }}
            f({{ y: 1, n: 1 }}); f({{ y: 2, n: 1 }}); %OptimizeFunctionOnNextCall(f); console.log(f({{ y: -3, n: 1 }}));"
        );
        assert_eq!(checked(&source, "{}").output, printed, "{body}");
    }
}

#[test]
fn a_widened_uint32_keeps_the_type_that_guards_gave_it() {
    let source = "function f(x, rare) {
          let d = -3;
          for (let i = 0; i < 4; i++) d = (Infinity + (i + x * 0.5)) >>> 0;
          if (rare) return d * 31;
        }
        f(2); %OptimizeFunctionOnNextCall(f); f(2); console.log(f(2, true));";
    let report = checked(source, "{}");
    assert_eq!((report.output.as_str(), report.compilations.len()), ("0\n", 1));
}

/// The instructions from the target of the first backward jump up to that jump.
fn first_loop(report: &Report) -> Vec<&str> {
    let asm = &report.compilations[0].asm;
    let body = (0..asm.len()).find_map(|end| {
        let target = asm[end].text.strip_prefix('j')?.split(' ').next_back();
        Some(asm[..end].iter().position(|line| line.label.as_deref() == target)?..=end)
    });
    asm[body.expect("a loop")].iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn numeric_loops_neither_call_nor_allocate() {
    for (start, step) in [("0", "(h * 31 + i) >>> 0"), ("0", "(h * 31 + i) | 0"), ("0.5", "h + i * 0.25")] {
        let source = format!(
            "function f(n) {{ let h = {start}; for (let i = 0; i < n; i++) h = {step}; return h; }}
            f(50); %OptimizeFunctionOnNextCall(f); f(3000000);"
        );
        let report = checked(&source, r#"{"listings": ["asm"]}"#);
        let body = first_loop(&report);
        assert!(body.len() <= 16 && !body.iter().any(|text| text.starts_with("call")), "{body:#?}");
        assert_eq!((report.statistics.collections, report.statistics.deopts), (0, 0), "{step}");
    }
}

#[test]
fn remarks_name_the_programs_variables() {
    let report = checked(&shift("n >= 0 && n < 32"), "{}");
    let remarks = &report.compilations[0].remarks;
    assert!(!remarks.is_empty() && !remarks.iter().any(|remark| remark.text.contains('{')), "{remarks:#?}");
}

#[test]
fn optimized_code_and_the_interpreter_have_the_same_maths() {
    let source = "function f(x, y) {
          return [Math.sin(x), Math.cos(x), Math.tan(x), Math.atan(x), Math.exp(x), Math.log(x), Math.atan2(x, y), Math.pow(x, y), x ** y, x % y];
        }
        const edges = [0.5, 0, -0, 1, -1, 2, 10, 308, 1e22, 5e-324, Infinity, -Infinity, NaN];
        for (const x of edges) for (const y of edges) console.log(...f(x, y));";
    checked(source, r#"{"tier": "eager"}"#);
}

#[test]
fn an_integer_is_clamped_without_a_float64() {
    let source = "function f(pixels, a, b) { pixels[0] = a + b; return pixels[0]; }
        const pixels = new Uint8ClampedArray(1);
        f(pixels, 1, 2); f(pixels, 3, 4); %OptimizeFunctionOnNextCall(f);
        console.log(f(pixels, 200, 100), f(pixels, 5, -9), f(pixels, 250, 5), f(pixels, 7, 0));";
    assert_eq!(checked(source, "{}").output, "255 0 255 7\n");
    let code = lowered(source, "");
    assert!(code.contains("Int32ToUint8Clamped") && !code.contains("Float64"), "{code}");
}

#[test]
fn the_tests_of_number_need_no_call() {
    for test in ["isFinite", "isInteger", "isNaN", "isSafeInteger"] {
        let source = format!(
            "function f(x) {{ return Number.{test}(x); }} f(1); f('a'); %OptimizeFunctionOnNextCall(f); f(0.5);"
        );
        let code = lowered(&source, "");
        assert!(code.contains("ObjectIs[Number]") && !code.contains("= Call "), "{code}");
    }
}

#[test]
fn the_sign_of_an_integer_needs_no_call_and_no_float64() {
    let source =
        "function f(x) { return Math.sign(x | 0); } f(1); f(2); %OptimizeFunctionOnNextCall(f); f(-3);";
    let code = lowered(source, "");
    assert!(!code.contains("= Call ") && !code.contains("Float64"), "{code}");
}

#[test]
fn an_element_is_built_in_only_if_it_can_never_change() {
    let reading = |table: &str| {
        let source = format!(
            "const table = {table}; const f = () => table[1]; f(); %OptimizeFunctionOnNextCall(f); f();"
        );
        lowered(&source, "")
    };
    for fixed in ["Object.freeze([5, 7])", "Object.freeze({ 1: 7 })", "'ab'"] {
        assert!(!reading(fixed).contains("Check") && !reading(fixed).contains("Generic"), "{fixed}");
    }
    assert!(reading("[5, 7]").contains("LoadElement"));
    for open in ["Object.seal([5, 7])", "Object.freeze([5, , 7])"] {
        assert!(reading(open).contains("Generic"), "{open}");
    }
}
