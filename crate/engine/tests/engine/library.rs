//! What the built-ins do that Node cannot record: limits, refusals and elements kinds.

use bailout_engine::report::Status;

use crate::{assert_mentions, run};

const INTERPRETER: &str = r#"{"tier": "interpreter"}"#;

#[track_caller]
fn output(source: &str) -> String {
    let report = run(source, INTERPRETER);
    assert_eq!(report.status, Status::Ok, "{:?}", report.error);
    report.output
}

#[test]
fn what_is_left_out_is_refused_by_name_where_it_is_reached() {
    for (expression, name) in [
        ("Buffer.from('a')", "Buffer"),
        ("new Intl.Collator()", "Intl"),
        ("%Frobnicate(1)", "%Frobnicate"),
        ("require('fs')", "require(\"fs\")"),
        ("(1).toLocaleString('de-DE')", "de-DE"),
        ("(1).toLocaleString('en-US', { style: 'percent' })", "style"),
        ("'я'.localeCompare('a')", "localeCompare"),
    ] {
        let report = run(&format!("console.log(1);\ntry {{ {expression}; }} catch {{}}"), INTERPRETER);
        assert_eq!((report.status, report.output.as_str()), (Status::Refused, "1\n"), "{expression}");
        let error = report.error.unwrap();
        assert_mentions(&error.message, &[name, "not supported"]);
        assert_eq!(error.range.unwrap().line, 2);
    }
}

#[test]
fn what_is_left_out_may_stand_in_the_text_and_be_asked_for() {
    let source = "function never() { require('fs'); %Frobnicate(); new WebAssembly.Module() }
        function crypto() { try { return require('crypto') } catch (error) { return error.code } }
        print(typeof Buffer, typeof window, typeof WebAssembly, typeof Intl, 'fetch' in globalThis, crypto())";
    assert_eq!(output(source), "undefined undefined undefined undefined false MODULE_NOT_FOUND\n");
}

#[test]
fn a_program_may_define_what_is_left_out() {
    assert_eq!(
        output("class Promise { x = 1 } function Proxy() { return 2 } print(new Promise().x, Proxy())"),
        "1 2\n"
    );
}

