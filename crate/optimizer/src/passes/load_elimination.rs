//! Reuses loaded fields and checked shapes until something may have changed them.
//!
//! `p.x * p.x` checks the shape of `p` and loads `x`, twice. Going through the blocks in order, this
//! pass remembers what each load found, each store wrote and each check proved. A store forgets
//! what it may overwrite, a call forgets all that can change, and a loop header forgets what
//! anything in its loop may write.
//!
//! ```text
//! CheckMaps p                   CheckMaps p
//! v1 = LoadField p.x            v1 = LoadField p.x
//! CheckMaps p                   (gone)
//! v2 = LoadField p.x            (gone)
//! Multiply v1, v2               Multiply v1, v1
//! ```

use super::cleanup;
use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{
    BlockId, ControlFlow, Graph, NodeId, Op, Place, Proof, Region, ShapeSet, SlotAccess, Writes,
};
use bailout_heap::Value;
use bailout_heap::layout::WORD;
use cranelift_entity::SecondaryMap;

/// The oldest facts are dropped beyond this, so that the pass takes linear time.
const MAX_FACTS: usize = 96;

#[derive(Clone, Default)]
struct Facts {
    words: Vec<Word>,
    shapes: Vec<Shapes>,
}

#[derive(Clone, Copy, PartialEq)]
struct Word {
    object: NodeId,
    place: Place,
    /// Unknown for the words that an allocation filled in.
    region: Option<Region>,
    value: NodeId,
}

#[derive(Clone, Copy, PartialEq)]
struct Shapes {
    object: NodeId,
    shapes: ShapeSet,
    /// The check that proved it, which what relies on it must stay behind.
    witness: Option<NodeId>,
}

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let flow = ControlFlow::new(&compilation.graph);
    let mut at_end: SecondaryMap<BlockId, Facts> = compilation.graph.per_block();
    for block in compilation.graph.order.clone() {
        let forward = flow.predecessors[block].iter().filter(|&&from| !flow.is_back_edge(from, block));
        let mut facts = forward.map(|&from| at_end[from].clone()).reduce(Facts::common).unwrap_or_default();
        if let Some(found) = flow.loop_headed_by(block) {
            facts.forget(&found.writes(&compilation.graph));
        }
        for node in compilation.graph[block].nodes.clone() {
            compilation.graph.resolve_inputs(node);
            facts.visit(compilation, node);
        }
        at_end[block] = facts;
    }
    cleanup::run(&mut compilation.graph);
    Ok(())
}

impl Facts {
    fn visit(&mut self, compilation: &mut Compilation<'_>, node: NodeId) {
        let graph = &mut compilation.graph;
        if let Some(access) = graph.slot_access(node) {
            match access.stored {
                Some(value) => self.store(graph, access, value),
                None => self.load(compilation, node, access),
            }
        } else if let Op::Allocate(_) = graph[node].op {
            self.allocate(graph, node);
        } else if let Op::CheckMaps(shapes, _) = graph[node].op {
            self.check_shapes(compilation, node, shapes);
        } else if let Op::CompareMaps(shapes) = graph[node].op {
            self.compare_shapes(graph, node, shapes);
        } else if let Op::Refine(refinement) = graph[node].op
            && let Some(shapes) = refinement.refining.shapes()
        {
            self.learn_shapes(Shapes { object: graph.original(node), shapes, witness: Some(node) });
        } else {
            self.forget(&graph[node].op.effects().writes);
        }
    }

    fn load(&mut self, compilation: &mut Compilation<'_>, node: NodeId, access: SlotAccess) {
        let SlotAccess { object, place, region, .. } = access;
        let fits = |word: &&Word| {
            (word.object, word.place) == (object, place) && word.region.is_none_or(|known| known == region)
        };
        let Some(known) = self.words.iter().rfind(fits) else {
            return self.learn_word(Word { object, place, region: Some(region), value: node });
        };
        let site = compilation.graph[node].site;
        compilation.graph.replace_keeping_type(node, known.value);
        compilation
            .remark(site, "load removed: the value is known from earlier, and nothing can have changed it");
    }

