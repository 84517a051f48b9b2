//! How an access goes, and what must stay true for that.

use crate::ids::Site;
use bailout_heap::{Field, Value};

/// A way to do something that is right while its assumptions hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan<T> {
    pub action: T,
    pub assumptions: Vec<Assumption>,
}

/// A fact that code may rely on without checking, because the runtime reports when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Assumption {
    /// The global variable in this cell stays in its [`crate::GlobalState`], and stays there at all.
    Global { cell: Value },
    /// This object's own property keeps its value, or its place if it is mutable, or stays absent.
    Property { holder: Value, key: Value },
    /// This prototype, namespace or function keeps its prototype and the properties that it has, and
    /// none gets its second value. That is more than any one access needs, but it is what V8 relies on.
    Unchanged { object: Value },
    /// This object keeps its prototype.
    PrototypeOf { object: Value },
    /// The field that this shape added keeps its representation.
    FieldRepresentation { owner: Value },
    /// That field is only given objects of one shape.
    FieldClass { owner: Value },
    /// In every object, that field keeps its first value.
    ConstantField { owner: Value },
    /// No object that has this shape ever gets another.
    StableShape { shape: Value },
    /// The arrays that this instruction makes keep starting out with the same kind of elements, which is one for Smis.
    ElementsKind { site: Site },
    /// What `map`, `filter` and `slice` make of a plain array is a plain array.
    ArraySpecies,
    /// This shape, which a store gives its object, has not been replaced.
    NotDeprecated { shape: Value },
    /// The prototypes of arrays, strings and objects have no elements, so a missing one reads as undefined.
    NoElementsOnPrototypes,
    /// Arrays iterate the built-in way.
    ArrayIteration,
    /// No buffer has been resized or detached, so a typed array keeps its length and its elements' address.
    FixedBuffers,
    /// The program has made no proxy, so following a chain of prototypes runs no JavaScript.
    NoProxies,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Load {
    /// A field of the receiver, or of the prototype `holder`.
    Field {
        holder: Option<Value>,
        field: Field,
    },
    /// A property of a prototype that was never reassigned, or undefined for a missing one.
    Constant(Value),
    Getter(Value),
    /// Of an array that is not sparse, a typed array or a string.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Store {
    Field(Field),
    /// Adds a field. If `grow_to` is set, the property array is full and needs that capacity first.
    Transition {
        field: Field,
        shape: Value,
        grow_to: Option<u32>,
    },
    Setter(Value),
}
