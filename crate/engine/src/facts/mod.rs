//! What is known about a guard and its failure, before any of it is put into words.
//!
//! A reason alone says too little: "lost precision" is a quotient with a remainder, a number past a
//! Smi's 31 bits, or an unsigned one past 2³¹. So `bets` reads from the graph what each guard tests,
//! `readings` adds the values of a failure, and `wording` says nothing that is not among these facts.

pub mod bets;
pub mod readings;
pub mod remedy;
pub mod shapes;
mod values;
