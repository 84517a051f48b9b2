//! The contract with the host, under every way of running.

use bailout_emulator::{Cpu, Exit, Fault, FaultKind, Flow, Gpr, Translate};
use iced_x86::Code::*;
use iced_x86::Instruction;
use iced_x86::Register::{EAX, EBP, EBX, ECX, ESI, ESP};

use crate::guest::{Assembler, CODE, FINISH, Guest, SERVICE, absolute, label};

const MODES: [Translate; 3] = [Translate::Never, Translate::WhenHot, Translate::Always];
const SIZE: usize = 1 << 21;
const STACK: u32 = 0x1c_0000;
const CELL: u32 = 0x100;

fn guest(
    translate: Translate,
    code: &[u8],
    service: impl Fn(&mut Guest, &mut Cpu) -> Flow + 'static,
) -> (Guest, Cpu) {
    let mut guest = Guest::new(SIZE, translate, service);
    guest.emulator.register(CODE, code);
    let cpu = guest.calling(CODE, STACK);
    (guest, cpu)
}

fn returns(guest: &mut Guest, cpu: &mut Cpu) -> Flow {
    guest.return_to_caller(cpu);
    Flow::Continue
}

/// Runs to the end, and checks that whatever got hot in wasm was translated.
fn finish(guest: &mut Guest, cpu: &mut Cpu, translate: Translate) {
    while cpu.eip != FINISH {
        assert_eq!(guest.run(cpu), Ok(Exit::Stopped));
    }
    let statistics = guest.emulator.statistics();
    assert_eq!((statistics.declined, statistics.failed), (0, 0));
    assert_eq!(statistics.translated > 0, cfg!(target_arch = "wasm32") && translate != Translate::Never);
}

/// Counts `ecx` down by recursion through `CELL`, calls the host at the bottom, and counts `eax` up.
fn recursion() -> Vec<u8> {
    let mut code = Assembler::default();
    code.add(Instruction::with1(Push_r32, EBP)).add(Instruction::with2(Mov_r32_rm32, EBP, ESP));
    code.add(Instruction::with2(Sub_rm32_imm8, ECX, 1)).branch(Js_rel32_32, label(0));
    code.add(Instruction::with1(Call_rm32, absolute(CELL))).add(Instruction::with1(Inc_r32, EAX));
    code.plain(Leaved).plain(Retnd);
    code.bind(0).branch(Call_rel32_32, SERVICE).plain(Leaved).plain(Retnd);
    code.bytes(CODE)
}

/// Calls the host `ebx` times `300` times, and adds up what it leaves in `esi`.
fn nested_loops() -> Vec<u8> {
    let mut code = Assembler::default();
    code.bind(0).add(Instruction::with2(Mov_r32_imm32, ECX, 300));
    code.bind(1).branch(Call_rel32_32, SERVICE).add(Instruction::with2(Add_r32_rm32, EAX, ESI));
    code.add(Instruction::with1(Dec_r32, ECX)).branch(Jne_rel32_32, label(1));
    code.add(Instruction::with1(Dec_r32, EBX)).branch(Jne_rel32_32, label(0)).plain(Retnd);
    code.bytes(CODE)
}

#[test]
fn deep_recursion_needs_no_host_stack() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &recursion(), returns);
        guest.write(CELL, CODE);
        cpu[Gpr::Ecx] = 100_000;
        finish(&mut guest, &mut cpu, translate);
        assert_eq!((cpu[Gpr::Eax], cpu[Gpr::Esp]), (100_000, STACK));
    }
}

#[test]
fn the_host_may_redirect_a_return_address() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &recursion(), |guest, cpu| {
            // Eleven frames up, each of which is a saved `ebp` and a return address.
            guest.write(cpu[Gpr::Ebp] + 4 + 10 * 8, FINISH);
            returns(guest, cpu)
        });
        guest.write(CELL, CODE);
        cpu[Gpr::Ecx] = 100_000;
        finish(&mut guest, &mut cpu, translate);
        assert_eq!(cpu[Gpr::Eax], 10);
    }
}

#[test]
fn a_stopped_run_resumes_inside_nested_loops() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &nested_loops(), |guest, cpu| {
            cpu[Gpr::Esi] = cpu[Gpr::Ecx];
            guest.return_to_caller(cpu);
            if cpu[Gpr::Ecx] % 3 == 0 { Flow::Continue } else { Flow::Stop }
        });
        cpu[Gpr::Ebx] = 500;
        finish(&mut guest, &mut cpu, translate);
        assert_eq!(cpu[Gpr::Eax], 500 * 45_150);
    }
}

#[test]
fn a_host_call_may_run_more_code() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &recursion(), |guest, cpu| {
            if guest.log.len() < 20 {
                guest.log.push(0);
                let mut inner = guest.calling(CODE, cpu[Gpr::Esp]);
                inner[Gpr::Ecx] = 5000;
                assert_eq!(guest.run(&mut inner), Ok(Exit::Stopped));
                cpu[Gpr::Eax] = inner[Gpr::Eax];
            }
            returns(guest, cpu)
        });
        guest.write(CELL, CODE);
        finish(&mut guest, &mut cpu, translate);
        assert_eq!(cpu[Gpr::Eax], 100_000);
    }
}

