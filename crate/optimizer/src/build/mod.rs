//! From bytecode to SSA.
//!
//! The builder walks the bytecode once, in order, keeping the node that each register holds. Where
//! feedback allows, it emits a guard and then the narrow operation that the guard makes right:
//!
//! ```text
//! Add r0, a0, a1        v3 = SpeculateSmi v1      deopts with the state before the Add
//!   (only Smis seen)    v4 = SpeculateSmi v2
//!                       v5 = NumberAdd v3, v4
//! ```
//!
//! Anything else becomes a `Generic` call to the runtime, so every instruction can be compiled.
//! Each instruction's guards come before its side effects, since a deopt runs it again.

mod allocation;
mod array_loops;
mod array_methods;
mod bigints;
mod builtins;
mod calls;
mod candidates;
mod comparison;
mod control;
mod coroutines;
mod data_views;
mod element_fallbacks;
mod elements;
mod enumeration;
mod fields;
mod forwarding;
mod frame;
mod instruction;
mod operators;
mod properties;
mod spreads;
mod stable_shapes;
mod strings;
mod typed_arrays;
mod variables;

use crate::compilation::Compilation;
use crate::ir::{BlockId, GenericInfo, Graph, Named, NodeId, Op, Proof, Reason, ShapeSet, Terminator};
use crate::passes::{assertions, cleanup, threading, typer};
use crate::types::Type;
use crate::{Failure, Work};
use bailout_bytecode::{Instruction, Liveness, Register};
use bailout_heap::Value;
use bailout_speculation::feedback::Feedback;
use bailout_speculation::{FunctionId, Plan, Site};
use control::OpenBlock;
use frame::Frame;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A longer function stays in the interpreter.
const MAX_INSTRUCTIONS: usize = 50_000;

/// Control does not get past this point: it has deoptimized or thrown.
struct Dead;

type Built<T = NodeId> = Result<T, Dead>;

struct Builder<'c, 'a> {
    compilation: &'c mut Compilation<'a>,
    /// Where nodes go, unless control cannot get here.
    current: Option<OpenBlock>,
    /// The outermost function, then those being inlined into it.
    frames: Vec<Frame>,
    liveness: FxHashMap<FunctionId, Rc<Liveness>>,
    inlined_instructions: usize,
    /// The shapes that each object was last checked for. Calls may have changed them since.
    last_checked: FxHashMap<NodeId, ShapeSet>,
    /// The values that were loaded from a field or a global with a class, and that class.
    classes: FxHashMap<NodeId, Value>,
    /// The constants that a phi chooses among, as after a polymorphic method load.
    choices: FxHashMap<NodeId, Vec<Value>>,
    /// The function of each closure that the graph allocates.
    closures: FxHashMap<NodeId, FunctionId>,
    /// The shape and length that each arguments object that the graph allocates starts with.
    arguments_objects: FxHashMap<NodeId, (Value, usize)>,
    /// The shapes of each array that for-of or a pattern walks, by the register that it is walked in.
    walked_arrays: FxHashMap<(NodeId, Register), ShapeSet>,
    enumerations: enumeration::Enumerations,
    spread_arguments: FxHashMap<NodeId, spreads::Gathered>,
    /// The call of `bind` that made each bound function.
    bindings: FxHashMap<NodeId, calls::Invocation>,
}

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let function = compilation.graph.function;
    if compilation.broker.bytecode(function).instructions.len() > MAX_INSTRUCTIONS {
        return Err(Failure::TooLarge);
    }
    let mut builder = Builder {
        compilation,
        current: None,
        frames: Vec::new(),
        liveness: FxHashMap::default(),
        inlined_instructions: 0,
        last_checked: FxHashMap::default(),
        classes: FxHashMap::default(),
        choices: FxHashMap::default(),
        closures: FxHashMap::default(),
        arguments_objects: FxHashMap::default(),
        spread_arguments: FxHashMap::default(),
        bindings: FxHashMap::default(),
        walked_arrays: FxHashMap::default(),
        enumerations: enumeration::Enumerations::default(),
    };
    builder.enter_outermost(function);
    builder.walk();
    compilation.budget.check()?;
    threading::run(&mut compilation.graph);
    cleanup::run(&mut compilation.graph);
    Ok(())
}

impl Builder<'_, '_> {
    fn enter_outermost(&mut self, function: FunctionId) {
        let entry = self.new_block();
        self.resume(entry);
        let undefined = self.oddball(Value::UNDEFINED);
        let frame = self.new_frame(function, undefined, undefined);
        self.frames.push(frame);
        let (bytecode, osr) = (self.frame().bytecode.clone(), self.compilation.osr);
        self.frame_mut().offset = osr.unwrap_or(0);
        if osr.is_none() && matches!(self.instruction(), Instruction::LoadNewTarget { .. }) {
            self.frame_mut().new_target = self.emit(Op::NewTarget, &[]);
        }
        self.frame_mut().callee = match self.compilation.closure {
            Some(closure) => self.constant(closure),
            None => self.emit(Op::Callee, &[]),
        };
        let live = self.frame().liveness.live_in(osr.unwrap_or(0)).clone();
        for register in bytecode.frame_registers().filter(|&register| live[bytecode.frame_index(register)]) {
            let value = match register {
                Register(..0) => self.emit(Op::Parameter(register), &[]),
                _ if osr.is_some() => self.emit(Op::OsrValue(register), &[]),
                _ => undefined,
            };
            self.set(register, value);
        }
        self.emit(if osr.is_some() { Op::CountTicks(-1) } else { Op::Tick }, &[]);
    }

    fn graph(&mut self) -> &mut Graph {
        &mut self.compilation.graph
    }

