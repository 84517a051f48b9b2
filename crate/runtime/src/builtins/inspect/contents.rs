//! The elements, entries or bytes that an object holds besides its properties.

use super::heading::Kind;
use super::layout::{Block, counted};
use super::{Inspector, number_text};
use crate::builtins::collection::{Collection, CollectionIterator};
use crate::builtins::iterator::Yields;
use crate::objects::Direction;
use crate::{Key, Result, Value};

impl Inspector<'_> {
    pub(super) fn contents(&mut self, object: Value, kind: Kind) -> Result<Vec<String>> {
        let (mut entries, left_out) = match kind {
            Kind::Plain => (Vec::new(), 0),
            Kind::Array => self.elements(object)?,
            Kind::TypedArray => self.typed_elements(object),
            Kind::Collection(class) if class.is_weak() => (vec!["<items unknown>".to_owned()], 0),
            Kind::Collection(_) | Kind::Iterator => self.collection_entries(object)?,
            Kind::Promise => (vec![self.outcome(object)?], 0),
            Kind::Buffer => (vec![self.bytes(object)], 0),
        };
        entries.extend((left_out > 0).then(|| format!("... {}", counted(left_out, "more item"))));
        Ok(entries)
    }

    /// Like the next two, it also gives how many it left out.
    fn elements(&mut self, array: Value) -> Result<(Vec<String>, usize)> {
        let length = self.vm.array_length(array);
        let (mut entries, mut index) = (Vec::new(), 0);
        while index < length && entries.len() < self.options.most_items {
            if let Some(property) = self.vm.own_property(array, Key::Index(index))? {
                entries.push(self.slot(property.slot)?);
                index += 1;
            } else {
                let next = self.vm.next_own_index(array, index.into()..length.into(), Direction::Up);
                let next = next.map_or(length, |next| next as u32);
                entries.push(format!("<{}>", counted((next - index) as usize, "empty item")));
                index = next;
            }
        }
        Ok((entries, (length - index) as usize))
    }

    fn typed_elements(&self, array: Value) -> (Vec<String>, usize) {
        let Some(array) = self.vm.typed_array(array) else { return Default::default() };
        let shown = (0..array.length).take(self.options.most_items);
        let entries: Vec<String> = shown
            .map(|index| match array.kind.holds_bigints() {
                true => format!("{}n", self.vm.bigint_element(array, index)),
                false => number_text(self.vm.typed_element(array, index)),
            })
            .collect();
        let left_out = array.length as usize - entries.len();
        (entries, left_out)
    }

    fn collection_entries(&mut self, object: Value) -> Result<(Vec<String>, usize)> {
        let iterator = self.vm.host_data::<CollectionIterator>(object).copied();
        let collection = self.vm.host_data::<Collection>(object);
        let is_map = collection.is_some_and(|collection| collection.class.has_values());
        let mut pairs: Vec<_> = match (collection, iterator) {
            (Some(collection), _) => collection.table.entries().copied().collect(),
            (None, iterator) => {
                iterator.into_iter().flat_map(|iterator| iterator.remaining(self.vm)).collect()
            }
        };
        let left_out = pairs.len().saturating_sub(self.options.most_items);
        pairs.truncate(self.options.most_items);
        // A getter or a custom method could delete them meanwhile.
        for pair in &pairs {
            self.vm.root(pair.key);
            self.vm.root(pair.value);
        }
        let entries = pairs.iter().map(|pair| match iterator.map(|iterator| iterator.yields) {
            None if is_map => {
                Ok(format!("{} => {}", self.inner_value(pair.key)?, self.inner_value(pair.value)?))
            }
            None | Some(Yields::Keys) => self.inner_value(pair.key),
            Some(Yields::Values) => self.inner_value(pair.value),
            Some(Yields::Entries) => {
                let entries = vec![self.inner_value(pair.key)?, self.inner_value(pair.value)?];
                let block = Block { base: String::new(), opening: "[".to_owned(), closing: ']', entries };
                Ok(block.render(self.indentation + 2, self.options.line_width, true))
            }
        });
        Ok((entries.collect::<Result<_>>()?, left_out))
    }

    fn outcome(&mut self, promise: Value) -> Result<String> {
        match self.vm.promise_state(promise) {
            None => Ok("<pending>".to_owned()),
            Some(Ok(value)) => self.inner_value(value),
            Some(Err(reason)) => Ok(format!("<rejected> {}", self.inner_value(reason)?)),
        }
    }

    fn bytes(&self, buffer: Value) -> String {
        let bytes = self.vm.buffer_bytes(buffer);
        let (shown, rest) = bytes.split_at(bytes.len().min(self.options.most_items));
        let mut words: Vec<String> = shown.iter().map(|byte| format!("{byte:02x}")).collect();
        words.extend((!rest.is_empty()).then(|| format!("... {}", counted(rest.len(), "more byte"))));
        format!("[Uint8Contents]: <{}>", words.join(" "))
    }
}