#[test]
fn code_that_is_replaced_under_its_own_frame_is_not_run_again() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &nested_loops(), |guest, cpu| {
            if (cpu[Gpr::Ebx], cpu[Gpr::Ecx]) == (400, 300) {
                let mut subtracting = nested_loops();
                assert_eq!(std::mem::replace(&mut subtracting[10], 0x2b), 0x03);
                guest.emulator.register(CODE, &subtracting);
            }
            returns(guest, cpu)
        });
        (cpu[Gpr::Ebx], cpu[Gpr::Esi]) = (1000, 1);
        finish(&mut guest, &mut cpu, translate);
        assert_eq!(cpu[Gpr::Eax], (600 - 400) * 300);

        guest.emulator.release(CODE);
        cpu.eip = CODE;
        assert_eq!(guest.run(&mut cpu), Err(Fault { kind: FaultKind::OutsideCode, address: CODE }));
    }
}

#[test]
fn memory_may_move_during_a_host_call() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &recursion(), |guest, cpu| {
            let copy = guest.memory.clone();
            let mut old = std::mem::replace(&mut guest.memory, copy);
            old.fill(0);
            std::hint::black_box(old);
            returns(guest, cpu)
        });
        guest.write(CELL, CODE);
        cpu[Gpr::Ecx] = 100_000;
        finish(&mut guest, &mut cpu, translate);
        assert_eq!(cpu[Gpr::Eax], 100_000);
    }
}

#[test]
fn wrong_code_faults() {
    let cases: [(&[u8], FaultKind, u32); 12] = [
        (&[0x90, 0xff, 0xff], FaultKind::Undecodable, CODE + 1),
        (&[0x90, 0xb8, 0x01], FaultKind::Undecodable, CODE + 1),
        (&[0x0f, 0xa2], FaultKind::Unsupported, CODE),
        (&[0x64, 0x8b, 0x00], FaultKind::Unsupported, CODE),
        (&[0x0f, 0x28, 0x00], FaultKind::Unsupported, CODE),
        (&[0x90], FaultKind::OutsideCode, CODE + 1),
        (&[0xff, 0xe0], FaultKind::OutsideCode, 0),
        (&[0xeb, 0xff], FaultKind::OutsideCode, CODE + 1),
        (&[0xf7, 0xf9, 0xc3], FaultKind::DivideError, CODE),
        (&[0x90, 0xcc], FaultKind::Trap, CODE + 1),
        (&[0x90, 0xeb, 0xfe], FaultKind::Runaway, CODE + 1),
        // A function that calls itself for ever, and pops the return address each time.
        (&[0x58, 0xe8, 0xfa, 0xff, 0xff, 0xff, 0xc3], FaultKind::Runaway, CODE),
    ];
    for translate in MODES {
        for (code, kind, address) in cases {
            let (mut guest, mut cpu) = guest(translate, code, returns);
            guest.emulator.set_runaway_limit(300_000);
            assert_eq!(guest.run(&mut cpu), Err(Fault { kind, address }), "{code:x?} {translate:?}");
            assert_eq!(cpu.eip, address);
        }
    }
}

#[test]
fn addresses_wrap() {
    for translate in MODES {
        let mut code = Assembler::default();
        code.add(Instruction::with2(Mov_rm32_r32, iced_x86::MemoryOperand::with_base_displ(EBP, -8), EAX));
        code.add(Instruction::with2(Mov_rm32_r32, absolute(u32::MAX), EAX)).plain(Retnd);
        let (mut guest, mut cpu) = guest(translate, &code.bytes(CODE), returns);
        (cpu[Gpr::Eax], cpu[Gpr::Ebp]) = (0x0403_0201, 0x8000_0008);
        assert_eq!(guest.run(&mut cpu), Ok(Exit::Stopped));
        assert_eq!(guest.memory[..4], [1, 2, 3, 4]);
        assert_eq!(guest.memory[SIZE - 1..SIZE + 3], [1, 2, 3, 4]);
    }
}

#[test]
fn a_debugger_sees_breakpoints_and_single_steps() {
    for translate in MODES {
        let (mut guest, mut cpu) = guest(translate, &nested_loops(), |guest, cpu| {
            guest.emulator.set_breakpoint(CODE + 12, cpu[Gpr::Ecx] <= 100);
            returns(guest, cpu)
        });
        let emulator = guest.emulator.clone();
        cpu[Gpr::Ebx] = 1;
        assert_eq!(guest.run(&mut cpu), Ok(Exit::Breakpoint));
        assert_eq!((cpu.eip, cpu[Gpr::Ecx]), (CODE + 12, 99));
        assert_eq!(emulator.step(&mut cpu, &mut guest), Ok(Flow::Continue));
        assert_eq!((cpu.eip, cpu[Gpr::Ecx]), (CODE + 13, 98));
        emulator.set_single_stepping(true);
        assert_eq!(guest.run(&mut cpu), Ok(Exit::Breakpoint));
        assert_eq!(guest.log, [CODE + 12, CODE + 12, CODE + 13, CODE + 5]);
    }
}
