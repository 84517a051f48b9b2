//! Reuses loaded fields and checked shapes until something may have changed them.
//!
//! `p.x * p.x` checks the shape of `p` and loads `x`, twice. Going through the blocks in order, this
//! pass remembers what each load found, each store wrote and each check proved. A store forgets
//! what it may overwrite, a call forgets all that can change, and a loop header forgets what
//! anything in its loop may write.

use super::cleanup;
use crate::compilation::Compilation;
use crate::ir::{BlockId, ControlFlow, Graph, NodeId, Op, Proof, Region, ShapeSet, Writes};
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
pub enum Place {
    Offset(u32),
    /// An item of a backing store, at an index that is no constant.
    Index(NodeId),
}

#[derive(Clone, Copy, PartialEq)]
struct Shapes {
    object: NodeId,
    shapes: ShapeSet,
    /// The check that proved it, which what relies on it must stay behind.
    witness: Option<NodeId>,
}

pub fn run(compilation: &mut Compilation<'_>) {
    let flow = ControlFlow::new(&compilation.graph);
    let mut at_end: SecondaryMap<BlockId, Facts> = SecondaryMap::new();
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
}

/// The word that a load or store of a field or element touches.
pub fn place_of(graph: &Graph, node: NodeId) -> Option<Place> {
    match graph[node].op {
        Op::LoadField(access) | Op::StoreField(access) => Some(Place::Offset(access.offset)),
        Op::LoadElement(_) | Op::StoreElement(_) => {
            let index = graph.original(graph[node].inputs[1]);
            // Items are numbered like words here, whatever their size, as an `Allocate`'s inputs are.
            let constant = graph[index]
                .ty
                .as_number()
                .filter(|&number| graph[index].op.is_constant() && (0.0..1e6).contains(&number));
            let offset = |number| bailout_heap::layout::fixed_array::ITEMS + WORD * number as u32;
            Some(constant.map_or(Place::Index(index), |number| Place::Offset(offset(number))))
        }
        _ => None,
    }
}

impl Facts {
    fn visit(&mut self, compilation: &mut Compilation<'_>, node: NodeId) {
        let graph = &mut compilation.graph;
        let (op, site) = (graph[node].op.clone(), graph[node].site);
        let effects = op.effects();
        let Some(&input) = graph[node].inputs.first() else { return self.forget(&effects.writes) };
        let object = graph.original(input);
        let known_shapes = self.shapes.iter().find(|known| known.object == object).copied();
        match (op, place_of(graph, node)) {
            (Op::LoadField(_) | Op::LoadElement(_), Some(place)) => {
                let fits = |word: &&Word| {
                    (word.object, word.place) == (object, place)
                        && word.region.is_none_or(|region| Some(region) == effects.reads)
                };
                let Some(known) = self.words.iter().rfind(fits) else {
                    return self.learn_word(Word { object, place, region: effects.reads, value: node });
                };
                graph.replace_keeping_type(node, known.value);
                compilation.remark(
                    site,
                    "load removed: the value is known from earlier, and nothing can have changed it",
                );
            }
            (op @ (Op::StoreField(_) | Op::StoreElement(_)), Some(place)) => {
                let region = if let Op::StoreField(access) = op { access.region } else { Region::Elements };
                let value = graph[node].inputs[graph[node].inputs.len() - 1];
                self.words.retain(|word| {
                    let is_elsewhere =
                        matches!((word.place, place), (Place::Offset(a), Place::Offset(b)) if a != b);
                    is_elsewhere
                        || word.region.is_some_and(|other| other != region)
                        || !graph.may_alias(word.object, object)
                });
                self.learn_word(Word { object, place, region: Some(region), value });
                if region == Region::Shape {
                    self.change_shape(graph, object, known_shapes, graph.heap_constant(value));
                }
            }
            (Op::Allocate(_), _) => {
                for (index, &value) in graph[node].inputs.iter().enumerate() {
                    self.learn_word(Word {
                        object: node,
                        place: Place::Offset(WORD * index as u32),
                        region: None,
                        value,
                    });
                }
                if let Some(shapes) = graph[node].ty.shapes() {
                    self.learn_shapes(Shapes { object: node, shapes, witness: Some(node) });
                }
            }
            (Op::CheckMaps { shapes, .. }, _) => {
                match known_shapes.filter(|known| known.shapes.is_subset(shapes)) {
                    Some(known) => {
                        match known.witness {
                            Some(witness) => graph.replace(node, witness),
                            None => graph.turn_into_refine(node, Proof::Fixed, input),
                        }
                        compilation.remark(
                            site,
                            "shape check removed: the shape is known, and nothing can have changed it",
                        );
                    }
                    None => self.learn_shapes(Shapes { object, shapes, witness: Some(node) }),
                }
            }
            (Op::CompareMaps(shapes), _) => {
                let decided = |known: &Shapes| {
                    known.shapes.is_subset(shapes) || known.shapes.intersect(shapes).is_empty()
                };
                if let Some(known) = known_shapes.filter(decided) {
                    let answer = graph.oddball(Value::boolean(known.shapes.is_subset(shapes)));
                    graph.replace(node, answer);
                }
            }
            (Op::Refine(refinement), _) => {
                if let Some(shapes) = refinement.refining.shapes() {
                    self.learn_shapes(Shapes { object, shapes, witness: Some(node) });
                }
            }
            _ => self.forget(&effects.writes),
        }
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
