//! Reads from the lowered graph what each guard tests, and of which value.
//!
//! One guard is often the last of several tests. Here the code accepts two shapes, not one:
//!
//! ```text
//! b0: Branch (CompareMaps[{x}] o) b1, b2
//! b2: CheckMaps[{y, x}] o
//! ```

use bailout_bytecode::{Instruction, Intrinsic, Opcode, Register};
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_optimizer::Consulted;
use bailout_optimizer::ir::{
    BlockId, Class, Family, FieldAccess, Graph, GuardOp, MapCheck, NodeId, Op, OpKind, Operation, Reason,
    Representation, Terminator, Transition,
};
use bailout_runtime::feedback::{AccessFeedback, CallFeedback, CallTarget, Feedback, USUAL_LENGTH_LIMIT};
use bailout_runtime::speculation::{Broker, CODE_POINT_LIMIT};
use bailout_runtime::{FunctionId, Site, Vm};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::values::{are_same, forms, holder, registers_with, source};
use crate::report::{Arithmetic, Limit, ValueKind};

const ARITHMETIC: [(OpKind, Arithmetic); 5] = [
    (OpKind::CheckedInt32Add, Arithmetic::Add),
    (OpKind::CheckedInt32Sub, Arithmetic::Subtract),
    (OpKind::CheckedInt32Mul, Arithmetic::Multiply),
    (OpKind::CheckedInt32Div, Arithmetic::Divide),
    (OpKind::CheckedInt32Mod, Arithmetic::Remainder),
];

#[derive(Clone)]
pub struct Bet {
    pub test: Test,
    pub role: Role,
    pub subjects: SmallVec<[Subject; 2]>,
}

/// The report's `Condition`, with heap objects for its ids and names.
#[derive(Clone, PartialEq)]
pub enum Test {
    OneOf { kinds: Vec<ValueKind>, shapes: Vec<Value> },
    Same(Value),
    ClosureOf(FunctionId),
    IntegerResult(Arithmetic),
    BigIntResult,
    Below(Limit),
    HasElement,
    KeysInShape,
    UnchangedShape,
    UnchangedValue,
    ArgumentCount,
    Unreached,
    Other,
}

/// What the tested value is to its instruction. That decides which feedback, if any, led to the bet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Operand,
    /// The result of `>>>`.
    Result,
    Object,
    Key,
    Callee,
    Stored,
    /// The receiver or an argument of a built-in that is compiled in place.
    Argument,
    /// Checked on entry to a loop, to stay unboxed inside it.
    LoopVariable,
}

/// Where to find a tested value, and what to call it.
#[derive(Clone, Copy, Default)]
pub struct Subject {
    /// Its index among the point's operands.
    pub operand: Option<usize>,
    /// A register of the point's innermost frame that holds it.
    pub register: Option<Register>,
    /// The register in which the guard's own instruction reads it. That is another frame if the guard was hoisted.
    pub input: Option<Register>,
    /// The instruction that computed it.
    pub made_at: Option<Site>,
}

pub struct Bets<'a> {
    vm: &'a Vm,
    graph: &'a Graph,
    consulted: &'a Consulted,
    /// For the first guard in a branch's false arm, that block.
    opens: FxHashMap<NodeId, BlockId>,
    /// For a false arm, the block that branches to it and its condition.
    failed_tests: FxHashMap<BlockId, (BlockId, NodeId)>,
    transitions: FxHashMap<Site, Vec<NodeId>>,
    /// Conversions to int32 that are only the first half of a Smi check.
    become_smis: FxHashSet<NodeId>,
    enter_loops: FxHashSet<NodeId>,
}

impl<'a> Bets<'a> {
    pub fn new(vm: &'a Vm, graph: &'a Graph, consulted: &'a Consulted) -> Self {
        let (opens, failed_tests, transitions, become_smis, enter_loops) = Default::default();
        let mut bets =
            Bets { vm, graph, consulted, opens, failed_tests, transitions, become_smis, enter_loops };
        for &block in &graph.order {
            bets.survey(block);
        }
        bets
    }

