//! Globals, captured variables and `this`.

use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, MapCheck, NodeId, Op, Operation, Reason, Region, StringOp};
use crate::types::{Kinds, Type};
use bailout_bytecode::ConstantIndex;
use bailout_heap::Value;
use bailout_heap::layout::{WORD, cell};
use bailout_speculation::{Assumption, Global, GlobalState};

/// A global variable widens at most this often under a store that checks its value.
const GLOBAL_WIDENINGS: usize = 3;

impl Builder<'_, '_> {
    pub(super) fn get_global(&mut self, name: ConstantIndex) -> Built {
        let name = self.pooled(name);
        let Some(global) = self.compilation.broker.global(name) else { return self.generic_global() };
        self.compilation.assume(Assumption::Global { cell: global.cell }, self.site());
        if global.state == GlobalState::Constant {
            let value = self.compilation.broker.read_field(global.cell, cell::VALUE);
            let name = self.compilation.broker.describe(name);
            self.remark(format!(
                "global `{}` is a constant until something assigns it",
                name.trim_matches('"')
            ));
            return Ok(self.constant(value));
        }
        let cell = self.constant(global.cell);
        let value = self.emit(Op::LoadField(cell_access(name, global)), &[cell]);
        if let GlobalState::Shape(shape) = global.state {
            self.note_class(value, shape);
        }
        Ok(value)
    }

    pub(super) fn set_global(&mut self, name: ConstantIndex, value: NodeId) -> Built {
        let name = self.pooled(name);
        let global = self.compilation.broker.global(name).filter(|global| global.writable);
        let Some(global) = global else { return self.generic_global() };
        let value = match global.state {
            GlobalState::Mutable => value,
            GlobalState::Smi if self.may_speculate(GLOBAL_WIDENINGS) => self.check(value, Class::Smi),
            GlobalState::Number if self.may_speculate(GLOBAL_WIDENINGS) => self.speculate_number(value),
            GlobalState::Shape(shape) if self.may_speculate(GLOBAL_WIDENINGS) => {
                self.check_maps(value, &[shape], MapCheck::Stored)
            }
            GlobalState::Constant if global.is_property && self.may_speculate(0) => {
                return self.keep_constant(global, value);
            }
            // The runtime must see a store that may change the variable's state.
            GlobalState::Constant | GlobalState::Smi | GlobalState::Number | GlobalState::Shape(_) => {
                return self.generic_global();
            }
        };
        self.compilation.assume(Assumption::Global { cell: global.cell }, self.site());
        let cell = self.constant(global.cell);
        Ok(self.emit(Op::StoreField(cell_access(name, global)), &[cell, value]))
    }

    /// Bets that a store leaves a constant as it is.
    fn keep_constant(&mut self, global: Global, value: NodeId) -> Built {
        let known = self.compilation.broker.read_field(global.cell, cell::VALUE);
        // The first real value is free, and a heap number is not the same as another of its value.
        if known.is_undefined() || (!known.is_smi() && self.compilation.broker.number(known).is_some()) {
            return self.generic_global();
        }
        self.compilation.assume(Assumption::Global { cell: global.cell }, self.site());
        let known = self.constant(known);
        let is_same = self.emit(Op::ReferenceEqual, &[value, known]);
        let differs = self.emit(Op::BooleanNot, &[is_same]);
        self.guard(Op::DeoptimizeIf(Reason::ValueMismatch), &[differs]);
        Ok(value)
    }

    fn generic_global(&mut self) -> Built {
        self.feedback_or_deoptimize(Reason::UnreachedNamedAccess)?;
        self.generic()
    }

    pub(super) fn load_context(&mut self) -> NodeId {
        self.load_immutable(self.frame().callee, FieldAccess::CLOSURE_CONTEXT)
    }

    pub(super) fn enclosing_context(&mut self, context: NodeId, depth: u16) -> NodeId {
        (0..depth).fold(context, |context, _| self.load_immutable(context, FieldAccess::CONTEXT_PARENT))
    }

    /// Reads a word that never changes, right now if the object is known.
    pub(super) fn load_immutable(&mut self, object: NodeId, access: FieldAccess) -> NodeId {
        if let Some(object) = self.heap_constant(object) {
            return self.constant(self.compilation.broker.read_field(object, access.offset));
        }
        let source = &self.compilation.graph[self.original(object)];
        if let Operation::String(StringOp::StringConcat { length, .. }) = source.operation()
            && access == FieldAccess::STRING_LENGTH
        {
            return length;
        }
        if let Op::Allocate(_) = source.op {
            return source.inputs[(access.offset / WORD) as usize];
        }
        self.emit(Op::LoadField(access), &[object])
    }

    pub(super) fn get_scoped(&mut self, context: NodeId, depth: u16, slot: u16, immutable: bool) -> NodeId {
        let context = self.enclosing_context(context, depth);
        let access = FieldAccess::context_slot(slot);
        let known = self
            .heap_constant(context)
            .map(|context| self.compilation.broker.read_field(context, access.offset));
        match known {
            Some(value) if immutable && value != Value::HOLE && value != Value::UNDEFINED => {
                self.constant(value)
            }
            _ => self.emit(Op::LoadField(access), &[context]),
        }
    }

    pub(super) fn throw_if_hole(&mut self, value: NodeId) -> Built {
        if !self.ty(value).maybe(Kinds::HOLE) {
            return Ok(value);
        }
        let is_hole = self.is_oddball(value, Value::HOLE);
        self.choose(is_hole, Self::throw, |_| Ok(value))
    }

    pub(super) fn convert_receiver(&mut self, receiver: NodeId) -> Built {
        if self.ty(receiver).only(Kinds::NULLISH) {
            return Ok(self.constant(self.compilation.broker.global_object()));
        }
        self.as_receiver(receiver)
    }

    /// An object as it is. The runtime wraps a primitive, by the rules of the current instruction.
    pub(super) fn as_receiver(&mut self, value: NodeId) -> Built {
        if self.ty(value).is(Type::RECEIVER) {
            return Ok(value);
        }
        let is_object = self.is(value, Class::Receiver);
        self.choose(is_object, |builder| Ok(builder.pin(value, Type::RECEIVER)), Self::harmless_generic)
    }
}

fn cell_access(name: Value, global: Global) -> FieldAccess {
    let region = Region::Global(name);
    match global.state {
        GlobalState::Smi => FieldAccess::smi(cell::VALUE, region, Type::SMI),
        GlobalState::Number => FieldAccess::tagged(cell::VALUE, region, Type::NUMBER),
        GlobalState::Constant | GlobalState::Shape(_) | GlobalState::Mutable => {
            FieldAccess::tagged(cell::VALUE, region, Type::VALUE)
        }
    }
}
