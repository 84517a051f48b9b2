//! The stepper against the CPU that runs this test: every supported form, alone and after a few
//! other instructions.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bailout_emulator::{Cpu, FaultKind, Flags, Flow, Gpr, Translate, is_supported};
use iced_x86::{Code, Encoder, Instruction, Mnemonic, OpKind, Register};
use rand::Rng;

use crate::generate::{Generator, has_memory_operand, is_named, transfers_control};
use crate::guest::{Guest, absolute};

const CODE: u32 = 0x2000_0000;
const CODE_SIZE: usize = 128;
const DATA: u32 = 0x2000_2000;
const DATA_SIZE: usize = 256;
const BRANCH_TARGET: u32 = CODE + CODE_SIZE as u32 - 2;
const INT3: u8 = 0xcc;
const BATCH: usize = 20_000;
const EFLAGS_BITS: [(Flags, u32); 5] =
    [(Flags::CARRY, 0), (Flags::PARITY, 2), (Flags::ZERO, 6), (Flags::SIGN, 7), (Flags::OVERFLOW, 11)];

#[test]
fn the_stepper_agrees_with_the_real_cpu() {
    let mut generator = Generator::new(2);
    let codes = generator.codes.clone();
    let promised: Vec<_> = Code::values().filter(|&code| is_supported(code)).collect();
    assert_eq!(codes, promised);
    let Some(judge) = build_judge() else {
        // Written past the test harness, which hides the output of a test that passes.
        let reason = "it needs Linux on an x86 with SSE4.1 and lzcnt, that runs what `gcc -m32` builds";
        writeln!(std::io::stderr(), "SKIPPED the comparison with the real CPU: {reason}").unwrap();
        return;
    };

    let count = std::env::var("BAILOUT_CPU_CASES").map_or(60_000, |count| count.parse().unwrap());
    let mut completed = BTreeSet::new();
    for first in (0..count).step_by(BATCH) {
        let numbers = first..count.min(first + BATCH);
        let cases: Vec<_> =
            numbers.map(|number| Case::new(&mut generator, codes[number % codes.len()])).collect();
        let output = run_judge(&judge, cases.iter().flat_map(|case| case.before.to_bytes()).collect());
        assert_eq!(output.len(), cases.len() * cases[0].before.to_bytes().len());
        for (case, actual) in cases.iter().zip(output.chunks(output.len() / cases.len())) {
            case.check(actual);
            completed.extend(case.completed);
        }
    }
    assert!(completed.into_iter().eq(promised), "some form never got to run");
}

#[derive(Clone, Debug, PartialEq)]
struct State {
    cpu: Cpu,
    /// The number of the signal that ended the case.
    signal: u32,
    code: Vec<u8>,
    data: Vec<u8>,
}

struct Case {
    before: State,
    after: State,
    /// The flags that x86 leaves undefined at the end.
    undefined: Flags,
    listing: Vec<Instruction>,
    /// The form that the case is about, unless a fault came first.
    completed: Option<Code>,
}

impl Case {
    /// Each instruction is stepped as it is added, so that the next can aim at the data.
    fn new(generator: &mut Generator, code: Code) -> Case {
        let mut cpu = Cpu { eip: CODE, ..generator.cpu() };
        let mut guest = Guest::new(DATA_SIZE, Translate::Never, |_, _| Flow::Stop);
        generator.fill(&mut guest.memory[..DATA_SIZE]);
        if generator.random.random() {
            cpu[Gpr::Edx] = (cpu[Gpr::Eax] as i32 >> 31) as u32;
        }
        let before =
            State { cpu, signal: 0, code: vec![INT3; CODE_SIZE], data: guest.memory[..DATA_SIZE].to_vec() };
        let mut case = Case {
            after: before.clone(),
            before,
            undefined: Flags::empty(),
            listing: Vec::new(),
            completed: None,
        };

        for _ in 0..generator.random.random_range(0..7_u32).saturating_sub(3) {
            let instruction = generator.straight_instruction();
            case.append_safely(generator, &mut guest, instruction);
        }
        let instruction = generator.instruction(code);
        case.completed = Some(code).filter(|_| case.after.signal == 0);
        case.append_safely(generator, &mut guest, instruction);
        if case.after.signal == 0 {
            case.after.signal = signal_for(FaultKind::Trap, Code::Int3);
        }
        case.after.code.clone_from(&case.before.code);
        case.after.data = guest.memory[..DATA_SIZE].to_vec();
        case
    }

