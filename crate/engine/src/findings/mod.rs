//! Finds the cost that a program could avoid, and says so in words.
//!
//! Each file knows one family of causes, and writes a `Draft` for each instruction that pays for one.
//! `ranking` joins the drafts that have the same cause, and keeps those that matter.

mod access;
mod accesses;
mod calls;
mod dictionaries;
mod draft;
mod elements;
mod exceptions;
mod memory;
mod operators;
mod ranking;
mod shapes;
mod tiering;
mod unoptimized;

pub use draft::Evidence;
pub use ranking::add_findings;
