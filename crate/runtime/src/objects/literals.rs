//! What is special about the properties of object literals.
//!
//! V8 first makes a literal with a placeholder for each value that it has yet to compute. Where the
//! field exists already, that placeholder makes it forget the shape of its values.

use crate::speculation::Broker;
use crate::{Attributes, InstanceType, Key, Result, Site, Value, Vm};
use bailout_bytecode::{Instruction, Opcode};
use bailout_heap::{Edge, FieldType};

/// A literal whose integer keys start above this gets sparse elements.
const MAX_FIRST_INDEX: u32 = 32;

impl Vm {
    /// An instruction that defines a property on an object of such a shape is part of a literal.
    pub(crate) fn is_in_tree_of_literals(&self, shape: Value) -> bool {
        let root = &self.heap.shape(shape).root;
        root.instance_type == InstanceType::Object && root.prototype == self.realm.object_prototype
    }

    /// Follows the definition of a property.
    pub(crate) fn note_literal(&mut self, object: Value) {
        let shape = self.shape_of(object);
        if self.is_in_tree_of_literals(shape) {
            self.heap.shape_mut(shape).is_of_literal = true;
        }
    }

    /// Comes before the site defines a property.
    pub(crate) fn prepare_definition(&mut self, site: Site, object: Value, key: Key) -> Result<()> {
        match key {
            Key::Name(name) => self.place_placeholder(site, self.shape_of(object), name),
            Key::Index(index) if self.has_constant_key(site) => self.expect_index_in_literal(object, index),
            Key::Index(_) => Ok(()),
        }
    }

    pub(crate) fn expect_index_in_literal(&mut self, object: Value, index: u32) -> Result<()> {
        let is_first = self.is_in_tree_of_literals(self.shape_of(object))
            && self.elements(object) == Value::EMPTY_FIXED_ARRAY;
        if is_first && index > MAX_FIRST_INDEX { self.make_sparse(object) } else { Ok(()) }
    }

    fn has_constant_key(&self, site: Site) -> bool {
        let function = self.bytecode(site.function);
        let (before, rest) = function.instructions.split_at(site.offset as usize);
        let Instruction::DefineKeyed { key, .. } = rest[0] else { return false };
        let source = before.iter().rfind(|instruction| instruction.output() == Some(key));
        self.is_user_function(site.function) && matches!(source, Some(Instruction::LoadSmi { .. }))
    }

    fn place_placeholder(&mut self, site: Site, shape: Value, name: Value) -> Result<()> {
        self.class_to_forget(site, shape, name).map_or(Ok(()), |owner| self.forget_class(owner))
    }

    /// Lets the field that this shape added hold objects of any shape.
    pub(crate) fn forget_class(&mut self, owner: Value) -> Result<()> {
        let ty = FieldType { class: None, ..self.heap.shape(owner).field_type };
        self.with_heap(|heap| heap.generalize(owner, ty))?;
        self.note_shape_news();
        Ok(())
    }

    /// The owner of the field, if that knows a class which it will lose when this site runs next.
    pub(crate) fn class_to_forget(&self, site: Site, shape: Value, name: Value) -> Option<Value> {
        let owner = self.heap.find_transition(shape, Edge::data(name, Attributes::ALL))?;
        let has_class =
            self.is_in_tree_of_literals(shape) && self.heap.shape(owner).field_type.class.is_some();
        (has_class && !self.defines_constant_literal(site)).then_some(owner)
    }

    /// Whether the value is itself a literal, with nothing to compute in it.
    fn defines_constant_literal(&self, site: Site) -> bool {
        use Opcode::{CreateArray, CreateObject, LoadBoolean, LoadConstant, LoadHole, LoadNull, LoadSmi};
        let function = self.bytecode(site.function);
        let (before, rest) = function.instructions.split_at(site.offset as usize);
        let Instruction::DefineNamed { value, .. } = rest[0] else { return false };
        let mut next = rest[0];
        for &instruction in before.iter().rev() {
            let feeds_next = match next {
                Instruction::DefineNamed { value, .. } => {
                    instruction.output() == Some(value) || instruction.opcode() == Opcode::DefineNamed
                }
                _ => true,
            };
            match instruction.opcode() {
                _ if !feeds_next => return false,
                CreateObject | CreateArray if instruction.output() == Some(value) => return true,
                CreateObject | CreateArray | Opcode::DefineNamed => {}
                LoadBoolean | LoadConstant | LoadHole | LoadNull | LoadSmi => {}
                _ => return false,
            }
            next = instruction;
        }
        false
    }
}
