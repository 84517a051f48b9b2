//! Chooses and names the rows of a deopt table. A point and its deopts share them.

use bailout_bytecode::Register;
use bailout_codegen::{Entry, Frame, Location, Point, PointKind, VirtualObject};
use bailout_heap::Value;
use bailout_heap::layout::{WORD, array, context, fixed_array, function, object};
use bailout_optimizer::ir::{self, Allocation};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use crate::program::Program;
use crate::report::{MachineType, PointValue, Storage};
use crate::wording::{self, names};

/// Where a call leaves its result.
const IN_FLIGHT: Entry = Entry { location: Location::Register(0), machine_type: ir::MachineType::Tagged };

pub struct Row {
    pub name: String,
    pub entry: Entry,
    /// The index among the frame's values or the object's words. `None` for what a call is about to give.
    pub index: Option<usize>,
    pub register: Option<Register>,
    /// The program declares it, as it does no temporary.
    pub is_variable: bool,
    /// A variable that has not reached its declaration.
    unassigned: bool,
}

/// Every variable in scope, the temporaries that are in use, and any result in flight.
pub fn of_frame(program: &Program, vm: &Vm, point: &Point, depth: usize) -> Vec<Row> {
    let frame = &point.frames[depth];
    let site = site_of(frame);
    let function = vm.bytecode(site.function);
    let mut rows = Vec::new();
    for (index, register) in function.frame_registers().enumerate() {
        let entry = frame.values[index];
        let variable = function.local_at(register, site.offset);
        let absent = entry.location == Location::OptimizedOut;
        // Every function has a receiver and some have hidden variables, which only clutter while unused.
        let declared =
            variable.is_some_and(|variable| variable.name != "this" && !variable.name.starts_with('('));
        if !absent || declared {
            let unassigned = absent && variable.is_some_and(|variable| site.offset < variable.assigned_from);
            let name = names::row(program, &function, site, register);
            rows.push(Row {
                name,
                entry,
                index: Some(index),
                register: Some(register),
                is_variable: declared,
                unassigned,
            });
        }
    }
    for (index, &entry) in frame.values.iter().enumerate().skip(function.frame_size()) {
        let name =
            format!("arguments[{}]", index - function.frame_size() + usize::from(function.parameter_count));
        rows.push(Row::new(name, entry, Some(index)));
    }
    if point.kind == PointKind::Lazy
        && depth + 1 == point.frames.len()
        && function.instructions[site.offset as usize].output().is_some()
    {
        let name =
            program.quote_site(vm, site).map_or("(result)".to_owned(), |call| format!("result of {call}"));
        rows.push(Row::new(name, IN_FLIGHT, None));
    }
    rows
}

/// The words that hold something of the program's.
pub fn of_object(vm: &Vm, point: &Point, object: &VirtualObject) -> Vec<Row> {
    let holders =
        point.frames.iter().filter(|_| object.allocation == Allocation::Context).flat_map(|frame| {
            let registers = vm.bytecode(frame.info.function).frame_registers().zip(&frame.values);
            let holding = registers.filter(|(_, entry)| entry.location == Location::Object(object.id));
            holding.map(|(register, _)| captured(vm, frame, register))
        });
    let variables = holders.max_by_key(Vec::len).unwrap_or_default();
    let fields = shape_of(object).map(|shape| vm.shape_report(shape).fields).unwrap_or_default();
    let name_at = |offset: u32| match (object.allocation, offset) {
        (Allocation::Elements | Allocation::DoubleElements, fixed_array::ITEMS..) => {
            Some(format!("[{}]", (offset - fixed_array::ITEMS) / WORD))
        }
        (Allocation::Context, context::PARENT) => Some("(parent)".to_owned()),
        (Allocation::Context, context::SLOTS..) => {
            Some(names::slot(&variables, (offset - context::SLOTS) / WORD))
        }
        (Allocation::Elements | Allocation::DoubleElements | Allocation::Context, _) => None,
        (_, object::PROPERTIES) => Some("(properties)".to_owned()),
        (_, object::ELEMENTS) => Some("(elements)".to_owned()),
        (Allocation::Array, array::LENGTH) => Some("length".to_owned()),
        (Allocation::Closure, function::CONTEXT) => Some("(context)".to_owned()),
        _ => fields
            .iter()
            .find(|(_, field)| field.in_object && field.offset == offset)
            .map(|(name, _)| name.clone()),
    };
    let words = object.words.iter().enumerate();
    words
        .filter(|(_, entry)| entry.location != Location::Constant(Value::EMPTY_FIXED_ARRAY.0))
        .filter_map(|(index, &entry)| Some(Row::new(name_at(index as u32 * WORD)?, entry, Some(index))))
        .collect()
}

