//! The frames of `error.stack`, and what V8 calls them.
//!
//! A stack must read the same in every tier, and optimized code keeps no receiver that it does not
//! need. So a method is named after the class that defines it, where V8 takes the receiver's.

use crate::{FrameKind, FunctionId, Site, Value, Vm};
use bailout_bytecode::{FunctionKind, Opcode};
use bailout_heap::layout::frame;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(crate) struct StackFrame {
    /// A built-in that is written in Rust is always at offset 0.
    pub site: Site,
    pub is_construction: bool,
}

/// Where a stack starts.
#[derive(Clone, Copy)]
pub(crate) enum Top {
    /// At the caller of the running built-in.
    Caller,
    /// At the caller of the innermost call of this function.
    CallerOf(FunctionId),
    /// At the `new` that makes an error with this prototype.
    OutsideConstructors { prototype: Value },
}

/// The constructor of the class that each method belongs to.
#[derive(Default)]
struct Classes(FxHashMap<FunctionId, FunctionId>);

impl Vm {
    /// Innermost first, and as many as `Error.stackTraceLimit` says. `None` if that is no number.
    pub(crate) fn stack_frames(&mut self, top: Top) -> Option<Vec<StackFrame>> {
        let key = self.key("stackTraceLimit").ok()?;
        let limit = self.as_number(self.peek_own(self.hidden("$Error"), key.name())?)? as usize;
        let mut sites = self.all_sites().peekable();
        match top {
            Top::Caller => drop(sites.next()),
            Top::CallerOf(function) => drop(sites.find(|site| site.function == function)),
            Top::OutsideConstructors { prototype } => {
                sites.next_if(|site| {
                    self.builtin_path(site.function).is_some_and(|path| path.ends_with("Error"))
                });
                while sites.next_if(|site| self.is_constructor_in_chain(site.function, prototype)).is_some() {
                }
            }
        }
        let mut sites = sites.filter(|site| self.is_shown(site.function)).peekable();
        let frames = std::iter::from_fn(|| {
            let site = sites.next()?;
            let is_construction = self.is_class_constructor(site.function)
                || sites.peek().is_some_and(|&caller| self.constructs_at(caller));
            Some(StackFrame { site, is_construction })
        });
        Some(frames.take(limit).collect())
    }

    /// `holder` is the class or its prototype.
    pub(crate) fn note_class_of_method(&mut self, method: Value, holder: Value) {
        let class = if self.is_callable(holder) {
            Some(holder)
        } else {
            self.peek_own(holder, self.names.constructor.name())
        };
        if let (Some(method), Some(class)) =
            (self.function_of(method), class.and_then(|class| self.function_of(class)))
        {
            self.state::<Classes>().0.insert(method, class);
        }
    }

    /// `new Point (main.js:3:5)`, `Array.map (<anonymous>)`.
    pub(crate) fn frame_text(&mut self, frame: StackFrame) -> String {
        let function = frame.site.function;
        let place = if self.is_user_function(function) {
            let position = self.position(frame.site);
            format!("{}:{}:{}", self.script_name(function), position.line, position.column)
        } else {
            "<anonymous>".to_owned()
        };
        let (holder, name) = self.names_in_stack(function);
        let shown = if name.is_empty() { "<anonymous>" } else { &name };
        match (holder, name.split_once(' ')) {
            _ if frame.is_construction => format!("new {shown} ({place})"),
            (_, Some(("get" | "set", key))) => format!("{name} [as {key}] ({place})"),
            (Some(holder), _) if !name.starts_with(['#', '[', '<']) => format!("{holder}.{shown} ({place})"),
            _ if name.is_empty() => place,
            _ => format!("{name} ({place})"),
        }
    }

    /// The type that it is a method of, if any, and its own name.
    pub(crate) fn names_in_stack(&mut self, function: FunctionId) -> (Option<String>, String) {
        let name = self.declared_name(function);
        if let Some(path) = self.builtin_path(function) {
            let holder = path.rsplit_once('.').map(|(holder, _)| match holder.strip_suffix(".prototype") {
                Some(class) => class,
                None if self.is_global_function(holder) => "Function",
                None => holder,
            });
            return (holder.map(str::to_owned), name);
        }
        if let Some(&class) = self.state::<Classes>().0.get(&function) {
            return (Some(self.declared_name(class)).filter(|class| !class.is_empty()), name);
        }
        let Some(bytecode) = &self.record(function).bytecode else { return (None, name) };
        // A function without a name is labelled with what it was assigned to.
        let assigned = bytecode.label.rsplit_once('.').filter(|_| name.is_empty());
        match (assigned, name.as_str()) {
            (Some((holder, key)), _) => {
                (Some(holder.trim_end_matches(".prototype").to_owned()), key.to_owned())
            }
            (_, "(field initializer)") => (None, "<instance_members_initializer>".to_owned()),
            (_, "(static initializer)") => (None, "<static_initializer>".to_owned()),
            _ if matches!(bytecode.kind, FunctionKind::Method | FunctionKind::TopLevel) => {
                (Some("Object".to_owned()), name)
            }
            _ => (None, name),
        }
    }

    /// Those of built-ins too. One that the optimizer builds in place neither throws nor calls.
    fn all_sites(&self) -> impl Iterator<Item = Site> {
        self.walk().flat_map(|frame| match (frame.kind, &self.tier) {
            (FrameKind::Interpreter, _) => vec![self.frame_site(frame.base)],
            (FrameKind::Machine { .. }, Some(tier)) => tier.sites(self, frame),
            _ => {
                let callee = self.heap.memory.read(frame.base.wrapping_add_signed(frame::CALLEE));
                self.function_of(callee).map(|function| Site { function, offset: 0 }).into_iter().collect()
            }
        })
    }

    fn builtin_path(&self, function: FunctionId) -> Option<&'static str> {
        self.record(function).builtin.map(|builtin| builtin.path)
    }

    /// The built-ins' own helpers are left out, and so are those that only pass a call on.
    fn is_shown(&self, function: FunctionId) -> bool {
        const FORWARDING: [&str; 7] = [
            "",
            "bound",
            "Function.prototype.apply",
            "Function.prototype.call",
            "Reflect.apply",
            "Reflect.get",
            "Array",
        ];
        let is_public = |path: &str| !path.starts_with('$') && !FORWARDING.contains(&path);
        self.is_user_function(function) || self.builtin_path(function).is_some_and(is_public)
    }

    fn is_class_constructor(&self, function: FunctionId) -> bool {
        let kind = self.record(function).bytecode.as_ref().map(|bytecode| bytecode.kind);
        matches!(kind, Some(FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor))
    }

    fn constructs_at(&self, site: Site) -> bool {
        let bytecode = self.record(site.function).bytecode.as_ref();
        match bytecode.and_then(|bytecode| bytecode.instructions.get(site.offset as usize)) {
            Some(instruction) => matches!(instruction.opcode(), Opcode::Construct | Opcode::ConstructSpread),
            None => self.builtin_path(site.function) == Some("Reflect.construct"),
        }
    }

    fn is_global_function(&mut self, name: &str) -> bool {
        let global = self.intern(name).ok().and_then(|name| self.peek_own(self.realm.global, name));
        global.is_none_or(|global| self.is_callable(global))
    }
}
