//! Each test warms up a function `f` in the interpreter, and shows the graph that one pass leaves
//! and what it remarked. `UPDATE_EXPECT=1 cargo test` rewrites the snapshots.

mod building;
mod cleaning;
mod cost;
mod lowering;
mod memory;
mod typing;

use bailout_optimizer::{Budget, Failure, History, Optimization, Pass, Record, Request, Settings, optimize};
use bailout_runtime::{Config, Host, Stream, Vm};
use bailout_speculation::Broker;

struct Silent;

impl Host for Silent {
    fn write(&mut self, _: Stream, _: &str) {}

    fn now(&mut self) -> f64 {
        0.0
    }

    fn date_now(&mut self) -> f64 {
        0.0
    }

    fn should_stop(&mut self) -> bool {
        false
    }
}

fn compile(source: &str, disabled: &[Optimization]) -> Record {
    let settings = Settings {
        disabled: disabled.to_vec(),
        listings: true,
        continuations: true,
        verify_each_pass: true,
        ..Settings::default()
    };
    compile_with(source, &settings, || false).0.unwrap()
}

/// Also gives the steps that it took.
fn compile_with(
    source: &str,
    settings: &Settings,
    should_stop: fn() -> bool,
) -> (Result<Record, Failure>, u64) {
    let mut vm = Vm::new(Box::new(Silent), Config::default());
    let script = bailout_bytecode::compile(source, Default::default()).unwrap();
    let top_level = vm.load_script("test.js", source, script);
    vm.run_script(top_level).unwrap();
    let function = vm.user_functions().into_iter().find(|&id| Broker::bytecode(&vm, id).name == "f").unwrap();
    let budget = Budget::new(Broker::bytecode(&vm, function).instructions.len(), should_stop);
    let request = Request {
        function,
        osr: None,
        closure: None,
        settings,
        history: &History::default(),
        budget: &budget,
    };
    (optimize(&mut vm, request).map(|optimized| optimized.record), budget.spent())
}

/// The graph after a pass, frame states included.
fn with_states(pass: Pass, source: &str) -> String {
    render(&compile(source, &[]), pass, true)
}

fn after(pass: Pass, source: &str) -> String {
    after_without(pass, &[], source)
}

fn after_without(pass: Pass, disabled: &[Optimization], source: &str) -> String {
    render(&compile(source, disabled), pass, false)
}

fn render(record: &Record, pass: Pass, states: bool) -> String {
    let shown = if pass == Pass::Uint32 { Pass::Lowering } else { pass };
    let (_, listing) = record.listings.iter().find(|listing| listing.0 == shown).unwrap();
    let mut text = String::new();
    for block in &listing.blocks {
        text += &format!("{}\n", block.heading);
        for line in &block.lines {
            let operator = line.operator.as_deref().unwrap();
            if states {
                text += &format!("  {}\n", line.text);
            } else if !operator.contains("State")
                && !["Tick", "Callee", "LoopEntry", "VirtualObject"].contains(&operator)
            {
                text += &format!("  {}\n", line.text.split("  state").next().unwrap());
            }
        }
    }
    for remark in record.remarks.iter().filter(|remark| remark.pass == pass) {
        text += &format!("// {}\n", remark.text);
    }
    // A shape's number depends on how many the built-ins have made.
    let parts = text.split("shape#").map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit()));
    parts.collect::<Vec<_>>().join("shape")
}
