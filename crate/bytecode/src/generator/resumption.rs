//! Makes a function that has `Suspend`s resumable.
//!
//! A suspension saves the live registers and returns. The next call finds its way back from the
//! entry. It cannot jump into the middle of a loop, since the optimizer needs each loop to have one
//! entry. So it goes to the loop's header, which sends it on:
//!
//! ```text
//!                              if resumed: point = coroutine.point; goto loop
//!       i = 0                  i = 0
//! loop: LoopHeader       loop: LoopHeader
//!                              if point is 1: goto back
//!                              SaveRegister i
//!       Suspend 1              Suspend 1
//!                        back: point = 0; RestoreRegister i
//!       i++; goto loop         i++; goto loop
//! ```

use crate::Instruction::{self, *};
use crate::coroutine::{FIRST_SAVED, POINT, RUNNING};
use crate::{Destination, Function, Liveness, Local, Offset, Refusal, Register, Target};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The saves and restores grow with suspensions times variables, which the source's size does not bound.
const MAX_INSTRUCTIONS: usize = 4_000_000;

/// Where the resume points up to `last` go from the entry or from a loop header.
struct Case {
    last: i32,
    /// A `Suspend`, or the header of an inner loop.
    offset: Offset,
}

/// `None` stands for the function's entry.
type Switches = FxHashMap<Option<Offset>, Vec<Case>>;

pub fn add(function: &mut Function, coroutine: Register) -> Result<(), Refusal> {
    let (switches, liveness) = (find_switches(function), Liveness::analyze(function));
    let Some(first_switch) = switches.get(&None) else { return Ok(()) };
    let registers: Vec<Register> = function.frame_registers().collect();
    let [point, test] = [0, 1].map(|index| Register((function.register_count + index) as i16));
    let mut rewriter = Rewriter::new(coroutine, point, test);

    rewriter.enter(first_switch);
    let mut spans = vec![function.spans[0]; rewriter.code.len()];
    for (offset, &instruction) in (0..).zip(&function.instructions) {
        rewriter.starts.push(rewriter.offset());
        if let Suspend { .. } = instruction {
            let live = liveness.live_in(offset + 1).ones().map(|index| registers[index]);
            rewriter.suspend(offset, instruction, live.filter(|&register| register != coroutine).collect());
        } else {
            rewriter.code.push(instruction);
        }
        switches.get(&Some(offset)).into_iter().for_each(|cases| rewriter.switch_in_loop(offset, cases));
        spans.resize(rewriter.code.len(), function.spans[offset as usize]);
        if spans.len() > MAX_INSTRUCTIONS {
            let message = "A function has too many variables across too many `yield`s and `await`s";
            return Err(Refusal::limit(message, oxc_span::Span::new(function.span.start, function.span.end)));
        }
    }
    rewriter.starts.push(rewriter.offset());
    rewriter.link();

    function.renumber(|offset| rewriter.starts[offset as usize]);
    let (name, scope) = ("(resume point)".to_owned(), 0..rewriter.offset());
    function.locals.push(Local { name, register: point, scope, assigned_from: 0, captured: Vec::new() });
    function.register_count += 2;
    (function.instructions, function.spans) = (rewriter.code, spans);
    Ok(())
}

/// Points are numbered in the order of the code, so those of one loop are a range.
fn find_switches(function: &Function) -> Switches {
    let mut switches = Switches::default();
    let mut loops: Vec<(Offset, Offset)> = Vec::new();
    for (offset, instruction) in (0..).zip(&function.instructions) {
        loops.retain(|&(_, end)| offset <= end);
        match *instruction {
            LoopHeader { end } => loops.push((offset, end)),
            Suspend { point, .. } => {
                let headers = loops.iter().map(|&(header, _)| header);
                let sources = std::iter::once(None).chain(headers.clone().map(Some));
                for (source, offset) in sources.zip(headers.chain([offset])) {
                    let cases = switches.entry(source).or_default();
                    cases.pop_if(|case| case.offset == offset);
                    cases.push(Case { last: point, offset });
                }
            }
            _ => {}
        }
    }
    switches
}

