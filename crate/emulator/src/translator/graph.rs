//! Recovers the control-flow graph from a function's instructions.

use std::ops::Range;

use crate::Gpr;
use crate::instruction::{Condition, Instruction, Operation, Place, Test};

pub(super) type BlockIndex = usize;

pub(super) struct Graph<'a> {
    pub instructions: &'a [Instruction],
    /// The first is the function's [`Landing::Start`].
    pub blocks: Vec<Block>,
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<BlockIndex>,
    /// The instructions that branches leave at, although they are this function's own.
    pub left_out: Vec<usize>,
    reachable: Vec<bool>,
}

pub(super) struct Block {
    pub instructions: Range<usize>,
    pub end: End,
    /// Set for an empty block through which control comes in, and which loads the registers.
    pub landing: Option<Landing>,
    pub predecessors: Vec<BlockIndex>,
    pub is_loop_header: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landing {
    Start,
    /// After a call, whether it returns as a wasm call or the run is resumed there.
    Return,
    /// At a loop header, or at code that no jump leads to, such as an exception handler.
    Resume,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Goto(Edge),
    Branch {
        condition: Condition,
        taken: Edge,
        otherwise: Edge,
    },
    Call {
        callee: Callee,
        landing: BlockIndex,
    },
    /// A jump to other code, or to a computed address.
    TailCall(Callee),
    Return,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Block(BlockIndex),
    /// Hands this address to the stepper.
    Leave(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Callee {
    Host,
    Unknown,
}

impl<'a> Graph<'a> {
    /// A host call costs much code, to store and load the registers around it, and most are on slow
    /// paths that never run. So a branch to one leaves instead, where `may_leave_out` its target.
    pub fn build(
        instructions: &'a [Instruction],
        host_entries: &Range<u32>,
        may_leave_out: impl Fn(usize) -> bool,
    ) -> Self {
        let (blocks, order, left_out, reachable) = Default::default();
        let mut graph = Graph { instructions, blocks, order, left_out, reachable };
        let calls_host = |instruction: &Instruction| {
            matches!(instruction.form.operation, Operation::Call | Operation::Jump)
                && instruction.form.source == Place::Immediate
                && host_entries.contains(&instruction.immediate)
        };
        // Calls that have no code to return to are exits from the function, and taken at most once.
        let exits = instructions.iter().rev().take_while(|instruction| match instruction.form.operation {
            Operation::Call => calls_host(instruction),
            operation => matches!(operation, Operation::Fault(_)),
        });
        let body = &instructions[..instructions.len() - exits.count()];

        let leaders = graph.leaders(body);
        let edge_to = |index: usize| match leaders.binary_search(&index) {
            Ok(position) => Edge::Block(position + 1),
            Err(_) => Edge::Leave(instructions[index].address),
        };
        graph.add_landing(Landing::Start, 0, edge_to(0));
        for (position, &start) in leaders.iter().enumerate() {
            let end = leaders.get(position + 1).copied().unwrap_or(body.len());
            graph.add(start..end, End::Return, None);
        }

        let mut is_target = vec![false; graph.blocks.len()];
        for block in 1..=leaders.len() {
            let next = graph.blocks[block].instructions.end;
            let last = &instructions[next - 1];
            let callee = if calls_host(last) { Callee::Host } else { Callee::Unknown };
            let target = graph.jump_target(last).map(edge_to);
            let falls_through =
                !matches!(last.form.operation, Operation::Jump | Operation::Return | Operation::Fault(_));
            for edge in [target, falls_through.then(|| edge_to(next))] {
                if let Some(Edge::Block(successor)) = edge {
                    is_target[successor] = true;
                }
            }
            graph.blocks[block].end = match last.form.operation {
                Operation::Jump => target.map_or(End::TailCall(callee), End::Goto),
                Operation::JumpIf => {
                    // Leaving when a countdown runs out keeps calls out of tight loops, and lets the
                    // wasm engine swap in the optimized version of a long-running translation.
                    let target = target.filter(|_| !graph.ends_in_countdown(block));
                    let mut taken = target.unwrap_or(Edge::Leave(last.immediate));
                    if let Edge::Block(path) = taken
                        && let Range { start, end } = graph.blocks[path].instructions
                        && start > next
                        && calls_host(&instructions[end - 1])
                        && may_leave_out(start)
                    {
                        graph.left_out.push(start);
                        taken = Edge::Leave(last.immediate);
                    }
                    End::Branch { condition: last.condition, taken, otherwise: edge_to(next) }
                }
                Operation::Call => {
                    End::Call { callee, landing: graph.add_landing(Landing::Return, next, edge_to(next)) }
                }
                Operation::Return => End::Return,
                Operation::Fault(_) => End::Goto(Edge::Leave(last.address)),
                _ => End::Goto(edge_to(next)),
            };
        }

        let mut roots = vec![0];
        for block in (2..=leaders.len()).filter(|&block| !is_target[block]) {
            let start = graph.blocks[block].instructions.start;
            if !matches!(instructions[start].form.operation, Operation::Fault(_) | Operation::Nop) {
                roots.push(graph.add_landing(Landing::Resume, start, Edge::Block(block)));
            }
        }
        graph.traverse(&roots);
        graph
    }

    /// Adds a way in at a loop's header.
    pub fn add_loop_landing(&mut self, header: BlockIndex) -> BlockIndex {
        let start = self.blocks[header].instructions.start;
        let landing = self.add_landing(Landing::Resume, start, Edge::Block(header));
        self.blocks[header].predecessors.push(landing);
        self.blocks[header].is_loop_header = true;
        self.reachable.push(true);
        landing
    }

    pub fn is_reachable(&self, block: BlockIndex) -> bool {
        self.reachable[block]
    }

    pub fn successors(&self, block: BlockIndex) -> impl Iterator<Item = BlockIndex> + use<> {
        self.edges(block).filter_map(|edge| match edge {
            Edge::Block(successor) => Some(successor),
            Edge::Leave(_) => None,
        })
    }

    pub fn edges(&self, block: BlockIndex) -> impl Iterator<Item = Edge> + use<> {
        let edges = match self.blocks[block].end {
            End::Goto(edge) => [Some(edge), None],
            End::Branch { taken, otherwise, .. } => [Some(taken), Some(otherwise)],
            End::Call { landing, .. } => [Some(Edge::Block(landing)), None],
            End::TailCall(_) | End::Return => [None, None],
        };
        edges.into_iter().flatten()
    }

    pub fn instructions_of(&self, block: BlockIndex) -> &'a [Instruction] {
        &self.instructions[self.blocks[block].instructions.clone()]
    }

    pub fn address_of(&self, block: BlockIndex) -> u32 {
        self.instructions[self.blocks[block].instructions.start].address
    }

    /// `sub dword [address], n; js`, by which a guest calls its host now and then.
    pub fn ends_in_countdown(&self, block: BlockIndex) -> bool {
        let [.., count, jump] = self.instructions_of(block) else { return false };
        count.form.operation == Operation::Subtract
            && (count.form.target, count.form.source) == (Place::Memory32, Place::Immediate)
            && (count.memory.base, count.memory.index) == (None, None)
            && count.immediate as i32 > 0
            && jump.form.operation == Operation::JumpIf
            && jump.condition == Condition { test: Test::Sign, negated: false }
    }

    /// Whether the block comes right after `esp` was computed, and so checks it anew.
    pub fn checks_stack(&self, block: BlockIndex) -> bool {
        let Block { instructions, landing, .. } = &self.blocks[block];
        landing.is_none()
            && self.instructions[..instructions.start].last().is_some_and(computes_stack_pointer)
    }

    /// Whether control may go to the stepper before the block's first instruction.
    pub fn may_leave_at_start(&self, block: BlockIndex) -> bool {
        let divides = |first: &Instruction| {
            matches!(first.form.operation, Operation::DivideSigned | Operation::DivideUnsigned)
        };
        self.checks_stack(block)
            || self.counts_iterations(block)
            || self.instructions_of(block).first().is_some_and(divides)
    }

    /// Whether the block heads a loop that has no countdown of its own.
    pub fn counts_iterations(&self, block: BlockIndex) -> bool {
        self.blocks[block].is_loop_header && !self.ends_in_countdown(block)
    }

    /// A jump backward that closes no loop is the way back from an out-of-line path.
    pub fn rejoins(&self, from: BlockIndex, to: BlockIndex) -> bool {
        let (from, to) = (&self.blocks[from], &self.blocks[to]);
        from.instructions.start > to.instructions.start && !to.is_loop_header
    }

    /// The instruction of this function that a relative jump goes to.
    fn jump_target(&self, jump: &Instruction) -> Option<usize> {
        jump.relative_jump_index(self.instructions)
    }

    /// The instructions that start a block, in order.
    fn leaders(&self, body: &[Instruction]) -> Vec<usize> {
        let mut leaders = vec![0];
        for (index, instruction) in body.iter().enumerate() {
            use Operation::*;
            match instruction.form.operation {
                Jump | JumpIf | Call | Return | Fault(_) => leaders.push(index + 1),
                // It may leave, and what must be stored then is known for the start of a block.
                DivideSigned | DivideUnsigned => leaders.push(index),
                _ if computes_stack_pointer(instruction) => leaders.push(index + 1),
                _ => {}
            }
            leaders.extend(self.jump_target(instruction));
        }
        leaders.retain(|&index| index < body.len());
        leaders.sort_unstable();
        leaders.dedup();
        leaders
    }

    fn add_landing(&mut self, landing: Landing, at: usize, edge: Edge) -> BlockIndex {
        self.add(at..at, End::Goto(edge), Some(landing))
    }

    fn add(&mut self, instructions: Range<usize>, end: End, landing: Option<Landing>) -> BlockIndex {
        self.blocks.push(Block {
            instructions,
            end,
            landing,
            predecessors: Vec::new(),
            is_loop_header: false,
        });
        self.blocks.len() - 1
    }

    /// Depth first. A branch is followed before its fall-through, which thus stays next in order.
    fn traverse(&mut self, roots: &[BlockIndex]) {
        self.reachable = vec![false; self.blocks.len()];
        for &root in roots {
            self.reachable[root] = true;
            let mut path = vec![(root, self.successors(root))];
            while let Some((block, successors)) = path.last_mut() {
                let Some(successor) = successors.next() else {
                    self.order.push(*block);
                    path.pop();
                    continue;
                };
                self.blocks[successor].predecessors.push(*block);
                if !std::mem::replace(&mut self.reachable[successor], true) {
                    path.push((successor, self.successors(successor)));
                }
            }
        }
        self.order.reverse();
    }
}

fn computes_stack_pointer(instruction: &Instruction) -> bool {
    instruction.form.operation == Operation::LoadAddress
        && instruction.target == Gpr::Esp
        && instruction.memory.index.is_some()
}
