//! Built-ins that optimized code calls with no lazy deopt point.

use bailout_engine::Report;
use bailout_engine::report::DeoptKind;

use crate::{checked, reasons};

const LOWERED: &str = r#"{"listings": ["lowered"]}"#;

fn count(report: &Report, compilation: usize, operator: &str) -> usize {
    let lines = report.compilations[compilation].passes[0].blocks.iter().flat_map(|block| &block.lines);
    lines.filter(|line| line.text.split([' ', '[']).any(|word| word == operator)).count()
}

#[test]
fn a_loop_over_a_map_has_no_lazy_point_and_checks_its_shapes_once() {
    let source = "function tally(counts, seen, words) {
            for (let i = 0; i < words.length; i++) {
                const word = words[i];
                counts.set(word, counts.has(word) ? counts.get(word) + 1 : 1);
                seen.add(word);
            }
            return counts.get('a');
        }
        const run = () => tally(new Map(), new Set(), ['a', 'b', 'a', 'a']);
        run(); run(); %OptimizeFunctionOnNextCall(tally); console.log(run());";
    let report = checked(source, LOWERED);
    assert_eq!((report.output.as_str(), report.deopts.len()), ("3\n", 0));
    assert_eq!((count(&report, 0, "CallLeaf"), count(&report, 0, "Call")), (5, 0));
    // One for each of the three objects, and one after the loop, which may not have run.
    assert_eq!(count(&report, 0, "CheckMaps"), 4);
    assert!(report.compilations[0].points.iter().all(|point| point.kind != DeoptKind::Lazy));
}

#[test]
fn a_call_that_would_run_javascript_deoptimizes_first_and_is_an_ordinary_one_next_time() {
    let source = "function f(text, from) { return text.at(from); }
        let conversions = 0;
        const index = { valueOf() { return ++conversions; } };
        f('abc', 1); f('abc', 2); %OptimizeFunctionOnNextCall(f);
        console.log(f('abc', 0), f('abc', index));
        %OptimizeFunctionOnNextCall(f);
        console.log(f('abc', index), conversions);";
    let report = checked(source, LOWERED);
    assert_eq!((report.output.as_str(), reasons(&report)), ("a b\nc 2\n", vec!["wrong instance type"]));
    assert_eq!([0, 1].map(|compilation| count(&report, compilation, "CallLeaf")), [1, 0]);
}

#[test]
fn a_call_that_would_throw_does_so_in_the_interpreter() {
    let source = "function f(map) { try { return Map.prototype.get.call(map, 1); } catch (error) { return error.name; } }
        const map = new Map([[1, 'one']]);
        f(map); f(map); %OptimizeFunctionOnNextCall(f); console.log(f(map), f({}));";
    let report = checked(source, LOWERED);
    assert_eq!((report.output.as_str(), count(&report, 0, "CallLeaf")), ("one TypeError\n", 1));
}

#[test]
fn what_the_interpreter_has_seen_declined_costs_no_deopt() {
    let source = "function f(x) { return Math.cbrt(x); }
        f('8'); f(8); %OptimizeFunctionOnNextCall(f); console.log(f('27'));";
    let report = checked(source, "{}");
    assert_eq!((report.output.as_str(), report.deopts.len()), ("3\n", 0));
}

#[test]
fn values_in_registers_outlive_a_leaf_that_allocates() {
    let source = "function f(map, n) {
            let text = '', sum = 0.5;
            for (let i = 0; i < n; i++) {
                const item = { i };
                map.set(i, item);
                text = 'abcdefghijklmnopqrstuvwxyz'.slice(i % 9);
                sum += item.i + map.get(i >> 1).i;
            }
            return text + sum;
        }
        f(new Map(), 2); f(new Map(), 2); %OptimizeFunctionOnNextCall(f); console.log(f(new Map(), 100));";
    for options in [r#"{"gcStress": true}"#, r#"{"deoptEvery": 7}"#] {
        assert_eq!(checked(source, options).output, "abcdefghijklmnopqrstuvwxyz7400.5\n");
    }
}
