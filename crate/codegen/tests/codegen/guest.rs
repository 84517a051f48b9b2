//! An emulated machine, with a host that keeps to the conventions of `RuntimeEntry`.

use crate::objdump;
use bailout_codegen::{Code, Entry, Location, Options, Point, RuntimeEntry, generate};
use bailout_emulator::{Cpu, Emulator, Flags, Flow, Gpr, Host, PADDING};
use bailout_heap::Value;
use bailout_heap::address_space::{self as space, Address, cell};
use bailout_heap::layout::{self, InstanceType, heap_number, shape};
use bailout_optimizer::Budget;
use bailout_optimizer::ir::{Graph, MachineType, MathFunction};
use std::collections::BTreeMap;

const MEMORY_SIZE: usize = 1 << 25;
const OBJECTS: Address = space::HEAP.start + 0x1000;
const SPAN: Address = space::HEAP.start + 0x10_0000;
/// Words for tests to pass values through.
pub const SCRATCH: Address = space::HEAP.start;
pub const RECEIVER: Value = Value::smi(1234);
pub const CALLEE: Value = Value::object_at(0x77_0000);
pub const NEW_TARGET: Value = Value::object_at(0x78_0000);
const CALLER_FRAME: Address = 0xbeef0;

pub struct Guest {
    pub state: State,
    pub emulator: Emulator,
    /// Every distinct instruction so far, for `objdump`: its bytes, and its text in the listing.
    instructions: BTreeMap<Vec<u8>, String>,
}

pub struct State {
    memory: Vec<u8>,
    next_object: Address,
    /// The entries that were called, each with the machine as it arrived and the top of its stack.
    pub calls: Vec<HostCall>,
    /// What a helper, a generic operation or a call gives.
    pub answer: u32,
    /// Where the next call returns to instead, as after a lazy deopt.
    pub redirect: Option<Address>,
}

#[derive(Clone, Debug)]
pub struct HostCall {
    /// `None` for a JavaScript function.
    pub entry: Option<RuntimeEntry>,
    pub cpu: Cpu,
    pub return_address: Address,
    pub arguments: [u32; 6],
}

#[derive(Debug)]
pub enum End {
    Returned(u32),
    Deoptimized(Box<Point>, Cpu),
    StackOverflow,
}

impl Guest {
    pub fn new() -> Guest {
        let memory = vec![0; MEMORY_SIZE + PADDING];
        let mut state = State { memory, next_object: OBJECTS, calls: Vec::new(), answer: 0, redirect: None };
        for (shape, instance_type) in [
            (Value::HEAP_NUMBER_SHAPE, InstanceType::HeapNumber),
            (Value::INTERNALIZED_STRING_SHAPE, InstanceType::InternalizedString),
            (Value::FLAT_STRING_SHAPE, InstanceType::FlatString),
            (Value::ROPE_SHAPE, InstanceType::Rope),
            (Value::SYMBOL_SHAPE, InstanceType::Symbol),
            (Value::ODDBALL_SHAPE, InstanceType::Oddball),
        ] {
            state.write(shape.field(shape::INSTANCE_TYPE), instance_type as u32);
        }
        let oddballs = [Value::UNDEFINED, Value::NULL, Value::FALSE, Value::TRUE, Value::HOLE];
        for (oddball, number) in oddballs.into_iter().zip([f64::NAN, 0.0, 0.0, 1.0, f64::NAN]) {
            state.write(oddball.field(layout::SHAPE), Value::ODDBALL_SHAPE.0);
            state.write_wide(oddball.field(heap_number::VALUE), number.to_bits());
        }
        state.write(cell::TICK_BUDGET, i32::MAX as u32);
        state.write(cell::STACK_LIMIT, space::STACK.start);
        Guest { state, emulator: Emulator::new(space::HOST_ENTRIES), instructions: BTreeMap::new() }
    }

    pub fn compile(&mut self, graph: &Graph, parameter_count: u16) -> Code {
        self.compile_with(graph, Options { parameter_count, ..Options::default() })
    }

