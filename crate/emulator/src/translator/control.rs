//! Joins the blocks' bodies with structured control flow.
//!
//! The function and each loop are a sequence of items. All their wasm `block`s open at the top of
//! the sequence and each closes just before its item, so any item can be branched to from above.
//! That includes the very top, where a `br_table` routes control that comes in from outside: to
//! the item that it wants, or to the loop around that, whose own `br_table` goes on from there.
//!
//! ```text
//! loop
//!   block
//!     block
//!       if entry { br_table }
//!       header
//!     end
//!     second item
//!   end
//!   third item
//! end
//! ```
//!
//! Around all that is one `block` for each set of registers that has to be stored on the way out.
//! A function has hundreds of guards but few such sets, and its exits would be most of its code.

use std::mem::offset_of;

use wasm_encoder::{BlockType, InstructionSink};

use super::emit::Body;
use super::graph::{BlockIndex, Callee, Edge, End, Graph, Landing};
use super::module::{Assembled, DISPATCHER, SIGNATURE, at, local};
use super::nest::Item;
use super::registers::{RegisterSet, Traffic};
use super::{Environment, State, Tally, stack};
use crate::Gpr;

const ENTRY_FIELD: u32 = offset_of!(State, entry) as u32;
const ITERATIONS_FIELD: u32 = offset_of!(State, iterations) as u32;

pub(super) fn entry_number(block: BlockIndex) -> u32 {
    block as u32 + 1
}

pub(super) fn assemble(
    graph: &Graph,
    nest: &[Item],
    bodies: &[Body],
    traffic: &[Traffic],
    tally: Option<&Tally>,
    environment: &Environment,
) -> Assembled {
    let mut positions = vec![0; graph.blocks.len()];
    for (position, &block) in graph.order.iter().enumerate() {
        positions[block] = position;
    }
    let output = Assembled { code: Vec::new(), unlikely: Vec::new() };
    let exits = sets_stored_at_exits(graph, traffic);
    let mut assembler = Assembler {
        graph,
        bodies,
        traffic,
        tally,
        environment,
        positions,
        exits,
        levels: Vec::new(),
        depth: 0,
        output,
    };
    for _ in 0..assembler.exits.len() {
        assembler.open().block(BlockType::Empty);
    }
    assembler.sequence(nest, false);
    assembler.sink().unreachable();
    while let Some(registers) = assembler.exits.pop() {
        assembler.close();
        assembler.store(registers);
        assembler.sink().local_get(local::EIP).return_();
    }
    assembler.sink().end();
    assembler.output
}

fn sets_stored_at_exits(graph: &Graph, traffic: &[Traffic]) -> Vec<RegisterSet> {
    let mut sets = Vec::new();
    for &block in &graph.order {
        let leaves_at_end = graph.edges(block).any(|edge| matches!(edge, Edge::Leave(_)));
        let at_start = graph.may_leave_at_start(block).then_some(traffic[block].changed_before);
        for set in at_start.into_iter().chain(leaves_at_end.then_some(traffic[block].changed_after)) {
            if set != 0 && !sets.contains(&set) {
                sets.push(set);
            }
        }
    }
    sets
}

struct Assembler<'a> {
    graph: &'a Graph<'a>,
    bodies: &'a [Body],
    traffic: &'a [Traffic],
    tally: Option<&'a Tally>,
    environment: &'a Environment,
    /// Of each block in the graph's order, in which an item's blocks are adjacent.
    positions: Vec<usize>,
    /// The registers that each shared exit stores, outermost first.
    exits: Vec<RegisterSet>,
    /// The sequences around the code that is being emitted, outermost first.
    levels: Vec<Level>,
    /// How many wasm constructs are open.
    depth: u32,
    output: Assembled,
}

struct Level {
    /// For each item, its first position and the depth of its label. A header's is the `loop`.
    items: Vec<(usize, u32)>,
    end: usize,
}

