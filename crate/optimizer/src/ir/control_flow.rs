//! Predecessors, dominators and loops, computed from the graph's blocks.

use super::{BlockId, Graph, NodeId, Op, Writes};
use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

type Blocks = SmallVec<[BlockId; 2]>;

pub struct ControlFlow {
    /// In block order, so a loop header's first predecessor is the one outside the loop.
    pub predecessors: SecondaryMap<BlockId, Blocks>,
    pub immediate_dominator: SecondaryMap<BlockId, Option<BlockId>>,
    /// The blocks that each block immediately dominates.
    pub children: SecondaryMap<BlockId, Blocks>,
    /// Inner loops come before the loops around them.
    pub loops: Vec<Loop>,
    /// The index of the innermost loop that a block is in.
    pub loop_of: SecondaryMap<BlockId, Option<usize>>,
    position: SecondaryMap<BlockId, usize>,
    /// How many blocks dominate each one, and one of those that is far up, to climb the tree in logarithmic time.
    depth: SecondaryMap<BlockId, usize>,
    leap: SecondaryMap<BlockId, Option<BlockId>>,
    /// When a walk of the dominator tree enters and leaves each block.
    interval: SecondaryMap<BlockId, (usize, usize)>,
}

pub struct Loop {
    pub header: BlockId,
    /// The only block outside the loop that leads into it.
    pub preheader: BlockId,
    /// In block order, those of inner loops included.
    pub blocks: Vec<BlockId>,
    pub parent: Option<usize>,
}

impl Loop {
    /// The frame state at the end of the preheader, where nothing has happened since it was taken.
    pub fn entry_state(&self, graph: &Graph) -> Option<NodeId> {
        let entry =
            graph[self.preheader].nodes.iter().rev().find(|&&node| graph[node].op == Op::LoopEntry)?;
        graph[*entry].state
    }

    pub fn writes(&self, graph: &Graph) -> Writes {
        let mut writes = Writes::Nothing;
        for &node in self.blocks.iter().flat_map(|&block| &graph[block].nodes) {
            writes.include(&graph[node].op.effects().writes);
        }
        writes
    }
}

impl Graph {
    /// For a pass that needs nothing else of [`ControlFlow`].
    pub fn predecessors(&self) -> SecondaryMap<BlockId, Blocks> {
        let mut predecessors: SecondaryMap<BlockId, Blocks> = self.per_block();
        for &block in &self.order {
            for successor in self[block].terminator.successors() {
                predecessors[successor].push(block);
            }
        }
        predecessors
    }
}

impl ControlFlow {
    pub fn new(graph: &Graph) -> ControlFlow {
        let mut flow = ControlFlow {
            predecessors: graph.predecessors(),
            immediate_dominator: graph.per_block(),
            children: graph.per_block(),
            loops: Vec::new(),
            loop_of: graph.per_block(),
            position: graph.per_block(),
            depth: graph.per_block(),
            leap: graph.per_block(),
            interval: graph.per_block(),
        };
        for (position, &block) in graph.order.iter().enumerate() {
            flow.position[block] = position;
        }
        flow.find_dominators(graph);
        flow.find_loops(graph);
        flow
    }

    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        self.interval[above].0 <= self.interval[below].0 && self.interval[below].1 <= self.interval[above].1
    }

    pub fn is_back_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.position[from] >= self.position[to]
    }

    /// The loop that starts at this block.
    pub fn loop_headed_by(&self, block: BlockId) -> Option<&Loop> {
        self.loop_of[block].map(|index| &self.loops[index]).filter(|found| found.header == block)
    }

    pub fn is_in_loop(&self, block: BlockId, index: usize) -> bool {
        self.loops[index]
            .blocks
            .binary_search_by_key(&self.position[block], |&block| self.position[block])
            .is_ok()
    }

    /// Every block once, each after its dominator, with a block's subtree in one run.
    pub fn dominator_order(&self, graph: &Graph) -> Vec<BlockId> {
        let mut order = graph.order.clone();
        order.sort_unstable_by_key(|&block| self.interval[block].0);
        order
    }

    /// Loops are reducible, so back edges change no dominator and one pass in block order is enough.
    fn find_dominators(&mut self, graph: &Graph) {
        for &block in &graph.order {
            let forward =
                self.predecessors[block].iter().rev().filter(|&&from| !self.is_back_edge(from, block));
            if let Some(dominator) = forward.copied().reduce(|a, b| self.common_dominator(a, b)) {
                self.attach(block, dominator);
            }
        }
        let mut clock = 0;
        let mut stack = vec![(graph.order[0], false)];
        while let Some((block, leaving)) = stack.pop() {
            clock += 1;
            if leaving {
                self.interval[block].1 = clock;
            } else {
                self.interval[block].0 = clock;
                stack.push((block, true));
                stack.extend(self.children[block].iter().rev().map(|&child| (child, false)));
            }
        }
    }

    /// Two leaps of equal length make one, so their lengths are those of a skew binary number.
    fn attach(&mut self, block: BlockId, dominator: BlockId) {
        self.immediate_dominator[block] = Some(dominator);
        self.children[dominator].push(block);
        self.depth[block] = self.depth[dominator] + 1;
        let once = self.leap[dominator].unwrap_or(dominator);
        let twice = self.leap[once].unwrap_or(once);
        let are_equal = self.depth[dominator] - self.depth[once] == self.depth[once] - self.depth[twice];
        self.leap[block] = Some(if are_equal { twice } else { dominator });
    }

    fn common_dominator(&self, mut a: BlockId, mut b: BlockId) -> BlockId {
        let up = |block: BlockId, leaps: bool| {
            let above = if leaps { self.leap[block] } else { self.immediate_dominator[block] };
            above.expect("only the entry has no dominator")
        };
        if self.depth[a] < self.depth[b] {
            std::mem::swap(&mut a, &mut b);
        }
        while self.depth[a] > self.depth[b] {
            a = up(a, self.depth[up(a, true)] >= self.depth[b]);
        }
        while a != b {
            let leaps = up(a, true) != up(b, true);
            (a, b) = (up(a, leaps), up(b, leaps));
        }
        a
    }

    fn find_loops(&mut self, graph: &Graph) {
        let mut visited_for: SecondaryMap<BlockId, Option<BlockId>> = SecondaryMap::new();
        for &header in graph.order.iter().rev() {
            let is_back_edge = |&from: &BlockId| self.is_back_edge(from, header);
            let mut pending: Vec<_> =
                self.predecessors[header].iter().copied().filter(is_back_edge).collect();
            if pending.is_empty() {
                continue;
            }
            let index = self.loops.len();
            let mut blocks = vec![header];
            visited_for[header] = Some(header);
            while let Some(block) = pending.pop() {
                if visited_for[block].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(&self.predecessors[block]);
                }
            }
            for &block in &blocks {
                let innermost = *self.loop_of[block].get_or_insert(index);
                if innermost != index && self.loops[innermost].header == block {
                    self.loops[innermost].parent.get_or_insert(index);
                }
            }
            blocks.sort_unstable_by_key(|&block| self.position[block]);
            self.loops.push(Loop { header, preheader: self.predecessors[header][0], blocks, parent: None });
        }
    }
}
