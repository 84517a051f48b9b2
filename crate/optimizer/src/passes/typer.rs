//! Finds every value's type.
//!
//! Types start empty and grow until nothing changes. For `for (let i = 0; i < 100; i++)` that would
//! take a hundred rounds, so a loop phi whose range grows jumps to the next machine limit:
//! `[0, 0]`, then `[0, 2^30 - 1]`. Inside the loop `i` has been refined by `i < 100`, so `i + 1` is
//! `[1, 100]` all the same, and a last round without jumps brings the phi back to `[0, 100]`.

use crate::Optimization;
use crate::compilation::Compilation;
use crate::ir::{Abstract, Allocation, ControlFlow, Graph, NodeId, Op, Proof, ShapeSet};
use crate::types::{Kinds, Type, arithmetic};
use bailout_bytecode::{Opcode, Register};
use bailout_heap::layout::ElementsKind;
use cranelift_entity::SecondaryMap;

/// Rounds that shrink what widening overshot. Two are enough for a counter and what follows from it.
const NARROWING_ROUNDS: usize = 2;

pub fn run(compilation: &mut Compilation<'_>) {
    retype(compilation);
    let flow = ControlFlow::new(&compilation.graph);
    for found in flow.loops.iter().rev() {
        for phi in compilation.graph[found.header].parameters.clone() {
            let (ty, site) = (compilation.graph[phi].ty, compilation.graph[phi].site);
            if ty.is(Type::SAFE_INTEGER) {
                compilation.remark(site, format!("loop variable {phi} stays in {ty}"));
            }
        }
    }
}

pub fn retype(compilation: &mut Compilation<'_>) {
    let (flow, ranges) = (ControlFlow::new(&compilation.graph), compilation.enables(Optimization::Ranges));
    infer(&mut compilation.graph, &flow, ranges, |_, _, ty| ty);
}

/// Types the whole graph anew. `restrict` may narrow a node's type by what its own guard will ensure.
pub fn infer(
    graph: &mut Graph,
    flow: &ControlFlow,
    ranges: bool,
    restrict: impl Fn(&Graph, NodeId, Type) -> Type,
) {
    let phis = graph.phi_positions();
    let values: Vec<NodeId> = graph.order.iter().flat_map(|&block| graph[block].values()).collect();
    let compute = |graph: &Graph, node: NodeId| {
        let ty = match phis[node] {
            Some((block, index)) => graph
                .incoming(&flow.predecessors[block], index)
                .fold(Type::NONE, |ty, value| ty.union(graph[value].ty)),
            None => type_of(graph, node, ranges),
        };
        restrict(graph, node, ty)
    };
    for &node in &values {
        graph[node].ty = Type::NONE;
    }
    // After its first round, a phase looks only at phis, and at nodes with an input whose type that same round has changed.
    let mut changed_in: SecondaryMap<NodeId, u32> = SecondaryMap::with_capacity(graph.nodes.len());
    let mut round = 0;
    let mut update_all = |graph: &mut Graph, is_first: bool, update: &dyn Fn(NodeId, Type, Type) -> Type| {
        round += 1;
        let mut has_changed = false;
        for &node in &values {
            let is_stale = |input: &NodeId| changed_in[*input] == round;
            if is_first || phis[node].is_some() || graph[node].inputs.iter().any(is_stale) {
                let (old, new) = (graph[node].ty, update(node, graph[node].ty, compute(graph, node)));
                if new != old {
                    (graph[node].ty, changed_in[node], has_changed) = (new, round, true);
                }
            }
        }
        has_changed && !flow.loops.is_empty()
    };
    let is_loop_phi = |node| phis[node].is_some_and(|(block, _)| flow.loop_headed_by(block).is_some());
    let grow =
        |node, old: Type, new| if is_loop_phi(node) { old.union(new).widened(old) } else { old.union(new) };
    if update_all(graph, true, &grow) {
        while update_all(graph, false, &grow) {}
        for narrowing in 0..NARROWING_ROUNDS {
            update_all(graph, narrowing == 0, &|_, old, new| new.intersect(old));
        }
    }
    for &node in &values {
        let refining = refining_type(graph, node, ranges);
        if let Op::Refine(refinement) = &mut graph[node].op {
            refinement.refining = refining;
        }
    }
}