    pub fn compile_with(&mut self, graph: &Graph, options: Options) -> Code {
        let options =
            Options { address: space::CODE.start, annotate: true, check_allocation: true, ..options };
        let code = generate(graph, &options, &Budget::new(graph.nodes.len(), || false)).unwrap();
        for instruction in iced_x86::Decoder::new(32, &code.bytes, 0) {
            let form = instruction.code();
            assert!(bailout_emulator::is_supported(form), "{form:?}");
        }
        for line in code.listing(&|_| String::new()) {
            let bytes = &code.bytes[line.pc as usize..][..line.length as usize];
            self.instructions.insert(bytes.to_vec(), line.text);
        }
        self.state.memory[code.data_address as usize..][..code.data.len()].copy_from_slice(&code.data);
        self.emulator.register(code.address, &code.bytes);
        code
    }

    /// Calls the code as a JavaScript function.
    pub fn run(&mut self, code: &Code, arguments: &[u32]) -> End {
        let mut cpu = Cpu { eip: code.address, gpr: [0xdead_0001; 8], ..Cpu::default() };
        (cpu[Gpr::Esp], cpu[Gpr::Ebp]) = (space::STACK.end, CALLER_FRAME);
        (cpu[Gpr::Edi], cpu[Gpr::Edx]) = (CALLEE.0, NEW_TARGET.0);
        cpu[Gpr::Eax] = Value::smi(arguments.len() as i32).0;
        for &word in arguments.iter().rev().chain(&[RECEIVER.0, space::RETURN_TO_INTERPRETER]) {
            self.state.push(&mut cpu, word);
        }
        let end = self.resume(code, &mut cpu);
        assert!(!matches!(end, End::Returned(_)) || cpu[Gpr::Ebp] == CALLER_FRAME);
        end
    }

    pub fn resume(&mut self, code: &Code, cpu: &mut Cpu) -> End {
        self.state.calls.clear();
        // Room for one heap number, so that the second takes the slow path.
        self.state.write(cell::ALLOCATION_TOP, SPAN);
        self.state.write(cell::ALLOCATION_LIMIT, SPAN + heap_number::SIZE);
        self.emulator.run(cpu, &mut self.state).unwrap_or_else(|fault| panic!("{fault}\n{}", listing(code)));
        match RuntimeEntry::at(cpu.eip) {
            Some(RuntimeEntry::Deoptimize) => {
                let point = code.point_leaving_from(self.state.read(cpu[Gpr::Esp])).unwrap();
                End::Deoptimized(Box::new(code.table.point(point).unwrap()), cpu.clone())
            }
            Some(_) => End::StackOverflow,
            None => End::Returned(cpu[Gpr::Eax]),
        }
    }

    pub fn result(&mut self, code: &Code, arguments: &[u32]) -> u32 {
        match self.run(code, arguments) {
            End::Returned(word) => word,
            other => panic!("{other:?}\n{}", listing(code)),
        }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            objdump::assert_agrees(&self.instructions);
        }
    }
}

pub fn listing(code: &Code) -> String {
    let lines = code.listing(&|value| format!("object {:#x}", value.0)).into_iter().map(|line| {
        let label = line.label.map(|label| format!("{label}:\n")).unwrap_or_default();
        let comment = line.comment.map(|comment| format!("; {comment}")).unwrap_or_default();
        format!("{label}  {:<38}{comment}", line.text).trim_end().to_owned() + "\n"
    });
    lines.collect()
}

impl State {
    pub fn read(&self, address: Address) -> u32 {
        self.read_wide(address) as u32
    }

    pub fn read_wide(&self, address: Address) -> u64 {
        u64::from_le_bytes(*self.memory[address as usize..].first_chunk().unwrap())
    }

    pub fn write(&mut self, address: Address, word: u32) {
        self.memory[address as usize..][..4].copy_from_slice(&word.to_le_bytes());
    }

    pub fn write_wide(&mut self, address: Address, bits: u64) {
        self.memory[address as usize..][..8].copy_from_slice(&bits.to_le_bytes());
    }

    pub fn object(&mut self, words: &[u32]) -> Value {
        let object = Value::object_at(self.next_object);
        for (index, &word) in (0..).zip(words) {
            self.write(object.field(index * layout::WORD), word);
        }
        self.next_object += (words.len() as u32 * layout::WORD).next_multiple_of(layout::ALIGNMENT);
        object
    }

