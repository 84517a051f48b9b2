//! Time that grows with the job, and host memory that counts against the limit. Nothing here is
//! timed: `cargo xtask bench scaling` gives the ratios.

use bailout_engine::Report;
use bailout_engine::report::Status;

use crate::{assert_mentions, run};

/// The expected outputs are those of Node 20.
#[track_caller]
fn prints(source: &str, expected: &str) -> Report {
    let report = run(source, r#"{"timeout": 300}"#);
    assert_eq!(
        (report.status, report.output.as_str()),
        (Status::Ok, expected),
        "{:?} in {source}",
        report.error
    );
    report
}

#[test]
fn eating_a_string_does_not_copy_the_rest() {
    for cut in ["s.slice(i + 1)", "s.substring(i + 1)", "s.substr(i).trimStart()", "s.replace('word ', '')"] {
        let source = format!(
            "let s = 'word '.repeat(100000), letters = 0;
            while (s) {{ const i = s.indexOf(' '); letters += s[0] === 'w' ? i : 0; s = {cut}; }}
            console.log(letters);"
        );
        // Copies would fill the heap 200 times.
        assert!(prints(&source, "400000\n").statistics.collections < 5, "{cut}");
    }
}

#[test]
fn short_parts_and_keys_do_not_keep_their_text_alive() {
    let source = "const words = [], keys = {};
        for (let i = 0; i < 200; i++) { const text = `${i},`.repeat(4e5); words.push(text.slice(0, 20)); keys[text.slice(0, 100)] = i; }
        console.log(words.length, Object.keys(keys).length);";
    prints(source, "200 200\n");
}

#[test]
fn deleted_indices_are_given_back() {
    for container in ["{}", "[]"] {
        let source = format!(
            "const pending = {container};
            let total = 0;
            for (let id = 0; id < 100000; id++) {{ pending[id] = 1; if (id > 5) delete pending[id - 5]; total += Object.keys(pending).length; }}
            console.log(total, %HasDictionaryElements(pending));"
        );
        prints(&source, "599985 true\n");
    }
}

/// Walking every index would take minutes for each call, as it does in Node.
#[test]
fn methods_skip_the_holes_of_a_huge_array() {
    let source = "const make = () => Object.assign([], { 1: 'a', 2e9: 'b', 4e9: 'c' });
        const list = make(), same = (x) => x, keys = (object) => Object.keys(object).join();
        list.forEach(same);
        print(keys(list.map(same)), list.filter(same), list.every(same), list.some((x) => !x), list.flatMap(() => list).length);
        print(list.reduce((a, b) => a + b), list.reduceRight((a, b) => a + b), list.flat(), list.join(''));
        print(list.indexOf('c'), list.lastIndexOf('a'), list.includes(NaN), keys(list.slice(2)), keys([0].concat(list)));
        for (const change of ['reverse', 'sort', 'shift', 'unshift', 'splice', 'copyWithin']) {
          const changed = make();
          changed[change](...({ unshift: [0], splice: [0, 3e9], copyWithin: [0, 2e9] }[change] ?? []));
          print(keys(changed));
        }
        print([].indexOf.call({ length: 2 ** 53, [2 ** 50]: 1 }, 1));";
    let expected = "1,2000000000,4000000000 a,b,c true false 9\nabc cba a,b,c abc\n\
        4000000000 1 false 1999999998,3999999998 0,2,2000000001,4000000001\n\
        0,2000000000,3999999999\n0,1,2\n0,1999999999,3999999999\n0,2,2000000001,4000000001\n1000000000\n\
        0,2000000000,4000000000\n1125899906842624\n";
    prints(source, expected);
}

/// With an assumption for each name and each prototype, this would take hundreds of gigabytes.
#[test]
fn a_long_chain_of_prototypes_takes_little() {
    let source = "let scope = { v: 1, set watched(value) { console.log(value); } };
        for (let i = 0; i < 100000; i++) { scope = Object.create(scope); scope['k' + i] = i; }
        scope.watched = 'set';
        console.log(scope.v, scope.k7, scope.absent);";
    prints(source, "set\n1 7 undefined\n");
}

#[test]
fn labels_share_their_pieces() {
    prints(
        "const s = 'a'.repeat(1e7); for (let i = 0; i < 30; i++) console.time(i + s); console.log('done')",
        "done\n",
    );
}

#[test]
fn host_memory_meets_the_memory_limit() {
    for source in [
        "for (let i = 0; i < 100; i++) console.time(`${i},`.repeat(2e6))",
        // Each shape branches off a long chain, and copies its table.
        "const kept = [], add = (o, key) => Object.defineProperty(o, key, { value: 0, writable: true, enumerable: true, configurable: true });
        for (let i = 0; i < 120; i++) {
          const base = {};
          for (let j = 0; j < 120; j++) add(base, `k${i + j}`);
          for (let j = 0; j < 500; j++) kept.push(add({ ...base }, `z${j}`));
        }",
        "const s = 'a'.repeat(2e7), f = (n) => [s, { toString: () => (n ? f(n - 1) : '').length }].join(); f(20)",
        "const s = 'a'.repeat(2e7), f = (n) => JSON.stringify([s, { toJSON: () => n && f(n - 1).length }]); f(20)",
        "const kept = new Uint8Array(2e8), s = 'a'.repeat(9999), fill = (x) => new Array(100).fill(x); gc(); console.log(fill(fill(fill(s))))",
        "Object.keys(new Uint8Array(1e8))",
        "Array.prototype.sort.call(new Uint8Array(2e8))",
    ] {
        let report = run(source, r#"{"tier": "interpreter", "timeout": 300}"#);
        assert_mentions(&report.error.expect(source).message, &["memory limit"]);
    }
}
