//! Which instructions share one inline cache in V8's bytecode, where it saves memory.
//!
//! ```text
//! if (p.x > 0) return p.x;      one cache for both reads of `p.x`, so the second has feedback before it runs
//! this.x + this.x               two, since `this` is no variable
//! ```

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{Function, Instruction, Offset, Register};

/// How far a variable's load may lie before the access to it.
const MAX_DISTANCE: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Variable {
    Local(Register, Offset),
    Scoped { context: Register, depth: u16, slot: u16 },
    Global(u32),
}

/// With the index of the property's name.
#[derive(PartialEq, Eq, Hash)]
enum Use {
    Value,
    Load(u32),
    Store(u32),
}

impl Function {
    /// Only groups of several.
    pub fn cache_sharers(&self) -> Vec<Vec<Offset>> {
        let mut groups: IndexMap<(Variable, Use), Vec<Offset>, FxBuildHasher> = IndexMap::default();
        for (offset, instruction) in (0..).zip(&self.instructions) {
            let (variable, usage) = match *instruction {
                Instruction::GetGlobal { name, .. } => (Some(Variable::Global(name.0)), Use::Value),
                Instruction::GetNamed { object, name, .. } => {
                    (self.variable_in(object, offset), Use::Load(name.0))
                }
                Instruction::SetNamed { object, name, .. } => {
                    (self.variable_in(object, offset), Use::Store(name.0))
                }
                _ => continue,
            };
            if let Some(variable) = variable {
                groups.entry((variable, usage)).or_default().push(offset);
            }
        }
        groups.into_values().filter(|group| group.len() > 1).collect()
    }

    fn variable_in(&self, register: Register, offset: Offset) -> Option<Variable> {
        if register == Register::RECEIVER {
            return None;
        }
        if let Some(local) = self.local_at(register, offset) {
            return (local.name != "this").then_some(Variable::Local(register, local.scope.start));
        }
        let mut earlier = self.instructions[..offset as usize].iter().rev().take(MAX_DISTANCE);
        match *earlier.find(|instruction| instruction.output() == Some(register))? {
            Instruction::GetGlobal { name, .. } => Some(Variable::Global(name.0)),
            Instruction::GetScoped { context, depth, slot, .. } => {
                Some(Variable::Scoped { context, depth, slot })
            }
            _ => None,
        }
    }
}