    /// Adds what it takes for the instruction to stay in mapped memory and read only defined flags.
    fn append_safely(&mut self, generator: &mut Generator, guest: &mut Guest, mut instruction: Instruction) {
        use Mnemonic::*;
        let mnemonic = instruction.mnemonic();
        let mut somewhere = || DATA + generator.random.random_range(16..DATA_SIZE as u32 - 16);
        let reads_flags = is_named(instruction.code(), &["J", "Set", "Cmov", "Adc", "Sbb"]);
        if reads_flags && !self.undefined.is_empty() {
            self.append(guest, Instruction::with2(Code::Cmp_r32_rm32, Register::ESI, Register::EDI).unwrap());
        }
        if matches!(mnemonic, Push | Pop | Call | Ret | Leave) {
            let pointer = if mnemonic == Leave { Register::EBP } else { Register::ESP };
            self.append(guest, Instruction::with2(Code::Mov_r32_imm32, pointer, somewhere()).unwrap());
        }

        let address =
            somewhere() & if format!("{:?}", instruction.code()).contains("m128") { !15 } else { !0 };
        if has_memory_operand(&instruction) && mnemonic != Lea {
            self.aim(&mut instruction, address);
        }
        if transfers_control(instruction.code()) {
            if instruction.op0_register() == Register::ESP {
                instruction.set_op0_register(Register::EAX);
            }
            let setup = match instruction.op_kinds().next() {
                _ if mnemonic == Ret => Some(Instruction::with1(Code::Pushd_imm32, BRANCH_TARGET)),
                Some(OpKind::Memory) => {
                    Some(Instruction::with2(Code::Mov_rm32_imm32, absolute(address), BRANCH_TARGET))
                }
                Some(OpKind::Register) => {
                    Some(Instruction::with2(Code::Mov_r32_imm32, instruction.op0_register(), BRANCH_TARGET))
                }
                _ => None,
            };
            match setup {
                Some(setup) => self.append(guest, setup.unwrap()),
                None => instruction.set_near_branch32(BRANCH_TARGET),
            }
        }
        self.append(guest, instruction);
        if mnemonic == Movmskpd {
            self.append(
                guest,
                Instruction::with2(Code::And_rm32_imm8, instruction.op0_register(), 1).unwrap(),
            );
        }
    }

    fn aim(&self, instruction: &mut Instruction, address: u32) {
        let value = |register: Register| match register {
            Register::None => 0,
            Register::ESP if instruction.mnemonic() == Mnemonic::Pop => {
                self.after.cpu[Gpr::Esp].wrapping_add(4)
            }
            _ => self.after.cpu.gpr[register as usize - Register::EAX as usize],
        };
        let scaled = value(instruction.memory_index()).wrapping_mul(instruction.memory_index_scale());
        instruction.set_memory_displacement32(
            address.wrapping_sub(value(instruction.memory_base())).wrapping_sub(scaled),
        );
        instruction.set_memory_displ_size(1);
        if instruction.memory_base() == Register::None {
            instruction.set_memory_displ_size(4);
        }
    }

    fn append(&mut self, guest: &mut Guest, instruction: Instruction) {
        if self.after.signal != 0 {
            return;
        }
        let cpu = &mut self.after.cpu;
        let mut encoder = Encoder::new(32);
        let length = encoder.encode(&instruction, cpu.eip.into()).unwrap();
        let bytes = encoder.take_buffer();
        self.before.code[(cpu.eip - CODE) as usize..][..length].copy_from_slice(&bytes);
        self.listing.push(instruction);
        self.undefined = undefined_after(&instruction, cpu, self.undefined);
        let emulator = guest.emulator.clone();
        emulator.register(cpu.eip, &bytes);
        if let Err(fault) = emulator.step(cpu, guest) {
            self.after.signal = signal_for(fault.kind, instruction.code());
        }
    }

    fn check(&self, actual: &[u8]) {
        let (mut expected, mut actual) = (self.after.clone(), State::from_bytes(actual));
        expected.cpu.flags -= self.undefined;
        actual.cpu.flags -= self.undefined;
        let listing =
            || self.listing.iter().map(|instruction| format!("{instruction}\n")).collect::<String>();
        assert!(
            actual == expected,
            "{}before {:x?}\nstepper {expected:x?}\nCPU {actual:x?}",
            listing(),
            self.before
        );
    }
}

