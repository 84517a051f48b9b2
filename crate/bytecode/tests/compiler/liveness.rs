use crate::compile;
use bailout_bytecode::{Function, Liveness, Offset, Opcode, assigned_in_loop};
use fixedbitset::FixedBitSet;

fn first(function: &Function, opcode: Opcode) -> Offset {
    function.instructions.iter().position(|instruction| instruction.opcode() == opcode).unwrap() as Offset
}

fn names(function: &Function, set: &FixedBitSet, offset: Offset) -> String {
    let members = function.frame_registers().filter(|&register| set.contains(function.frame_index(register)));
    members
        .filter_map(|register| Some(&*function.local_at(register, offset)?.name))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The variables of the script's first function that are live at the first instruction of a kind.
fn live_at(source: &str, opcode: Opcode) -> String {
    let function = &compile(source).functions[1];
    let offset = first(function, opcode);
    names(function, Liveness::analyze(function).live_in(offset), offset)
}

#[test]
fn a_variable_dies_at_its_last_use() {
    assert_eq!(live_at("function f(a, b, c) { const d = a + b; return d * c; }", Opcode::Multiply), "c d");
}

#[test]
fn a_use_in_an_outer_loop_reaches_through_inner_loops() {
    let source = "function f(a, b, c, d) { while (a) { while (b) { while (c) c = -c; } } }";
    assert_eq!(live_at(source, Opcode::Negate), "a b c");
}

#[test]
fn a_handler_keeps_the_old_value_of_what_a_throwing_instruction_writes() {
    let source = "function f(a, b, c) { try { a = b * b; } catch { return a; } return c; }";
    assert_eq!(live_at(source, Opcode::Multiply), "a b c");
}

#[test]
fn the_arguments_object_reads_every_parameter() {
    assert_eq!(live_at("function f(a, b) { return arguments[0]; }", Opcode::CreateArguments), "a b");
}

#[test]
fn a_loop_assigns_only_what_it_writes() {
    let function = &compile("function f(a, b, c) { a = 1; while (a < c) b++; }").functions[1];
    let header = first(function, Opcode::LoopHeader);
    assert_eq!(names(function, &assigned_in_loop(function, header), header), "b");
}
