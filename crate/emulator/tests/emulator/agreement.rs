//! Translated code against the stepper, on random functions: any instructions, any control flow,
//! and a host that changes registers, stops and resumes.

use bailout_emulator::{Cpu, Exit, Fault, FaultKind, Flags, Flow, Gpr, PADDING, Translate};
use iced_x86::Code::{self, *};
use iced_x86::Register::{EAX, EBP, EDX, ESP};
use iced_x86::{Decoder, DecoderOptions, Instruction, Mnemonic};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::generate::Generator;
use crate::guest::{Assembler, CODE, FINISH, Guest, SERVICE, absolute, label};

const SIZE: usize = 1 << 14;
const STACK: u32 = 0x3000;
const COUNTDOWN: u32 = 0x1a54;
const FUNCTION_TABLE: u32 = 0x1b30;
const FUNCTIONS: u32 = 3;
/// All share one entry of the call cache.
const FUNCTION_SPACING: u32 = 1 << 18;
const MOST_LOGGED: usize = 4000;

#[test]
fn translated_code_agrees_with_the_stepper() {
    let programs = option_env!("BAILOUT_EMULATOR_PROGRAMS").map_or(3000, |count| count.parse().unwrap());
    let mut generator = Generator::new(1);
    let (mut translated, mut declined, mut finished) = (0, 0, 0);
    for _ in 0..programs {
        let functions: Vec<_> = (0..FUNCTIONS).map(|index| function(&mut generator, index)).collect();
        let mut memory = vec![0; SIZE + PADDING];
        generator.fill(&mut memory);
        let cpu = generator.cpu();
        let [stepped, actual] =
            [Translate::Never, Translate::Always].map(|mode| run(&functions, &memory, &cpu, mode));
        let statistics = actual.guest.emulator.statistics();
        assert_eq!(statistics.failed, 0, "{}", listing(&functions));
        (translated, declined) = (translated + statistics.translated, declined + statistics.declined);
        if stepped.exit.is_err_and(|fault| fault.kind == FaultKind::Runaway) {
            continue;
        }
        finished += u32::from(stepped.cpu.eip == FINISH);
        assert_eq!((actual.exit, &actual.cpu), (stepped.exit, &stepped.cpu), "{}", listing(&functions));
        assert!(
            actual.guest.log == stepped.guest.log,
            "registers differ at a host call\n{}",
            listing(&functions)
        );
        assert!(actual.guest.memory == stepped.guest.memory, "memory differs\n{}", listing(&functions));
        // Translated code hands an instruction that faults to the stepper, so both count it.
        for start in (0..FUNCTIONS).map(start_of).filter(|_| stepped.exit.is_ok()) {
            let [actual, stepped] = [&actual, &stepped].map(|outcome| outcome.guest.emulator.counts(start));
            assert_eq!(actual, stepped, "counts differ at {start:x}\n{}", listing(&functions));
        }
    }
    assert!(
        translated > programs && translated > 4 * declined,
        "{translated} translated, {declined} declined"
    );
    assert!(finished > programs / 4, "only {finished} programs ran to their end");
}

struct Outcome {
    guest: Guest,
    cpu: Cpu,
    exit: Result<Exit, Fault>,
}

fn run(functions: &[Vec<u8>], memory: &[u8], registers: &Cpu, translate: Translate) -> Outcome {
    let mut guest = Guest::new(SIZE, translate, serve);
    guest.emulator.set_runaway_limit(100_000);
    guest.emulator.start_counting();
    guest.memory.copy_from_slice(memory);
    for (index, bytes) in (0..).zip(functions) {
        guest.emulator.register(start_of(index), bytes);
        guest.write(FUNCTION_TABLE + 4 * index, start_of(index));
    }
    guest.write(COUNTDOWN, 20);
    let mut cpu = guest.calling(CODE, STACK);
    cpu.xmm = registers.xmm;
    for register in [Gpr::Eax, Gpr::Ecx, Gpr::Edx, Gpr::Ebx, Gpr::Esi, Gpr::Edi] {
        cpu[register] = registers[register];
    }
    loop {
        let exit = guest.run(&mut cpu);
        if exit.is_err() || cpu.eip == FINISH || guest.log.len() > MOST_LOGGED {
            cpu.flags = Flags::empty();
            return Outcome { guest, cpu, exit };
        }
    }
}

fn serve(guest: &mut Guest, cpu: &mut Cpu) -> Flow {
    guest.log.extend(cpu.gpr);
    guest.log.extend(cpu.xmm.iter().flat_map(|&bits| [bits as u32, (bits >> 32) as u32]));
    let whim =
        cpu.gpr.iter().fold(guest.log.len() as u32, |hash, word| (hash ^ word).wrapping_mul(0x9e37_79b1))
            >> 8;
    cpu.gpr[whim as usize % 4] ^= whim;
    cpu.xmm[whim as usize % 8] ^= u64::from(whim) << 24;
    if whim.is_multiple_of(11) {
        cpu.eip = start_of(FUNCTIONS - 1);
    } else {
        guest.return_to_caller(cpu);
    }
    if whim.is_multiple_of(3) || guest.log.len() > MOST_LOGGED { Flow::Stop } else { Flow::Continue }
}

fn start_of(function: u32) -> u32 {
    CODE + function * FUNCTION_SPACING
}

