//! A small assembler, and a host whose behaviour a test gives as a closure.

use std::ops::Range;
use std::rc::Rc;

use bailout_emulator::{Cpu, Emulator, Exit, Fault, Flow, Gpr, Host, PADDING, Translate};
use iced_x86::{
    BlockEncoder, BlockEncoderOptions, Code, IcedError, Instruction, InstructionBlock, MemoryOperand,
};

pub const HOST_ENTRIES: Range<u32> = 0x2000..0x3000;
/// Where the outermost function returns to.
pub const FINISH: u32 = HOST_ENTRIES.start;
pub const SERVICE: u32 = HOST_ENTRIES.start + 16;
pub const CODE: u32 = 0x1_0000;

type Service = Rc<dyn Fn(&mut Guest, &mut Cpu) -> Flow>;

pub struct Guest {
    pub emulator: Rc<Emulator>,
    pub memory: Vec<u8>,
    service: Service,
    /// What the test's service, or a breakpoint, has seen.
    pub log: Vec<u32>,
}

impl Guest {
    pub fn new(
        size: usize,
        translate: Translate,
        service: impl Fn(&mut Guest, &mut Cpu) -> Flow + 'static,
    ) -> Guest {
        #[cfg(target_arch = "wasm32")]
        console_error_panic_hook::set_once();
        let emulator = Rc::new(Emulator::new(HOST_ENTRIES));
        emulator.set_translate(translate);
        Guest { emulator, memory: vec![0; size + PADDING], service: Rc::new(service), log: Vec::new() }
    }

    /// A CPU that is about to enter the function at `address`.
    pub fn calling(&mut self, address: u32, stack: u32) -> Cpu {
        let mut cpu = Cpu { eip: address, ..Cpu::default() };
        (cpu[Gpr::Esp], cpu[Gpr::Ebp]) = (stack - 4, stack);
        self.write(stack - 4, FINISH);
        cpu
    }

    pub fn run(&mut self, cpu: &mut Cpu) -> Result<Exit, Fault> {
        Rc::clone(&self.emulator).run(cpu, self)
    }

    pub fn return_to_caller(&self, cpu: &mut Cpu) {
        let top = self.offset(cpu[Gpr::Esp]);
        cpu.eip = u32::from_le_bytes(self.memory[top..top + 4].try_into().unwrap());
        cpu[Gpr::Esp] = cpu[Gpr::Esp].wrapping_add(4);
    }

    pub fn write(&mut self, address: u32, value: u32) {
        let start = self.offset(address);
        self.memory[start..start + 4].copy_from_slice(&value.to_le_bytes());
    }

    fn offset(&self, address: u32) -> usize {
        address as usize % (self.memory.len() - PADDING)
    }
}

impl Host for Guest {
    fn memory(&mut self) -> &mut [u8] {
        &mut self.memory
    }

    fn call(&mut self, cpu: &mut Cpu) -> Flow {
        if cpu.eip == FINISH { Flow::Stop } else { Rc::clone(&self.service)(self, cpu) }
    }

    /// Stops every second time.
    fn breakpoint(&mut self, cpu: &mut Cpu) -> Flow {
        self.log.push(cpu.eip);
        if self.log.len().is_multiple_of(2) { Flow::Stop } else { Flow::Continue }
    }
}

#[derive(Default)]
pub struct Assembler {
    instructions: Vec<Instruction>,
}

/// The stand-in address of a label.
pub fn label(number: u32) -> u32 {
    0xf000_0000 + number
}

pub fn absolute(address: u32) -> MemoryOperand {
    MemoryOperand::with_displ(address.into(), 4)
}

impl Assembler {
    pub fn add(&mut self, instruction: Result<Instruction, IcedError>) -> &mut Self {
        let mut instruction = instruction.unwrap();
        instruction.set_ip(0);
        self.instructions.push(instruction);
        self
    }

    pub fn plain(&mut self, code: Code) -> &mut Self {
        self.add(Ok(Instruction::with(code)))
    }

    pub fn branch(&mut self, code: Code, target: u32) -> &mut Self {
        self.add(Instruction::with_branch(code, target.into()))
    }

    pub fn bind(&mut self, number: u32) -> &mut Self {
        let mut marker = Instruction::with(Code::Zero_bytes);
        marker.set_ip32(label(number));
        self.instructions.push(marker);
        self
    }

    pub fn bytes(&self, start: u32) -> Vec<u8> {
        let block = InstructionBlock::new(&self.instructions, start.into());
        BlockEncoder::encode(32, block, BlockEncoderOptions::NONE).unwrap().code_buffer
    }
}
