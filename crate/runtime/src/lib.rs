//! The interpreter, its feedback and the built-ins.
//!
//! Everything is a method of one [`Vm`]. The optimizing tier plugs in through [`Tier`], and learns
//! about the program through [`speculation::Broker`].

mod assumptions;
mod bigint;
mod broker;
mod builtins;
mod calls_in_progress;
mod closures;
mod collection;
mod conversions;
mod describe;
mod errors;
mod eval;
mod interpreter;
mod intrinsics;
mod iteration;
mod jobs;
pub mod ledger;
mod modules;
mod native_closures;
mod natives;
mod objects;
mod operators;
mod plans;
mod realm;
mod scripts;
pub mod snapshot;
mod stack_trace;
mod strings;
mod tier;
mod vm;
mod weakness;

pub use bailout_heap::layout::{ElementsKind, InstanceType};
pub use bailout_heap::{Address, Attributes, HeapStatistics, HostData, Parts, Value};
pub use bailout_speculation::{self as speculation, FunctionId, MAX_STRING_LENGTH, Site, feedback, number};
pub use conversions::{Hint, View};
pub use describe::{Peeked, ShapeReport};
pub use errors::ErrorKind;
pub use interpreter::MAX_LEAF_ARGUMENTS;
pub use jobs::Settled;
pub use modules::{Content, File, Files, Place, Unresolved, is_node_module};
pub use natives::{Arguments, Builtin, Condition, Native};
pub use objects::{Descriptor, Key, Property, Slot, TypedArray};
pub use realm::{Names, Realm};
pub use scripts::{LoadedSource, LoadedSources, Origin, Position};
pub use tier::{
    Call, CallInProgress, Counters, Frame, FrameKind, Moment, Observer, Thresholds, Tier, Transfer,
};
pub use vm::{Abrupt, Config, Host, Result, Stop, Stream, Vm};
