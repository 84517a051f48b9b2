//! Prices an access by what it is about to meet. The price is V8's for that case, whichever way Bailout then takes.

use super::operation::Code;
use crate::feedback::KeyFeedback;
use crate::ledger::{Payer, Purpose, price, site_of};
use crate::{ElementsKind, InstanceType, Site, Value, Vm};
use bailout_bytecode::Opcode;

impl Code {
    /// Whether it goes through an access cache, and so may meet anything.
    #[inline(always)]
    pub(super) fn is_general_access(self) -> bool {
        matches!(self, Code::GetNamed | Code::SetNamed | Code::GetKeyed | Code::SetKeyed)
    }
}

impl Vm {
    /// Does nothing for an instruction that is no access. `second` is the key, if that is computed.
    #[inline(never)]
    pub(super) fn bill_access(&mut self, payer: Payer, position: usize, object: Value, second: Value) {
        let (is_load, key) = match self.operations[position].opcode {
            Opcode::GetNamed => (true, None),
            Opcode::GetKeyed => (true, Some(second)),
            Opcode::SetNamed | Opcode::DefineNamed => (false, None),
            Opcode::SetKeyed | Opcode::DefineKeyed => (false, Some(second)),
            _ => return,
        };
        if let Some((purpose, price, origin)) = self.slow_case(position, object, key, is_load) {
            let bill = self.bill(payer, purpose, price);
            bill.origin = origin.or(bill.origin);
        }
    }

    /// One that an inline cache cannot take for `undefined`.
    fn has_hole_at(&self, array: Value, index: u32) -> bool {
        let is_known =
            self.has_plain_elements(self.shape_of(array)) && self.assumptions.no_elements_on_prototypes;
        !is_known && self.is_hole(self.elements(array), self.elements_kind(array), index)
    }

    fn slow_case(
        &mut self,
        position: usize,
        object: Value,
        key: Option<Value>,
        is_load: bool,
    ) -> Option<(Purpose, u64, Option<Site>)> {
        let feedback = &self.caches.access(position)?.feedback;
        let (has_many_shapes, has_many_names) = (feedback.megamorphic, feedback.key == KeyFeedback::Any);
        let number = key.and_then(|key| self.as_number(key));
        let is_indexed = self.is_array(object) || self.is_string(object);
        match number {
            // Its elements are sparse here, to alias the parameters, but not in V8.
            Some(_) if self.instance_type(object) == InstanceType::Arguments => return None,
            _ if self.is_proxy(object) => return Some((Purpose::Proxy, price::PROXY_ACCESS, None)),
            Some(number) if is_indexed && f64::from(number as u32) != number => {
                return Some((Purpose::OutOfBounds, price::INDEX_AS_NAME, None));
            }
            Some(_) if self.is_receiver(object) && self.elements_kind(object) == ElementsKind::Sparse => {
                let price = if is_load { price::SPARSE_LOAD } else { price::SPARSE_STORE };
                return Some((Purpose::SparseElements, price, self.origin_of_sparse(object)));
            }
            Some(_) if self.is_receiver(object) && self.elements_kind(object).is_locked() => {
                return Some((Purpose::LockedElements, 0, None));
            }
            Some(number) if is_load && is_indexed && self.is_out_of_bounds(object, number as u32) => {
                return Some((Purpose::OutOfBounds, 0, None));
            }
            Some(number) if is_load && self.is_array(object) && self.has_hole_at(object, number as u32) => {
                return Some((Purpose::Hole, price::HOLE, None));
            }
            None if self.is_receiver(object)
                && self.heap.is_dictionary(object)
                && object != self.realm.global =>
            {
                let origin = self.heap.properties(object).origin.map(site_of);
                return Some((Purpose::Dictionary, price::DICTIONARY_ACCESS, origin));
            }
            _ => {}
        }
        if has_many_shapes && self.is_receiver(object) {
            self.count_shape(self.caches.site(position), self.shape_of(object));
        }
        let price = if is_load { price::MEGAMORPHIC_LOAD } else { price::MEGAMORPHIC_STORE };
        (has_many_shapes || has_many_names).then_some((Purpose::ManyShapes, price, None))
    }
}
