//! An ia32 emulator: a stepper and a translator to wasm. It knows bytes and memory, and nothing
//! of the language that was compiled into them.
//!
//! The embedder registers code with an [`Emulator`], and runs a [`Cpu`] on it. Guest code reaches
//! the embedder, its [`Host`], by going to an address in a range set aside for that.

mod code;
mod cpu;
mod decode;
mod emulator;
mod forms;
mod instruction;
mod memory;
mod stepper;
#[cfg(target_arch = "wasm32")]
mod tiering;
#[cfg(target_arch = "wasm32")]
mod translator;

use std::fmt;

pub use cpu::{Cpu, Flags, Gpr};
pub use emulator::Emulator;
pub use forms::is_supported;
pub use memory::PADDING;

/// The embedder: it owns the guest's memory and serves the host entry points.
pub trait Host {
    /// The guest's memory: a power of two of bytes, then [`PADDING`] more. Addresses wrap at that
    /// power of two. This is asked after every host call, so it should be cheap.
    fn memory(&mut self) -> &mut [u8];

    /// Called when `cpu.eip` has arrived at a host entry point. To return to the guest's caller,
    /// pop the return address into `cpu.eip`. The host may use the emulator in any way meanwhile.
    fn call(&mut self, cpu: &mut Cpu) -> Flow;

    /// Called before the instruction at a breakpoint, and before every one while single-stepping.
    fn breakpoint(&mut self, _cpu: &mut Cpu) -> Flow {
        Flow::Stop
    }
}

/// What the host wants next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

/// Which of the host's methods stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// [`Host::call`] did.
    Stopped,
    /// [`Host::breakpoint`] did. To get past the breakpoint, [`Emulator::step`] once.
    Breakpoint,
}

/// When a function is translated to wasm. Outside wasm it never is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Translate {
    Never,
    #[default]
    WhenHot,
    /// Before it first runs, to test the translator.
    Always,
}

/// Counts of the functions that became hot. Those not translated stay with the stepper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub translated: u32,
    /// The translator does not take such code.
    pub declined: u32,
    /// The wasm engine did not take the translation.
    pub failed: u32,
}

/// The guest did something that ends its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The instruction that could not be executed.
    pub address: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Undecodable,
    Unsupported,
    /// `eip` is neither a host entry point nor the start of a registered instruction.
    OutsideCode,
    /// Division by zero, or a quotient that does not fit.
    DivideError,
    /// `int3` or `ud2`.
    Trap,
    /// See [`Emulator::set_runaway_limit`].
    Runaway,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            FaultKind::Undecodable => "bytes that are no x86 instruction",
            FaultKind::Unsupported => "an instruction that the emulator does not support",
            FaultKind::OutsideCode => "a jump to where there is no instruction",
            FaultKind::DivideError => "a divide error",
            FaultKind::Trap => "a trap instruction",
            FaultKind::Runaway => "a loop that never calls the host",
        };
        write!(formatter, "{what} at {:#010x}", self.address)
    }
}

impl std::error::Error for Fault {}