/// Blocks that branch to each other at random. Every backward branch counts down, to end the run.
fn function(generator: &mut Generator, index: u32) -> Vec<u8> {
    let blocks = generator.random.random_range(1..12);
    let (epilogue, exit) = (blocks, blocks + 1);
    let conditions: Vec<Code> =
        generator.codes.iter().copied().filter(|code| (Jo_rel32_32..=Jg_rel32_32).contains(code)).collect();
    let (mut code, mut detours) = (Assembler::default(), Vec::new());
    code.add(Instruction::with1(Push_r32, EBP)).add(Instruction::with2(Mov_r32_rm32, EBP, ESP));
    set_flags(generator, &mut code);
    for block in 0..blocks {
        code.bind(block);
        match generator.random.random_range(0..8) {
            0 => {}
            1 | 2 => count_down(&mut code, epilogue),
            _ => set_flags(generator, &mut code),
        }
        for _ in 0..generator.random.random_range(0..8) {
            straight(generator, &mut code);
        }
        let condition = *conditions.choose(&mut generator.random).unwrap();
        let (forward, backward) =
            (generator.random.random_range(block + 1..=epilogue), generator.random.random_range(0..=block));
        let callee = generator.random.random_range(0..FUNCTIONS);
        match generator.random.random_range(0..12) {
            0..3 => _ = code.branch(condition, label(forward)),
            3 => _ = code.branch(Jmp_rel32_32, label(forward)),
            4..7 => {
                code.branch(condition, label(block + 1));
                count_down(&mut code, epilogue);
                code.branch(Jmp_rel32_32, label(backward));
            }
            7 if block % 2 == 0 => _ = code.branch(condition, label(exit)),
            7 => {
                code.branch(condition, label(exit + 1 + block));
                detours.push((block, forward));
            }
            transfer => {
                match transfer {
                    8 | 9 if callee <= index => count_down(&mut code, epilogue),
                    _ => {}
                }
                match transfer {
                    8 => code.add(Instruction::with1(Call_rm32, absolute(FUNCTION_TABLE + 4 * callee))),
                    9 if block % 2 == 0 => code.branch(Call_rel32_32, start_of(callee)),
                    9 => code
                        .plain(Leaved)
                        .add(Instruction::with1(Jmp_rm32, absolute(FUNCTION_TABLE + 4 * callee))),
                    _ => code.branch(Call_rel32_32, SERVICE),
                };
                set_flags(generator, &mut code);
            }
        }
    }
    code.bind(epilogue).plain(Leaved).plain(Retnd);
    for (block, rejoined) in detours {
        code.bind(exit + 1 + block);
        straight(generator, &mut code);
        code.branch(Jmp_rel32_32, label(rejoined));
    }
    code.bind(exit).plain(Leaved).branch(Jmp_rel32_32, SERVICE);
    code.bytes(start_of(index))
}

fn straight(generator: &mut Generator, code: &mut Assembler) {
    let instruction = generator.straight_instruction();
    let writes_frame =
        [ESP, EBP, iced_x86::Register::SP, iced_x86::Register::BP].contains(&instruction.op0_register());
    if (writes_frame || instruction.code() == Leaved) && generator.random.random_ratio(9, 10) {
        return;
    }
    if generator.random.random_ratio(1, 40) {
        let index = *[EAX, EDX].choose(&mut generator.random).unwrap();
        code.add(Instruction::with2(Lea_r32_m, ESP, iced_x86::MemoryOperand::with_base_index(ESP, index)));
        set_flags(generator, code);
        code.add(Instruction::with1(Push_r32, EAX));
    }
    let divides = matches!(instruction.mnemonic(), Mnemonic::Div | Mnemonic::Idiv);
    if divides && generator.random.random_ratio(3, 4) {
        if instruction.code() == Idiv_rm32 {
            code.plain(Cdq)
        } else {
            code.add(Instruction::with2(Xor_r32_rm32, EDX, EDX))
        };
    }
    code.add(Ok(instruction));
    if divides {
        set_flags(generator, code);
    } else if generator.random.random() {
        // Most flags would be overwritten unseen.
        let test = *generator
            .codes
            .iter()
            .filter(|code| (Seto_rm8..=Setg_rm8).contains(code))
            .nth(generator.random.random_range(0..16))
            .unwrap();
        code.add(Instruction::with1(test, absolute(generator.random.random_range(0x400..0x1400))));
    }
}

fn set_flags(generator: &mut Generator, code: &mut Assembler) {
    let form = *[Cmp_r32_rm32, Test_rm8_imm8, Ucomisd_xmm_xmmm64, Cmp_rm16_imm8]
        .choose(&mut generator.random)
        .unwrap();
    code.add(Ok(generator.instruction(form)));
}

fn count_down(code: &mut Assembler, exit: u32) {
    code.add(Instruction::with2(Sub_rm32_imm8, absolute(COUNTDOWN), 1)).branch(Js_rel32_32, label(exit));
    code.add(Instruction::with2(Cmp_r32_rm32, EAX, EDX));
}

fn listing(functions: &[Vec<u8>]) -> String {
    let decode = |(index, bytes)| Decoder::with_ip(32, bytes, start_of(index).into(), DecoderOptions::NONE);
    let instructions = (0..).zip(functions.iter().map(Vec::as_slice)).flat_map(decode);
    instructions.map(|instruction| format!("{:x} {instruction}\n", instruction.ip())).collect()
}
