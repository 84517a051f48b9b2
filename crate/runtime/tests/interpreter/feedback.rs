//! What instructions record. Each runs often enough first to be quickened, since the fast loop must miss nothing.

use crate::Guest;
use bailout_bytecode::Opcode;
use bailout_runtime::feedback::{AccessFeedback, CallTarget, Feedback, KeyFeedback, Seen};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{ElementsKind, Site};

/// Of the first such instruction in `f`, which is called 20 times with `usual` and then once with `last`.
fn feedback(f: &str, opcode: Opcode, usual: &str, last: &str) -> Feedback {
    let mut guest =
        Guest::after(&format!("var f = {f}; for (let i = 0; i < 20; i++) f({usual}); f({last});"));
    let function = guest.function("f");
    let offset = guest
        .vm
        .bytecode(function)
        .instructions
        .iter()
        .position(|instruction| instruction.opcode() == opcode);
    guest.vm.feedback(Site { function, offset: offset.unwrap() as u32 })
}

fn access(f: &str, opcode: Opcode, usual: &str, last: &str) -> AccessFeedback {
    let Feedback::Access(access) = feedback(f, opcode, usual, last) else { panic!("no access") };
    access
}

#[test]
fn operators_record_operands_and_wide_results() {
    let wide = Seen::SMI | Seen::WIDE_RESULT;
    for (f, opcode, usual, last, seen) in [
        ("(a, b) => a + b", Opcode::Add, "1, 2", "3, 4", Seen::SMI),
        ("(a, b) => a + b", Opcode::Add, "1, 2", "2 ** 30 - 1, 1", wide),
        ("(a, b) => a + b", Opcode::Add, "1, 2", "1, 0.5", Seen::SMI | Seen::HEAP_NUMBER),
        ("(a, b) => a + b", Opcode::Add, "'a', 'b'", "1, 2", Seen::INTERNALIZED_STRING | Seen::SMI),
        ("(a, b) => a * b", Opcode::Multiply, "1, 2", "0, -1", wide),
        ("(a, b) => a / b", Opcode::Divide, "4, 2", "6, 3", Seen::SMI),
        ("(a, b) => a / b", Opcode::Divide, "4, 2", "1, 2", wide),
        ("(a, b) => a % b", Opcode::Modulus, "4, 2", "-4, 2", wide),
        ("(a, b) => a >>> b", Opcode::ShiftRightLogical, "4, 0", "-1, 0", wide),
        ("a => -a", Opcode::Negate, "1", "0", wide),
        ("(a, b) => a < b", Opcode::LessThan, "1, 2", "1, null", Seen::SMI | Seen::NULLISH),
        ("(a, b) => a === b", Opcode::StrictEqual, "{}, {}", "1, 1", Seen::RECEIVER | Seen::SMI),
    ] {
        assert_eq!(feedback(f, opcode, usual, last), Feedback::Operands(seen), "{f} with {last}");
    }
}

#[test]
fn code_that_never_ran_has_none() {
    assert_eq!(feedback("a => a && a + 1", Opcode::Add, "0", "0"), Feedback::None);
}

#[test]
fn the_fifth_shape_makes_a_site_megamorphic() {
    let usual = "{ ['k' + i % 4]: 1 }";
    assert_eq!(access("o => o.x", Opcode::GetNamed, usual, "{ ['k0']: 1 }").shapes.len(), 4);
    assert!(access("o => o.x", Opcode::GetNamed, usual, "{ x: 1 }").megamorphic);
}

#[test]
fn element_accesses_record_what_went_beyond_the_plain_case() {
    let load = |last| access("(a, i) => a[i]", Opcode::GetKeyed, "[1, , 3], 0", last);
    let flags = |access: AccessFeedback| (access.key, access.out_of_bounds, access.hole);
    assert_eq!(flags(load("[1, , 3], 2")), (KeyFeedback::Index, false, false));
    assert_eq!(flags(load("[1, , 3], 1")), (KeyFeedback::Index, false, true));
    assert_eq!(flags(load("[1, , 3], 3")), (KeyFeedback::Index, true, false));
    assert_eq!(load("[1, , 3], -1").key, KeyFeedback::Any);

    let store = |last| access("(a, i, v) => { a[i] = v; }", Opcode::SetKeyed, "[1], 0, 2", last);
    assert!(store("[1], 1, 2").out_of_bounds);
}

#[test]
fn a_cache_forgets_a_kind_of_array_for_a_more_general_one_but_not_for_a_narrower() {
    for (function, opcode) in [
        ("a => a[0]", Opcode::GetKeyed),
        ("a => a.length", Opcode::GetNamed),
        ("a => { a[0] = 1; }", Opcode::SetKeyed),
    ] {
        assert_eq!(access(function, opcode, "[1]", "[1.5]").shapes.len(), 1, "{function}");
        assert_eq!(access(function, opcode, "[1.5]", "[1]").shapes.len(), 2, "{function}");
    }
}

#[test]
fn calls_widen_from_a_closure_to_its_function_to_anything() {
    let target =
        |last| match feedback("(g => g()), make = () => () => 1, one = make()", Opcode::Call, "one", last) {
            Feedback::Call(call) if call.count == 21 => call.target,
            other => panic!("{other:?}"),
        };
    assert!(matches!(target("one"), CallTarget::Closure(_)));
    assert!(matches!(target("make()"), CallTarget::Function(_)));
    assert_eq!(target("make"), CallTarget::Any);
}

#[test]
fn arrays_are_born_with_the_kind_that_earlier_ones_came_to_need() {
    let literal = feedback("v => { const a = [1]; a[0] = v; }", Opcode::CreateArray, "0.5", "1");
    assert_eq!(literal, Feedback::ArrayLiteral(ElementsKind::PackedDouble));
    let source = "const make = () => new Array(3); make()[0] = 0.5; print(%HasDoubleElements(make()));";
    assert_eq!(Guest::new().run(source), "true\n");
}
