use crate::{compile, refusal};
use bailout_bytecode::{Options, RefusalKind};

#[track_caller]
fn assert_refused(source: &str, kind: RefusalKind, message: &str, culprit: &str) {
    let refusal = refusal(source);
    assert_eq!(refusal.kind, kind, "{refusal:?}");
    assert!(refusal.message.contains(message), "{refusal:?}");
    assert_eq!(refusal.span.start as usize, source.rfind(culprit).unwrap(), "{refusal:?}");
}

#[test]
fn unsupported_features_are_named_at_their_position() {
    for (source, name, culprit) in
        [("{ using x = f(); }", "`using`", "using"), ("1; @sealed class A {}", "Decorators", "@")]
    {
        assert_refused(source, RefusalKind::Unsupported, name, culprit);
    }
}

#[test]
fn the_first_unsupported_feature_is_the_one_reported() {
    assert_refused("@a class A {} { using x = f(); }", RefusalKind::Unsupported, "Decorators", "@");
}

#[test]
fn early_errors_point_at_the_mistake() {
    for (source, message, culprit) in [
        ("let a = (1 +);", "Unexpected token", ")"),
        ("let a; let a;", "already been declared", "a"),
        ("while (x) { break outer; }", "label", "outer"),
        ("'use strict'; var static;", "reserved", "static"),
        ("class A { m() { this.#x; } }", "#x", "#x"),
        ("é = '😀'; return;", "return", "return"),
    ] {
        assert_refused(source, RefusalKind::Syntax, message, culprit);
    }
}

#[test]
fn a_script_with_the_syntax_of_a_module_says_so() {
    for (source, culprit) in [
        ("1; import x from 'y'", "import"),
        ("1; export {}", "export"),
        ("f(import.meta)", "import"),
        ("1; await f()", "await"),
    ] {
        assert_refused(source, RefusalKind::ModuleSyntax, culprit, culprit);
    }
}

#[test]
fn a_native_that_programs_lack_is_refused_when_it_is_reached() {
    for source in ["f(%Frobnicate(1))", "f(%CreateTypeError('x'))", "f(%Call(g, null))"] {
        let listing = compile(source).to_string();
        assert!(listing.contains("Refuse") && listing.contains("The native function %"), "{listing}");
    }
}

#[test]
fn built_ins_may_call_any_intrinsic() {
    let source = "(f, x) => { if (!%IsCallable(f)) throw %CreateTypeError('no'); return %Call(f, x, 1); }";
    let listing = bailout_bytecode::compile(source, Options { builtin: true }).unwrap().to_string();
    assert!(
        listing.contains("TestTypeOf r0, a0, function") && listing.contains("CallMethod r0, a0, a1, (r1)")
    );
}

#[test]
fn a_file_as_editors_save_it_compiles_the_same() {
    let clean = "const s = `a\nb`;\nfunction f() {\n  return s + 'x\\\ny';\n}\n";
    let listing = compile(clean).to_string();
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace("  ", "\t"),
        format!("\u{feff}{clean}"),
        format!("#!/usr/bin/env node ((('\n{clean}"),
    ] {
        assert_eq!(compile(&saved).to_string(), listing, "{saved:?}");
    }
}
