//! The registers and the stack at one x86 instruction, labelled by variable.
//!
//! Only a deopt table says which variable is where, and only at its points. So a label starts at a
//! point, and spreads to the steps before and after wherever the register allocator keeps that value.
//! Equal bits alone would not do: a slot that held one variable's 0 may hold another's next.

use bailout_bytecode::Register;
use bailout_codegen::{Line, Location, Point, PointKind};
use bailout_emulator::{Cpu, Flags, Gpr};
use bailout_heap::layout::{WORD, frame};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::NodeId;
use bailout_runtime::Vm;
use bailout_runtime::speculation::Broker;
use rustc_hash::FxHashMap;

use crate::jit::Installed;
use crate::journal::rows;
use crate::program::{Program, function_name};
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
    /// The frame that the code runs in, and what the place holds for it, if that is still needed.
    holds: Option<(Address, Content)>,
    /// The parameter whose argument the caller pushed here.
    parameter: Option<String>,
    /// On the stack, with the next word above it, in case the two are a float64.
    bits: u64,
    label: Option<Label>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Value(NodeId),
    /// The receiver or the argument at this offset, which optimized code never overwrites.
    Argument(i32),
}

#[derive(Clone)]
struct Label {
    /// All that have the value, those of outer frames first.
    variables: Vec<String>,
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
        let line = self.lines.get(&pc);
        let mut probes = probes(vm, cpu, installed, line.is_none_or(|line| !line.frameless));
        if let Some(&index) = self.described_by.get(&pc) {
            label_from_table(program, vm, &self.points[index], &mut probes);
        }
        let site = line.and_then(|line| line.site);
        let flags = FLAG_NAMES.iter().filter(|(flag, _)| cpu.flags.contains(*flag));
        let step = Step {
            tick: vm.ticks(),
            function_id: program.report_id(installed.function),
            inlined: site
                .filter(|site| site.function != installed.function)
                .map(|site| function_name(vm, site.function)),
            compilation: Some(installed.id),
            position: pc,
            text: line.map(|line| line.text.clone()).unwrap_or_default(),
            range: site.and_then(|site| program.site_range(vm, site)),
            flags: flags.map(|&(_, name)| name.to_owned()).collect(),
            ..Step::default()
        };
        Recorded { step, probes }
    }
}

fn label_from_table(program: &Program, vm: &Vm, point: &Point, probes: &mut [Probe]) {
    let in_frames = point.frames.iter().enumerate().flat_map(|(depth, frame)| {
        let mut rows = rows::of_frame(program, vm, point, depth);
        rows.sort_by_key(|row| !row.is_variable);
        let owner = (depth > 0).then(|| function_name(vm, frame.info.function));
        rows.into_iter().map(move |row| (row, owner.clone()))
    });
    let in_objects = point.objects.iter().flat_map(|object| {
        rows::of_object(vm, point, object)
            .into_iter()
            .map(|row| (row, Some(format!("object #{}", object.id))))
    });
    for (row, owner) in in_frames.chain(in_objects) {
        let Some(probe) = probes.iter_mut().find(|probe| probe.location == row.entry.location) else {
            continue;
        };
        let machine_type = row.machine_type();
        let value = read(vm, probe.bits, machine_type);
        let label = probe.label.get_or_insert(Label { variables: Vec::new(), machine_type, value });
        let name = owner.map_or_else(|| row.name.clone(), |owner| format!("{} in {owner}", row.name));
        let adds_something = label.variables.is_empty() || row.is_variable;
        if adds_something && label.machine_type == machine_type && !label.variables.contains(&name) {
            label.variables.push(name);
        }
    }
}

pub(super) fn spread_labels(steps: &mut [Recorded]) {
    let forward = (1..steps.len()).map(|index| [index - 1, index]);
    let backward = (1..steps.len()).rev().map(|index| [index, index - 1]);
    for neighbours in forward.chain(backward) {
        let Ok([from, to]) = steps.get_disjoint_mut(neighbours) else { continue };
        for index in 0..to.probes.len() {
            let probe = &to.probes[index];
            let mut same =
                from.probes.iter().filter(|known| probe.label.is_none() && known.has_value_of(probe));
            let Some(mut label) = same.find_map(|known| known.label.clone()) else { continue };
            // A variable that has been given another value has left its old one behind.
            let others = || to.probes.iter().filter_map(|other| other.label.as_ref());
            label.variables.retain(|name| {
                others().all(|other| other.value == label.value || !other.variables.contains(name))
            });
            to.probes[index].label = Some(label).filter(|label| !label.variables.is_empty());
        }
    }
}

