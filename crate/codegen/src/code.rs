//! What the code generator makes of one function.

use crate::listing::Annotation;
use crate::{DeoptTable, LiveRange, Location, RuntimeEntry};
use bailout_heap::address_space::Address;
use bailout_optimizer::ir::NodeId;
use bailout_optimizer::ir::Representation;
use bailout_optimizer::types::Type;
use bailout_speculation::Site;

/// A deopt exit is one `call rel32`.
pub(crate) const EXIT_SIZE: u32 = 5;

/// Every `pc` is an offset from [`Code::address`].
#[derive(Clone, Debug)]
pub struct Code {
    /// The float64 constants that the instructions read. They go to `data_address`.
    pub data: Vec<u8>,
    pub data_address: Address,
    /// The instructions, entry first. They go to `address`, right after the data.
    pub bytes: Vec<u8>,
    pub address: Address,
    /// The most bytes of stack that the code uses below `ebp`. Code for on-stack replacement does
    /// not check the stack limit, so whoever enters it must.
    pub stack_size: u32,
    pub table: DeoptTable,
    /// The node of the graph behind each point of the table, for explanations to draw on.
    pub point_nodes: Vec<NodeId>,
    /// In the order of their `pc`s.
    pub safepoints: Vec<Safepoint>,
    /// By the number that the code passes to `Runtime.AssertType`.
    pub assertions: Vec<Assertion>,
    /// One for each instruction.
    pub provenance: Vec<Provenance>,
    /// In the order of their starts. Empty unless the options asked for them, and for very large code.
    pub live_ranges: Vec<LiveRange>,
    /// The code ends with one exit for each deopt point, in order, from here on.
    pub(crate) first_exit: u32,
    /// One for each instruction, if the options asked for them.
    pub(crate) annotations: Vec<Annotation>,
}

/// Where an instruction comes from, and what it causes besides its own work.
#[derive(Clone, Copy, Debug)]
pub struct Provenance {
    pub pc: u32,
    /// A move that the register allocator added has none, nor have jumps and the frame's set-up.
    pub node: Option<NodeId>,
    pub causes: Option<Caused>,
}

#[derive(Clone, Copy, Debug)]
pub enum Caused {
    Allocation { bytes: u32 },
    Call(RuntimeEntry),
}

/// A call during which the collector may run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Safepoint {
    /// The call's return address.
    pub pc: u32,
    /// The instruction that makes the call, then the calls that it is inlined into, outwards.
    /// A tick has only its own site.
    pub sites: Vec<Site>,
    /// Its lazy deopt point. A tick has none.
    pub point: Option<u32>,
    /// If the call throws, it must return `Value::EXCEPTION` instead of unwinding this frame.
    pub catches: bool,
    /// Where the live tagged values are, apart from the callee and the arguments. Only a tick has
    /// any in registers.
    pub tagged: Vec<Location>,
}

/// What the optimizer believes about a value.
#[derive(Clone, Debug)]
pub struct Assertion {
    /// Its name and operator, as in the IR's listing.
    pub value: String,
    pub site: Site,
    pub representation: Representation,
    pub ty: Type,
}

impl Code {
    /// The address after the last instruction.
    pub fn end(&self) -> Address {
        self.address + self.bytes.len() as u32
    }

    /// The address of a point's exit. To deoptimize lazily, make it the call's return address.
    pub fn exit_address(&self, point: u32) -> Address {
        self.address + self.first_exit + point * EXIT_SIZE
    }

    /// The point whose exit has pushed this return address on its way to the deoptimizer.
    pub fn point_leaving_from(&self, return_address: Address) -> Option<u32> {
        self.point_with_exit(return_address.wrapping_sub(EXIT_SIZE))
    }

    /// The safepoint of a call in progress, by its return address, redirected to its exit or not.
    pub fn safepoint(&self, return_address: Address) -> Option<&Safepoint> {
        if let Some(point) = self.point_with_exit(return_address) {
            return self.safepoints.iter().find(|safepoint| safepoint.point == Some(point));
        }
        let pc = return_address.wrapping_sub(self.address);
        let index = self.safepoints.binary_search_by_key(&pc, |safepoint| safepoint.pc).ok()?;
        Some(&self.safepoints[index])
    }

    pub(crate) fn point_with_exit(&self, address: Address) -> Option<u32> {
        let offset = address.checked_sub(self.exit_address(0))?;
        (address < self.end() && offset.is_multiple_of(EXIT_SIZE)).then_some(offset / EXIT_SIZE)
    }
}
