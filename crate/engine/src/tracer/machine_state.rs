//! The registers and the stack at one x86 instruction, labelled by variable.
//!
//! Only a deopt table says which variable is where, and only at its points. So a label starts at a
//! point, and spreads to the steps before and after for as long as the bits stay the same.

use bailout_codegen::{Line, Location, Point, PointKind};
use bailout_emulator::{Cpu, Flags, Gpr};
use bailout_heap::layout::{WORD, frame};
use bailout_heap::{Address, Value};
use bailout_runtime::Vm;
use bailout_runtime::speculation::Broker;
use rustc_hash::FxHashMap;

use crate::jit::Installed;
use crate::journal::rows;
use crate::program::Program;
use crate::report::{Cell, MachineType, Step};
use crate::wording;

pub const MAX_CELLS: usize = 64;

const FLAG_NAMES: [(Flags, &str); 5] = [
    (Flags::CARRY, "CF"),
    (Flags::PARITY, "PF"),
    (Flags::ZERO, "ZF"),
    (Flags::SIGN, "SF"),
    (Flags::OVERFLOW, "OF"),
];

pub struct Recorded {
    pub step: Step,
    /// The registers and the stack, if this is machine code.
    pub probes: Vec<Probe>,
}

/// One compilation's listing and table, by `pc`.
pub struct CodeGuide {
    lines: FxHashMap<u32, Line>,
    points: Vec<Point>,
    /// The point whose frames hold before each instruction, if one's do.
    described_by: FxHashMap<u32, usize>,
}

/// One register or word of the stack.
pub struct Probe {
    location: Location,
    /// Names a word of the stack whatever `ebp` is.
    address: Option<Address>,
    /// On the stack, with the next word above it, in case the two are a float64.
    bits: u64,
    label: Option<Label>,
}

#[derive(Clone)]
struct Label {
    variable: String,
    machine_type: MachineType,
    value: String,
}

impl CodeGuide {
    pub fn new(vm: &Vm, installed: &Installed) -> CodeGuide {
        let code = &installed.code;
        let lines =
            code.listing(&|value| vm.describe(value)).into_iter().map(|line| (line.pc, line)).collect();
        let points: Vec<Point> = code.table.points().collect();
        let mut described_by = FxHashMap::default();
        for (index, point) in points.iter().enumerate() {
            described_by.insert(if point.kind == PointKind::Lazy { point.pc } else { point.start }, index);
            described_by.insert(code.exit_address(index as u32) - code.address, index);
        }
        CodeGuide { lines, points, described_by }
    }

    pub(super) fn record(&self, program: &Program, vm: &Vm, cpu: &Cpu, installed: &Installed) -> Recorded {
        let pc = cpu.eip.wrapping_sub(installed.code.address);
        let mut probes = probes(vm, cpu, vm.bytecode(installed.function).parameter_count);
        if let Some(&index) = self.described_by.get(&pc) {
            let point = &self.points[index];
            for row in (0..point.frames.len()).flat_map(|depth| rows::of_frame(program, vm, point, depth)) {
                if let Some(probe) = probes.iter_mut().find(|probe| probe.location == row.entry.location) {
                    let machine_type = row.machine_type();
                    let value = read(vm, probe.bits, machine_type);
                    probe.label.get_or_insert(Label { variable: row.name, machine_type, value });
                }
            }
        }
        let line = self.lines.get(&pc);
        let flags = FLAG_NAMES.iter().filter(|(flag, _)| cpu.flags.contains(*flag));
        let step = Step {
            tick: vm.ticks(),
            function_id: program.report_id(installed.function),
            compilation: Some(installed.id),
            position: pc,
            text: line.map(|line| line.text.clone()).unwrap_or_default(),
            range: line.and_then(|line| program.site_range(vm, line.site?)),
            flags: flags.map(|&(_, name)| name.to_owned()).collect(),
            ..Step::default()
        };
        Recorded { step, probes }
    }
}

pub(super) fn spread_labels(steps: &mut [Recorded]) {
    let forward = (1..steps.len()).map(|index| [index - 1, index]);
    let backward = (1..steps.len()).rev().map(|index| [index, index - 1]);
    for neighbours in forward.chain(backward) {
        let Ok([from, to]) = steps.get_disjoint_mut(neighbours) else { continue };
        for probe in to.probes.iter_mut().filter(|probe| probe.label.is_none()) {
            probe.label = from
                .probes
                .iter()
                .find(|known| known.is_unchanged_in(probe))
                .and_then(|known| known.label.clone());
        }
    }
}

pub(super) fn with_cells(mut step: Step, probes: Vec<Probe>) -> Step {
    for Probe { location, bits, label, .. } in probes {
        let role = match location {
            Location::Stack(frame::RETURN_ADDRESS) => Some("(return address)"),
            Location::Stack(frame::CALLER_FRAME) => Some("(caller's ebp)"),
            Location::Stack(frame::CALLEE) => Some("(callee)"),
            Location::Stack(frame::ARGUMENT_COUNT) => Some("(argument count, a Smi)"),
            Location::Stack(frame::RECEIVER) if label.is_none() => Some("(this)"),
            _ => None,
        };
        let cell = Cell {
            place: location.to_string(),
            bits: match location {
                Location::FloatRegister(_) => format!("{bits:#018x}"),
                _ => format!("{:#010x}", bits as u32),
            },
            variable: role.map(str::to_owned).or(label.as_ref().map(|label| label.variable.clone())),
            r#type: label.as_ref().map(|label| label.machine_type),
            value: label.map(|label| label.value),
        };
        if matches!(location, Location::Stack(_)) { step.frame.push(cell) } else { step.registers.push(cell) }
    }
    step
}

impl Probe {
    fn is_unchanged_in(&self, other: &Probe) -> bool {
        let same_place =
            self.address == other.address && (self.address.is_some() || self.location == other.location);
        let is_wide = self.label.as_ref().is_some_and(|label| label.machine_type == MachineType::Float64);
        same_place && if is_wide { self.bits == other.bits } else { self.bits as u32 == other.bits as u32 }
    }
}

fn probes(vm: &Vm, cpu: &Cpu, parameter_count: u16) -> Vec<Probe> {
    let register = |location, bits| Probe { location, address: None, bits, label: None };
    let general = (0..).zip(cpu.gpr).map(|(number, bits)| register(Location::Register(number), bits.into()));
    let floating = (0..).zip(cpu.xmm).map(|(number, bits)| register(Location::FloatRegister(number), bits));
    let highest = frame::RECEIVER + i32::from(parameter_count) * WORD as i32;
    let lowest = cpu[Gpr::Esp].wrapping_sub(cpu[Gpr::Ebp]) as i32;
    let stack = (lowest..=highest).rev().step_by(WORD as usize).take(MAX_CELLS).map(|offset| {
        let address = cpu[Gpr::Ebp].wrapping_add_signed(offset);
        let bits = vm.heap.memory.read_u64(address);
        Probe { location: Location::Stack(offset), address: Some(address), bits, label: None }
    });
    general.chain(floating).chain(stack).collect()
}

fn read(vm: &Vm, bits: u64, machine_type: MachineType) -> String {
    match machine_type {
        MachineType::Tagged => wording::value(vm, Value(bits as u32)),
        MachineType::Int32 => (bits as i32).to_string(),
        MachineType::Uint32 => (bits as u32).to_string(),
        MachineType::Float64 => wording::number(f64::from_bits(bits)),
        MachineType::Bit => (bits as u32 != 0).to_string(),
    }
}
