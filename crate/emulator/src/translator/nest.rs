//! Arranges the blocks as nested loops, since wasm has no `goto`.
//!
//! A loop is a strongly connected component. Without the edges to its header it falls apart into
//! smaller ones, and so on. At each level they are in topological order, so every edge goes either
//! forward or to the header of a loop around it.

use super::graph::{BlockIndex, Graph};

const DEEPEST_NEST: usize = 256;

pub(super) enum Item {
    Block(BlockIndex),
    /// The first item is the header.
    Loop(Vec<Item>),
}

impl Item {
    pub fn first_block(&self) -> BlockIndex {
        match self {
            Item::Block(block) => *block,
            Item::Loop(items) => items[0].first_block(),
        }
    }

    pub fn for_each_block(&self, visit: &mut impl FnMut(BlockIndex)) {
        match self {
            Item::Block(block) => visit(*block),
            Item::Loop(items) => items.iter().for_each(|item| item.for_each_block(visit)),
        }
    }
}

/// Also gives each loop a landing, and sets the graph's order to that of the nest.
pub(super) fn arrange(graph: &mut Graph) -> Option<Vec<Item>> {
    let mut ranks = vec![usize::MAX; graph.blocks.len()];
    for (rank, &block) in graph.order.iter().enumerate() {
        ranks[block] = rank;
    }
    let blocks = std::mem::take(&mut graph.order);
    let mut arranger = Arranger { unplaced: vec![false; ranks.len()], ranks, graph };
    let mut items = Vec::new();
    arranger.place(&blocks, 0, &mut items)?;
    items.iter().for_each(|item| item.for_each_block(&mut |block| graph.order.push(block)));
    Some(items)
}

struct Arranger<'a, 'b> {
    graph: &'a mut Graph<'b>,
    /// Positions in reverse postorder.
    ranks: Vec<usize>,
    unplaced: Vec<bool>,
}

impl Arranger<'_, '_> {
    /// Kosaraju's algorithm: in reverse postorder, a block's component is whatever reaches it and
    /// is not yet placed.
    fn place(&mut self, blocks: &[BlockIndex], depth: usize, items: &mut Vec<Item>) -> Option<()> {
        if depth > DEEPEST_NEST {
            return None;
        }
        blocks.iter().for_each(|&block| self.unplaced[block] = true);
        for &header in blocks {
            if !std::mem::take(&mut self.unplaced[header]) {
                continue;
            }
            let members = self.take_reaching(header);
            if members.is_empty() && !self.graph.blocks[header].predecessors.contains(&header) {
                items.push(Item::Block(header));
                continue;
            }
            let mut body = vec![Item::Block(header)];
            // This level's other blocks are still marked, but none of them reaches a member.
            self.place(&members, depth + 1, &mut body)?;
            items.push(Item::Block(self.graph.add_loop_landing(header)));
            self.unplaced.push(false);
            items.push(Item::Loop(body));
        }
        Some(())
    }

    fn take_reaching(&mut self, header: BlockIndex) -> Vec<BlockIndex> {
        let (mut members, mut block, mut visited) = (Vec::new(), header, 0);
        loop {
            for &predecessor in &self.graph.blocks[block].predecessors {
                if std::mem::take(&mut self.unplaced[predecessor]) {
                    members.push(predecessor);
                }
            }
            let Some(&next) = members.get(visited) else { break };
            (block, visited) = (next, visited + 1);
        }
        members.sort_unstable_by_key(|&member| self.ranks[member]);
        members
    }
}