    fn survey(&mut self, block: BlockId) {
        let graph = self.graph;
        for &id in &graph[block].nodes {
            let node = &graph[id];
            if matches!(node.op, Op::TransitionElementsKind(_)) {
                self.transitions.entry(node.site).or_default().push(id);
            }
            if matches!(node.op, Op::ChangeInt31ToTaggedSigned | Op::CheckedInt32ToTaggedSigned)
                && graph[node.inputs[0]].site == node.site
            {
                self.become_smis.insert(node.inputs[0]);
            }
        }
        if self.failed_tests.contains_key(&block) {
            let first = graph[block].nodes.iter().find(|&&node| graph[node].state.is_some());
            self.opens.extend(first.map(|&guard| (guard, block)));
        }
        match &graph[block].terminator {
            &Terminator::Branch { condition, if_false, .. } => {
                self.failed_tests.insert(if_false, (block, condition));
            }
            Terminator::Goto { arguments, .. } => {
                let passed = arguments.iter().flat_map(|&argument| forms(graph, argument));
                self.enter_loops.extend(passed.filter(|&node| graph[node].hoisted));
            }
            Terminator::Return(_) | Terminator::Unreachable => {}
        }
    }

    /// `None` for a call, whose point is lazy.
    pub fn of(&self, guard: NodeId) -> Option<Bet> {
        if self.graph[guard].op.is_call() {
            return None;
        }
        let test = self.test(guard);
        let role = self.role(guard, &test);
        Some(Bet { subjects: self.subjects(guard, &test, role), test, role })
    }

    fn test(&self, guard: NodeId) -> Test {
        let node = &self.graph[guard];
        if let Operation::Guard(op) = node.operation() {
            self.test_of_guard(guard, op)
        } else if node.op.family() == Family::BigInt {
            Test::BigIntResult
        } else if node.op.family() == Family::Conversion {
            self.one_of(guard, self.convertible(guard).to_vec(), Vec::new())
        } else {
            let arithmetic = ARITHMETIC.iter().find(|(kind, _)| *kind == OpKind::from(&node.op));
            arithmetic.map_or(Test::Other, |&(_, operator)| Test::IntegerResult(operator))
        }
    }

    fn test_of_guard(&self, guard: NodeId, op: GuardOp) -> Test {
        let opcode = self.opcode(guard);
        match op {
            // A hole is no Smi, so in an array of Smis that check finds it.
            GuardOp::Check { class: Class::Smi, .. } if opcode == Opcode::GetKeyed => Test::HasElement,
            GuardOp::Check { class, .. } => {
                kinds_of(class).map_or(Test::Other, |kinds| self.one_of(guard, kinds.to_vec(), Vec::new()))
            }
            GuardOp::CheckMaps { shapes, .. }
            | GuardOp::CheckValue { accepted: shapes, reason: Reason::WrongMap, .. } => {
                self.one_of(guard, Vec::new(), shapes.iter().collect())
            }
            GuardOp::CheckValue { reason: Reason::WrongFeedbackCell, .. } => {
                match self.consulted.feedback(self.graph[guard].site) {
                    Some(&Feedback::Call(CallFeedback {
                        target: CallTarget::Function(function), ..
                    })) => Test::ClosureOf(function),
                    _ => Test::Other,
                }
            }
            GuardOp::CheckValue { accepted, .. } => match *accepted.as_slice() {
                [value] => Test::Same(value),
                _ => Test::Other,
            },
            GuardOp::DeoptimizeIf { reason: Reason::WrongMap, .. } => match self.instruction(guard) {
                Instruction::CallIntrinsic { intrinsic: Intrinsic::ForInPrepare, .. } => Test::KeysInShape,
                _ => Test::UnchangedShape,
            },
            GuardOp::CheckNotHole { .. } | GuardOp::DeoptimizeIf { reason: Reason::Hole, .. } => {
                Test::HasElement
            }
            GuardOp::CheckBounds { length, .. } => Test::Below(self.limit(guard, length)),
            GuardOp::DeoptimizeIf { reason: Reason::ArrayLengthChanged, .. } => Test::ArgumentCount,
            GuardOp::DeoptimizeIf { reason: Reason::ValueMismatch, .. } => Test::UnchangedValue,
            GuardOp::Deoptimize { reason } if reason.is_missing_feedback() => Test::Unreached,
            GuardOp::DeoptimizeIf { .. } | GuardOp::Deoptimize { .. } => Test::Other,
        }
    }

