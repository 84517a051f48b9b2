//! Whole programs, run in the fast loop, on the slow path alone and under a collector that never rests.

use crate::Guest;
use bailout_runtime::{Address, Config, Moment, Observer, Result, Site, Vm};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Being observed keeps the interpreter out of its fast loop.
#[derive(Default)]
struct Log(RefCell<Vec<(u64, usize, u32)>>);

impl Observer for Log {
    fn observe(&self, vm: &mut Vm, _: Address, site: Site, moment: Moment) -> Result<()> {
        if moment == Moment::Before && self.0.borrow().len() < 1000 {
            self.0.borrow_mut().push((vm.ticks(), vm.frames().len(), site.offset));
        }
        Ok(())
    }
}

fn scripts_in(folder: &str) -> Vec<PathBuf> {
    let paths = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let scripts: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "js")).collect();
    assert!(!scripts.is_empty());
    scripts
}

/// Checks that all three ways print the same in the same number of ticks, and gives that.
fn run_every_way(source: &str) -> String {
    let mut observed = Guest::new();
    observed.vm.observe_from(0, Rc::new(Log::default()));
    let mut guests = [Guest::new(), observed, Guest::with(Config { gc_stress: true }, u32::MAX)];
    let [plain, slow, stressed] = guests.each_mut().map(|guest| (guest.run(source), guest.vm.ticks()));
    assert_eq!(plain, slow);
    assert_eq!(plain, stressed);
    assert_eq!(plain.1, guests[0].vm.interpreted_ticks());
    plain.0
}

#[test]
fn cases_print_their_results() {
    let results = |text: &str| {
        text.lines().filter(|line| !line.starts_with("optimized:")).map(str::to_owned).collect::<Vec<_>>()
    };
    for path in scripts_in("../../tests/cases") {
        let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
        let printed = run_every_way(&std::fs::read_to_string(&path).unwrap());
        assert_eq!(results(&printed), results(&expected), "{}", path.display());
    }
}

/// The `.out` files were recorded on Node 20 with `--allow-natives-syntax`.
#[test]
fn scripts_print_what_node_does() {
    for path in scripts_in("tests/scripts") {
        let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
        let printed = run_every_way(&std::fs::read_to_string(&path).unwrap());
        for (printed, expected) in printed.lines().zip(expected.lines()) {
            assert_eq!(printed, expected, "{}", path.display());
        }
        assert_eq!(printed.len(), expected.len(), "{}", path.display());
    }
}

#[test]
fn a_tick_is_a_function_entry_or_a_loop_header() {
    let guest = Guest::after("function f() {} for (let i = 0; i < 50000; i++) f();");
    assert_eq!(guest.vm.ticks(), 1 + 50_001 + 50_000);
}

#[test]
fn an_observer_sees_exactly_its_tick() {
    let (mut guest, log) = (Guest::new(), Rc::new(Log::default()));
    // The top level, 30,000 rounds of header and call, one more header, and then the call that is observed.
    guest.vm.observe_at(60_003, log.clone());
    guest.run("function f() { return 1; } for (let i = 0; i < 50000; i++) f();");
    let log = log.0.borrow();
    assert_eq!(log[0], (60_003, 2, 0));
    assert!(log.iter().all(|&(tick, ..)| tick == 60_003));
    assert_eq!(log.last().unwrap().1, 1);
}

#[test]
fn errors_know_where_they_come_from() {
    let mut guest = Guest::new();
    let source = "class Oops extends Error {}\r\nfunction inner() {\r\n  '😀'; return new Oops('no');\r\n}\r\nprint([1].map(inner)[0].stack);";
    assert_eq!(
        guest.run(source),
        "Error: no\n    at inner (test.js:3:16)\n    at Array.map (<anonymous>)\n    at Object.<anonymous> (test.js:5:7)\n"
    );
}

#[test]
fn later_scripts_see_and_clash_with_earlier_globals() {
    let mut guest =
        Guest::after("let a = 1; var b = 2; globalThis.c = 3; function read() { return c; } read(); read();");
    assert_eq!(guest.run("let c = 4; print(a, b, read(), globalThis.c)"), "1 2 4 3\n");
    for clash in ["var a", "let b", "const a = 1", "function c() {}"] {
        guest.try_run(clash).unwrap_err();
        let error = guest.vm.take_exception();
        assert!(guest.vm.display(error).ends_with("has already been declared"), "{clash}");
    }
}
