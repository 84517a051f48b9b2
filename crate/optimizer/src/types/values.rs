//! The type of a value that exists.

use super::{Kinds, Type};
use bailout_heap::Value;
use bailout_heap::layout::{self, InstanceType};
use bailout_speculation::Broker;

impl Type {
    #[expect(clippy::wildcard_enum_match_arm, reason = "instance types are told apart by range")]
    pub fn of_value(broker: &dyn Broker, value: Value) -> Type {
        if let Some(number) = broker.number(value) {
            return Type::of_number(number);
        }
        let shape = broker.read_field(value, layout::SHAPE);
        match broker.shape_facts(shape).instance_type {
            InstanceType::Oddball => Type::of_oddball(value),
            InstanceType::Symbol => Type::of(Kinds::SYMBOL),
            InstanceType::BigInt if shape == Value::BIGINT64_SHAPE => Type::of(Kinds::BIGINT64),
            InstanceType::BigInt => Type::of(Kinds::LARGE_BIGINT),
            InstanceType::CALLABLE => Type::of(Kinds::FUNCTION),
            string if string <= InstanceType::LAST_STRING => Type::STRING,
            receiver if receiver >= InstanceType::FIRST_RECEIVER => Type::of(Kinds::OBJECT),
            _ => Type::INTERNAL,
        }
    }
}
