//! Telling the types of values apart, and converting between them.

use crate::builtins::number_text::{integer_units, number_to_string, string_to_number};
use crate::ledger::price;
use crate::{InstanceType, Key, Result, Value, Vm, number};
use bailout_bytecode::TypeName;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String,
    Symbol,
    BigInt,
    /// Any receiver, functions too.
    Object,
    /// What programs never see: the hole, a context, a shape.
    Internal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Default,
    Number,
    String,
}

impl Vm {
    #[inline]
    pub fn view(&self, value: Value) -> View {
        match self.instance_type(value) {
            InstanceType::HeapNumber => self.as_number(value).map_or(View::Internal, View::Number),
            InstanceType::Symbol => View::Symbol,
            InstanceType::BigInt => View::BigInt,
            other if other.is_string() => View::String,
            other if other.is_receiver() => View::Object,
            _ => match value {
                Value::UNDEFINED => View::Undefined,
                Value::NULL => View::Null,
                Value::TRUE | Value::FALSE => View::Boolean(value == Value::TRUE),
                _ => View::Internal,
            },
        }
    }

    #[inline]
    pub fn shape_of(&self, value: Value) -> Value {
        self.heap.shape_of(value)
    }

    /// A Smi counts as a heap number.
    #[inline]
    pub fn instance_type(&self, value: Value) -> InstanceType {
        self.heap.instance_type(value)
    }

    #[inline]
    pub fn is_string(&self, value: Value) -> bool {
        self.instance_type(value).is_string()
    }

    #[inline]
    pub fn is_symbol(&self, value: Value) -> bool {
        self.shape_of(value) == Value::SYMBOL_SHAPE
    }

    #[inline]
    pub fn is_number(&self, value: Value) -> bool {
        self.shape_of(value) == Value::HEAP_NUMBER_SHAPE
    }

    #[inline]
    pub fn is_receiver(&self, value: Value) -> bool {
        self.instance_type(value).is_receiver()
    }

    #[inline]
    pub fn is_callable(&self, value: Value) -> bool {
        self.instance_type(value) == InstanceType::CALLABLE
    }

    #[inline]
    pub fn is_array(&self, value: Value) -> bool {
        self.instance_type(value) == InstanceType::Array
    }

    #[inline]
    pub fn as_number(&self, value: Value) -> Option<f64> {
        self.heap.as_number(value)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeName {
        match self.instance_type(value) {
            InstanceType::HeapNumber => TypeName::Number,
            InstanceType::Symbol => TypeName::Symbol,
            InstanceType::BigInt => TypeName::BigInt,
            InstanceType::Function => TypeName::Function,
            other if other.is_string() => TypeName::String,
            other if other.is_receiver() || value == Value::NULL => TypeName::Object,
            _ if value == Value::TRUE || value == Value::FALSE => TypeName::Boolean,
            _ => TypeName::Undefined,
        }
    }

    /// A Smi if the number fits one.
    #[inline]
    pub fn number(&mut self, number: f64) -> Result<Value> {
        self.make(|heap| heap.new_number(number))
    }

    #[inline(always)]
    pub fn to_boolean(&self, value: Value) -> bool {
        if value.is_smi() {
            return value != Value::smi(0);
        }
        match self.instance_type(value) {
            InstanceType::Oddball => value == Value::TRUE,
            InstanceType::HeapNumber => self.as_number(value).is_some_and(|number| number.abs() > 0.0),
            InstanceType::BigInt => self.as_bigint64(value) != Some(0),
            other => !other.is_string() || self.string_length(value) != 0,
        }
    }

    #[inline(always)]
    pub fn to_primitive(&mut self, value: Value, hint: Hint) -> Result<Value> {
        if self.is_receiver(value) { self.convert_to_primitive(value, hint) } else { Ok(value) }
    }

    fn convert_to_primitive(&mut self, value: Value, hint: Hint) -> Result<Value> {
        let convert = self.get(value, self.names.to_primitive)?;
        if convert.is_nullish() {
            return self.ordinary_to_primitive(value, hint);
        }
        let hint = self.intern(match hint {
            Hint::Default => "default",
            Hint::Number => "number",
            Hint::String => "string",
        })?;
        let result = self.call(convert, value, &[hint])?;
        if self.is_receiver(result) { Err(self.type_error(NO_PRIMITIVE)) } else { Ok(result) }
    }

    pub fn ordinary_to_primitive(&mut self, object: Value, hint: Hint) -> Result<Value> {
        let (value_of, to_string) = (self.names.value_of, self.names.to_string);
        for name in if hint == Hint::String { [to_string, value_of] } else { [value_of, to_string] } {
            let method = self.get(object, name)?;
            if self.is_callable(method) {
                let result = self.call(method, object, &[])?;
                if !self.is_receiver(result) {
                    return Ok(result);
                }
            }
        }
        Err(self.type_error(NO_PRIMITIVE))
    }

    #[inline]
    pub fn to_number(&mut self, value: Value) -> Result<f64> {
        match self.as_number(value) {
            Some(number) => Ok(number),
            None => self.convert_to_number(value),
        }
    }

    fn convert_to_number(&mut self, value: Value) -> Result<f64> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        match self.view(primitive) {
            View::Number(number) => Ok(number),
            View::Null => Ok(0.0),
            View::Boolean(truth) => Ok(f64::from(truth)),
            View::String => self.flatten(primitive).map(|flat| string_to_number(self.units(flat))),
            View::Symbol => Err(self.type_error("Cannot convert a Symbol value to a number")),
            View::BigInt => Err(self.type_error("Cannot convert a BigInt value to a number")),
            View::Undefined | View::Object | View::Internal => Ok(f64::NAN),
        }
    }