/// What a `Refine` node's test proved, by today's types.
fn refining_type(graph: &Graph, node: NodeId, ranges: bool) -> Type {
    let Op::Refine(refinement) = graph[node].op else { return Type::ANY };
    let input = |index: usize| graph[graph[node].inputs[index]].ty;
    match refinement.proof {
        Proof::Fixed | Proof::Branch => refinement.refining,
        Proof::Guard => input(0),
        Proof::Comparison { below, strict, held } if ranges => {
            arithmetic::compared(input(0), input(1), below, strict, held)
        }
        Proof::Equality if ranges => arithmetic::equal_to(input(1)),
        Proof::Comparison { .. } | Proof::Equality => Type::NUMBER,
    }
}

/// The type of a node before lowering, from its inputs' types. Larger inputs never give a smaller result.
pub fn type_of(graph: &Graph, node: NodeId, ranges: bool) -> Type {
    let inputs = &graph[node].inputs;
    let input =
        |index: usize| inputs.get(index).or(inputs.first()).map_or(Type::NONE, |&input| graph[input].ty);
    let (first, second) = (input(0), input(1));
    let blurred = |ty: Type| if ranges || ty.as_number().is_some() { ty } else { ty.coarsened() };
    match graph[node].op {
        Op::Abstract(op) => match op {
            Abstract::Number(op, _) => blurred(arithmetic::result_type(op, first, second)),
            // Until the bet is settled it may yet turn out to be no check at all, so it promises no range.
            Abstract::SpeculateSmi | Abstract::SpeculateNumber { .. } => first.intersect(Type::NUMBER),
            Abstract::SpeculateNumberOrOddball if first.is(Type::NUMBER) => first,
            Abstract::SpeculateNumberOrOddball => {
                let not_a_number = if first.maybe(Kinds::UNDEFINED) { Kinds::NAN } else { Kinds::empty() };
                first.intersect(Type::NUMBER).union(Type::integers(0.0, 1.0)).or(not_a_number)
            }
            Abstract::CheckInt32(_) => first.zeros_identified().intersect(Type::SIGNED32),
            Abstract::CheckUint32 => first.intersect(Type::UNSIGNED32),
            Abstract::ToBoolean => {
                Type::boolean(!first.truthy_part().is_none(), !first.falsy_part().is_none())
            }
        },
        Op::Refine(_) => refining_type(graph, node, ranges).intersect(first),
        // A derived constructor is called with the hole for its receiver.
        Op::Parameter(Register::RECEIVER) | Op::OsrValue(_) => Type::ANY,
        Op::Parameter(_) | Op::TakeException => Type::VALUE,
        Op::Callee => Type::of(Kinds::FUNCTION),
        Op::NewTarget => Type::of(Kinds::RECEIVER | Kinds::UNDEFINED),

        Op::BooleanNot => Type::boolean(first.maybe(Kinds::FALSE), first.maybe(Kinds::TRUE)),
        Op::ObjectIs(class) => {
            let is_certain = first.is(class.ty()) && class.is_decided_by_type();
            Type::boolean(first.overlaps(class.ty()), !first.is_none() && !is_certain)
        }
        Op::ReferenceEqual => identity_test(graph, inputs[0], inputs[1]),
        Op::CompareMaps(_) | Op::HasInPrototypeChain => Type::boolean(first.maybe(Kinds::RECEIVER), true),
        Op::StringEqual | Op::ElementIsHole => Type::BOOLEAN,

        Op::Check(class) => first.intersect(class.ty()),
        Op::CheckMaps { shapes, .. } => Type::RECEIVER.with_shapes(Some(shapes)).intersect(first),
        Op::CheckValue(..) => first.without(Kinds::NUMBER),
        Op::CheckNotHole => first.without(Kinds::HOLE),
        Op::CheckBounds => blurred(first.intersect(Type::bounded(Kinds::INTEGER, 0.0, second.max() - 1.0))),

        Op::Allocate(allocation) => {
            let kinds = match allocation {
                Allocation::Object | Allocation::Array => Kinds::OBJECT,
                Allocation::Closure => Kinds::FUNCTION,
                Allocation::Context | Allocation::Elements | Allocation::DoubleElements => Kinds::INTERNAL,
            };
            Type::of(kinds).with_shapes(graph.heap_constant(inputs[0]).map(ShapeSet::one))
        }
        Op::LoadByStubCache => Type::VALUE.or(Kinds::HOLE),
        Op::LoadField(access) => access.ty,
        Op::LoadElement(kind) | Op::LoadTypedElement(kind) => blurred(element_type(kind)),
        Op::MaybeGrowFastElements => Type::INTERNAL,
        Op::StringFlatten | Op::StringFromCharCode | Op::StringConcat | Op::NumberToString => Type::STRING,
        Op::StringCharCodeAt => blurred(Type::integers(0.0, u16::MAX.into())),
        Op::Float64ToUint8Clamped => element_type(ElementsKind::Uint8Clamped),
        Op::Float64Call(_) => Type::NUMBER,
        Op::Float64Random => blurred(Type::bounded(Kinds::RANGED, 0.0, 1.0)),
        Op::Call(call) => with_exception(Type::VALUE, call.catches),
        Op::Generic(generic) => with_exception(generic_type(generic.opcode, first, second), generic.catches),
        // The rest have no value, or appear only when lowering gives them their types.
        _ => Type::NONE,
    }
}