    pub fn heap_number(&mut self, number: f64) -> Value {
        self.object(&[
            Value::HEAP_NUMBER_SHAPE.0,
            0,
            number.to_bits() as u32,
            (number.to_bits() >> 32) as u32,
        ])
    }

    pub fn shape(&mut self, instance_type: InstanceType, prototype: Value) -> Value {
        self.object(&[Value::SHAPE_SHAPE.0, instance_type as u32, prototype.0])
    }

    /// The bits that a row of a table points to.
    pub fn bits(&self, Entry { location, machine_type }: Entry, cpu: &Cpu) -> u64 {
        let bits = match location {
            Location::Register(number) => cpu.gpr[usize::from(number)].into(),
            Location::FloatRegister(number) => cpu.xmm[usize::from(number)],
            Location::Stack(offset) => self.read_wide(cpu[Gpr::Ebp].wrapping_add_signed(offset)),
            Location::Constant(word) => word.into(),
            Location::Number(bits) => bits,
            Location::Object(_) | Location::OptimizedOut => panic!("{location} has no bits"),
        };
        if machine_type == MachineType::Float64 { bits } else { bits & u64::from(u32::MAX) }
    }

    pub fn push(&mut self, cpu: &mut Cpu, word: u32) {
        cpu[Gpr::Esp] -= layout::WORD;
        self.write(cpu[Gpr::Esp], word);
    }
}

impl Host for State {
    fn memory(&mut self) -> &mut [u8] {
        &mut self.memory
    }

    fn call(&mut self, cpu: &mut Cpu) -> Flow {
        use RuntimeEntry::*;
        let entry = RuntimeEntry::at(cpu.eip);
        if cpu.eip == space::RETURN_TO_INTERPRETER || matches!(entry, Some(Deoptimize | StackOverflow)) {
            return Flow::Stop;
        }
        let stack = cpu[Gpr::Esp];
        let arguments = [1, 2, 3, 4, 5, 6].map(|index| self.read(stack + index * layout::WORD));
        self.calls.push(HostCall { entry, cpu: cpu.clone(), return_address: self.read(stack), arguments });
        (cpu.eip, cpu.flags) = (self.read(stack), Flags::from_bits_truncate(self.calls.len() as u32 * 7));
        let (popped, result) = match entry {
            Some(Tick) => (0, None),
            Some(Allocate) => (1, Some(self.object(&vec![0; (arguments[0] / layout::WORD) as usize]).0)),
            Some(Migrate) => {
                let shape = Value(arguments[0]).field(layout::SHAPE);
                let changes = self.answer != 0 && self.read(shape) != self.answer;
                if changes {
                    self.write(shape, self.answer);
                }
                (1, Some(changes.into()))
            }
            Some(StringFlatten | StringFromCharCode) => (1, Some(self.answer)),
            Some(GrowElements | StringEqual) => (2, Some(self.answer)),
            Some(GrowProperties | TransitionElements) => (2, None),
            Some(Math(function)) => {
                let [left, right] = [0, 1].map(|index| f64::from_bits(cpu.xmm[index]));
                cpu.xmm[0] = match function {
                    MathFunction::Mod => left % right,
                    MathFunction::Atan2 => left.atan2(right),
                    _ => left.sin(),
                }
                .to_bits();
                (0, None)
            }
            _ => {
                // Only `ebp` is preserved.
                let frame = cpu[Gpr::Ebp];
                (cpu.gpr, cpu.xmm) = ([0xbad_0001; 8], [0xbad; 8]);
                (cpu[Gpr::Eax], cpu[Gpr::Ebp], cpu[Gpr::Esp]) = (self.answer, frame, stack - 64);
                cpu.eip = self.redirect.take().unwrap_or(cpu.eip);
                return Flow::Continue;
            }
        };
        cpu[Gpr::Esp] += (1 + popped) * layout::WORD;
        if let Some(result) = result {
            self.push(cpu, result);
        }
        Flow::Continue
    }
}
