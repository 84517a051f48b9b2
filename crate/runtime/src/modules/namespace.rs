//! The object of `import * as name`.
//!
//! It is an ordinary watched object, so optimized code takes `name.f` for a constant. An export that
//! can still change is a getter of its cell, which reflection shows as the data property that it should be.

use super::builtin::NodeModule;
use super::link::{Resolution, details};
use super::records::{Body, ModuleId};
use crate::{Attributes, Builtin, Descriptor, HostData, Key, Parts, Property, Result, Slot, Value, Vm};
use bailout_heap::Root;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const READ_EXPORT: Builtin = Builtin::native("(export)", 0, |vm, call| vm.read_export(call.callee));

struct Namespace;

impl HostData for Namespace {
    fn parts(&self, _: &mut dyn Parts) {}
}

impl Vm {
    pub fn is_module_namespace(&self, value: Value) -> bool {
        self.host_data::<Namespace>(value).is_some()
    }

    /// An export as reflection sees it. One that has no value yet throws.
    pub(crate) fn exported_property(&mut self, key: Key, stored: Property) -> Result<Property> {
        let value = match stored.slot {
            _ if matches!(key, Key::Name(name) if self.is_symbol(name)) => return Ok(stored),
            Slot::Data(value) => value,
            Slot::Accessor { getter, .. } => self.read_export(getter)?,
        };
        Ok(Property::data(value, Attributes::WRITABLE | Attributes::ENUMERABLE))
    }

    /// Whether defining an export so would change nothing, which is all that a namespace allows.
    pub(crate) fn keeps_export(&mut self, current: Property, wanted: Descriptor) -> Result<bool> {
        let Slot::Data(value) = current.slot else { return Ok(false) };
        let same = Descriptor::data(value, current.attributes);
        let keeps = |wanted: Option<bool>, same| wanted.is_none() || wanted == same;
        Ok(wanted.getter.or(wanted.setter).is_none()
            && keeps(wanted.writable, same.writable)
            && keeps(wanted.enumerable, same.enumerable)
            && keeps(wanted.configurable, same.configurable)
            && self.same_value(value, wanted.value.unwrap_or(value))?)
    }

    fn read_export(&mut self, getter: Value) -> Result<Value> {
        let [cell] = self.captured_by(getter);
        match self.resolve_global(cell, false)? {
            Slot::Data(value) => Ok(value),
            Slot::Accessor { .. } => Err(self.corrupt("an export has no cell")),
        }
    }

    /// The cell that holds the module's namespace. `require` gets one of its own, with `__esModule`.
    /// A new one is empty until [`Self::fill_namespaces`], since namespaces can hold each other.
    pub(super) fn namespace_cell(&mut self, module: ModuleId, is_required: bool) -> Result<Value> {
        if let Some(known) = self.modules.records[module].namespaces[usize::from(is_required)] {
            return Ok(known);
        }
        let namespace = match self.modules.records[module].body {
            Body::Node(NodeModule::LeftOut(name)) => self.stand_in(&format!("node:{name}"))?,
            _ => self.new_namespace_object()?,
        };
        let cell = self.keep_in_cell("(namespace)", namespace)?;
        self.modules.records[module].namespaces[usize::from(is_required)] = Some(cell);
        self.modules.stale_namespaces.push(module);
        Ok(cell)
    }

    fn new_namespace_object(&mut self) -> Result<Value> {
        let (namespace, tag) = (self.new_host_object(Value::NULL, Namespace)?, self.intern("Module")?);
        self.start_watching(namespace)?;
        self.define_value(namespace, self.names.to_string_tag, tag, Attributes::NONE)?;
        self.reshape(namespace, Root { extensible: false, ..self.root_of(namespace) }).map(|()| namespace)
    }

    pub(super) fn namespace(&mut self, module: ModuleId, is_required: bool) -> Result<Value> {
        let cell = self.namespace_cell(module, is_required)?;
        self.fill_namespaces()?;
        Ok(self.cell_value(cell))
    }

