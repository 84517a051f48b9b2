//! The globals of Node that Bailout leaves out.
//!
//! They do not exist, so a library that asks `typeof Buffer` takes its portable path. A program that
//! uses one without asking ends with a refusal that names it, where another name is a ReferenceError.

const GLOBALS: &str = "AbortController AbortSignal Atomics Blob BroadcastChannel Buffer ByteLengthQueuingStrategy \
    CompressionStream CountQueuingStrategy Crypto CryptoKey CustomEvent DOMException DecompressionStream Event \
    EventTarget File FormData Headers Intl MessageChannel MessageEvent MessagePort PerformanceObserver \
    ReadableStream Request Response SharedArrayBuffer SubtleCrypto TextDecoderStream TextEncoderStream \
    TransformStream URL URLSearchParams WebAssembly WritableStream crypto fetch";

pub fn is_left_out_global(name: &str) -> bool {
    GLOBALS.split(' ').any(|global| global == name)
}
