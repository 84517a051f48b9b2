//! Removes writes that nothing can see before the next one.
//!
//! An inlined constructor fills its object with undefined, then stores each field and a new shape
//! after it. Only the last store to each word matters, unless something looks in between: a load,
//! a call, the collector, or the interpreter after a guard has failed.
//!
//! ```text
//! p = Allocate {}, …, undefined, undefined       p = Allocate {}, …, _, _
//! StoreField p.x, a                              StoreField p.x, a
//! StoreField p.shape, {x}                        (gone)
//! StoreField p.y, b                              StoreField p.y, b
//! StoreField p.shape, {x, y}                     StoreField p.shape, {x, y}
//! ```
//!
//! Each inlined call also writes to the tick count. Those writes are added up in the same way.

use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{Graph, NodeId, Op, Place, Representation, Writes};
use bailout_heap::layout::WORD;
use cranelift_entity::EntitySet;

/// Bounds the search, so that a long literal takes linear time.
const MOST_WRITES: usize = 32;

/// What has been written since anything could last look.
#[derive(Default)]
struct Unseen {
    writes: Vec<Write>,
    /// The first `CountTicks`, and the sum of all.
    ticks: Option<(NodeId, i32)>,
}

struct Write {
    object: NodeId,
    offset: u32,
    /// A store, or the object's allocation.
    by: NodeId,
}

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let graph = &mut compilation.graph;
    let mut overwritten = EntitySet::new();
    for block in graph.order.clone() {
        let (mut unseen, mut nodes) = (Unseen::default(), Vec::new());
        for node in std::mem::take(&mut graph[block].nodes) {
            if let Op::CountTicks(count) = graph[node].op {
                unseen.ticks.get_or_insert((node, 0)).1 += count;
                continue;
            }
            if sees_everything(&graph[node].op) {
                nodes.extend(unseen.reveal(graph));
            } else if let Some(store) = unseen.visit(graph, node) {
                overwritten.insert(store);
            }
            nodes.push(node);
        }
        nodes.extend(unseen.reveal(graph));
        nodes.retain(|&node| !overwritten.contains(node));
        graph[block].nodes = nodes;
    }
    for store in overwritten.iter() {
        let site = compilation.graph[store].site;
        compilation.remark(site, "store removed: it is overwritten before anything can read it");
    }
    Ok(())
}

/// Whatever changes an object by more than a plain store has the runtime do it.
fn sees_everything(op: &Op) -> bool {
    let effects = op.effects();
    let is_plain_store = matches!(op, Op::StoreField(_) | Op::StoreElement(_) | Op::StoreTypedElement(_));
    effects.guards || effects.pauses || !(is_plain_store || matches!(effects.writes, Writes::Nothing))
}

impl Unseen {
    /// Gives the store that this node overwrites.
    fn visit(&mut self, graph: &mut Graph, node: NodeId) -> Option<NodeId> {
        let is_field = matches!(graph[node].op, Op::LoadField(_) | Op::StoreField(_));
        if let Some(access) = graph.slot_access(node).filter(|_| is_field)
            && let Place::Offset(offset) = access.place
        {
            // A store into a box reads the word that points to it.
            let reads_word = matches!(graph[node].op,
                Op::StoreField(field) if field.representation == Representation::Float64 && !field.makes_box);
            if access.stored.is_some() && !reads_word {
                return self.write(graph, Write { object: access.object, offset, by: node });
            }
            self.writes.retain(|write| write.offset != offset);
        } else if let Op::Allocate(_) = graph[node].op {
            // The first shape stays whatever follows, since any test of a value's kind reads it.
            for word in 1..graph[node].inputs.len() as u32 {
                self.write(graph, Write { object: node, offset: word * WORD, by: node });
            }
        } else if graph[node].op.effects().reads.is_some() {
            self.writes.clear();
        }
        None
    }

    fn write(&mut self, graph: &mut Graph, write: Write) -> Option<NodeId> {
        let is_same_word = |other: &&mut Write| (other.object, other.offset) == (write.object, write.offset);
        let Some(earlier) = self.writes.iter_mut().find(is_same_word) else {
            if self.writes.len() < MOST_WRITES {
                self.writes.push(write);
            }
            return None;
        };
        let Write { object, offset, by } = std::mem::replace(earlier, write);
        if by == object {
            graph[object].inputs[(offset / WORD) as usize] = graph.optimized_out();
        }
        (by != object).then_some(by)
    }

    /// Gives the node that brings the tick count up to date.
    fn reveal(&mut self, graph: &mut Graph) -> Option<NodeId> {
        self.writes.clear();
        let (node, count) = self.ticks.take().filter(|&(_, count)| count != 0)?;
        graph[node].op = Op::CountTicks(count);
        Some(node)
    }
}
