//! Makes lowered graphs by hand.

use bailout_bytecode::{Opcode, Register};
use bailout_heap::Value;
use bailout_heap::address_space::Address;
use bailout_heap::layout::ElementsKind;
use bailout_optimizer::ir::{
    Block, BlockId, FrameInfo, GenericInfo, Graph, MachineType, NodeId, Op, Representation, Resume,
    StateInputs, Terminator,
};
use bailout_optimizer::types::Type;
use bailout_speculation::{FunctionId, Site};

pub const FUNCTION: FunctionId = FunctionId(7);

pub struct Builder {
    pub graph: Graph,
    pub block: BlockId,
    /// The values that guards and calls keep in their frame states.
    pub frame: Vec<NodeId>,
}

impl Builder {
    pub fn new() -> Builder {
        let mut graph = Graph::new(FUNCTION);
        let block = graph.blocks.push(Block::default());
        graph.order.push(block);
        Builder { graph, block, frame: Vec::new() }
    }

    pub fn add(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let representation = match op {
            Op::Refine(_) => self.graph[inputs[0]].representation,
            _ => op.output_representation(),
        };
        let resume = if op.is_call() { Resume::After } else { Resume::Before };
        let state = (op.effects().guards || op.is_call()).then(|| self.state(resume));
        let node = self.unplaced(op, inputs, representation);
        self.graph[node].state = state;
        self.graph[self.block].nodes.push(node);
        node
    }

    pub fn typed(&mut self, op: Op, inputs: &[NodeId], representation: Representation, ty: Type) -> NodeId {
        let node = self.add(op, inputs);
        (self.graph[node].representation, self.graph[node].ty) = (representation, ty);
        node
    }

    pub fn parameter(&mut self, index: u16) -> NodeId {
        self.add(Op::Parameter(Register::parameter(index)), &[])
    }

    pub fn constant(&mut self, op: Op) -> NodeId {
        self.graph.intern(op, &[], Type::ANY)
    }

    pub fn int32(&mut self, integer: i32) -> NodeId {
        self.constant(Op::Int32Constant(integer))
    }

    pub fn tagged(&mut self, value: Value) -> NodeId {
        self.constant(value.as_smi().map_or(Op::HeapConstant(value), Op::SmiConstant))
    }

    pub fn load(&mut self, address: Address, representation: Representation, ty: Type) -> NodeId {
        let (kind, inputs) = self.cell(address, representation);
        self.typed(Op::LoadTypedElement(kind), &inputs, representation, ty)
    }

    pub fn store(&mut self, address: Address, value: NodeId) {
        let (kind, inputs) = self.cell(address, self.graph[value].representation);
        self.add(Op::StoreTypedElement(kind), &[&inputs[..], &[value]].concat());
    }

    /// A call of the host, which forces every live value into a spill slot.
    pub fn call_host(&mut self, inputs: &[NodeId]) -> NodeId {
        self.add(Op::Generic(GenericInfo { opcode: Opcode::Throw, catches: false, harmless: false }), inputs)
    }

    pub fn new_block(&mut self, parameters: &[Representation]) -> (BlockId, Vec<NodeId>) {
        let parameters: Vec<_> = parameters.iter().map(|&held| self.unplaced(Op::Phi, &[], held)).collect();
        (self.graph.blocks.push(Block { parameters: parameters.clone(), ..Block::default() }), parameters)
    }

    pub fn enter(&mut self, block: BlockId) {
        self.graph.order.push(block);
        self.block = block;
    }

    pub fn goto(&mut self, target: BlockId, arguments: &[NodeId]) {
        self.graph[self.block].terminator = Terminator::Goto { target, arguments: arguments.to_vec() };
    }

    pub fn branch(&mut self, condition: NodeId) -> (BlockId, BlockId) {
        let (if_true, if_false) = (self.new_block(&[]).0, self.new_block(&[]).0);
        self.graph[self.block].terminator = Terminator::Branch { condition, if_true, if_false };
        (if_true, if_false)
    }

    pub fn give(&mut self, value: NodeId) {
        self.graph[self.block].terminator = Terminator::Return(value);
    }

    /// `for (index = 0; index < limit; index++) carried = body(index, carried)`. Gives the last `carried`.
    pub fn counted_loop(
        &mut self,
        limit: NodeId,
        first: NodeId,
        body: impl FnOnce(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> NodeId {
        let (header, phis) = self.new_block(&[Representation::Int32, self.graph[first].representation]);
        let (zero, one) = (self.int32(0), self.int32(1));
        self.goto(header, &[zero, first]);
        self.enter(header);
        self.add(Op::Tick, &[]);
        let condition = self.add(Op::Int32LessThan, &[phis[0], limit]);
        let (inside, exit) = self.branch(condition);
        self.enter(inside);
        let carried = body(self, phis[0], phis[1]);
        let next = self.add(Op::Int32Add, &[phis[0], one]);
        self.goto(header, &[next, carried]);
        self.enter(exit);
        phis[1]
    }

    pub fn state_values(&mut self, values: &[NodeId]) -> NodeId {
        let types = values.iter().map(|&value| MachineType::of(self.graph[value].representation));
        let op = Op::TypedStateValues(types.map(|ty| ty.unwrap_or(MachineType::Int32)).collect());
        self.graph.intern(op, values, Type::NONE)
    }

    fn state(&mut self, resume: Resume) -> NodeId {
        let values = [&[self.graph.optimized_out()], &self.frame[..]].concat();
        let inputs = StateInputs { values: self.state_values(&values), parent: None, objects: None };
        let info = FrameInfo { function: FUNCTION, offset: self.site().offset, resume, argument_count: None };
        self.graph.frame_state(info, inputs)
    }

    fn cell(&mut self, address: Address, representation: Representation) -> (ElementsKind, [NodeId; 3]) {
        let is_float = representation == Representation::Float64;
        let inputs = [self.int32(address as i32), self.int32(0), self.tagged(Value::UNDEFINED)];
        (if is_float { ElementsKind::Float64 } else { ElementsKind::Int32 }, inputs)
    }

    fn unplaced(&mut self, op: Op, inputs: &[NodeId], representation: Representation) -> NodeId {
        let node = self.graph.add(op, inputs, Type::ANY, self.site());
        self.graph[node].representation = representation;
        node
    }

    fn site(&self) -> Site {
        Site { function: FUNCTION, offset: self.graph[self.block].nodes.len() as u32 }
    }
}
