//! Source-level names for the registers of a frame.

use bailout_bytecode::{Constant, Function, Instruction, Offset, Register, Span};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use crate::program::Program;

/// How far back to look for the instruction that filled a temporary.
const MAX_DISTANCE: Offset = 1000;

/// The variable's name, or else the text of the expression whose value the register holds.
pub fn register(program: &Program, function: &Function, site: Site, register: Register) -> String {
    if let Some(local) = function.local_at(register, site.offset) {
        return local.name.clone();
    }
    if register == Register::RECEIVER {
        return "this".to_owned();
    }
    let Some(writer) = last_writer(function, site.offset, register) else { return register.to_string() };
    match function.instructions[writer as usize] {
        Instruction::LoadContext { .. } | Instruction::CreateContext { .. } => "(context)".to_owned(),
        Instruction::ConvertReceiver { .. } => "this".to_owned(),
        Instruction::CreateThis { .. } => "(new object)".to_owned(),
        Instruction::LoadNewTarget { .. } => "new.target".to_owned(),
        Instruction::Catch { .. } => "(exception)".to_owned(),
        _ => program
            .quote(site.function, expression(function, writer, site.offset))
            .unwrap_or_else(|| register.to_string()),
    }
}

/// The names of what an instruction reads, in the order of its operands.
pub fn inputs(program: &Program, vm: &Vm, site: Site) -> Vec<String> {
    let function = vm.bytecode(site.function);
    let inputs = function.instructions[site.offset as usize].inputs();
    inputs.into_iter().map(|input| register(program, &function, site, input)).collect()
}

/// The global variable that an instruction reads or writes.
pub fn global(vm: &Vm, site: Site) -> Option<String> {
    let function = vm.bytecode(site.function);
    let (Instruction::GetGlobal { name, .. } | Instruction::SetGlobal { name, .. }) =
        function.instructions[site.offset as usize]
    else {
        return None;
    };
    let Constant::String(units) = &function.constants[name.0 as usize] else { return None };
    Some(String::from_utf16_lossy(units))
}

fn last_writer(function: &Function, before: Offset, register: Register) -> Option<Offset> {
    (before.saturating_sub(MAX_DISTANCE)..before)
        .rev()
        .find(|&offset| function.instructions[offset as usize].output() == Some(register))
}

/// After `a ? b : c` the last writer is `c`, but the register may hold `b`. A jump past the writer
/// gives that away, and belongs to the whole expression.
fn expression(function: &Function, writer: Offset, reader: Offset) -> Span {
    let span = function.spans[writer as usize];
    let bypass = (writer.saturating_sub(MAX_DISTANCE)..writer).find(|&offset| {
        let around = function.spans[offset as usize];
        around.start <= span.start
            && span.end <= around.end
            && function.instructions[offset as usize]
                .jump_target()
                .is_some_and(|target| target == writer + 1 && target <= reader)
    });
    bypass.map_or(span, |offset| function.spans[offset as usize])
}
