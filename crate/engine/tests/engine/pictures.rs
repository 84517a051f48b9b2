//! What the page draws from: words in memory, live ranges, and the names of rows and stack slots.

use bailout_engine::Report;
use bailout_engine::report::{DeoptKind, HeapBlock, LiveRange, Storage, WordKind};

use crate::{case, checked, row, run};

const MEMORY: &str = r#"{"listings": ["memory", "shapes"]}"#;
const RANGES: &str = r#"{"listings": ["asm", "live-ranges"], "step": 0}"#;

/// A run in which `value` is in the frame of a deopt, under the name `kept`.
fn keeping(value: &str, options: &str) -> Report {
    let source = format!(
        "function f(kept, n) {{ return [n * n, kept]; }}
        f(0, 1); f(0, 2); %OptimizeFunctionOnNextCall(f); f({value}, 1e5);"
    );
    checked(&source, options)
}

fn words(block: &HeapBlock) -> Vec<String> {
    let used = block.words.iter().filter(|word| !matches!(word.kind, WordKind::Shape | WordKind::Unused));
    used.map(|word| format!("+{} {} {}", word.offset, word.name, word.value)).collect()
}

#[test]
fn an_object_is_shown_with_its_box_and_its_property_array() {
    let report = keeping("Object.assign({ x: 3, half: 0.5 }, { p: 1, q: 2, r: -7 })", MEMORY);
    let deopt = &report.deopts[0];
    let [object, properties, boxed] = &deopt.memory[..] else { panic!("{:#?}", deopt.memory) };
    assert_eq!(object.address + 1, row(deopt, 0, "kept").word);
    let word = |block: &HeapBlock, name: &str| block.words.iter().find(|word| word.name == name).cloned();
    let [x, half, store] = ["x", "half", "(properties)"].map(|name| word(object, name).unwrap());
    assert_eq!((x.offset, &*x.bits, x.kind), (12, "0x00000006", WordKind::Smi));
    assert_eq!((half.target, store.target), (Some(boxed.address), Some(properties.address)));
    assert_eq!(word(boxed, "(value)").unwrap().bits, "0x3fe0000000000000");
    assert_eq!(word(properties, "r").unwrap().bits, "0xfffffff2");
}

#[test]
fn elements_are_shown_as_they_are_stored() {
    for (value, expected) in [
        ("[1.5, , 2]", &["+4 (capacity) 3", "+8 [0] 1.5", "+16 [1] a hole", "+24 [2] 2"][..]),
        ("['a', 7]", &["+4 (capacity) 2", "+8 [0] 'a'", "+12 [1] 7"]),
        ("new Int16Array([-2, 3])", &["+0 [0] -2", "+2 [1] 3"]),
    ] {
        assert_eq!(words(&keeping(value, MEMORY).deopts[0].memory[1]), expected, "{value}");
    }
    let long = &keeping("new Array(1000).fill(1)", MEMORY).deopts[0].memory[1];
    assert_eq!((long.size, long.words.len() - 2 + long.left_out as usize), (4008, 1000));
}

