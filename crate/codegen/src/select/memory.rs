//! Allocation, fields and elements.

use super::Selector;
use crate::RuntimeEntry;
use crate::machine::Source;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Mnemonic::*, Width};
use bailout_heap::Value;
use bailout_heap::address_space::{cell, stub_cache};
use bailout_heap::layout::{self, ALIGNMENT, ElementsKind, SHAPE, WORD, fixed_array, heap_number};
use bailout_optimizer::ir::{MemoryOp, NodeId, Op, Representation, SlotOp, Transition};

impl Selector<'_> {
    pub(super) fn slot_operation(&mut self, operation: SlotOp) -> Option<Argument> {
        match operation {
            SlotOp::LoadField { access, object } if access.representation == Representation::Float64 => {
                let (boxed, result) = (self.load_box(object, access.offset), self.float_result());
                self.emit(Movsd, [result, boxed.field(heap_number::VALUE)]);
                return Some(result);
            }
            SlotOp::StoreField { access, object, value }
                if access.representation == Representation::Float64 =>
            {
                let boxed = match access.makes_box {
                    true => self.new_box(object, access.offset),
                    false => self.load_box(object, access.offset),
                };
                self.store(boxed.field(heap_number::VALUE), value);
            }
            SlotOp::LoadField { access, object } => return Some(self.load_field(object, access.offset)),
            SlotOp::LoadElement { kind, elements, index } => {
                return Some(self.load_element(kind, elements, index));
            }
            SlotOp::StoreField { access, object, value } => self.store_field(object, access.offset, value),
            SlotOp::StoreElement { kind, elements, index, value } => {
                self.store_element(kind, elements, index, value)
            }
        }
        None
    }

    pub(super) fn memory_operation(&mut self, id: NodeId, operation: MemoryOp) -> Option<Argument> {
        use MemoryOp::*;
        match operation {
            Allocate { shape, .. } => self.allocate_object(id, shape),
            LoadByStubCache { object, name } => return Some(self.load_by_stub_cache(object, name)),
            LoadTypedElement { kind, data, index, array } => {
                self.keep_alive(array);
                return Some(self.load_element(kind, data, index));
            }
            StoreTypedElement { kind, data, index, array, value } => {
                self.keep_alive(array);
                self.store_element(kind, data, index, value);
            }
            MaybeGrowFastElements { object, elements, index } => {
                return Some(self.maybe_grow_elements(object, elements, index));
            }
            TransitionElementsKind { transition, array } => self.transition_elements(array, transition),
            GrowProperties { capacity, object } => self.grow_properties(object, capacity),
        }
        None
    }

    /// Leaves a tagged pointer to `size` uninitialized bytes in `result`.
    pub(super) fn allocate(&mut self, result: Argument, size: u32) {
        let (top, size, done) = (Argument::absolute(cell::ALLOCATION_TOP), size as i32, self.label());
        self.emit(Mov, [result, top]);
        self.emit(Add, [result, Immediate(size)]);
        self.emit(Cmp, [result, Argument::absolute(cell::ALLOCATION_LIMIT)]);
        self.divert_if(Condition::Above, done, |this| {
            this.call_helper(RuntimeEntry::Allocate, &[Immediate(size)], Some(result));
        });
        self.emit(Mov, [top, result]);
        self.emit(Sub, [result, Immediate(size - Value::HEAP_TAG as i32)]);
        self.note("back to the object's start, plus the tag");
        self.bind(done);
    }

    /// Each word is stored by a sequence of its own, so that they need not all be in registers at
    /// once. No safepoint comes between them, so the collector never sees the object unfinished.
    fn allocate_object(&mut self, id: NodeId, shape: NodeId) {
        let node = &self.graph[id];
        let size_of = |index| {
            if node.op.input_representation(index) == Representation::Float64 { 2 * WORD } else { WORD }
        };
        let size: u32 = (0..node.inputs.len()).map(size_of).sum();
        self.beforehand(|this| {
            let object = this.result();
            this.allocate(object, size.next_multiple_of(ALIGNMENT));
            this.define(id, this.virtual_of(object));
        });
        self.beforehand(|this| {
            let object = this.register(id);
            this.store(object.field(SHAPE), shape);
        });
        let mut offset = WORD;
        for (index, &word) in node.inputs.iter().enumerate().skip(1) {
            if self.graph[word].op != Op::OptimizedOut {
                self.beforehand(|this| this.store_field(id, offset, word));
            }
            offset += size_of(index);
        }
    }

    fn load_field(&mut self, object: NodeId, offset: u32) -> Argument {
        let (object, result) = (self.register_or_immediate(object), self.result());
        self.emit(Mov, [result, object.field(offset)]);
        result
    }

    fn load_box(&mut self, object: NodeId, offset: u32) -> Argument {
        let (object, boxed) = (self.register_or_immediate(object), self.temporary());
        self.emit(Mov, [boxed, object.field(offset)]);
        self.note("the field's box");
        boxed
    }

    fn new_box(&mut self, object: NodeId, offset: u32) -> Argument {
        let (object, boxed) = (self.register_or_immediate(object), self.temporary());
        self.allocate(boxed, heap_number::SIZE);
        self.emit(Mov, [boxed.field(SHAPE), Tagged(Value::HEAP_NUMBER_SHAPE)]);
        self.emit(Mov, [object.field(offset), boxed]);
        boxed
    }

    fn load_by_stub_cache(&mut self, object: NodeId, name: NodeId) -> Argument {
        let done = self.label();
        let (name, entry, result) = (self.register_or_immediate(name), self.temporary(), self.temporary());
        let missing = self.out_of_line(done, |this| this.emit(Mov, [result, Tagged(Value::HOLE)]));
        let object = self.heap_object(object, missing);
        let word = |offset| entry.at((stub_cache::ENTRIES.start + offset) as i32);
        self.emit(Mov, [result, object.field(SHAPE)]);
        self.emit(Mov, [entry, result]);
        self.emit(Add, [entry, name]);
        self.emit(Imul, [entry, entry, Immediate(stub_cache::MULTIPLIER as i32)]);
        self.emit(Shr, [entry, Immediate(stub_cache::SHIFT as i32)]);
        self.emit(And, [entry, Immediate(stub_cache::MASK as i32)]);
        self.note("the entry for this shape and name");
        for (offset, expected) in [(stub_cache::SHAPE, result), (stub_cache::NAME, name)] {
            self.emit(Cmp, [word(offset), expected]);
            self.jump_if(Condition::NotEqual, missing);
        }
        self.emit(Mov, [result, word(stub_cache::HANDLER)]);
        self.note("the value itself, or a Smi that says where it is");
        self.test_smi(result);
        self.jump_if(Condition::NOT_ZERO, done);
        self.emit(Mov, [entry, object]);
        self.emit(Sar, [result, Immediate(1)]);
        self.detour_if(Condition::Negative, |this| {
            this.emit(Mov, [entry, entry.field(layout::object::PROPERTIES)]);
            this.emit(Neg, [result]);
        });
        self.emit(Mov, [result, entry.field(0).indexed(result, 1)]);
        self.bind(done);
        result
    }

    fn store_field(&mut self, object: NodeId, offset: u32, value: NodeId) {
        let base = self.register_or_immediate(object);
        self.store(base.field(offset), value);
    }

    /// A word or a float64, whichever the value is.
    fn store(&mut self, place: Argument, value: NodeId) {
        let is_float = self.graph[value].representation == Representation::Float64;
        let value = self.register_or_immediate(value);
        self.emit(if is_float { Movsd } else { Mov }, [place, value]);
    }

    fn keep_alive(&mut self, array: NodeId) {
        if let Source::Virtual(array) = self.source(array) {
            self.sequence.keeps_alive = Some(array);
        }
    }

    /// The address of an item of a backing store, or of a typed array's data.
    pub(super) fn element(&mut self, kind: ElementsKind, base: NodeId, index: NodeId) -> Argument {
        let (base, index) = (self.register_or_immediate(base), self.register_or_immediate(index));
        let first = if kind.is_typed() { base.at(0) } else { base.field(fixed_array::ITEMS) };
        let width = match kind.element_size() {
            1 => Width::Byte,
            2 => Width::Half,
            _ => Width::Word,
        };
        first.indexed(index, kind.element_size() as u8).sized(width)
    }

    fn load_element(&mut self, kind: ElementsKind, base: NodeId, index: NodeId) -> Argument {
        use ElementsKind::*;
        let item = self.element(kind, base, index);
        let (mnemonic, result) = match kind {
            Int8 | Int16 => (Movsx, self.result()),
            Uint8 | Uint8Clamped | Uint16 => (Movzx, self.result()),
            Float32 => (Cvtss2sd, self.float_result()),
            PackedDouble | HoleyDouble | Float64 => (Movsd, self.float_result()),
            PackedSmi | HoleySmi | PackedObject | HoleyObject | Sparse | NonExtensible | Sealed | Frozen
            | Int32 | Uint32 => (Mov, self.result()),
            BigInt64 | BigUint64 => unreachable!("the runtime reads arrays of BigInts"),
        };
        self.emit(mnemonic, [result, item]);
        result
    }

    fn store_element(&mut self, kind: ElementsKind, base: NodeId, index: NodeId, value: NodeId) {
        let item = self.element(kind, base, index);
        if let Argument::Memory(_, width @ (Width::Byte | Width::Half)) = item {
            let needs_byte_register = width == Width::Byte && self.immediate(value).is_none();
            let value = if needs_byte_register {
                self.byte_register(value)
            } else {
                self.register_or_immediate(value)
            };
            self.emit(Mov, [item, value.sized(width)]);
        } else if kind == ElementsKind::Float32 {
            let (value, rounded) = (self.any(value), self.float_temporary());
            self.emit(Cvtsd2ss, [rounded, value]);
            self.emit(Movss, [item, rounded]);
        } else {
            self.store(item, value);
        }
    }

    fn maybe_grow_elements(&mut self, object: NodeId, store: NodeId, index: NodeId) -> Argument {
        let (result, capacity) = (self.overwritable(store), self.temporary());
        let (object, index) = (self.any(object), self.any(index));
        self.emit(Mov, [capacity, result.field(fixed_array::CAPACITY)]);
        self.emit(Sar, [capacity, Immediate(1)]);
        self.emit(Cmp, [capacity, index]);
        self.detour_if(Condition::BelowOrEqual, |this| {
            this.call_helper(RuntimeEntry::GrowElements, &[object, index], Some(result));
        });
        result
    }

    fn transition_elements(&mut self, array: NodeId, Transition { from, to }: Transition) {
        let done = self.label();
        let array = self.heap_object(array, done);
        self.compare_shape(array, from);
        self.divert_if(Condition::Equal, done, |this| {
            this.call_helper(RuntimeEntry::TransitionElements, &[array, Tagged(to)], None);
        });
        self.bind(done);
    }

    fn grow_properties(&mut self, object: NodeId, capacity: u32) {
        let object = self.any(object);
        self.call_helper(RuntimeEntry::GrowProperties, &[object, Immediate(capacity as i32)], None);
    }
}