pub(super) fn with_cells(mut step: Step, probes: Vec<Probe>) -> Step {
    for Probe { location, bits, label, parameter, .. } in probes {
        let mut names = label.as_ref().map(|label| label.variables.clone()).unwrap_or_default();
        let role = match location {
            Location::Stack(frame::RETURN_ADDRESS) => Some("(return address)"),
            Location::Stack(frame::CALLER_FRAME) => Some("(caller's ebp)"),
            Location::Stack(frame::CALLEE) => Some("(callee)"),
            Location::Stack(frame::ARGUMENT_COUNT) => Some("(argument count, a Smi)"),
            _ => None,
        };
        // An argument's slot keeps its parameter's name, whichever variables have the value by now.
        let variable = match (role, parameter) {
            (Some(role), _) => Some(role.to_owned()),
            (None, Some(parameter)) => Some(match names.iter().position(|name| *name == parameter) {
                Some(index) => names.remove(index),
                None if location == Location::Stack(frame::RECEIVER) => "(this)".to_owned(),
                None => format!("(argument {parameter})"),
            }),
            (None, None) => (!names.is_empty()).then(|| names.remove(0)),
        };
        let cell = Cell {
            place: location.to_string(),
            bits: match location {
                Location::FloatRegister(_) => format!("{bits:#018x}"),
                _ => format!("{:#010x}", bits as u32),
            },
            variable,
            aliases: names,
            r#type: label.as_ref().map(|label| label.machine_type),
            value: label.map(|label| label.value),
        };
        if matches!(location, Location::Stack(_)) { step.frame.push(cell) } else { step.registers.push(cell) }
    }
    step
}

impl Probe {
    fn has_value_of(&self, other: &Probe) -> bool {
        let same_value = self.holds.is_some() && self.holds == other.holds;
        let is_wide = self.label.as_ref().is_some_and(|label| label.machine_type == MachineType::Float64);
        same_value && if is_wide { self.bits == other.bits } else { self.bits as u32 == other.bits as u32 }
    }
}

fn probes(vm: &Vm, cpu: &Cpu, installed: &Installed, has_frame: bool) -> Vec<Probe> {
    let (function, base) = (vm.bytecode(installed.function), cpu[Gpr::Ebp]);
    let pc = cpu.eip.wrapping_sub(installed.code.address);
    let live: Vec<_> = installed.code.live_ranges.iter().filter(|range| range.holds_before(pc)).collect();
    let probe = |location, bits| {
        let value = live.iter().find(|range| range.location == location).and_then(|range| range.value);
        let holds = value.map(|value| (base, Content::Value(value)));
        Probe { location, holds, parameter: None, bits, label: None }
    };
    let general = (0..).zip(cpu.gpr).map(|(number, bits)| probe(Location::Register(number), bits.into()));
    let floating = (0..).zip(cpu.xmm).map(|(number, bits)| probe(Location::FloatRegister(number), bits));
    let highest = frame::RECEIVER + i32::from(function.parameter_count) * WORD as i32;
    let lowest = cpu[Gpr::Esp].wrapping_sub(base) as i32;
    let offsets = (lowest..=highest).rev().step_by(WORD as usize).take(if has_frame { MAX_CELLS } else { 0 });
    let stack = offsets.map(|offset| {
        let slot = probe(Location::Stack(offset), vm.heap.memory.read_u64(base.wrapping_add_signed(offset)));
        let parameter = match offset {
            ..frame::RECEIVER => return slot,
            frame::RECEIVER => "this".to_owned(),
            _ => {
                let index = ((offset - frame::FIRST_ARGUMENT) / WORD as i32) as u16;
                let local = function.local_at(Register::parameter(index), 0);
                local.map_or_else(|| (index + 1).to_string(), |local| local.name.clone())
            }
        };
        Probe { holds: Some((base, Content::Argument(offset))), parameter: Some(parameter), ..slot }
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