    fn store(&mut self, graph: &Graph, access: SlotAccess, value: NodeId) {
        let SlotAccess { object, place, region, .. } = access;
        self.words.retain(|word| {
            let is_elsewhere = matches!((word.place, place), (Place::Offset(a), Place::Offset(b)) if a != b);
            is_elsewhere
                || word.region.is_some_and(|other| other != region)
                || !graph.may_alias(word.object, object)
        });
        self.learn_word(Word { object, place, region: Some(region), value });
        if region == Region::Shape {
            self.change_shape(graph, object, self.shapes_of(object), graph.heap_constant(value));
        }
    }

    fn allocate(&mut self, graph: &Graph, object: NodeId) {
        for (index, &value) in (0..).zip(&graph[object].inputs) {
            self.learn_word(Word { object, place: Place::Offset(WORD * index), region: None, value });
        }
        if let Some(shapes) = graph[object].ty.shapes() {
            self.learn_shapes(Shapes { object, shapes, witness: Some(object) });
        }
    }

    fn check_shapes(&mut self, compilation: &mut Compilation<'_>, check: NodeId, shapes: ShapeSet) {
        let graph = &mut compilation.graph;
        let (object, site) = (graph.original(check), graph[check].site);
        let known = self.shapes_of(object).filter(|known| known.shapes.is_subset(shapes));
        let (Some(known), Some(value)) = (known, graph[check].renamed()) else {
            return self.learn_shapes(Shapes { object, shapes, witness: Some(check) });
        };
        match known.witness {
            Some(witness) => graph.replace(check, witness),
            None => graph.turn_into_refine(check, Proof::Fixed, value),
        }
        compilation.remark(site, "shape check removed: the shape is known, and nothing can have changed it");
    }

    fn compare_shapes(&self, graph: &mut Graph, test: NodeId, shapes: ShapeSet) {
        let known = graph[test].subject().and_then(|value| self.shapes_of(graph.original(value)));
        let decides =
            |known: &Shapes| known.shapes.is_subset(shapes) || known.shapes.intersect(shapes).is_empty();
        if let Some(known) = known.filter(decides) {
            let answer = graph.oddball(Value::boolean(known.shapes.is_subset(shapes)));
            graph.replace(test, answer);
        }
    }

    fn shapes_of(&self, object: NodeId) -> Option<Shapes> {
        self.shapes.iter().find(|known| known.object == object).copied()
    }

    fn change_shape(&mut self, graph: &Graph, object: NodeId, before: Option<Shapes>, after: Option<Value>) {
        // An object that is known to have other shapes than this one had is another object.
        let differs =
            |known: &Shapes| before.is_some_and(|before| before.shapes.intersect(known.shapes).is_empty());
        self.shapes.retain(|known| differs(known) || !graph.may_alias(known.object, object));
        if let Some(shape) = after {
            let witness = matches!(graph[object].op, Op::Allocate(_)).then_some(object);
            self.learn_shapes(Shapes { object, shapes: ShapeSet::one(shape), witness });
        }
    }

    fn learn_word(&mut self, word: Word) {
        if self.words.len() == MAX_FACTS {
            self.words.remove(0);
        }
        self.words.push(word);
    }

    fn learn_shapes(&mut self, shapes: Shapes) {
        self.shapes.retain(|known| known.object != shapes.object);
        if self.shapes.len() == MAX_FACTS {
            self.shapes.remove(0);
        }
        self.shapes.push(shapes);
    }

    fn forget(&mut self, writes: &Writes) {
        if matches!(writes, Writes::Nothing) {
            return;
        }
        self.words.retain(|word| word.region.is_some_and(|region| !writes.changes(region)));
        if writes.changes(Region::Shape) {
            self.shapes.clear();
        }
    }

    /// What holds on both of two paths.
    fn common(mut self, other: Facts) -> Facts {
        self.words.retain(|word| other.words.contains(word));
        self.shapes.retain_mut(|known| {
            let Some(theirs) = other.shapes.iter().find(|theirs| theirs.object == known.object) else {
                return false;
            };
            known.witness = known.witness.filter(|_| known.witness == theirs.witness);
            known.shapes.union(theirs.shapes).map(|shapes| known.shapes = shapes).is_some()
        });
        self
    }
}
