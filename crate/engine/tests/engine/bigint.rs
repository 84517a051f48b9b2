//! BigInts under the limits, and the bets that optimized code makes on them.

use bailout_engine::report::Status;

use crate::{assert_mentions, checked, run};

/// `f` is optimized for the first arguments, and then called with the second.
fn surprise(expression: &str, familiar: &str, surprising: &str) -> String {
    format!(
        "function f(a, b) {{ return {expression}; }}
        function attempt(a, b) {{ try {{ return f(a, b); }} catch (error) {{ return error.name; }} }}
        %NeverOptimizeFunction(attempt);
        attempt({familiar}); %OptimizeFunctionOnNextCall(f); attempt({familiar});
        print(attempt({surprising})); %OptimizeFunctionOnNextCall(f); attempt({surprising});"
    )
}

/// The reasons are those of Node 20. The second compilation has learnt from the deopt.
#[test]
fn each_bet_fails_once_for_the_reason_that_v8_gives() {
    for (expression, familiar, surprising, reason, output, words) in [
        ("a + b", "5n, 3n", "5, 3", "Smi", "8", "BigInt"),
        ("a + b", "5n, 3n", "'x', 'y'", "wrong instance type", "xy", "BigInt"),
        ("a + b", "5n, 3n", "2n ** 64n, 1n", "not a BigInt64", "18446744073709551617", "64 bits"),
        ("a + b", "5n, 3n", "2n ** 63n - 1n, 1n", "overflow", "9223372036854775808", "64 bits"),
        ("a - b", "5n, 3n", "-(2n ** 63n), 1n", "overflow", "-9223372036854775809", "64 bits"),
        ("a * b", "5n, 3n", "2n ** 32n, 2n ** 32n", "overflow", "18446744073709551616", "64 bits"),
        ("a / b", "5n, 3n", "5n, 0n", "division by zero", "RangeError", "0n"),
        ("a % b", "2n ** 70n, 3n", "5n, 0n", "division by zero", "RangeError", "0n"),
        ("a << b", "5n, 3n", "1n, 2n ** 40n", "BigInt too big", "RangeError", "1099511627776n"),
        ("a < b", "5n, 3n", "1n, 2n ** 64n", "not a BigInt64", "true", "64 bits"),
        ("a === b", "2n ** 70n, 3n", "1.5, 1.5", "wrong instance type", "true", "BigInt"),
        ("a * b", "5, 3", "5n, 3n", "not a Smi", "15", "5n"),
        ("a * b", "0.5, 3", "5n, 3n", "not a Number or Oddball", "15", "5n"),
    ] {
        let report = checked(&surprise(expression, familiar, surprising), "{}");
        let reasons: Vec<&str> = report.deopts.iter().map(|deopt| deopt.reason.as_str()).collect();
        assert_eq!(
            (&reasons[..], report.output.trim()),
            (&[reason][..], output),
            "{expression} on {surprising}"
        );
        assert_mentions(&report.deopts[0].explanation, &[words]);
    }
}

#[test]
fn arithmetic_on_objects_may_give_a_bigint() {
    let familiar = "{ valueOf: () => 2 }, { valueOf: () => 3 }";
    let expression = "[typeof (a * b), typeof (a | b), typeof -a, typeof a++].join()";
    let report = checked(&surprise(expression, familiar, "Object(2n), Object(3n)"), "{}");
    assert_eq!(report.output, "bigint,bigint,bigint,bigint\n");
}

#[test]
fn a_bigint_has_at_most_two_million_bits() {
    let source = "const most = 2n ** 21n, largest = (1n << most - 1n) - 1n + (1n << most - 1n);
        print(largest.toString(16).length);
        for (const f of [() => largest + 1n, () => largest * 2n, () => 3n ** most, () => 1n << most,
            () => BigInt.asUintN(2 ** 40, -1n), () => BigInt('9'.repeat(1e7))])
            try { f(); } catch (error) { print(error.message); }";
    assert_eq!(run(source, "{}").output, format!("524288\n{}", "Maximum BigInt size exceeded\n".repeat(6)));
}

#[test]
fn long_arithmetic_meets_the_limits_of_time_and_memory() {
    for (body, timeout, limit) in [
        ("big * big", 0.2, "time limit"),
        ("`${big}`", 0.2, "time limit"),
        ("7n ** 100000n", 0.2, "time limit"),
        ("kept.push(big + 1n)", 0.0, "memory limit"),
    ] {
        let source = format!("const big = 3n ** 100000n, kept = []; for (;;) {body};");
        let report = run(&source, &format!(r#"{{"timeout": {timeout}}}"#));
        assert_eq!(report.status, Status::Limit, "{body}");
        assert_mentions(&report.error.unwrap().message, &[limit]);
    }
}
