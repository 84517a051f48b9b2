//! An ia32 emulator: a stepper and a translator to wasm.