/// Until [`Rewriter::link`], targets are offsets in the old code.
struct Rewriter {
    coroutine: Register,
    point: Register,
    test: Register,
    code: Vec<Instruction>,
    /// Where each old instruction's code starts.
    starts: Vec<Offset>,
    /// The jumps of the switches, and where each old `Suspend` resumes.
    case_jumps: Vec<usize>,
    resumes: FxHashMap<Offset, Offset>,
    /// In the order of their slots.
    saved: IndexSet<Register, FxBuildHasher>,
}

impl Rewriter {
    fn new(coroutine: Register, point: Register, test: Register) -> Rewriter {
        let (code, starts, case_jumps, resumes, saved) = Default::default();
        Rewriter { coroutine, point, test, code, starts, case_jumps, resumes, saved }
    }

    fn offset(&self) -> Offset {
        self.code.len() as Offset
    }

    fn enter(&mut self, cases: &[Case]) {
        let Rewriter { coroutine, point, test, .. } = *self;
        self.code.extend([
            LoadNewTarget { result: Destination(coroutine) },
            LoadSmi { result: Destination(point), value: RUNNING },
            TestUndefined { result: Destination(test), value: coroutine },
            JumpIfTrue { condition: test, target: Target(0) },
            RestoreRegister { result: Destination(point), coroutine, slot: POINT },
        ]);
        self.switch(cases);
    }

    fn switch_in_loop(&mut self, header: Offset, cases: &[Case]) {
        self.jump_if_at_most(RUNNING, header + 1);
        self.switch(cases);
    }

    fn switch(&mut self, cases: &[Case]) {
        for (index, case) in cases.iter().enumerate() {
            if index + 1 < cases.len() {
                self.jump_if_at_most(case.last, case.offset);
            } else {
                self.code.push(Jump { target: Target(case.offset) });
            }
            self.case_jumps.push(self.code.len() - 1);
        }
    }

    fn jump_if_at_most(&mut self, limit: i32, target: Offset) {
        self.code.push(TestAtMost { result: Destination(self.test), value: self.point, limit });
        self.code.push(JumpIfTrue { condition: self.test, target: Target(target) });
    }

    fn suspend(&mut self, offset: Offset, suspend: Instruction, live: Vec<Register>) {
        let Rewriter { coroutine, point, .. } = *self;
        let slot_of = |register| (register, FIRST_SAVED + self.saved.insert_full(register).0 as u16);
        let slots: Vec<(Register, u16)> = live.into_iter().map(slot_of).collect();
        self.code.extend(slots.iter().map(|&(value, slot)| SaveRegister { coroutine, slot, value }));
        self.code.push(suspend);
        self.resumes.insert(offset, self.offset());
        self.code.push(LoadSmi { result: Destination(point), value: RUNNING });
        self.code.push(SaveRegister { coroutine, slot: POINT, value: point });
        let restore = |(register, slot)| RestoreRegister { result: Destination(register), coroutine, slot };
        self.code.extend(slots.into_iter().map(restore));
    }

    /// Turns old offsets into new ones, and gives the coroutine its size.
    fn link(&mut self) {
        for (index, instruction) in self.code.iter_mut().enumerate() {
            if let Some(Target(target)) = instruction.target_mut() {
                let resume =
                    self.resumes.get(target).filter(|_| self.case_jumps.binary_search(&index).is_ok());
                *target = *resume.unwrap_or(&self.starts[*target as usize]);
            }
            match instruction {
                LoopHeader { end } => *end = self.starts[*end as usize],
                CreateContext { result, slots, .. } if result.0 == self.coroutine => {
                    *slots = FIRST_SAVED + self.saved.len() as u16;
                }
                _ => {}
            }
        }
    }
}
