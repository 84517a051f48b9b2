//! The commonest cases of the natives that loops call most. Their work is less than that of a call.

use crate::{Call, Value, Vm};
use bailout_heap::layout::{WORD, array, shared_function};

/// Each parses from the path of its built-in. A shared function holds 0 for none.
#[derive(Clone, Copy, strum::EnumString, strum::FromRepr)]
#[repr(u8)]
pub(crate) enum Shortcut {
    #[strum(serialize = "Math.abs")]
    Abs = 1,
    #[strum(serialize = "Math.floor")]
    Floor,
    #[strum(serialize = "Math.sqrt")]
    Sqrt,
    #[strum(serialize = "Math.imul")]
    Imul,
    #[strum(serialize = "String.prototype.charCodeAt")]
    CharCodeAt,
    #[strum(serialize = "Array.prototype.push")]
    Push,
}

impl Vm {
    /// The result of a call that has been pushed, if it can be had without making the call.
    #[inline(never)]
    pub(super) fn try_shortcut(&mut self, shared: Value, call: &Call) -> Option<Value> {
        let shortcut =
            Shortcut::from_repr(self.heap.memory.read_u8(shared.field(shared_function::SHORTCUT)))?;
        let pushed = |index: u32| self.heap.memory.read(call.stack.wrapping_add(index * WORD));
        let (receiver, first, second) = (pushed(1), pushed(2), pushed(3));
        let number = match (shortcut, call.argument_count) {
            (Shortcut::Abs, 1) => self.as_number(first)?.abs(),
            (Shortcut::Floor, 1) => self.as_number(first)?.floor(),
            (Shortcut::Sqrt, 1) => self.as_number(first)?.sqrt(),
            (Shortcut::Imul, 2) => {
                let integer = |value| self.as_number(value).map(crate::number::to_int32);
                integer(first)?.wrapping_mul(integer(second)?).into()
            }
            (Shortcut::CharCodeAt, 1) if self.is_string(receiver) => {
                let index = usize::try_from(first.as_smi()?).ok()?;
                return self
                    .units(self.heap.as_flat(receiver)?)
                    .get(index)
                    .map(|&unit| Value::smi(unit.into()));
            }
            (Shortcut::Push, 1) => return self.try_push(receiver, first),
            _ => return None,
        };
        self.heap.new_number(number).ok()
    }

    fn try_push(&mut self, array: Value, value: Value) -> Option<Value> {
        let kind = self.elements_kind(array);
        // These shapes leave out `Array.prototype`, whose elements are watched.
        let is_plain = kind.is_fast() && self.shape_of(array) == self.realm.array_shapes[kind as usize];
        if !is_plain || !self.assumptions.no_elements_on_prototypes || kind.join(self.kind_for(value)) != kind
        {
            return None;
        }
        let (store, length) = (self.elements(array), self.array_length(array));
        (length < self.heap.capacity(store)).then(|| {
            self.write_item(store, kind, length, value);
            let length = Value::smi(length as i32 + 1);
            self.heap.set_field(array, array::LENGTH, length);
            length
        })
    }
}