/// The names of the variables in the context that a register holds, if the frame's own function made that.
pub fn captured(vm: &Vm, frame: &Frame, register: Register) -> Vec<String> {
    let function = vm.bytecode(frame.info.function);
    function.local_at(register, frame.info.offset).map(|local| local.captured.clone()).unwrap_or_default()
}

/// Such as "Point {x, y}".
pub fn describe_object(vm: &Vm, object: &VirtualObject) -> String {
    match (object.allocation, shape_of(object)) {
        (Allocation::Object, Some(shape)) => {
            let shape = vm.shape_report(shape);
            let names: Vec<String> = shape.fields.into_iter().map(|(name, _)| name).collect();
            format!("{} {{{}}}", shape.class, names.join(", "))
        }
        (Allocation::Object, None) => "an object".to_owned(),
        (Allocation::Array, _) => "an array".to_owned(),
        (Allocation::Closure, _) => "a closure".to_owned(),
        (Allocation::Context, _) => "a context of captured variables".to_owned(),
        (Allocation::Elements | Allocation::DoubleElements, _) => "an array's elements".to_owned(),
    }
}

pub fn site_of(frame: &Frame) -> Site {
    Site { function: frame.info.function, offset: frame.info.offset }
}

fn shape_of(object: &VirtualObject) -> Option<Value> {
    let has_properties = matches!(object.allocation, Allocation::Object | Allocation::Array);
    match object.words.first()?.location {
        Location::Constant(shape) if has_properties => Some(Value(shape)),
        _ => None,
    }
}

impl Row {
    fn new(name: String, entry: Entry, index: Option<usize>) -> Row {
        Row { name, entry, index, register: None, is_variable: false, unassigned: false }
    }

    pub fn machine_type(&self) -> MachineType {
        match self.entry.machine_type {
            ir::MachineType::Tagged => MachineType::Tagged,
            ir::MachineType::Int32 => MachineType::Int32,
            ir::MachineType::Uint32 => MachineType::Uint32,
            ir::MachineType::Float64 => MachineType::Float64,
            ir::MachineType::Bit => MachineType::Bit,
        }
    }

    pub fn describe(self, vm: &Vm) -> PointValue {
        let location = self.entry.location;
        let (storage, location) = match location {
            Location::Register(_) | Location::FloatRegister(_) => (Storage::Register, location.to_string()),
            Location::Stack(_) => (Storage::Stack, location.to_string()),
            Location::Constant(word) => (Storage::Constant, format!("constant {}", self.constant(vm, word))),
            Location::Number(bits) => {
                (Storage::Constant, format!("constant {}", wording::number(f64::from_bits(bits))))
            }
            Location::Object(_) => (Storage::Virtual, location.to_string()),
            Location::OptimizedOut if self.unassigned => (Storage::Unassigned, "not assigned yet".to_owned()),
            Location::OptimizedOut => (Storage::OptimizedOut, location.to_string()),
        };
        PointValue { r#type: self.machine_type(), name: self.name, storage, location }
    }

    fn constant(&self, vm: &Vm, word: u32) -> String {
        match self.entry.machine_type {
            ir::MachineType::Int32 => (word as i32).to_string(),
            ir::MachineType::Uint32 => word.to_string(),
            ir::MachineType::Bit => (word != 0).to_string(),
            ir::MachineType::Tagged | ir::MachineType::Float64 => vm.describe(Value(word)),
        }
    }
}
