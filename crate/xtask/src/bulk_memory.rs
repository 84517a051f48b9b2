//! Replaces the engine's `memory.copy` and `memory.fill` by calls of its stand-ins for them.
//!
//! LLVM cannot be told to do that, since Rust's library is built with those instructions.

use anyhow::{Context, Result, bail, ensure};
use wasmparser::{Operator, Parser, Payload, TypeRef};

const CALL: u8 = 0x10;

/// Each call is as long as the instruction that it replaces, so nothing else in the module moves.
pub fn call_stand_ins(module: &[u8]) -> Result<Vec<u8>> {
    let (mut patched, mut function) = (module.to_vec(), 0);
    let (mut copy, mut fill) = (None, None);
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    function += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::ExportSection(exports) => {
                let exports = exports.into_iter().collect::<Result<Vec<_>, _>>()?;
                let find =
                    |name| exports.iter().find(|export| export.name == name).map(|export| export.index);
                (copy, fill) = (find("copy_bytes"), find("fill_bytes"));
            }
            Payload::CodeSectionEntry(body) => {
                let (copy, fill) = copy.zip(fill).context("the engine does not export its stand-ins")?;
                let mut operators = body.get_operators_reader()?;
                let is_stand_in = function == copy || function == fill;
                while !operators.eof() {
                    let (callee, start) = match operators.read_with_offset()? {
                        (Operator::GlobalGet { .. } | Operator::Call { .. }, _) if is_stand_in => {
                            bail!("a stand-in may use the stack in memory, where its caller's frame lies")
                        }
                        (Operator::MemoryCopy { .. }, start) if !is_stand_in => (copy, start),
                        (Operator::MemoryFill { .. }, start) if !is_stand_in => (fill, start),
                        _ => continue,
                    };
                    write_call(&mut patched[start..operators.original_position()], callee)?;
                }
                function += 1;
            }
            _ => {}
        }
    }
    Ok(patched)
}

/// The index is padded to fill the room.
fn write_call(room: &mut [u8], mut callee: u32) -> Result<()> {
    room[0] = CALL;
    for byte in &mut room[1..] {
        (*byte, callee) = (callee as u8 | 0x80, callee >> 7);
    }
    room[room.len() - 1] &= 0x7f;
    ensure!(callee == 0, "a stand-in's index is too large for the place of the instruction");
    Ok(())
}
