//! The deoptimizer: reads the interpreter's frames out of one frame of machine code.
//!
//! ```js
//! function square(n) { return n * n; }
//! function area(x) { const u = x >>> 0, box = { u }; return square(x) + box.u; }
//! ```
//!
//! Optimized, `area` has one frame, with `square` inlined and no `box` at all. When `n * n`
//! overflows, the interpreter needs two frames, with a JavaScript value in every slot:
//!
//! ```text
//!        before                  the point in the table            after
//!
//!       │ x              │                                        │ x: optimized out │
//!       │ this           │       area, in square(x)               │ this             │
//!       │ return address │         x    optimized out             │ return address   │
//! ebp → │ caller's ebp   │         u    optimized out             │ caller's ebp     │
//!       │ callee, count  │         box  object #0                 │ callee, count    │
//!   -12 │ 0xfffeee90     │                                        │ u: optimized out │
//!       └────────────────┘       object #0                        │ box ─────────────┼→ { u: 4294897296 }
//!                                  u    [ebp-12], uint32          ├──────────────────┤
//!   ecx   0xfffeee90                                              │ n: -70000        │
//!                                square, before n * n             │ this             │
//!                                  n    ecx, int32                │ return address   │
//!                                                           ebp → │ area's ebp       │
//!                                                                 │ callee, count    │
//!                                                                 └──────────────────┘
//! ```
//!
//! The same 32 bits became -70000 and 4294897296: only the table tells how to read them.
//!
//! [`rebuild`] is a pure function. It sees neither the heap nor the compiler's graph, and writes
//! nothing, which matters because the new frames take the place of the old one. `materializer.rs`
//! then puts its answer on the heap and the stack.

use bailout_codegen::{Entry, Location, Point, PointKind, VirtualObject};
use bailout_emulator::{Cpu, Gpr};
use bailout_heap::layout::{WORD, fixed_array};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::{Allocation, MachineType};

/// The words of a backing store before its items.
const STORE_HEADER_WORDS: usize = (fixed_array::ITEMS / WORD) as usize;

/// `None` if the point names a place that does not exist.
pub fn rebuild(point: &Point, registers: &Cpu, stack: Stack) -> Option<Blueprint> {
    let reader = Reader { point, registers, stack };
    let frames = point.frames.iter().map(|frame| {
        Some(FramePlan { callee: reader.read(frame.callee)?.value, values: reader.read_all(&frame.values)? })
    });
    Some(Blueprint {
        frames: frames.collect::<Option<_>>()?,
        objects: point.objects.iter().map(|object| reader.read_object(object)).collect::<Option<_>>()?,
        operands: reader.read_all(&point.operands)?,
        result: (point.kind == PointKind::Lazy).then_some(Value(registers[Gpr::Eax])),
    })
}

/// The guest's stack, whose first byte has the address `start`.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    pub start: Address,
    pub bytes: &'a [u8],
}

/// What the interpreter is to get, entry for entry like the point.
#[derive(Debug, PartialEq)]
pub struct Blueprint {
    /// Outermost first.
    pub frames: Vec<FramePlan>,
    /// The words of each object that escape analysis removed.
    pub objects: Vec<Vec<Reading<Datum>>>,
    /// What the guard tested.
    pub operands: Vec<Reading<Datum>>,
    /// What the call of a lazy point has just returned, which is [`Value::EXCEPTION`] if it threw.
    pub result: Option<Value>,
}

#[derive(Debug, PartialEq)]
pub struct FramePlan {
    pub callee: Datum,
    pub values: Vec<Reading<Datum>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading<T = Value> {
    /// What the register or the stack held.
    pub bits: Option<Bits>,
    pub value: T,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bits {
    Word(u32),
    Float64(u64),
}

/// A JavaScript value that may not be on the heap yet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Tagged(Value),
    /// It will need a box, unless it is a Smi.
    Number(f64),
    /// An index in [`Blueprint::objects`]. Two slots that have the same one get the same object.
    Object(usize),
}

/// Whether this word of the object is a raw float64, and not a tagged value.
pub fn is_float64_item(object: &VirtualObject, position: usize) -> bool {
    object.allocation == Allocation::DoubleElements && position >= STORE_HEADER_WORDS
}

struct Reader<'a> {
    point: &'a Point,
    registers: &'a Cpu,
    stack: Stack<'a>,
}

