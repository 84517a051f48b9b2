//! Bytecode as text, with constants and functions spelled out.

use crate::operand::Reference;
use crate::{Constant, Function, Offset, Script};
use std::fmt;

/// A longer string is cut short, to keep an instruction on one line.
const LONGEST_STRING: usize = 60;

impl Script {
    /// One instruction of one of the script's functions, such as `GetNamed r0, a0, "x"`.
    pub fn instruction_text(&self, function: &Function, offset: Offset) -> String {
        function.instructions[offset as usize].text(&|reference| match reference {
            Reference::Constant(index) => Some(function.constants[index.0 as usize].to_string()),
            Reference::Function(index) => Some(self.functions[index.0 as usize].label.clone()),
        })
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for function in &self.functions {
            write!(f, "{}:", function.label)?;
            for local in &function.locals {
                write!(f, " {}={}", local.register, local.name)?;
            }
            writeln!(f)?;
            for offset in 0..function.instructions.len() as Offset {
                writeln!(f, "{offset:4}  {}", self.instruction_text(function, offset))?;
            }
            for handler in &function.handlers {
                writeln!(f, "      {:?} is handled by @{}", handler.covers, handler.target)?;
            }
        }
        Ok(())
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Constant::Number(number) if number.to_bits() == (-0.0f64).to_bits() => f.write_str("-0"),
            Constant::Number(number) => f.write_str(ryu_js::Buffer::new().format(*number)),
            Constant::Cell(variable) => f.write_str(variable),
            Constant::BigInt(digits) => {
                write!(
                    f,
                    "{digits:.LONGEST_STRING$}{}n",
                    if digits.len() > LONGEST_STRING { "…" } else { "" }
                )
            }
            Constant::String(units) => {
                let shown = String::from_utf16_lossy(&units[..units.len().min(LONGEST_STRING)]);
                write!(f, "{shown:?}{}", if units.len() > LONGEST_STRING { "…" } else { "" })
            }
        }
    }
}
