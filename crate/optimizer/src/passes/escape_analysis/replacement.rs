//! Turns the words of removed objects into SSA values, and puts them into the frame states.

use super::candidates::{Candidate, WordAccess, word_access};
use crate::ir::{
    BlockId, ControlFlow, Graph, GuardOp, NodeId, Op, Operation, Reason, StateInputs, Terminator, TestOp,
    VirtualInfo,
};
use crate::types::Type;
use bailout_heap::Value;
use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The current words of each removed object, for those that have been allocated on the way here.
type Contents = FxHashMap<usize, Rc<Vec<NodeId>>>;

struct Replacer<'a> {
    graph: &'a mut Graph,
    flow: &'a ControlFlow,
    objects: &'a [Candidate],
    index_of: FxHashMap<NodeId, usize>,
    first_id: u32,
    /// The objects that each part of a frame state names directly or through its parts.
    mentioned: FxHashMap<NodeId, Rc<Vec<usize>>>,
    /// The object and word behind each new parameter of a block.
    new_phis: SecondaryMap<BlockId, Vec<(usize, usize)>>,
    /// The nodes to replace by each object's reference, once nothing needs to see through them.
    names: Vec<(NodeId, usize)>,
}

pub fn remove(graph: &mut Graph, flow: &ControlFlow, objects: &[Candidate], first_id: u32) {
    let index_of = objects.iter().enumerate().map(|(index, object)| (object.allocation, index)).collect();
    let (mentioned, new_phis, names) = Default::default();
    let mut at_end: SecondaryMap<BlockId, Contents> = graph.per_block();
    let mut replacer = Replacer { graph, flow, objects, index_of, first_id, mentioned, new_phis, names };
    let order = replacer.graph.order.clone();
    for &block in &order {
        let mut contents = replacer.enter(block, &at_end);
        let nodes = replacer.graph[block].nodes.clone();
        replacer.graph[block].nodes =
            nodes.into_iter().filter_map(|node| replacer.visit(node, &mut contents)).collect();
        contents.retain(|&object, _| !objects[object].is_brief);
        at_end[block] = contents;
    }
    for &block in &order {
        if let Terminator::Goto { target, arguments } = &mut replacer.graph[block].terminator {
            let word = |&(object, word): &(usize, usize)| at_end[block].get(&object).map(|words| words[word]);
            arguments.extend(replacer.new_phis[*target].iter().filter_map(word));
        }
    }
    for (node, object) in replacer.names {
        let reference = graph.intern(Op::ObjectReference(first_id + object as u32), &[], Type::NONE);
        graph.replace(node, reference);
    }
    graph.apply_replacements();
}

