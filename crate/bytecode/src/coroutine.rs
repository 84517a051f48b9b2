//! The record that keeps a generator or an async function while it is suspended.
//!
//! A *coroutine* is a context whose parent is the function. To resume it, the runtime fills in
//! [`MODE`] and [`SENT`], and calls the function with the coroutine in the place of new.target.

/// The number of the `Suspend` to go on from, or [`RUNNING`] or [`FINISHED`].
pub const POINT: u16 = 0;
/// The [`Mode`] of this resumption.
pub const MODE: u16 = 1;
/// What the `yield` or `await` gives, throws or returns.
pub const SENT: u16 = 2;
/// The promise of an async function, or the generator object.
pub const OWNER: u16 = 3;
/// The saved registers follow.
pub const FIRST_SAVED: u16 = 4;

pub const FINISHED: i32 = -1;
pub const RUNNING: i32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Next,
    Throw,
    Return,
}

/// The kinds of function that can be suspended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Resumable {
    Generator,
    Async,
    AsyncGenerator,
}

impl Resumable {
    pub fn of(is_async: bool, is_generator: bool) -> Option<Resumable> {
        match (is_async, is_generator) {
            (false, false) => None,
            (false, true) => Some(Resumable::Generator),
            (true, false) => Some(Resumable::Async),
            (true, true) => Some(Resumable::AsyncGenerator),
        }
    }

    pub const fn keywords(self) -> &'static str {
        match self {
            Resumable::Generator => "function*",
            Resumable::Async => "async function",
            Resumable::AsyncGenerator => "async function*",
        }
    }

    /// The name of the constructor of such functions.
    pub const fn class_name(self) -> &'static str {
        match self {
            Resumable::Generator => "GeneratorFunction",
            Resumable::Async => "AsyncFunction",
            Resumable::AsyncGenerator => "AsyncGeneratorFunction",
        }
    }
}
