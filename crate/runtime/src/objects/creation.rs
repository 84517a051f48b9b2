//! Making plain objects, wrappers and objects with host data.

use crate::{HostData, InstanceType, Result, Value, Vm};
use bailout_heap::Root;
use bailout_heap::layout::object;

/// How many fields an object has room for when nothing tells how many it will get.
pub(crate) const SPARE_FIELDS: u16 = 4;

impl Vm {
    pub fn new_object(&mut self) -> Result<Value> {
        self.new_object_of_shape(self.realm.empty_object_shape)
    }

    pub fn new_object_with_prototype(&mut self, prototype: Value) -> Result<Value> {
        let shape = self.root_shape(Root::new(InstanceType::Object, prototype, SPARE_FIELDS))?;
        let object = self.new_object_of_shape(shape)?;
        if prototype == Value::NULL {
            self.make_dictionary(object)?;
        }
        Ok(object)
    }

    /// An object whose changes are watched from the start.
    pub fn new_prototype(&mut self, parent: Value) -> Result<Value> {
        let shape = self.root_shape(Root::new(InstanceType::Object, parent, 0))?;
        let prototype = self.new_object_of_shape(shape)?;
        self.start_watching(prototype)?;
        Ok(prototype)
    }

    /// The prototype of what a built-in constructor makes for `new_target`, which may be undefined.
    pub fn prototype_for(&mut self, new_target: Value, default: Value) -> Result<Value> {
        if new_target.is_undefined() {
            return Ok(default);
        }
        let prototype = self.get(new_target, self.names.prototype)?;
        Ok(if self.is_receiver(prototype) { prototype } else { default })
    }

    pub fn new_wrapper(&mut self, prototype: Value, primitive: Value) -> Result<Value> {
        self.new_instance(InstanceType::Wrapper, prototype, primitive)
    }

    #[inline]
    pub fn wrapped_value(&self, value: Value) -> Option<Value> {
        self.internal_of(value, InstanceType::Wrapper)
    }

    pub fn new_host_object(&mut self, prototype: Value, data: impl HostData) -> Result<Value> {
        self.new_host_object_of_type(InstanceType::Host, prototype, data)
    }

    pub(crate) fn new_host_object_of_type(
        &mut self,
        instance_type: InstanceType,
        prototype: Value,
        data: impl HostData,
    ) -> Result<Value> {
        let handle = self.make(|heap| heap.new_host_data(Box::new(data)))?;
        self.new_instance(instance_type, prototype, handle)
    }

    #[inline(always)]
    pub fn host_data<T: HostData>(&self, value: Value) -> Option<&T> {
        self.heap.host_data(self.handle_of(value)?)
    }

    #[inline(always)]
    pub fn host_data_mut<T: HostData>(&mut self, value: Value) -> Option<&mut T> {
        self.heap.host_data_mut(self.handle_of(value)?)
    }

    #[inline(always)]
    fn handle_of(&self, value: Value) -> Option<Value> {
        self.instance_type(value).has_host_data().then(|| self.heap.field(value, object::INTERNAL))
    }

    /// An object of a type that has an internal word.
    pub(crate) fn new_instance(
        &mut self,
        instance_type: InstanceType,
        prototype: Value,
        internal: Value,
    ) -> Result<Value> {
        let fields = if instance_type == InstanceType::Error { SPARE_FIELDS } else { 0 };
        let shape = self.root_shape(Root::new(instance_type, prototype, fields))?;
        let instance = self.new_object_of_shape(shape)?;
        self.heap.set_field(instance, object::INTERNAL, internal);
        Ok(instance)
    }

    #[inline(always)]
    pub(crate) fn internal_of(&self, value: Value, instance_type: InstanceType) -> Option<Value> {
        (self.instance_type(value) == instance_type).then(|| self.heap.field(value, object::INTERNAL))
    }

    #[inline]
    pub(crate) fn new_object_of_shape(&mut self, shape: Value) -> Result<Value> {
        self.make(|heap| heap.new_object(shape))
    }

    pub(crate) fn literal_shape(&mut self, capacity: u16) -> Result<Value> {
        let fields = if capacity == 0 { SPARE_FIELDS } else { capacity };
        self.root_shape(Root::new(InstanceType::Object, self.realm.object_prototype, fields))
    }

    #[inline]
    pub(crate) fn root_shape(&mut self, root: Root) -> Result<Value> {
        self.start_watching(root.prototype)?;
        let shape = self.make(|heap| heap.root_shape(root))?;
        self.note_shape_news();
        Ok(shape)
    }
}
