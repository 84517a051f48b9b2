//! The interpreter, its feedback and the built-ins.
//!
//! Everything is a method of one [`Vm`]. The optimizing tier plugs in through [`Tier`], and learns
//! about the program through [`speculation::Broker`].

mod assumptions;
mod broker;
mod builtins;
mod collection;
mod conversions;
mod describe;
mod errors;
pub mod feedback;
mod interpreter;
mod intrinsics;
mod iteration;
mod natives;
pub mod number;
mod objects;
mod operators;
mod plans;
mod realm;
mod scripts;
pub mod speculation;
mod strings;
mod tier;
mod vm;

pub use bailout_heap::layout::{ElementsKind, InstanceType};
pub use bailout_heap::{Address, Attributes, HeapStatistics, HostData, Value};
pub use conversions::{Hint, View};
pub use describe::{Peeked, ShapeReport};
pub use errors::ErrorKind;
pub use natives::{Arguments, Builtin, Native};
pub use objects::{Descriptor, Key, Property, Slot, TypedArray};
pub use realm::{Names, Realm};
pub use scripts::Position;
pub use strings::MAX_STRING_LENGTH;
pub use tier::{Call, Counters, Frame, FrameKind, Moment, Observer, Thresholds, Tier, Transfer};
pub use vm::{Abrupt, Config, Host, Result, Stop, Stream, Vm};

/// Names a function's bytecode and feedback, which all its closures share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

/// One instruction of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub function: FunctionId,
    pub offset: bailout_bytecode::Offset,
}