#[test]
fn long_work_in_built_ins_meets_the_time_limit() {
    for source in [
        "Array.prototype.findLast.call({ length: 2 ** 53 }, (x) => x)",
        "const holes = new Array(1e7); for (;;) holes.join('')",
        "const array = new Array(1e7).fill(0); for (;;) array.indexOf(1)",
        "const array = new Float64Array(1e7); for (;;) array.fill(1)",
        "const text = 'a'.repeat(1e7); text.indexOf(text.slice(5e6) + 'b')",
        "const text = 'a'.repeat(1e7); for (;;) text.slice(1)",
        "const text = '€'.repeat(1e7); for (;;) decodeURI(encodeURI(text))",
    ] {
        let report = run(source, r#"{"tier": "interpreter", "timeout": 0.2}"#);
        assert_mentions(&report.error.unwrap().message, &["time limit"]);
    }
}

#[test]
fn huge_strings_meet_the_memory_limit() {
    for source in [
        "'x'.repeat(2 ** 28)",
        "new Array(300).fill('x'.repeat(1e6)).join()",
        "let text = 'x'; for (let i = 0; i < 28; i++) text += text; console.log(text)",
    ] {
        assert_mentions(&run(source, INTERPRETER).error.unwrap().message, &["memory limit"]);
    }
}

#[test]
fn a_huge_array_is_printed_in_part() {
    assert_mentions(&output("console.log(new Uint8Array(1e8))"), &["... 99999900 more items"]);
}

#[test]
fn deep_structures_throw_a_range_error() {
    let source = "let deep = []; for (let i = 0; i < 1e5; i++) deep = [deep];
        for (const walk of [
            () => JSON.stringify(deep),
            () => JSON.parse('['.repeat(1e5) + ']'.repeat(1e5), (key, value) => value),
            () => deep.join(),
            () => deep.flat(Infinity),
            () => console.dir(deep, { depth: null }),
        ]) try { walk(); } catch (error) { print(error.name); }";
    assert_eq!(output(source), "RangeError\n".repeat(5));
}

#[test]
fn a_weak_map_lets_its_entries_die() {
    let fill = |class| {
        let source = format!(
            "const map = new {class}(); for (let i = 0; i < 400; i++) {{ const key = {{}}; map.set(key, [key, new Uint8Array(1 << 20)]); }}"
        );
        run(&source, INTERPRETER).status
    };
    assert_eq!((fill("WeakMap"), fill("Map")), (Status::Ok, Status::Limit));
}

/// The expected kinds are those of Node 20.
#[test]
fn methods_keep_elements_kinds() {
    let source = "const kind = (array) => (%HasHoleyElements(array) ? 'holey ' : '') +
            (%HasSmiElements(array) ? 'smi' : %HasDoubleElements(array) ? 'double' : 'object');
        print([
            [1, 2].map((x) => x * 2), [1, 2].map((x) => x / 4), [1.5, 2].slice(1), [1].concat([2.5]),
            new Array(2).fill(0), new Array(2).fill(0.5), [1, 2].fill('a'), [1, 2].filter((x) => x > 1),
        ].map(kind).join());";
    assert_eq!(output(source), "smi,double,double,double,holey smi,holey double,object,smi\n");
}

#[test]
fn a_sorted_copy_may_have_more_elements_than_a_call_has_arguments() {
    let source =
        "const list = new Array(1100000).fill(undefined); list[5] = 1; console.log(list.toSorted()[0]);";
    assert_eq!(output(source), "1\n");
}

#[test]
fn a_deep_chain_of_proxies_throws_a_range_error() {
    let source = "const forwarding = {};
        for (const trap of Object.getOwnPropertyNames(Reflect)) forwarding[trap] = Reflect[trap];
        const operations = [(p) => p.x, (p) => p.x = 1, (p) => 'x' in p, (p) => delete p.x, Object.keys, Object.getPrototypeOf, Object.freeze, (p) => p(), (p) => new p];
        const thrown = new Set();
        for (const wrap of [(p) => new Proxy(p, {}), (p) => new Proxy(p, forwarding), (p) => new Proxy(function () {}, p)]) {
          let proxy = function () {};
          for (let i = 0; i < 2e5; i++) proxy = wrap(proxy);
          for (const operation of operations) try { thrown.add(operation(proxy)); } catch (error) { thrown.add(error.name); }
        }
        const target = {}, circular = new Proxy(target, {}), endless = new Proxy({}, { getPrototypeOf: () => endless });
        Object.setPrototypeOf(target, circular);
        for (const operation of [() => target.x, () => target.x = 1, () => 'x' in target, () => endless instanceof Map, () => { for (const key in circular); }])
          try { thrown.add(operation()); } catch (error) { thrown.add(error.name); }
        console.log(thrown);";
    assert_eq!(output(source), "Set(1) { 'RangeError' }\n");
}

#[test]
fn a_function_that_uses_a_proxy_keeps_its_optimized_code() {
    let source = "const proxy = new Proxy({ x: 1 }, { get: (target, key) => target[key] + 1 });
        function f(p) { p.y = p.x; return 'y' in p && p instanceof Object && p.y; }
        f(proxy); f(proxy); %OptimizeFunctionOnNextCall(f);
        print(f(proxy), f(proxy), %ActiveTierIsTurbofan(f));";
    let report = crate::checked(source, "{}");
    assert_eq!((report.output.as_str(), report.deopts.len()), ("3 3 true\n", 0));
}

#[test]
fn weak_references_let_their_targets_go_without_a_call_of_gc() {
    let source = "const cache = [];
        (function fill() { cache.push(new WeakRef(new Uint8Array(1 << 19))); if (cache.length < 900) setImmediate(fill);
          else print(cache.filter((reference) => reference.deref()).length); })();";
    for tier in [INTERPRETER, r#"{"tier": "eager"}"#] {
        assert_eq!(run(source, tier).output, "101\n");
    }
}