impl Replacer<'_> {
    fn object(&self, node: NodeId) -> Option<usize> {
        self.index_of.get(&self.graph.original(node)).copied()
    }

    /// The contents at the start of a block, with a phi for each word that depends on the path.
    fn enter(&mut self, block: BlockId, at_end: &SecondaryMap<BlockId, Contents>) -> Contents {
        let flow = self.flow;
        let forward: Vec<&Contents> = flow.predecessors[block]
            .iter()
            .filter(|&&from| !flow.is_back_edge(from, block))
            .map(|&from| &at_end[from])
            .collect();
        let mut contents = forward.first().map(|&first| first.clone()).unwrap_or_default();
        contents.retain(|object, _| forward.iter().all(|other| other.contains_key(object)));
        let mut varying = Vec::new();
        for (&object, words) in &contents {
            let varies = |&word: &usize| forward.iter().any(|other| other[&object][word] != words[word]);
            varying.extend((0..words.len()).filter(varies).map(|word| (object, word)));
        }
        for &node in flow
            .loop_headed_by(block)
            .iter()
            .flat_map(|found| &found.blocks)
            .flat_map(|&block| &self.graph[block].nodes)
        {
            if let Some(WordAccess { allocation, word, stored: Some(_) }) = word_access(self.graph, node) {
                let object = self.object(allocation).filter(|object| contents.contains_key(object));
                varying.extend(object.map(|object| (object, word)));
            }
        }
        varying.sort_unstable();
        varying.dedup();
        for &(object, word) in &varying {
            let phi =
                self.graph.add(Op::Phi, &[], Type::ANY, self.graph[self.objects[object].allocation].site);
            self.graph[block].parameters.push(phi);
            set_word(&mut contents, object, word, phi);
        }
        self.new_phis[block] = varying;
        contents
    }

    /// Gives the node that takes this one's place in its block, if any.
    fn visit(&mut self, node: NodeId, contents: &mut Contents) -> Option<NodeId> {
        self.graph.resolve_inputs(node);
        if let Some(state) = self.graph[node].state {
            self.graph[node].state = Some(self.with_objects(state, contents));
        }
        let inputs = self.graph[node].inputs.clone();
        if let Some(&object) = self.index_of.get(&node) {
            contents.insert(object, Rc::new(inputs.to_vec()));
            self.names.push((node, object));
            return None;
        }
        let Some(object) = inputs.iter().find_map(|&input| self.object(input)) else { return Some(node) };
        let words = contents.get(&object).expect("an allocation dominates its uses").clone();
        let Some(WordAccess { word, stored, .. }) = word_access(self.graph, node) else {
            return self.visit_inspection(node, object, words[0]);
        };
        match stored {
            Some(value) => set_word(contents, object, word, value),
            None => self.graph.replace_keeping_type(node, words[word]),
        }
        stored.is_none().then_some(node)
    }

    /// Answers a test of a removed object, or passes a check of it.
    fn visit_inspection(&mut self, node: NodeId, object: usize, shape: NodeId) -> Option<NodeId> {
        if let Operation::Test(TestOp::ReferenceEqual { left, right }) = self.graph[node].operation() {
            self.answer(node, self.object(left) == self.object(right));
            return None;
        }
        if let Op::ObjectIs(class) = self.graph[node].op {
            self.answer(node, self.graph[self.objects[object].allocation].ty.is(class.ty()));
            return None;
        }
        self.names.push((node, object));
        let Op::CheckMaps(accepted, _) = self.graph[node].op else { return None };
        if self.graph.heap_constant(shape).is_some_and(|shape| accepted.contains(shape)) {
            return None;
        }
        // The node's users still see the object through it, so the check needs a node of its own.
        let mut check = self.graph[node].clone();
        check.set_operation(GuardOp::CheckValue { accepted, reason: Reason::WrongMap, value: shape });
        check.ty = Type::INTERNAL;
        Some(self.graph.nodes.push(check))
    }

    fn answer(&mut self, test: NodeId, truth: bool) {
        let truth = self.graph.oddball(Value::boolean(truth));
        self.graph.replace(test, truth);
    }

    /// The same state, with the present contents of every removed object that it reaches.
    fn with_objects(&mut self, state: NodeId, contents: &Contents) -> NodeId {
        let mut reached: Vec<usize> = self.mentioned_in(state).to_vec();
        let mut next = 0;
        let (info, inputs) = self.graph.state_parts(state);
        let mut described: Vec<NodeId> = inputs
            .objects
            .into_iter()
            .flat_map(|tree| self.graph.state_entries(tree))
            .map(|entry| entry.node)
            .collect();
        while let Some(&object) = reached.get(next) {
            next += 1;
            let words = contents.get(&object).expect("an allocation dominates the states that hold it");
            for inner in words.iter().filter_map(|&word| self.object(word)) {
                if !reached.contains(&inner) {
                    reached.push(inner);
                }
            }
            let Op::Allocate(allocation) = self.graph[self.objects[object].allocation].op else { continue };
            let tree = self.graph.state_tree(words);
            described.push(self.graph.intern(
                Op::VirtualObject(VirtualInfo { id: self.first_id + object as u32, allocation }),
                &[tree],
                Type::NONE,
            ));
        }
        if reached.is_empty() {
            return state;
        }
        let objects = Some(self.graph.state_tree(&described));
        self.graph.frame_state(info, StateInputs { objects, ..inputs })
    }

    fn mentioned_in(&mut self, part: NodeId) -> Rc<Vec<usize>> {
        if let Some(known) = self.mentioned.get(&part) {
            return known.clone();
        }
        let mut objects = Vec::new();
        for input in self.graph[part].inputs.clone() {
            if self.graph[input].op.is_state() {
                objects.extend(self.mentioned_in(input).iter());
            } else {
                objects.extend(self.object(input));
            }
        }
        objects.sort_unstable();
        objects.dedup();
        self.mentioned.entry(part).or_insert(Rc::new(objects)).clone()
    }
}

fn set_word(contents: &mut Contents, object: usize, word: usize, value: NodeId) {
    if let Some(words) = contents.get_mut(&object) {
        Rc::make_mut(words)[word] = value;
    }
}
