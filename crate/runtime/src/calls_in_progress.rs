//! Looking into the calls on the stack, whichever tier runs them: for `f.caller` and `f.arguments`,
//! and to tell what the program can still reach.

use crate::{CallInProgress, Frame, FrameKind, FunctionId, Key, Result, Value, View, Vm};
use bailout_bytecode::{FunctionKind, Liveness};
use bailout_heap::layout::{WORD, frame};
use rustc_hash::FxHashMap;

/// More would not fit on the stack.
const MOST_ARGUMENTS: u32 = 1 << 20;

impl Vm {
    /// Whether this accessor, which throws for any other function, stands for a property of a sloppy one.
    pub(crate) fn shows_calls(&self, object: Value, accessor: Value) -> bool {
        accessor == self.realm.throw_type_error && self.is_sloppy_function(object)
    }

    /// The value of `caller` or `arguments`.
    #[cold]
    pub(crate) fn inspect_calls(&mut self, function: Value, key: Key) -> Result<Value> {
        let (wanted, mut frames) = (self.function_of(function), self.frames().into_iter());
        let (mut calls, mut last_read) = (Vec::new(), None);
        // Only the frames up to the caller are read.
        loop {
            let found = calls.iter().position(|call: &CallInProgress| {
                call.callee == function || call.is_copy && Some(call.site.function) == wanted
            });
            calls.drain(..found.unwrap_or(calls.len()));
            let Some(frame) = frames.next().filter(|_| calls.len() < 2) else { break };
            calls.extend(self.calls_in(frame)?);
            last_read = Some(frame);
        }
        match &calls[..] {
            [call, ..] if key == self.key("arguments")? => self.arguments_of_call(function, call),
            [_, caller, ..] if self.is_sloppy_function(caller.callee) => {
                match last_read.zip(self.tier.clone()) {
                    Some((frame, tier)) if caller.is_copy => {
                        tier.keep_copies(self, frame)?;
                        self.inspect_calls(function, key)
                    }
                    _ => Ok(caller.callee),
                }
            }
            _ => Ok(Value::NULL),
        }
    }

    /// What the calls on the stack will still use. Unlike the collector's roots, that is the same in every tier.
    pub(crate) fn values_in_use(&mut self) -> Result<Vec<Value>> {
        let (mut values, mut analyses) = (Vec::new(), FxHashMap::default());
        for frame in self.frames() {
            if frame.kind == FrameKind::Native {
                let count = self.frame_word(frame, frame::ARGUMENT_COUNT).0 >> 1;
                values.extend(
                    (0..=count.min(MOST_ARGUMENTS))
                        .map(|index| self.frame_word(frame, frame::RECEIVER + (index * WORD) as i32)),
                );
            }
            for call in self.calls_in(frame)? {
                let bytecode = self.ensure_bytecode(call.site.function)?;
                let liveness =
                    analyses.entry(call.site.function).or_insert_with(|| Liveness::analyze(&bytecode));
                let live = liveness.live_during(&bytecode, call.site.offset);
                values.extend(live.ones().filter_map(|index| call.values.get(index)).chain([&call.callee]));
            }
        }
        Ok(values)
    }

    /// Innermost first. The frame of a built-in that is written in Rust has none.
    fn calls_in(&mut self, frame: Frame) -> Result<Vec<CallInProgress>> {
        let mut calls = match (frame.kind, self.tier.clone()) {
            (FrameKind::Interpreter, _) => vec![CallInProgress {
                site: self.frame_site(frame.base),
                callee: Value::UNDEFINED,
                is_copy: false,
                values: self.frame_values(frame.base),
                argument_count: 0,
            }],
            (FrameKind::Machine { .. }, Some(tier)) => tier.calls_in(self, frame)?,
            _ => Vec::new(),
        };
        if let Some(outermost) = calls.last_mut() {
            self.add_what_was_pushed(outermost, frame);
        }
        Ok(calls)
    }

    fn add_what_was_pushed(&self, call: &mut CallInProgress, frame: Frame) {
        let word = |offset| self.frame_word(frame, offset);
        (call.callee, call.argument_count) = (word(frame::CALLEE), word(frame::ARGUMENT_COUNT).0 >> 1);
        let extra = self.parameter_count(call.site.function)..call.argument_count.min(MOST_ARGUMENTS);
        call.values.extend(extra.map(|index| word(frame::FIRST_ARGUMENT + (index * WORD) as i32)));
    }

    /// Optimized code keeps no parameter that it does not need, so the function is not compiled from now on.
    fn arguments_of_call(&mut self, function: Value, call: &CallInProgress) -> Result<Value> {
        self.record_mut(call.site.function).never_optimize = true;
        let bytecode = self.ensure_bytecode(call.site.function)?;
        let parameters = call.values.iter().skip(1).take(bytecode.parameter_count.into());
        let passed = parameters
            .chain(call.values.iter().skip(bytecode.frame_size()))
            .take(call.argument_count as usize);
        let arguments: Vec<Value> = passed.copied().collect();
        if arguments.iter().any(|&argument| self.view(argument) == View::Internal) {
            return Err(self.unsupported("`f.arguments` of a function that is already optimized"));
        }
        self.new_arguments(Some(function), &arguments)
    }

    fn frame_word(&self, frame: Frame, offset: i32) -> Value {
        self.heap.memory.read(frame.base.wrapping_add_signed(offset))
    }

    fn parameter_count(&self, function: FunctionId) -> u32 {
        self.record(function).bytecode.as_ref().map_or(0, |bytecode| bytecode.parameter_count.into())
    }

    fn is_sloppy_function(&self, value: Value) -> bool {
        self.kind_of(value) == Some(FunctionKind::Ordinary)
            && self.function_of(value).is_some_and(|function| !self.is_strict(function))
    }
}
