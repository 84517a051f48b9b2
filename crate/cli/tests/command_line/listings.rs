//! What `--print` writes.

use bailout_engine::limits::MAX_LISTED_ROWS_ON_REQUEST;

use crate::{UINT32, UINT32_OUTPUT, bailout};

#[test]
fn prints_each_listing_to_standard_error() {
    for (listing, phrase) in [
        ("deopts", "not a Smi (eager) at 4:"),
        ("bytecode", "bytecode of mix"),
        ("ir", "remarks:"),
        ("lowered", "Int32Mul"),
        ("cps", "let prim"),
        ("asm", "imul"),
    ] {
        let outcome = bailout(&["run", "-", "--print", listing], UINT32);
        outcome.says(0, &[phrase]);
        assert_eq!(outcome.output, UINT32_OUTPUT);
    }
}

#[test]
fn listings_keep_to_their_limit_with_a_notice() {
    let branches = String::from_iter((0..7000).map(|n| format!("if (x === {n}) y++;\n")));
    let one_function = format!(
        "function f(x) {{ let y = 0; {branches} return y; }}
        for (let i = 0; i < 7000; i += 70) f(i); %OptimizeFunctionOnNextCall(f); f(0);"
    );
    let straight_code = format!("let x = 0; {}", "x++;".repeat(MAX_LISTED_ROWS_ON_REQUEST / 2));
    for (source, listings, still_shown) in [
        (&one_function, "ir", "Return"),
        (&one_function, "deopts,bytecode,ir,lowered,cps,asm", "cmp"),
        (&straight_code, "bytecode", "bytecode of"),
    ] {
        let outcome = bailout(&["run", "-", "--no-check", "--print", listings], source);
        let lines = outcome.errors.lines().count();
        // The titles, the notice and the verdict are no rows.
        assert!(lines <= MAX_LISTED_ROWS_ON_REQUEST + 20, "{lines} lines of {listings}");
        outcome.says(0, &["cut at their limit of 300000 rows", still_shown]);
    }
}
