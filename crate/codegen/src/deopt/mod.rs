//! The deopt table: for each place where the code can give up, how to rebuild the interpreter's frames.
//!
//! Written out in full, a function with 50 variables and 200 guards would have 10,000 rows, nearly
//! all the same as those of the guard before. So each list of values is encoded as its difference
//! from the last list in the same role, and the table is read from its start.

mod read;
mod write;

pub(crate) use write::TableWriter;

use crate::Entry;
use bailout_heap::Value;
use bailout_optimizer::ir::{Allocation, FrameInfo, Reason};
use bailout_speculation::Site;

/// The encoded table. The deoptimizer and the page both see only what it decodes to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeoptTable {
    bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    pub kind: PointKind,
    /// The guard's jump if the point is eager; the call's return address if it is lazy.
    pub pc: u32,
    /// The first instruction of the operator. An eager point's frames hold from there on, so to
    /// fail the guard on purpose, go from there to its exit.
    pub start: u32,
    pub site: Site,
    /// The guard was moved in front of a loop, so its frames are those of the loop's entry.
    pub hoisted: bool,
    /// Outermost first.
    pub frames: Vec<Frame>,
    pub objects: Vec<VirtualObject>,
    /// The guard's inputs, to explain a failure with; optimized out where they do not survive.
    /// For a `DeoptimizeIf`, the inputs of its condition.
    pub operands: Vec<Entry>,
    /// The shapes or the objects that the guard accepts.
    pub expected: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointKind {
    Eager(Reason),
    Lazy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub info: FrameInfo,
    /// Optimized out in the outermost frame, whose callee is on the stack.
    pub callee: Entry,
    /// In `Function::frame_registers` order, then any arguments of an inlined call beyond its parameters.
    pub values: Vec<Entry>,
}

/// An object that escape analysis removed, and that a deopt must build.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VirtualObject {
    pub id: u32,
    pub allocation: Allocation,
    /// From the shape on. In a float64 backing store, those after the capacity are float64s.
    pub words: Vec<Entry>,
}

impl DeoptTable {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        read::TableReader::new(&self.bytes)
    }

    pub fn point(&self, index: u32) -> Option<Point> {
        self.points().nth(index as usize)
    }
}

/// The low three bits of the number that starts an item in a list of values.
mod tag {
    /// The other bits count values that are as in the previous list.
    pub const SAME: u64 = 0;
    /// The other bits count values that are optimized out.
    pub const OPTIMIZED_OUT: u64 = 1;
    // With the rest, the other bits are the machine type, and one more number follows.
    pub const REGISTER: u64 = 2;
    pub const FLOAT_REGISTER: u64 = 3;
    pub const STACK: u64 = 4;
    pub const CONSTANT: u64 = 5;
    pub const NUMBER: u64 = 6;
    pub const OBJECT: u64 = 7;
    pub const BITS: u32 = 3;
}

const ALLOCATIONS: [Allocation; 6] = {
    use Allocation::*;
    [Object, Array, Closure, Context, Elements, DoubleElements]
};

/// A list of values is compared with the last one that had the same role.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// The callee and the values of the frame at this depth.
    Frame(u32),
    Object(u32),
    Operands,
}