fn with_exception(ty: Type, catches: bool) -> Type {
    if catches { ty.or(Kinds::INTERNAL) } else { ty }
}

fn identity_test(graph: &Graph, left: NodeId, right: NodeId) -> Type {
    let (a, b) = (graph[left].ty, graph[right].ty);
    let (left, right) = (graph.original(left), graph.original(right));
    let is_same = (left == right && !a.maybe(Kinds::NUMBER)) || (a == b && a.as_oddball().is_some());
    let is_inhabited = !a.is_none() && !b.is_none();
    Type::boolean(a.overlaps(b) && graph.may_alias(left, right), is_inhabited && !is_same)
}

fn element_type(kind: ElementsKind) -> Type {
    use ElementsKind::*;
    match kind {
        PackedSmi => Type::SMI,
        HoleySmi => Type::SMI.or(Kinds::HOLE),
        PackedObject => Type::VALUE,
        HoleyObject | Sparse => Type::VALUE.or(Kinds::HOLE),
        PackedDouble | HoleyDouble | Float32 | Float64 => Type::NUMBER,
        Int8 => Type::integers(i8::MIN.into(), i8::MAX.into()),
        Uint8 | Uint8Clamped => Type::integers(0.0, u8::MAX.into()),
        Int16 => Type::integers(i16::MIN.into(), i16::MAX.into()),
        Uint16 => Type::integers(0.0, u16::MAX.into()),
        Int32 => Type::SIGNED32,
        Uint32 => Type::UNSIGNED32,
    }
}

fn generic_type(opcode: Opcode, left: Type, right: Type) -> Type {
    use Opcode::*;
    match opcode {
        Add if left.is_none() || right.is_none() => Type::NONE,
        Add if left.is(Type::STRING) || right.is(Type::STRING) => Type::STRING,
        Add => Type::NUMBER.union(Type::STRING),
        Subtract | Multiply | Divide | Modulus | Exponentiate | Negate | Increment | Decrement | ToNumber => {
            Type::NUMBER
        }
        BitwiseAnd | BitwiseOr | BitwiseXor | BitwiseNot | ShiftLeft | ShiftRight => Type::SIGNED32,
        ShiftRightLogical => Type::UNSIGNED32,
        Equal | StrictEqual | LessThan | LessThanOrEqual | GreaterThan | GreaterThanOrEqual => Type::BOOLEAN,
        InstanceOf | TestPlainArray => Type::BOOLEAN,
        ToString | TypeOf => Type::STRING,
        CreateObject | CreateArray | CreateRest | CreateArguments => Type::of(Kinds::OBJECT),
        ConvertReceiver => Type::RECEIVER,
        CreateThis => Type::RECEIVER.or(Kinds::HOLE),
        CreateContext => Type::INTERNAL,
        _ => Type::VALUE,
    }
}