    #[inline]
    pub fn to_int32(&mut self, value: Value) -> Result<i32> {
        match value.as_smi() {
            Some(integer) => Ok(integer),
            None => self.to_number(value).map(number::to_int32),
        }
    }

    pub fn to_uint32(&mut self, value: Value) -> Result<u32> {
        self.to_int32(value).map(i32::cast_unsigned)
    }

    /// An integer or an infinity, and never -0.
    #[inline]
    pub fn to_integer(&mut self, value: Value) -> Result<f64> {
        match value.as_smi() {
            Some(integer) => Ok(integer.into()),
            None => {
                self.to_number(value).map(|number| if number.is_nan() { 0.0 } else { number.trunc() + 0.0 })
            }
        }
    }

    pub fn to_length(&mut self, value: Value) -> Result<u64> {
        Ok((self.to_integer(value)? as u64).min((1 << 53) - 1))
    }

    #[inline]
    pub fn to_string(&mut self, value: Value) -> Result<Value> {
        if self.is_string(value) { Ok(value) } else { self.convert_to_string(value) }
    }

    fn convert_to_string(&mut self, value: Value) -> Result<Value> {
        let primitive = self.to_primitive(value, Hint::String)?;
        match self.view(primitive) {
            View::String => Ok(primitive),
            View::Symbol => Err(self.type_error("Cannot convert a Symbol value to a string")),
            View::BigInt => self.bigint_to_string(primitive, 10),
            View::Number(number) => match primitive.as_smi() {
                Some(integer) => self.integer_to_string(integer.into()),
                None => {
                    self.spend(price::NUMBER_TO_STRING);
                    self.new_string(&number_to_string(number))
                }
            },
            _ => self.intern(&self.display(primitive)),
        }
    }

    pub fn to_text(&mut self, value: Value) -> Result<String> {
        let string = self.to_string(value)?;
        self.poll_for_pass(self.string_length(string))?;
        self.flatten(string).map(|flat| self.text(flat))
    }

    pub fn to_units(&mut self, value: Value) -> Result<Vec<u16>> {
        let string = self.to_string(value)?;
        self.poll_for_pass(self.string_length(string))?;
        self.flatten(string).map(|flat| self.units(flat).to_vec())
    }

    #[inline]
    pub fn to_object(&mut self, value: Value) -> Result<Value> {
        if self.is_receiver(value) {
            return Ok(value);
        }
        match self.prototype_of(value) {
            Value::NULL => Err(self.type_error("Cannot convert undefined or null to object")),
            prototype => self.new_wrapper(prototype, value),
        }
    }

    pub fn to_key(&mut self, value: Value) -> Result<Key> {
        if let Some(number) = self.as_number(value)
            && f64::from(number as u32) == number
            && number as u32 != u32::MAX
        {
            return Ok(Key::Index(number as u32));
        }
        let primitive = self.to_primitive(value, Hint::String)?;
        if self.is_symbol(primitive) {
            return Ok(Key::Name(primitive));
        }
        let string = self.to_string(primitive)?;
        let flat = self.flatten(string)?;
        match array_index(self.units(flat)) {
            Some(index) => Ok(Key::Index(index)),
            None => self.internalize(flat).map(Key::Name),
        }
    }

    pub fn key(&mut self, text: &str) -> Result<Key> {
        let name = self.intern(text)?;
        Ok(self.key_of_name(name))
    }

    /// The key that an internalized string or a symbol stands for.
    #[inline]
    pub(crate) fn key_of_name(&self, name: Value) -> Key {
        let index = if self.is_symbol(name) { None } else { array_index(self.units(name)) };
        index.map_or(Key::Name(name), Key::Index)
    }

    #[inline]
    pub fn index_key(&mut self, index: u64) -> Result<Key> {
        match u32::try_from(index) {
            Ok(index) if index != u32::MAX => Ok(Key::Index(index)),
            _ => self.key(&index.to_string()),
        }
    }

    /// A string or a symbol.
    #[inline]
    pub fn key_value(&mut self, key: Key) -> Result<Value> {
        match key {
            Key::Index(index) => self.integer_to_string(index.into()),
            Key::Name(name) => Ok(self.root(name)),
        }
    }

    fn integer_to_string(&mut self, integer: i64) -> Result<Value> {
        self.new_string_from_units(integer_units(integer, &mut [0; _]))
    }
}

const NO_PRIMITIVE: &str = "Cannot convert object to primitive value";

/// The index that a string is the one spelling of.
#[inline(always)]
fn array_index(units: &[u16]) -> Option<u32> {
    if matches!(units.first(), Some(0x30..=0x39)) { index_of_digits(units) } else { None }
}

fn index_of_digits(units: &[u16]) -> Option<u32> {
    if units[0] == u16::from(b'0') && units.len() > 1 {
        return None;
    }
    let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(10);
    let index =
        units.iter().try_fold(0u32, |index, &unit| index.checked_mul(10)?.checked_add(digit(unit)?))?;
    (index != u32::MAX).then_some(index)
}
