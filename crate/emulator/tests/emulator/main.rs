//! These run natively, where they test the stepper, and in wasm, where they also test the translator.

#[cfg(target_arch = "wasm32")]
mod agreement;
mod generate;
mod guest;
#[cfg(not(target_arch = "wasm32"))]
mod real_cpu;
mod running;