    fn ty(&self, node: NodeId) -> Type {
        self.compilation.graph[node].ty
    }

    fn original(&self, node: NodeId) -> NodeId {
        self.compilation.graph.original(node)
    }

    fn heap_constant(&self, node: NodeId) -> Option<Value> {
        self.compilation.graph.heap_constant(node)
    }

    fn constant(&mut self, value: Value) -> NodeId {
        self.compilation.constant(value)
    }

    fn oddball(&mut self, value: Value) -> NodeId {
        self.graph().oddball(value)
    }

    fn number(&mut self, number: impl Into<f64>) -> NodeId {
        self.graph().number(number.into())
    }

    fn site(&self) -> Site {
        Site { function: self.frame().function, offset: self.frame().offset }
    }

    /// The walk ends at the next instruction once the budget is spent.
    fn spend(&self, work: Work, count: usize, steps: usize) -> bool {
        self.compilation.budget.spend(work, count, steps).is_ok()
    }

    fn remark(&mut self, text: impl Into<String>) {
        self.compilation.remark(self.site(), text);
    }

    fn block(&self) -> BlockId {
        self.current.as_ref().expect("nodes are only made where control can get").id
    }

    /// Appends a node, or gives the constant that a test is bound to yield.
    fn emit(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        self.emit_with_state(op, inputs, None)
    }

    fn emit_with_state(&mut self, op: Op, inputs: &[NodeId], state: Option<NodeId>) -> NodeId {
        let (site, block, effects, settings) =
            (self.site(), self.block(), op.effects(), self.compilation.settings);
        let graph = self.graph();
        let node = graph.add(op, inputs, Type::ANY, site);
        graph[node].ty = typer::type_of(graph, node, settings);
        let truth = graph[node].ty.as_boolean().filter(|_| !effects.required);
        if truth.is_none() || settings.check_types {
            graph[node].state = state;
            graph[block].nodes.push(node);
        }
        let Some(truth) = truth else { return node };
        if settings.check_types {
            let assertion = assertions::of(graph, node);
            graph[block].nodes.push(assertion);
        }
        graph.oddball(Value::boolean(truth))
    }

    /// The same, with the inputs by name.
    fn emit_named(&mut self, operation: impl Named) -> NodeId {
        let (op, inputs) = operation.into_parts();
        self.emit(op, &inputs)
    }

    /// Appends a node that may deoptimize.
    fn guard(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let state = self.state_before();
        self.emit_with_state(op, inputs, Some(state))
    }

    /// Renames a value that is known to have a type here, so that what relies on that stays here.
    fn pin(&mut self, value: NodeId, ty: Type) -> NodeId {
        self.emit(Op::refine(Proof::Fixed, ty), &[value])
    }

    fn deoptimize<T>(&mut self, reason: Reason) -> Built<T> {
        self.guard(Op::Deoptimize(reason), &[]);
        self.end(Terminator::Unreachable)
    }

    fn end<T>(&mut self, terminator: Terminator) -> Built<T> {
        let block = self.block();
        self.graph()[block].terminator = terminator;
        self.current = None;
        Err(Dead)
    }

    fn adopt<T>(&mut self, plan: Plan<T>) -> T {
        for assumption in plan.assumptions {
            self.compilation.assume(assumption, self.site());
        }
        plan.action
    }

    fn feedback(&mut self) -> Feedback {
        let site = self.site();
        let feedback = self.compilation.broker.feedback(site);
        self.compilation.record.consulted.0.insert(site, feedback.clone());
        feedback
    }

    /// The current instruction's feedback. If it has never run, the code ends here with a deopt.
    fn feedback_or_deoptimize(&mut self, reason: Reason) -> Built<Feedback> {
        let feedback = self.feedback();
        if feedback == Feedback::None && self.leaves_out(reason) {
            self.remark("not compiled: this had never run, so it deoptimizes if it ever does");
            return self.deoptimize(reason);
        }
        Ok(feedback)
    }

    /// Whether what has never run at the current instruction may be a deopt with this reason.
    fn leaves_out(&self, reason: Reason) -> bool {
        let (history, site) = (self.compilation.history, self.site());
        !self.is_in_array_loop()
            && history.leaves_out_unreached(site.function)
            && !history.has_failed(site, reason)
    }

    /// How many guards have failed here without the feedback learning anything from it.
    fn unexplained_failures(&mut self) -> usize {
        let feedback = self.feedback();
        self.compilation.history.unexplained_failures(self.site(), &feedback)
    }

    /// Whether the current instruction may have guards. Some failures change the heap rather than
    /// the feedback, as when a field widens, so up to `tolerated` of them are forgiven.
    fn may_speculate(&mut self, tolerated: usize) -> bool {
        if self.is_in_array_loop() {
            return true;
        }
        if self.unexplained_failures() > tolerated {
            self.remark("no guard here: one has failed before, for a cause that feedback does not record");
            return false;
        }
        self.compilation.history.speculates(self.site().function)
    }

    /// Leaves the current instruction to the runtime.
    fn generic(&mut self) -> Built {
        let inputs = self.inputs();
        self.generic_on(&inputs, false)
    }

    /// The same, where it is known to run no JavaScript and change no object.
    fn harmless_generic(&mut self) -> Built {
        let inputs = self.inputs();
        self.generic_on(&inputs, true)
    }

    fn generic_on(&mut self, inputs: &[NodeId], harmless: bool) -> Built {
        let info = GenericInfo {
            opcode: self.instruction().opcode(),
            catches: self.catching_frame().is_some(),
            harmless,
        };
        self.call_out(Op::Generic(info), inputs)
    }
}
