//! The runtime without an optimizing tier.

mod feedback;
mod limits;
mod programs;
mod speculation;

use bailout_runtime::{Abrupt, Config, FunctionId, Host, Stream, Value, Vm};
use std::cell::RefCell;
use std::rc::Rc;

struct Recorder {
    output: Rc<RefCell<String>>,
    polls_left: u32,
}

impl Host for Recorder {
    fn write(&mut self, _: Stream, text: &str) {
        self.output.borrow_mut().push_str(text);
    }

    fn now(&mut self) -> f64 {
        0.0
    }

    fn date_now(&mut self) -> f64 {
        0.0
    }

    fn should_stop(&mut self) -> bool {
        self.polls_left = self.polls_left.saturating_sub(1);
        self.polls_left == 0
    }
}

struct Guest {
    vm: Vm,
    output: Rc<RefCell<String>>,
}

impl Guest {
    fn with(config: Config, polls_left: u32) -> Guest {
        let output = Rc::default();
        Guest { vm: Vm::new(Box::new(Recorder { output: Rc::clone(&output), polls_left }), config), output }
    }

    fn new() -> Guest {
        Guest::with(Config::default(), u32::MAX)
    }

    fn after(source: &str) -> Guest {
        let mut guest = Guest::new();
        guest.run(source);
        guest
    }

    fn try_run(&mut self, source: &str) -> Result<Value, Abrupt> {
        let script = bailout_bytecode::compile(source, Default::default()).unwrap();
        let top_level = self.vm.load_script("test.js", source, script);
        self.vm.run_script(top_level)
    }

    /// Gives what the script printed.
    #[track_caller]
    fn run(&mut self, source: &str) -> String {
        if self.try_run(source).is_err() {
            let (exception, line) =
                (self.vm.take_exception(), self.vm.throw_site().map(|site| self.vm.position(site).line));
            panic!(
                "{} at line {line:?} ({:?}) in\n{source}",
                self.vm.display(exception),
                self.vm.stop_reason()
            );
        }
        self.output.take()
    }

    fn global(&mut self, name: &str) -> Value {
        let key = self.vm.key(name).unwrap();
        self.vm.get(self.vm.realm.global, key).unwrap()
    }

    fn function(&mut self, name: &str) -> FunctionId {
        let closure = self.global(name);
        self.vm.function_of(closure).unwrap()
    }
}
