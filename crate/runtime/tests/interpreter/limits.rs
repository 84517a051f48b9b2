//! The stack, the heap and the clock.

use crate::Guest;
use bailout_runtime::{Abrupt, Config, Stop};

#[test]
fn recursion_goes_ten_thousand_deep_through_every_kind_of_call() {
    let source = "
        const plain = n => n && 1 + plain(n - 1);
        const called = n => n && 1 + called.call(null, n - 1);
        const applied = n => n && 1 + applied.apply(null, [n - 1]);
        const spread = (...n) => n[0] && 1 + spread(...[n[0] - 1]);
        const bound = (n => n && 1 + bound(n - 1)).bind(null);
        const mapped = n => n && 1 + [n - 1].map(mapped)[0];
        class Node { constructor(n) { this.next = n > 1 && new Node(n - 1); } get depth() { return 1 + (this.next && this.next.depth); } }
        print(...[plain, called, applied, spread, bound, mapped].map(f => f(10000)), new Node(10000).depth);";
    assert_eq!(Guest::new().run(source), "10000 10000 10000 10000 10000 10000 10000\n");
}

#[test]
fn endless_recursion_is_a_range_error() {
    for endless in [
        "(function f() { f(); })()",
        "+{ valueOf() { return +this; } }",
        "Math.max.apply(null, { length: 2e6 })",
    ] {
        let mut guest = Guest::new();
        let printed =
            guest.run(&format!("try {{ {endless}; }} catch (error) {{ print(error.name, error.message); }}"));
        assert_eq!(printed, "RangeError Maximum call stack size exceeded\n");
        assert!(guest.vm.stack_overflowed());
    }
}

#[test]
fn short_lived_objects_need_little_memory() {
    let guest = Guest::after("let kept; for (let i = 0; i < 5e6; i++) kept = { i, half: [i / 2] };");
    assert!(guest.vm.heap_statistics().peak_bytes < 8 << 20, "{:?}", guest.vm.heap_statistics());
}

#[test]
fn shapes_names_and_host_data_are_collected() {
    let guest = Guest::after("for (let i = 0; i < 1e5; i++) { new (class { ['key' + i] = new Map(); })(); }");
    assert!(guest.vm.heap_statistics().live_bytes < 2 << 20, "{:?}", guest.vm.heap_statistics());
}

#[test]
fn a_full_heap_stops_the_run_past_any_handler() {
    let mut guest = Guest::new();
    let source = "const all = [];\ntry { for (;;) all.push(new Array(1e6)); } finally { print('caught'); }";
    assert_eq!(guest.try_run(source), Err(Abrupt::Stop));
    assert_eq!(guest.vm.stop_reason(), Some(&Stop::Memory));
    assert_eq!(guest.vm.position(guest.vm.stop_site().unwrap()).line, 2);
    assert_eq!(guest.output.take(), "");
}

#[test]
fn a_string_that_is_too_long_is_a_range_error() {
    let source = "let s = 'x'; try { for (;;) s += s; } catch (error) { print(error.message, s.length); }";
    assert_eq!(Guest::new().run(source), "Invalid string length 268435456\n");
}

#[test]
fn the_host_can_stop_any_loop() {
    for endless in
        ["for (;;);", "(function f() { try { f(); } finally { f(); } })()", "[...new Array(2 ** 32 - 1)]"]
    {
        let mut guest = Guest::with(Config::default(), 5);
        assert_eq!(guest.try_run(endless), Err(Abrupt::Stop), "{endless}");
        assert_eq!(guest.vm.stop_reason(), Some(&Stop::Host), "{endless}");
    }
}
