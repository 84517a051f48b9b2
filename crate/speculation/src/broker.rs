//! What the runtime can tell a compiler about the heap, and what it promises to report when that changes.

use crate::builtin::{BuiltinFacts, Inline};
use crate::feedback::Feedback;
use crate::ids::{FunctionId, Site};
use crate::plan::{Assumption, Load, Plan, Store};
use bailout_bytecode::{ConstantIndex, Function, FunctionIndex};
use bailout_heap::Value;
use bailout_heap::layout::{ElementsKind, InstanceType};
use std::rc::Rc;

/// A compiler's view of the running program. No method runs JavaScript or the collector.
pub trait Broker {
    fn bytecode(&self, function: FunctionId) -> Rc<Function>;
    fn feedback(&self, site: Site) -> Feedback;
    /// A constant of the function as a heap value; strings are internalized.
    fn constant(&mut self, function: FunctionId, index: ConstantIndex) -> Value;
    /// The function that a `CreateClosure` in `parent` names.
    fn nested_function(&mut self, parent: FunctionId, index: FunctionIndex) -> FunctionId;
    fn function_facts(&mut self, function: FunctionId) -> FunctionFacts;
    /// What a function object runs, or `None` for any other value.
    fn callee(&mut self, value: Value) -> Option<Callee>;

    /// A tagged word of a heap object.
    fn read_field(&self, object: Value, offset: u32) -> Value;
    /// The number in a Smi or a heap number.
    fn number(&self, value: Value) -> Option<f64>;
    /// A number as a tagged value, unless the heap is full.
    fn tag_number(&mut self, number: f64) -> Option<Value>;
    /// An internalized string, unless the heap is full.
    fn intern(&mut self, text: &str) -> Option<Value>;
    /// The private key under which a `DataView` keeps a `Uint8Array` of its bytes.
    fn view_bytes_key(&mut self) -> Option<Value>;
    /// A few words for listings: `"text"`, `function add`, `shape#12 {x, y}`.
    fn describe(&self, value: Value) -> String;
    fn global_object(&self) -> Value;

    fn shape_facts(&self, shape: Value) -> ShapeFacts;
    /// The shape that has replaced a deprecated one, or the shape itself.
    fn updated_shape(&mut self, shape: Value) -> Value;
    /// The shape that a `CreateObject` starts with.
    fn object_literal_shape(&mut self, capacity: u16) -> Option<Value>;
    /// The shape of what `CreateIteratorResult` makes. Its first fields are `value` and `done`.
    fn iterator_result_shape(&self) -> Value;
    /// The shape of an array that has no named properties of its own.
    fn array_shape(&self, kind: ElementsKind) -> Value;
    /// What a function's arguments object starts as, besides its elements and length.
    fn arguments_template(&self, function: FunctionId) -> ArgumentsTemplate;
    /// The shape of what `CreateThis` makes, or `None` if it needs the runtime.
    fn plan_construct(&mut self, callee: Value, new_target: Value) -> Option<Plan<Value>>;
    /// The prototype that `instanceof` looks for, if it works the ordinary way for this constructor.
    fn plan_instance_of(&mut self, constructor: Value) -> Option<Plan<Value>>;

    /// The cell of a global variable that exists, is initialized and is no accessor.
    fn global(&mut self, name: Value) -> Option<Global>;
    /// How to read a property of any value with this shape, if the shape decides that.
    fn plan_load(&mut self, shape: Value, key: Value) -> Option<Plan<Load>>;
    /// How to assign (or `define`) a property of any object with this shape, if the shape decides that.
    fn plan_store(&mut self, shape: Value, key: Value, define: bool) -> Option<Plan<Store>>;
    /// A property, own or inherited, of one prototype, function or namespace such as `Math`, if it
    /// has never been reassigned.
    fn plan_constant_property(&mut self, object: Value, key: Value) -> Option<Plan<Value>>;
    /// A character of a string, or an element that is neither writable nor configurable, as a frozen array's are.
    fn constant_element(&mut self, object: Value, index: u32) -> Option<Value>;
    /// Whether an assumption still holds. Those about one object or variable can always be made anew.
    fn holds(&self, assumption: Assumption) -> bool;
}

/// An arguments object's fields are its length, its `callee` and its iterator method.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArgumentsTemplate {
    pub shape: Value,
    /// The accessors that stand in for the callee where a function must not reveal it.
    pub forbidden_callee: Option<Value>,
    pub iterator: Value,
    /// `Symbol.iterator`.
    pub iterator_key: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FunctionFacts {
    /// The shared function object, which holds the entry address.
    pub shared: Value,
    /// The shape that its closures are born with.
    pub closure_shape: Value,
    pub never_optimize: bool,
    /// It is a built-in, or a function inside one.
    pub is_builtin: bool,
    pub inline: Option<Inline>,
    pub invocations: u32,
    /// The estimated bytes of a user's function in V8's bytecode, once the run waits and inlines as V8 does.
    pub size_in_v8: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Callee {
    Bytecode(FunctionId),
    /// A built-in written in Rust.
    Native(BuiltinFacts),
    Bound,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeFacts {
    pub instance_type: InstanceType,
    pub elements_kind: ElementsKind,
    pub instance_size: u32,
    /// Its indexed properties are just its elements, its prototypes are the built-in ones that
    /// [`Assumption::NoElementsOnPrototypes`] covers, and storing or appending an element needs no notice.
    pub plain_elements: bool,
    /// Whatever defines a property on its objects is part of a literal.
    pub is_literal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Global {
    pub cell: Value,
    pub state: GlobalState,
    pub writable: bool,
    /// It is a property of the global object, as a `var` or a function is.
    pub is_property: bool,
}

/// A global variable only moves down this list, except that its first value other than undefined is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalState {
    /// It has held one value.
    Constant,
    /// It has held only Smis.
    Smi,
    /// It has held only numbers.
    Number,
    /// It has held only objects of this shape, which is stable.
    Shape(Value),
    Mutable,
}