    pub(super) fn fill_namespaces(&mut self) -> Result<()> {
        while let Some(module) = self.modules.stale_namespaces.pop() {
            for (cell, is_required) in self.modules.records[module].namespaces.into_iter().zip([false, true])
            {
                if let Some(cell) = cell.filter(|&cell| self.is_module_namespace(self.cell_value(cell))) {
                    self.scope(|vm| vm.fill_namespace(module, vm.cell_value(cell), is_required))?;
                }
            }
        }
        Ok(())
    }

    fn fill_namespace(&mut self, module: ModuleId, namespace: Value, is_required: bool) -> Result<()> {
        let mut names = self.exported_names(module)?;
        let marker: Vec<u16> = "__esModule".encode_utf16().collect();
        let is_marked = is_required
            && names.contains(&Vec::from_iter("default".encode_utf16()))
            && names.insert(marker.clone());
        for units in names {
            let name = String::from_utf16_lossy(&units);
            let slot = if is_marked && units == marker {
                Some(Slot::Data(Value::TRUE))
            } else {
                self.export_slot(module, &name)?
            };
            let Some(slot) = slot else { continue };
            let property = Property { slot, attributes: Attributes::ENUMERABLE };
            // Adding each anew keeps them in order when more have turned up.
            match self.key(&name)? {
                Key::Index(index) => self.define_element(namespace, index, property)?,
                Key::Name(name) => {
                    if let Some(entry) = self.find_entry(namespace, name)? {
                        self.remove_named(namespace, name, entry)?;
                    }
                    self.add_named(namespace, name, property)?;
                }
            }
        }
        Ok(())
    }

    fn export_slot(&mut self, module: ModuleId, name: &str) -> Result<Option<Slot>> {
        let resolution = self.resolve_export(module, name)?;
        if let Resolution::Foreign(candidates) = &resolution {
            for (module, name) in candidates {
                if let Some(value) = self.foreign_export(*module, name)? {
                    return Ok(Some(Slot::Data(value)));
                }
            }
            return Ok(None);
        }
        let Some(cell) = self.cell_for(resolution)? else { return Ok(None) };
        Ok(Some(match self.find_global(cell) {
            Some(global) if !global.writable => Slot::Data(self.cell_value(cell)),
            _ => Slot::Accessor {
                getter: self.new_native_closure(READ_EXPORT, &[cell])?,
                setter: Value::UNDEFINED,
            },
        }))
    }

    /// Sorted by UTF-16 units.
    fn exported_names(&mut self, root: ModuleId) -> Result<BTreeSet<Vec<u16>>> {
        let (mut names, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![root]);
        while let Some(module) = waiting.pop() {
            let record = &self.modules.records[module];
            if !seen.insert(module) {
                continue;
            }
            if let Some((_, script)) = self.es_module(module) {
                names.extend(details(&script).exports.keys().cloned());
                waiting
                    .extend(details(&script).star_exports.iter().map(|request| record.dependencies[request]));
                continue;
            }
            names.push("default".to_owned());
            let exports = record
                .exports
                .filter(|_| !matches!(record.body, Body::Json))
                .map(|cell| self.cell_value(cell));
            if let Some(exports) = exports.filter(|&exports| self.is_receiver(exports)) {
                for key in self.own_keys(exports)? {
                    let is_shown = |property: Property| property.attributes.contains(Attributes::ENUMERABLE);
                    let name = self.key_text(key);
                    let is_symbol = matches!(key, Key::Name(name) if self.is_symbol(name));
                    if !is_symbol
                        && (name == "__esModule" || self.own_property(exports, key)?.is_some_and(is_shown))
                    {
                        names.push(name);
                    }
                }
            }
        }
        Ok(names.iter().map(|name| name.encode_utf16().collect()).collect())
    }
}