impl Reader<'_> {
    fn read(&self, Entry { location, machine_type }: Entry) -> Option<Reading<Datum>> {
        let found = |bits| Reading { bits: Some(bits), value: interpret(bits, machine_type) };
        let known = |value| Reading { bits: None, value };
        Some(match location {
            Location::Register(number) => found(Bits::Word(*self.registers.gpr.get(usize::from(number))?)),
            Location::FloatRegister(number) => {
                found(Bits::Float64(*self.registers.xmm.get(usize::from(number))?))
            }
            Location::Stack(offset) if machine_type == MachineType::Float64 => {
                found(Bits::Float64(u64::from_le_bytes(self.slot(offset)?)))
            }
            Location::Stack(offset) => found(Bits::Word(u32::from_le_bytes(self.slot(offset)?))),
            Location::Constant(word) => known(interpret(Bits::Word(word), machine_type)),
            Location::Number(bits) => known(Datum::Number(f64::from_bits(bits))),
            Location::Object(id) => {
                known(Datum::Object(self.point.objects.iter().position(|object| object.id == id)?))
            }
            Location::OptimizedOut => known(Datum::Tagged(Value::OPTIMIZED_OUT)),
        })
    }

    fn read_all(&self, entries: &[Entry]) -> Option<Vec<Reading<Datum>>> {
        entries.iter().map(|&entry| self.read(entry)).collect()
    }

    /// Among an array's float64s, one NaN stands for a missing element.
    fn read_object(&self, object: &VirtualObject) -> Option<Vec<Reading<Datum>>> {
        let mut words = self.read_all(&object.words)?;
        for (position, word) in words.iter_mut().enumerate() {
            if is_float64_item(object, position)
                && matches!(word.value, Datum::Number(number) if number.to_bits() == fixed_array::HOLE_NAN)
            {
                word.value = Datum::Tagged(Value::HOLE);
            }
        }
        Some(words)
    }

    fn slot<const SIZE: usize>(&self, offset: i32) -> Option<[u8; SIZE]> {
        let index = self.registers[Gpr::Ebp].checked_add_signed(offset)?.checked_sub(self.stack.start)?;
        self.stack.bytes.get(index as usize..)?.first_chunk().copied()
    }
}

fn interpret(bits: Bits, machine_type: MachineType) -> Datum {
    match (bits, machine_type) {
        (Bits::Float64(bits), _) => Datum::Number(f64::from_bits(bits)),
        (Bits::Word(word), MachineType::Int32) => Datum::Number(word.cast_signed().into()),
        (Bits::Word(word), MachineType::Uint32) => Datum::Number(word.into()),
        (Bits::Word(word), MachineType::Bit) => Datum::Tagged(Value::boolean(word != 0)),
        (Bits::Word(word), MachineType::Tagged | MachineType::Float64) => Datum::Tagged(Value(word)),
    }
}

#[cfg(test)]
mod tests {
    use bailout_codegen::Frame;
    use bailout_optimizer::ir::{FrameInfo, Reason, Resume};
    use bailout_runtime::{FunctionId, Site};

    use super::*;

    const ECX: Location = Location::Register(1);
    const START: Address = 0x1000;

    fn entry(location: Location, machine_type: MachineType) -> Entry {
        Entry { location, machine_type }
    }

    fn point(frames: &[&[Entry]], objects: Vec<VirtualObject>) -> Point {
        let site = Site { function: FunctionId(0), offset: 0 };
        let info =
            FrameInfo { function: site.function, offset: 0, resume: Resume::Before, argument_count: None };
        let frames =
            frames.iter().map(|values| Frame { info, callee: Entry::OPTIMIZED_OUT, values: values.to_vec() });
        Point {
            kind: PointKind::Eager(Reason::Overflow),
            pc: 0,
            start: 0,
            site,
            hoisted: false,
            frames: frames.collect(),
            objects,
            operands: Vec::new(),
            expected: Vec::new(),
        }
    }