    /// A checked conversion accepts what its result can hold.
    fn convertible(&self, guard: NodeId) -> &'static [ValueKind] {
        use ValueKind::*;
        let op = &self.graph[guard].op;
        match op.output_representation() {
            _ if *op == Op::CheckedNumberOrOddballToFloat64 => &[Number, Boolean, Null, Undefined],
            Representation::Int32 if self.become_smis.contains(&guard) => &[Smi],
            Representation::Smi => &[Smi],
            Representation::Int32 => &[Int32],
            Representation::Uint32 => &[Uint32],
            _ => &[Number],
        }
    }

    /// Adds what the tests before the guard have taken care of.
    fn one_of(&self, guard: NodeId, mut kinds: Vec<ValueKind>, mut shapes: Vec<Value>) -> Test {
        let (graph, site) = (self.graph, self.graph[guard].site);
        let concerns_it = |node: NodeId| {
            let inputs = &graph[node].inputs;
            graph[node].site == site
                && !inputs.is_empty()
                && are_same(graph, inputs[0], graph[guard].inputs[0])
        };
        let mut block = self.opens.get(&guard).copied();
        while let Some(&(earlier, test)) =
            block.and_then(|block| self.failed_tests.get(&block)).filter(|failed| concerns_it(failed.1))
        {
            if let Op::CompareMaps(accepted) = graph[test].op {
                shapes.splice(0..0, accepted.iter());
            } else if let Op::ObjectIs(class) = graph[test].op {
                kinds.extend(kinds_of(class).unwrap_or_default());
            }
            block = Some(earlier);
        }
        for &transition in self.transitions.get(&site).into_iter().flatten() {
            if let Op::TransitionElementsKind(Transition { from, to }) = graph[transition].op
                && concerns_it(transition)
                && shapes.contains(&to)
                && !shapes.contains(&from)
            {
                shapes.push(from);
            }
        }
        Test::OneOf { kinds, shapes }
    }

    fn limit(&self, guard: NodeId, limit: NodeId) -> Limit {
        // A built-in's loop is compiled for its call site, whatever other callers have made it meet.
        let access = self.access(guard).filter(|_| !self.vm.is_array_loop(self.graph[guard].site.function));
        let has_length = |&shape: &Value| {
            let kind = self.vm.heap.type_in(shape);
            kind.is_string() || matches!(kind, InstanceType::Array | InstanceType::TypedArray)
        };
        let lacks_length =
            |access: &AccessFeedback| !access.megamorphic && !access.shapes.iter().any(has_length);
        let is_call = matches!(self.opcode(guard), Opcode::Call | Opcode::CallMethod | Opcode::Construct);
        let is_fixed_at = |number: u32| is_call && self.graph[limit].ty.as_number() == Some(number.into());
        if self.opcode(guard) == Opcode::Add {
            Limit::LongestString
        } else if is_fixed_at(CODE_POINT_LIMIT) {
            Limit::CodePoint
        } else if is_fixed_at(USUAL_LENGTH_LIMIT) {
            Limit::UsualLength
        } else if self.graph[limit].ty.as_number() == Some(Value::SMI_MAX.into()) {
            Limit::LargestSmi
        } else if access.is_some_and(|access| access.out_of_bounds) {
            Limit::PastTheEnd
        } else if holder(self.graph, limit, FieldAccess::CAPACITY).is_some()
            || access.is_some_and(lacks_length)
        {
            Limit::Capacity
        } else {
            Limit::Length
        }
    }

    fn role(&self, guard: NodeId, test: &Test) -> Role {
        use Opcode::*;
        let (node, opcode) = (&self.graph[guard], self.opcode(guard));
        let (kinds, has_shapes) = match test {
            Test::OneOf { kinds, shapes } => (&kinds[..], !shapes.is_empty()),
            _ => (&[][..], false),
        };
        let is_key = matches!(test, Test::Same(_) | Test::Below(_)) || kinds == [ValueKind::Int32];
        let is_callee = matches!(test, Test::Same(_) | Test::ClosureOf(_)) || kinds == [ValueKind::Function];
        let is_numeric =
            matches!(kinds, [ValueKind::Smi | ValueKind::Int32 | ValueKind::Uint32 | ValueKind::Number]);
        match opcode {
            _ if matches!(test, Test::KeysInShape | Test::UnchangedShape) => Role::Object,
            _ if is_numeric && self.enter_loops.contains(&guard) => Role::LoopVariable,
            CallIntrinsic if self.has_object_second(guard) => {
                if is_key {
                    Role::Key
                } else {
                    Role::Object
                }
            }
            GetKeyed | SetKeyed | DefineKeyed if is_key => Role::Key,
            _ if matches!(node.op, Op::CheckMaps(_, MapCheck::Stored)) => Role::Stored,
            SetNamed | DefineNamed | SetKeyed | DefineKeyed if !has_shapes => Role::Stored,
            SetGlobal | CreateArray => Role::Stored,
            GetNamed | GetSuperNamed | GetKeyed | SetNamed | DefineNamed | SetKeyed | DefineKeyed
            | TestPlainArray => Role::Object,
            Call | CallMethod | CallSpread | CreateThis | Construct | InstanceOf if is_callee => Role::Callee,
            Call | CallMethod | Construct | CallSpread | ConstructSpread => Role::Argument,
            ShiftRightLogical if node.op == Op::CheckedUint32ToInt32 => Role::Result,
            _ => Role::Operand,
        }
    }

    fn subjects(&self, guard: NodeId, test: &Test, role: Role) -> SmallVec<[Subject; 2]> {
        let (node, inputs) = (&self.graph[guard], self.instruction(guard).inputs());
        let input = |index: usize| inputs.get(index).copied();
        let read_in = |operand: Option<usize>, input: Option<Register>| {
            let value = operand.map(|operand| node.inputs[operand]);
            Subject { operand, ..self.subject(guard, value, input) }
        };
        let only = |operand: usize| Subject { operand: Some(operand), ..Subject::default() };
        let position = match role {
            Role::Callee if self.opcode(guard) == Opcode::InstanceOf => input(1),
            Role::Callee if self.consulted.feedback(node.site).is_some_and(is_applied) => input(1),
            Role::Object | Role::Key if self.has_object_second(guard) => {
                input(usize::from(role == Role::Object))
            }
            Role::Object | Role::Callee => input(0),
            Role::Key => input(1),
            Role::Stored if self.opcode(guard) != Opcode::CreateArray => inputs.last().copied(),
            Role::Operand if inputs.len() == 1 => input(0),
            Role::Stored | Role::Operand | Role::Result | Role::Argument | Role::LoopVariable => None,
        };
        match test {
            Test::Unreached | Test::Other => SmallVec::new(),
            Test::IntegerResult(_) | Test::BigIntResult => {
                smallvec![read_in(Some(0), input(0)), read_in(Some(1), input(1))]
            }
            Test::HasElement if role == Role::Object => {
                smallvec![read_in(None, input(0)), read_in(None, input(1))]
            }
            Test::HasElement => SmallVec::new(),
            Test::KeysInShape | Test::UnchangedShape | Test::UnchangedValue => {
                smallvec![read_in(None, input(0))]
            }
            Test::ArgumentCount => smallvec![only(0)],
            Test::Below(Limit::LongestString) => smallvec![only(0), only(1)],
            Test::Below(_) => smallvec![read_in(Some(0), position), only(1)],
            Test::ClosureOf(_) => {
                let closure = holder(self.graph, node.inputs[0], FieldAccess::CLOSURE_SHARED);
                smallvec![self.subject(guard, closure, position)]
            }
            // Escape analysis has removed the object, and the guard tests the shape that it would have.
            Test::OneOf { .. } if matches!(node.op, Op::CheckValue(..)) => smallvec![read_in(None, position)],
            Test::OneOf { .. } | Test::Same(_) => smallvec![read_in(Some(0), position)],
        }
    }

    fn subject(&self, guard: NodeId, value: Option<NodeId>, input: Option<Register>) -> Subject {
        let (graph, node) = (self.graph, &self.graph[guard]);
        if input.is_some() && !node.hoisted {
            return Subject { register: input, input, ..Subject::default() };
        }
        let (Some(value), Some(state)) = (value, node.state) else {
            return Subject { input, ..Subject::default() };
        };
        let resume = graph.state_parts(state).0;
        let function = self.vm.bytecode(resume.function);
        let (holders, inputs) =
            (registers_with(graph, state, &function, value), self.instruction(guard).inputs());
        let is_read =
            |register: &Register| resume.function == node.site.function && inputs.contains(register);
        let is_variable =
            |&register: &Register| node.hoisted && function.local_at(register, resume.offset).is_some();
        let register =
            holders.iter().copied().find(is_read).or_else(|| holders.iter().copied().find(is_variable));
        let made = &graph[source(graph, value)];
        let arrives =
            matches!(made.op, Op::Phi | Op::Parameter(_) | Op::OsrValue(_) | Op::Callee | Op::NewTarget);
        let made_at = (!arrives && !made.op.is_floating()).then_some(made.site);
        Subject { operand: None, register, input, made_at }
    }

    /// `key in object` and `[first, ...object]`.
    fn has_object_second(&self, guard: NodeId) -> bool {
        matches!(
            self.instruction(guard),
            Instruction::CallIntrinsic { intrinsic: Intrinsic::HasProperty | Intrinsic::AppendEach, .. }
        )
    }

    fn access(&self, guard: NodeId) -> Option<&AccessFeedback> {
        let Feedback::Access(access) = self.consulted.feedback(self.graph[guard].site)? else { return None };
        Some(access)
    }

    fn instruction(&self, guard: NodeId) -> Instruction {
        let site = self.graph[guard].site;
        self.vm.bytecode(site.function).instructions[site.offset as usize]
    }

    fn opcode(&self, guard: NodeId) -> Opcode {
        self.instruction(guard).opcode()
    }
}

fn kinds_of(class: Class) -> Option<&'static [ValueKind]> {
    use ValueKind::*;
    Some(match class {
        Class::Smi => &[Smi],
        Class::HeapObject => &[HeapObject],
        Class::Number => &[Number],
        Class::String => &[String],
        Class::InternalizedString => &[InternalizedString],
        Class::Symbol => &[Symbol],
        Class::BigInt => &[BigInt],
        Class::BigInt64 => &[BigInt64],
        Class::Boolean => &[Boolean],
        Class::Nullish => &[Null, Undefined],
        Class::Receiver => &[Object],
        Class::Callable => &[Function],
        Class::Array | Class::Generator | Class::TypeOfObject => return None,
    })
}

/// Whether a call's feedback is about the function whose `apply` it calls.
pub(super) fn is_applied(feedback: &Feedback) -> bool {
    matches!(feedback, Feedback::Call(CallFeedback { target: CallTarget::Applied(_), .. }))
}
