//! Runs scripts in the interpreter alone: `cargo run --example interpret -- [--gc-stress] FILE...`

use bailout_runtime::{Abrupt, Config, Host, Stream, Vm};
use std::process::ExitCode;
use std::time::{Instant, UNIX_EPOCH};

struct Terminal {
    started: Instant,
}

impl Host for Terminal {
    fn write(&mut self, stream: Stream, text: &str) {
        match stream {
            Stream::Output => print!("{text}"),
            Stream::Error => eprint!("{text}"),
        }
    }

    fn now(&mut self) -> f64 {
        self.started.elapsed().as_secs_f64() * 1000.0
    }

    fn date_now(&mut self) -> f64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64
    }

    fn should_stop(&mut self) -> bool {
        false
    }
}

fn main() -> ExitCode {
    let (flags, paths): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word == "--gc-stress");
    let mut vm =
        Vm::new(Box::new(Terminal { started: Instant::now() }), Config { gc_stress: !flags.is_empty() });
    for path in paths {
        if let Err(message) = run(&mut vm, &path) {
            eprintln!("{path}: {message}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn run(vm: &mut Vm, path: &str) -> Result<(), String> {
    let source = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
    let script = bailout_bytecode::compile(&source, Default::default()).map_err(|refusal| refusal.message)?;
    let top_level = vm.load_script(path, &source, script);
    vm.run_script(top_level).map(|_| ()).map_err(|abrupt| match abrupt {
        Abrupt::Stop => format!("{:?}", vm.stop_reason()),
        Abrupt::Throw => {
            let line = vm.throw_site().map_or(0, |site| vm.position(site).line);
            let exception = vm.take_exception();
            format!("line {line}: Uncaught {}", vm.display(exception))
        }
    })
}
