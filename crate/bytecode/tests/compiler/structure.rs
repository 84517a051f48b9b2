//! The promises that the interpreter and the optimizer rely on, checked on every compiled test.

use bailout_bytecode::{Function, Instruction, Liveness, Offset, Opcode};

pub fn check(function: &Function, source: &str) {
    assert_eq!(function.spans.len(), function.instructions.len());
    for span in &function.spans {
        assert!(
            source.get(span.start as usize..span.end as usize).is_some(),
            "{span:?} is not in the source"
        );
    }
    for (offset, instruction) in function.instructions.iter().enumerate() {
        for register in instruction.inputs().into_iter().chain(instruction.output()) {
            assert!(
                function.frame_index(register) < function.frame_size(),
                "{instruction} is outside the frame"
            );
        }
        assert!(instruction.opcode() != Opcode::LoadNewTarget || offset == 0);
    }
    check_control_flow(function);
    // Liveness follows paths that no run takes: a resumption passes loop headers and handlers before it restores.
    if !function.instructions.iter().any(|instruction| instruction.opcode() == Opcode::Suspend) {
        check_temporaries_are_written_first(function);
    }
}

fn check_control_flow(function: &Function) {
    let mut reached = vec![false; function.instructions.len() + 1];
    reached[0] = true;
    // For each instruction, the earliest one that leads to it.
    let mut earliest_source: Vec<Offset> = (0..reached.len() as Offset).collect();
    let mut loops: Vec<(Offset, Offset)> = Vec::new();
    for (offset, instruction) in (0..).zip(&function.instructions) {
        assert!(reached[offset as usize], "{}: nothing reaches {offset}", function.label);
        loops.pop_if(|&mut (_, end)| end < offset);
        if let Some(&(header, _)) = loops.last() {
            assert!(earliest_source[offset as usize] >= header, "{offset} is entered from outside its loop");
        }
        if let Instruction::LoopHeader { end } = *instruction {
            let back_edge = function.instructions[end as usize];
            assert_eq!((back_edge.opcode(), back_edge.jump_target()), (Opcode::Jump, Some(offset)));
            loops.push((offset, end));
        }
        let next = instruction.falls_through().then_some(offset + 1);
        for target in next.into_iter().chain(instruction.jump_target()) {
            assert!(
                target > offset || loops.last() == Some(&(target, offset)),
                "{offset} is a stray back edge"
            );
            assert_ne!(function.instructions[target as usize].opcode(), Opcode::Catch);
        }
        let handler = function.handler_at(offset);
        if let Some(handler) = handler {
            assert!(handler > offset && function.instructions[handler as usize].opcode() == Opcode::Catch);
        }
        for target in next.into_iter().chain(instruction.jump_target()).chain(handler) {
            reached[target as usize] = true;
            earliest_source[target as usize] = earliest_source[target as usize].min(offset);
        }
    }
}

/// Only a `var` may be read while it still has the undefined that every register starts with.
fn check_temporaries_are_written_first(function: &Function) {
    let liveness = Liveness::analyze(function);
    for register in function.frame_registers().filter(|register| register.0 >= 0) {
        let is_live = liveness.live_in(0).contains(function.frame_index(register));
        assert!(
            !is_live || function.local_at(register, 0).is_some(),
            "{}: {register} is read before it is written",
            function.label
        );
    }
}

#[test]
fn the_projects_programs_are_well_formed() {
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests");
    for folder in ["cases", "language"] {
        let paths = std::fs::read_dir(tests.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let scripts: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|ending| ending == "js")).collect();
        assert!(!scripts.is_empty());
        for path in scripts {
            crate::compile(&std::fs::read_to_string(path).unwrap());
        }
    }
}