fn signal_for(fault: FaultKind, code: Code) -> u32 {
    match (fault, code) {
        (FaultKind::Trap, Code::Ud2) => 4,
        (FaultKind::Trap, _) => 5,
        (FaultKind::DivideError, _) => 8,
        _ => panic!("{fault:?} on {code:?}"),
    }
}

/// By the "Flags Affected" sections of Intel's manual.
fn undefined_after(instruction: &Instruction, cpu: &Cpu, before: Flags) -> Flags {
    use Mnemonic::*;
    let mnemonic = instruction.mnemonic();
    match mnemonic {
        Add | Adc | Sub | Sbb | Cmp | And | Or | Xor | Test | Neg | Ucomisd => Flags::empty(),
        Inc | Dec => before & Flags::CARRY,
        Mul | Imul => Flags::SIGN | Flags::ZERO | Flags::PARITY,
        Div | Idiv => Flags::all(),
        Bsr => !Flags::ZERO,
        Lzcnt => !(Flags::ZERO | Flags::CARRY),
        Shl | Shr | Sar | Rol | Ror => {
            let count = instruction.try_immediate(1).map_or(cpu[Gpr::Ecx], |count| count as u32) & 31;
            let name = format!("{:?}", instruction.code());
            let bits = [8, 16].into_iter().find(|bits| name.contains(&format!("_rm{bits}_"))).unwrap_or(32);
            let overflow = if count == 1 { Flags::empty() } else { Flags::OVERFLOW };
            match mnemonic {
                _ if count == 0 => before,
                Rol | Ror => before.difference(Flags::CARRY | Flags::OVERFLOW) | overflow,
                Shl | Shr if count >= bits => Flags::CARRY | overflow,
                _ => overflow,
            }
        }
        _ => before,
    }
}

impl State {
    fn to_bytes(&self) -> Vec<u8> {
        let eflags =
            EFLAGS_BITS.iter().map(|&(flag, bit)| u32::from(self.cpu.flags.contains(flag)) << bit).sum();
        let xmm = self.cpu.xmm.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]);
        let words = self.cpu.gpr.into_iter().chain(xmm).chain([eflags, self.cpu.eip, self.signal]);
        words.flat_map(u32::to_le_bytes).chain(self.code.iter().chain(&self.data).copied()).collect()
    }

    fn from_bytes(bytes: &[u8]) -> State {
        let word = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        let cpu = Cpu {
            gpr: std::array::from_fn(word),
            xmm: std::array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[4 + index])),
            flags: EFLAGS_BITS
                .iter()
                .filter(|(_, bit)| word(24) >> bit & 1 != 0)
                .map(|&(flag, _)| flag)
                .collect(),
            eip: word(25),
        };
        let (code, data) = bytes[27 * 4..].split_at(CODE_SIZE);
        State { cpu, signal: word(26), code: code.to_vec(), data: data.to_vec() }
    }
}

/// `None` on a host that cannot run it. Once gcc is known to build 32-bit code, failing is an error.
fn build_judge() -> Option<PathBuf> {
    #[cfg(target_arch = "x86_64")]
    let has_cpu = is_x86_feature_detected!("sse4.1") && is_x86_feature_detected!("lzcnt");
    #[cfg(not(target_arch = "x86_64"))]
    let has_cpu = false;
    let probe = Command::new("gcc").args(["-m32", "-fsyntax-only", "-xc", "-"]).stdin(Stdio::null()).status();
    if !(has_cpu && cfg!(target_os = "linux") && probe.is_ok_and(|status| status.success())) {
        return None;
    }
    let judge = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real_cpu");
    let mut gcc = Command::new("gcc");
    gcc.args(["-m32", "-O1", "-ffreestanding", "-nostdlib", "-static", "-fno-pie", "-fno-stack-protector"]);
    assert!(gcc.arg("tests/emulator/real_cpu.c").arg("-o").arg(&judge).status().unwrap().success());
    Command::new(&judge).stdin(Stdio::null()).status().is_ok_and(|status| status.success()).then_some(judge)
}

fn run_judge(judge: &Path, input: Vec<u8>) -> Vec<u8> {
    let cases = judge.with_extension("cases");
    std::fs::write(&cases, input).unwrap();
    let output = Command::new(judge).stdin(std::fs::File::open(cases).unwrap()).output().unwrap();
    assert!(output.status.success(), "the judge ended with {}", output.status);
    output.stdout
}