    /// With `ecx` and `xmm1` as given, and these words below `ebp`, the lowest first.
    fn rebuilt(point: &Point, ecx: u32, xmm1: u64, words: &[u32]) -> Option<Blueprint> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut registers = Cpu::default();
        (registers[Gpr::Eax], registers[Gpr::Ecx], registers.xmm[1]) = (Value::TRUE.0, ecx, xmm1);
        registers[Gpr::Ebp] = START + bytes.len() as u32;
        rebuild(point, &registers, Stack { start: START, bytes: &bytes })
    }

    fn data(readings: &[Reading<Datum>]) -> Vec<Datum> {
        readings.iter().map(|reading| reading.value).collect()
    }

    #[test]
    fn the_frames_of_the_diagram_are_rebuilt() {
        let area =
            [Entry::OPTIMIZED_OUT, Entry::OPTIMIZED_OUT, entry(Location::Object(0), MachineType::Tagged)];
        let words = vec![entry(Location::Stack(-12), MachineType::Uint32)];
        let point = point(
            &[&area, &[entry(ECX, MachineType::Int32)]],
            vec![VirtualObject { id: 0, allocation: Allocation::Object, words }],
        );
        let blueprint = rebuilt(&point, 0xfffe_ee90, 0, &[0xfffe_ee90, 0, 0]).unwrap();
        let out = Datum::Tagged(Value::OPTIMIZED_OUT);
        assert_eq!(data(&blueprint.frames[0].values), [out, out, Datum::Object(0)]);
        assert_eq!(data(&blueprint.frames[1].values), [Datum::Number(-70000.0)]);
        assert_eq!(data(&blueprint.objects[0]), [Datum::Number(4_294_897_296.0)]);
        assert_eq!(blueprint.result, None);
    }

    #[test]
    fn the_machine_type_says_what_a_word_means() {
        let types = [MachineType::Int32, MachineType::Uint32, MachineType::Bit, MachineType::Tagged];
        let point = point(&[&types.map(|machine_type| entry(ECX, machine_type))], Vec::new());
        let values = &rebuilt(&point, 0xffff_fffe, 0, &[]).unwrap().frames[0].values;
        let (truth, smi) = (Datum::Tagged(Value::TRUE), Datum::Tagged(Value::smi(-1)));
        assert_eq!(data(values), [Datum::Number(-2.0), Datum::Number(4_294_967_294.0), truth, smi]);
        assert!(values.iter().all(|reading| reading.bits == Some(Bits::Word(0xffff_fffe))));
    }

    #[test]
    fn a_float64_is_read_whole_from_a_register_the_stack_or_the_table() {
        let bits = 0.1_f64.to_bits();
        let places = [Location::FloatRegister(1), Location::Stack(-8), Location::Number(bits)];
        let point = point(&[&places.map(|place| entry(place, MachineType::Float64))], Vec::new());
        let values = &rebuilt(&point, 0, bits, &[bits as u32, (bits >> 32) as u32]).unwrap().frames[0].values;
        assert_eq!(data(values), [Datum::Number(0.1); 3]);
        assert_eq!(values[2].bits, None);
    }

    #[test]
    fn shared_and_cyclic_objects_are_named_by_their_index() {
        let [first, second] = [7, 3].map(|id| entry(Location::Object(id), MachineType::Tagged));
        let object = |id, word| VirtualObject { id, allocation: Allocation::Object, words: vec![word] };
        let point = point(&[&[second, second]], vec![object(7, second), object(3, first)]);
        let blueprint = rebuilt(&point, 0, 0, &[]).unwrap();
        assert_eq!(data(&blueprint.frames[0].values), [Datum::Object(1); 2]);
        assert_eq!(data(&blueprint.objects.concat()), [Datum::Object(1), Datum::Object(0)]);
    }

    #[test]
    fn the_nan_of_a_missing_element_is_a_hole_only_among_elements() {
        let nan = entry(Location::FloatRegister(1), MachineType::Float64);
        let header = entry(Location::Constant(0), MachineType::Tagged);
        let store =
            VirtualObject { id: 0, allocation: Allocation::DoubleElements, words: vec![header, header, nan] };
        let blueprint = rebuilt(&point(&[&[nan]], vec![store]), 0, fixed_array::HOLE_NAN, &[]).unwrap();
        assert_eq!(blueprint.objects[0][2].value, Datum::Tagged(Value::HOLE));
        assert!(matches!(blueprint.frames[0].values[0].value, Datum::Number(number) if number.is_nan()));
    }

    #[test]
    fn a_lazy_point_finds_the_result_of_its_call_in_eax() {
        let point = Point { kind: PointKind::Lazy, ..point(&[&[]], Vec::new()) };
        assert_eq!(rebuilt(&point, 0, 0, &[]).unwrap().result, Some(Value::TRUE));
    }

    #[test]
    fn a_place_that_does_not_exist_gives_no_frames() {
        for place in [Location::Stack(-8), Location::Stack(0), Location::Register(8), Location::Object(1)] {
            let point = point(&[&[entry(place, MachineType::Tagged)]], Vec::new());
            assert_eq!(rebuilt(&point, 0, 0, &[0]), None, "{place}");
        }
    }
}