#[test]
fn any_kind_of_value_can_be_in_a_frame() {
    let values = "new Map([[1, 2]]), new Proxy({}, {}), new Error('e'), Object(1n), new ArrayBuffer(8), /x/,
        Object.freeze([1]), Object.assign([], { 1e7: 1 }), { get x() { throw 1; } }, (function* () {})(),
        (o => (o.o = o))({}), (o => (delete o.a, o))({ a: 1, b: 2 }), (function () { return arguments; })(1)";
    let source = format!(
        "function f(kept, n) {{ return n * 1 > 0 ? kept : 0; }}
        f(0, 1); f(0, 2); %OptimizeFunctionOnNextCall(f); for (const value of [{values}]) f(value, 3);"
    );
    let report = checked(&source, r#"{"listings": ["memory"], "deoptEvery": 1}"#);
    let with_object = report.deopts.iter().filter(|deopt| !deopt.memory.is_empty());
    assert_eq!(
        with_object
            .map(|deopt| deopt.memory[0].address + 1 == row(deopt, 0, "kept").word)
            .collect::<Vec<_>>(),
        [true; 13]
    );
}

#[test]
fn a_shape_has_an_example_before_and_after_collections() {
    for turns in [3, 400_000] {
        let source = format!(
            "const old = {{ kept: 21 }}; let last;
            for (let i = 1; i <= {turns}; i++) last = {{ turn: i }};
            last = null; console.log(old);"
        );
        let report = run(&source, MEMORY);
        assert_eq!(report.statistics.collections > 0, turns > 3);
        let example = |property: &str| {
            let shape = report.shapes.iter().find(|shape| shape.properties == [property]).unwrap();
            words(&shape.example[0]).pop().unwrap()
        };
        assert_eq!(
            [example("kept"), example("turn")],
            ["+12 kept 21".to_owned(), format!("+12 turn {turns}")]
        );
    }
}

#[test]
fn the_shapes_of_arrays_are_listed_only_if_the_program_has_such_an_array() {
    let kinds = |source| {
        run(source, MEMORY).shapes.into_iter().filter_map(|shape| shape.elements).collect::<Vec<_>>()
    };
    assert_eq!(kinds("1"), [""; 0]);
    assert_eq!(kinds("const list = [1.5, , 2];"), ["holey double elements"]);
}

#[test]
fn captured_variables_have_their_names() {
    let source = "function f(n) { let count = 7, rate = 0.5; const add = () => count++ + rate; add(); return n * n + count; }
        f(1); f(2); %OptimizeFunctionOnNextCall(f); f(1e5);";
    let report = checked(source, MEMORY);
    let deopt = &report.deopts[0];
    assert_eq!(row(deopt, 0, "(context)").value, "{ count: 8, rate: 0.5 }");
    let fields: Vec<&str> =
        deopt.objects.iter().flat_map(|object| &object.fields).map(|field| &*field.name).collect();
    assert!(fields.contains(&"count") && fields.contains(&"rate"), "{fields:?}");
    assert_eq!(words(&deopt.memory[0])[2..], ["+12 count 8", "+16 rate 0.5"]);
}

#[test]
fn a_run_that_does_not_ask_gets_neither_memory_nor_live_ranges() {
    let report = keeping("{ x: 1 }", r#"{"listings": ["asm", "shapes"]}"#);
    assert!(report.deopts[0].memory.is_empty() && report.compilations[0].live_ranges.is_empty());
    assert!(report.shapes.iter().all(|shape| shape.example.is_empty()));
}

const CROWDED: &str = "
    function step(x) { return x + 1; }
    %NeverOptimizeFunction(step);
    function f(n, k) {
        let a = k + 1, b = k + 2, c = k + 3, d = k + 4, e = k + 5, g = k + 6, h = k + 7, half = k / 2;
        for (let i = 0; i < n; i++) {
            a += b; b ^= c; c += d % 7; d ^= e; e += g; g ^= h; half *= 1.5;
            if (i & 1) h = step(h);
        }
        return k * k + a + b + c + d + e + g + h + half;
    }
    f(3, 1); f(4, 3); %OptimizeFunctionOnNextCall(f); f(3, 100001);";

fn holds_before(range: &LiveRange, pc: u32) -> bool {
    (range.first + u32::from(range.written)..=range.last).contains(&pc)
}

#[test]
fn every_place_that_a_deopt_table_reads_has_one_live_range_there() {
    let mut spilled = 0;
    for source in [CROWDED.to_owned(), case("first-uint32-in-frame"), case("lazy-result-in-use")] {
        for compilation in checked(&source, RANGES).compilations {
            for point in &compilation.points {
                let is_before = |pc: u32| pc < point.pc || (pc == point.pc && point.kind == DeoptKind::Eager);
                let pc = compilation.asm.iter().map(|line| line.pc).rfind(|&pc| is_before(pc)).unwrap();
                for value in point.frames.iter().flat_map(|frame| &frame.values) {
                    let is_spilled = value.location.starts_with("[ebp-") && value.location != "[ebp-4]";
                    if is_spilled || (value.storage == Storage::Register && !value.name.starts_with("result"))
                    {
                        let ranges = compilation.live_ranges.iter();
                        let here =
                            ranges.filter(|range| range.place == value.location && holds_before(range, pc));
                        assert_eq!(here.count(), 1, "{value:?} at {pc}");
                        spilled += usize::from(is_spilled);
                    }
                }
            }
        }
    }
    assert!(spilled > 20, "{spilled}");
}

#[test]
fn a_live_value_has_the_same_bits_in_all_its_places_for_as_long_as_it_lives() {
    let report = checked(CROWDED, RANGES);
    let ranges = &report.compilations[0].live_ranges;
    for name in ["a", "half", "i", "k"] {
        assert!(ranges.iter().any(|range| range.name.as_deref() == Some(name)), "{name}");
    }
    assert!(ranges.iter().all(|range| range.operator.as_deref() != Some("Phi") || range.name.is_some()));
    let (mut before, mut compared) = (Vec::<(&String, &String)>::new(), 0);
    for step in report.trace.iter().flat_map(|trace| &trace.before).filter(|step| step.compilation.is_some())
    {
        let live = ranges.iter().filter(|range| holds_before(range, step.position));
        let now = live.filter(|range| range.operator.as_deref() != Some("Phi")).filter_map(|range| {
            let cell = step.registers.iter().find(|cell| cell.place == range.place)?;
            // An operator of several instructions writes its result's register more than once.
            (range.first + 32 < step.position || !range.written)
                .then_some((range.value.as_ref()?, &cell.bits))
        });
        let now: Vec<_> = now.collect();
        for (value, bits) in &now {
            for (_, earlier) in before.iter().chain(&now).filter(|(other, _)| other == value) {
                assert_eq!(bits, earlier, "{value} at {}", step.position);
                compared += 1;
            }
        }
        before = now;
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn a_literal_in_a_frame_does_not_look_like_a_variable() {
    let source = "function f(h, n) { return [31 * (h + n), 'a' + h * n]; }
        f(1, 2); f(1, 2); %OptimizeFunctionOnNextCall(f); f(1e5, 1e5);";
    let report = checked(source, "{}");
    let rows = report.compilations[0].points.iter().flat_map(|point| &point.frames[0].values);
    let names: Vec<&str> = rows.map(|row| row.name.as_str()).collect();
    assert!(names.contains(&"(literal 31)") && names.contains(&"(literal 'a')"), "{names:?}");
    assert!(names.contains(&"31 * (h + n)") && !names.contains(&"31"), "{names:?}");
}

#[test]
fn inlined_steps_name_their_function_and_an_argument_keeps_its_name() {
    let source = "function square(n) { return n * n; }
        function f(a, b) { const copy = b; return square(a) + copy; }
        f(1, 2); f(1, 2); %OptimizeFunctionOnNextCall(f); f(1e5, 1e5);";
    let steps = checked(source, r#"{"step": 0}"#).trace.unwrap().before;
    let guard = &steps[steps.len() - 2];
    assert_eq!(guard.inlined.as_deref(), Some("square"));
    let slot = |place: &str| {
        let cell = guard.frame.iter().find(|cell| cell.place == place).unwrap();
        [cell.variable.clone().unwrap(), cell.aliases.join(", ")]
    };
    assert_eq!(slot("[ebp+12]"), ["(argument a)", "n in square"]);
    assert_eq!(slot("[ebp+16]"), ["(argument b)", "copy"]);

    let entry = steps.iter().rfind(|step| step.compilation.is_some() && step.position == 0).unwrap();
    assert!(entry.frame.is_empty() && entry.inlined.is_none(), "the caller's frame is not this function's");
}

#[test]
fn a_variable_never_has_two_values_in_one_step() {
    let source = "function f(a, b) { a = a + 1; const box = { half: b / 2 }; return a * a + box.half; }
        f(1, 3); f(1, 3); %OptimizeFunctionOnNextCall(f); f(1e5, 3);";
    let steps = checked(source, r#"{"step": 0}"#).trace.unwrap().before;
    let values_of = |name: &str| {
        let guard = &steps[steps.len() - 2];
        let cells =
            guard.registers.iter().chain(&guard.frame).filter(|cell| cell.variable.as_deref() == Some(name));
        cells.map(|cell| cell.value.clone().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!([values_of("a"), values_of("half in object #0")], [["100001"], ["1.5"]]);
}
