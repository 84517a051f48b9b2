//! Runs hand-built graphs through the code generator and the emulator.

mod builder;
mod calls;
mod guest;
mod listings;
mod numbers;
mod objdump;
mod objects;
mod operator;
mod pressure;
mod tables;