impl Assembler<'_> {
    fn sequence(&mut self, items: &[Item], is_loop: bool) {
        let start = self.positions[items[0].first_block()];
        let mut end = start;
        items[items.len() - 1].for_each_block(&mut |block| end = self.positions[block] + 1);
        if is_loop {
            self.open().loop_(BlockType::Empty);
        }
        let mut level = Level { items: Vec::new(), end };
        for (index, item) in items.iter().enumerate().rev() {
            let is_header = is_loop && index == 0;
            if !is_header && self.needs_label(item) {
                self.open().block(BlockType::Empty);
            }
            level.items.push((self.positions[item.first_block()], self.depth));
        }
        level.items.reverse();
        if is_loop {
            level.items[0].1 =
                self.depth - items[1..].iter().filter(|item| self.needs_label(item)).count() as u32;
        }
        self.levels.push(level);

        if is_loop {
            self.loop_prologue(start, end)
        } else {
            self.function_prologue()
        }
        for (index, item) in items.iter().enumerate() {
            if !(is_loop && index == 0) && self.needs_label(item) {
                self.close();
            }
            match item {
                Item::Block(block) => self.block(*block),
                Item::Loop(body) => self.sequence(body, true),
            }
        }
        self.levels.pop();
        if is_loop {
            self.close();
        }
    }

    /// Whether control gets to the item other than by falling out of the one before.
    fn needs_label(&self, item: &Item) -> bool {
        let Item::Block(block) = *item else { return true };
        let [only] = self.graph.blocks[block].predecessors[..] else { return true };
        let is_taken =
            matches!(self.graph.blocks[only].end, End::Branch { taken, .. } if taken == Edge::Block(block));
        // `only` may be the last block of a loop, which is left by falling out of its end.
        self.graph.blocks[block].landing.is_some()
            || is_taken
            || self.positions[only] + 1 != self.positions[block]
    }

    /// A call that the cache sent to the wrong translation, or that nests too deep, goes on to the
    /// dispatcher.
    fn function_prologue(&mut self) {
        let start = self.graph.address_of(0);
        let mut sink = self.sink();
        sink.local_get(local::DEPTH).i32_const(1).i32_sub().local_set(local::DEPTH);
        sink.local_get(local::EIP).i32_const(start as i32).i32_eq();
        self.open().if_(BlockType::Empty);
        self.sink().local_get(local::DEPTH).i32_const(0).i32_ge_s();
        let label = self.label(0).0;
        self.sink().br_if(label);
        self.close();

        let mut sink = self.sink();
        sink.local_get(local::STATE)
            .i32_load(at(ENTRY_FIELD))
            .local_tee(local::ENTRY)
            .i32_eqz()
            .if_(BlockType::Empty);
        sink.local_get(local::STATE)
            .local_get(local::DEPTH)
            .local_get(local::EIP)
            .call(DISPATCHER)
            .return_()
            .end();
        sink.local_get(local::STATE).i32_const(0).i32_store(at(ENTRY_FIELD));
        let landings =
            self.graph.order.iter().copied().filter(|&block| self.graph.blocks[block].landing.is_some());
        self.route(&landings.collect::<Vec<_>>());
    }

    fn loop_prologue(&mut self, start: usize, end: usize) {
        let graph = self.graph;
        let is_outside = |block: &BlockIndex| !(start..end).contains(&self.positions[*block]);
        let is_entered = |&block: &BlockIndex| {
            graph.blocks[block].landing.is_some() || graph.blocks[block].predecessors.iter().any(is_outside)
        };
        let entered: Vec<_> = graph.order[start + 1..end].iter().copied().filter(is_entered).collect();
        if !entered.is_empty() {
            self.sink().local_get(local::ENTRY);
            self.open_unlikely();
            self.route(&entered);
            self.close();
        }

        let header = graph.order[start];
        if graph.counts_iterations(header) {
            let mut sink = self.sink();
            sink.local_get(local::STATE).local_get(local::STATE).i32_load(at(ITERATIONS_FIELD));
            sink.i32_const(1).i32_sub().local_tee(local::RESULT).i32_store(at(ITERATIONS_FIELD));
            sink.local_get(local::RESULT).i32_const(0).i32_lt_s();
            self.leave_if(self.traffic[header].changed_before, graph.address_of(header));
        }
    }

    /// Branches toward the one of `blocks` that the entry local names. If it names none, it is a
    /// loop's header, which comes after the innermost construct.
    fn route(&mut self, blocks: &[BlockIndex]) {
        let numbers = blocks.iter().map(|&block| entry_number(block));
        let (first, last) = (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0));
        let mut labels = vec![0; (last - first + 1) as usize];
        for &block in blocks {
            labels[(entry_number(block) - first) as usize] = self.label(block).0;
        }
        self.sink().local_get(local::ENTRY).i32_const(first as i32).i32_sub().br_table(labels, 0);
    }

    fn block(&mut self, block: BlockIndex) {
        let (graph, body, traffic) = (self.graph, &self.bodies[block], self.traffic[block]);
        if let Some(landing) = graph.blocks[block].landing {
            self.land(block, landing);
        }
        if graph.checks_stack(block) {
            self.check_margin(block, Gpr::Esp);
        }
        if !body.guard.is_empty() {
            self.output.code.extend(&body.guard);
            self.leave_if(traffic.changed_before, graph.address_of(block));
        }
        self.count(self.tally.and_then(|tally| tally.at_start(block)));
        let offset = self.output.code.len() as u32;
        self.output.unlikely.extend(body.unlikely.iter().map(|branch| offset + branch));
        self.output.code.extend(&body.code);

        self.store(traffic.stored_after);
        let changed = traffic.changed_after;
        match graph.blocks[block].end {
            End::Goto(edge) => self.go_on(block, edge),
            End::Branch { condition, taken, otherwise } => {
                self.sink().local_get(local::FIRST_TEST + condition.test as u32);
                if condition.negated {
                    self.sink().i32_eqz();
                }
                self.branch_if(block, taken);
                self.go_on(block, otherwise);
            }
            End::Call { callee, landing } => {
                self.call(callee, changed);
                self.sink().local_tee(local::EIP).i32_const(graph.address_of(landing) as i32).i32_ne();
                self.open_unlikely();
                self.sink().local_get(local::EIP).return_();
                self.close();
                self.go_on(block, Edge::Block(landing));
            }
            End::TailCall(callee) => {
                self.call(callee, changed);
                self.sink().return_();
            }
            End::Return => {
                self.store(changed);
                self.sink().local_get(local::EIP).return_();
            }
        }
    }

    fn land(&mut self, block: BlockIndex, landing: Landing) {
        let live = self.traffic[block].live_before;
        for register in (0..16).filter(|register| live >> register & 1 != 0) {
            let mut sink = self.sink();
            sink.local_get(local::STATE);
            if register < 8 {
                sink.i32_load(at(field(register)))
            } else {
                sink.f64_load(at(field(register)))
            };
            sink.local_set(local::FIRST_REGISTER + register);
        }
        // The dispatcher checks the stack pointers itself.
        if landing != Landing::Resume {
            stack::checked_at(landing).iter().for_each(|&register| self.check_margin(block, register));
        }
    }

    fn check_margin(&mut self, block: BlockIndex, register: Gpr) {
        let Traffic { live_before, changed_before, .. } = self.traffic[block];
        if live_before >> register as u32 & 1 != 0 {
            let (margin, span) =
                (self.environment.stack_margin() as i32, self.environment.stack_span() as i32);
            let mut sink = self.sink();
            sink.local_get(local::FIRST_REGISTER + register as u32)
                .i32_const(margin)
                .i32_sub()
                .i32_const(span)
                .i32_ge_u();
            self.leave_if(changed_before, self.graph.address_of(block));
        }
    }

    fn call(&mut self, callee: Callee, changed: RegisterSet) {
        self.store(changed);
        let cache = self.environment.call_cache;
        let mut sink = self.sink();
        sink.local_get(local::STATE).local_get(local::DEPTH).local_get(local::EIP);
        match callee {
            Callee::Host => sink.call(DISPATCHER),
            Callee::Unknown => {
                sink.local_get(local::EIP).i32_const(Environment::CALL_CACHE_MASK as i32).i32_and();
                sink.i32_load(at(cache)).call_indirect(0, SIGNATURE)
            }
        };
    }

    /// The edge that ends a block.
    fn go_on(&mut self, from: BlockIndex, edge: Edge) {
        match edge {
            Edge::Leave(address) => self.leave(self.traffic[from].changed_after, address),
            Edge::Block(to) if self.positions[to] == self.positions[from] + 1 => self.set_entry(to),
            Edge::Block(to) => {
                self.set_entry(to);
                let label = self.label(to).0;
                self.sink().br(label);
            }
        }
    }

    fn branch_if(&mut self, from: BlockIndex, edge: Edge) {
        match edge {
            Edge::Leave(address) => {
                self.open_unlikely();
                self.count(self.tally.map(|tally| tally.at_exit(from)));
                self.leave(self.traffic[from].changed_after, address);
                self.close();
            }
            Edge::Block(to) => {
                self.set_entry(to);
                let label = self.label(to).0;
                self.sink().br_if(label);
            }
        }
    }

    /// Every edge to a loop sets the entry local. Then it is never live inside one, and the wasm
    /// engine needs no register for it.
    fn set_entry(&mut self, to: BlockIndex) {
        let is_header = self.graph.blocks[to].is_loop_header;
        let is_side_entry = !self.label(to).1;
        if is_header || is_side_entry {
            let number = if is_side_entry { entry_number(to) } else { 0 };
            self.sink().i32_const(number as i32).local_set(local::ENTRY);
        }
    }

    /// The label to branch to for a block, and whether it is the block's own and not a loop's around it.
    fn label(&self, block: BlockIndex) -> (u32, bool) {
        let position = self.positions[block];
        let contains = |level: &&Level| (level.items[0].0..level.end).contains(&position);
        let items = &self.levels.iter().rfind(contains).unwrap_or(&self.levels[0]).items;
        let (start, depth) = items[items.partition_point(|&(start, _)| start <= position) - 1];
        (self.depth.wrapping_sub(depth), start == position)
    }

    fn leave_if(&mut self, changed: RegisterSet, address: u32) {
        self.open_unlikely();
        self.leave(changed, address);
        self.close();
    }

    fn leave(&mut self, changed: RegisterSet, address: u32) {
        let exit =
            self.exits.iter().position(|&set| set == changed).map(|index| self.depth - 1 - index as u32);
        self.sink().i32_const(address as i32);
        match exit {
            Some(label) => self.sink().local_set(local::EIP).br(label),
            None => self.sink().return_(),
        };
    }

    fn count(&mut self, counter: Option<u32>) {
        if let Some(counter) = counter.map(at) {
            self.sink().i32_const(0).i32_const(0).i64_load(counter).i64_const(1).i64_add().i64_store(counter);
        }
    }

    fn store(&mut self, registers: RegisterSet) {
        for register in (0..16).filter(|register| registers >> register & 1 != 0) {
            let mut sink = self.sink();
            sink.local_get(local::STATE).local_get(local::FIRST_REGISTER + register);
            if register < 8 {
                sink.i32_store(at(field(register)))
            } else {
                sink.f64_store(at(field(register)))
            };
        }
    }

    fn open_unlikely(&mut self) {
        self.output.unlikely.push(self.output.code.len() as u32);
        self.open().if_(BlockType::Empty);
    }

    fn open(&mut self) -> InstructionSink<'_> {
        self.depth += 1;
        self.sink()
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.sink().end();
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.output.code)
    }
}

/// Where the state keeps a register.
fn field(register: u32) -> u32 {
    match register {
        0..8 => offset_of!(State, cpu.gpr) as u32 + register * 4,
        _ => offset_of!(State, cpu.xmm) as u32 + (register - 8) * 8,
    }
}
