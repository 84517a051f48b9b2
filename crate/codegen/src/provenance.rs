//! Ties each instruction to its node, for a profile.

use crate::assembly::Assembly;
use crate::code::{Caused, Provenance};
use crate::machine::Function;
use crate::x86::{Argument, Mnemonic};
use bailout_heap::address_space::cell;

pub fn trace(function: &Function, assembly: &Assembly, offsets: &[u32]) -> Vec<Provenance> {
    let lines = assembly.lines.iter().zip(offsets).enumerate();
    let trace = lines.map(|(index, (line, &pc))| {
        let causes = match (line.instruction.mnemonic, &line.instruction.arguments[..]) {
            (Mnemonic::Call, &[Argument::Runtime(entry)]) => Some(Caused::Call(entry)),
            // An allocation adds its size to the top, and then compares with the limit.
            (Mnemonic::Cmp, &[_, limit]) if limit == Argument::absolute(cell::ALLOCATION_LIMIT) => {
                let size =
                    assembly.lines[index - 1].instruction.arguments.last().and_then(|size| size.immediate());
                Some(Caused::Allocation { bytes: size.unwrap_or(0) as u32 })
            }
            _ => None,
        };
        Provenance {
            pc,
            node: line.sequence().and_then(|sequence| function.sequences[sequence].node),
            causes,
        }
    });
    trace.collect()
}
