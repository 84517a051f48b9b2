//! Stand-ins for `memory.copy` and `memory.fill`, which the build calls in their place.
//!
//! In V8 each of those instructions is a call out of wasm, and nearly all of the engine's are of a few bytes.
//! These must not use the stack in memory: a function that calls nothing keeps its frame below the stack pointer.

#![expect(unsafe_code, reason = "they stand in for instructions")]

use std::arch::wasm32::{u8x16_splat, v128};

/// Copies a word from each offset. It reads all before it writes any, so the ranges may overlap.
macro_rules! copy_words {
    ($to:ident, $from:ident, $word:ty: $($name:ident $offset:expr),+) => {{
        $(let $name = $from.add($offset).cast::<$word>().read_unaligned();)+
        $($to.add($offset).cast::<$word>().write_unaligned($name);)+
    }};
}

macro_rules! write_words {
    ($to:ident, $word:ty = $value:expr; $($offset:expr),+) => {{
        $($to.add($offset).cast::<$word>().write_unaligned($value);)+
    }};
}

/// # Safety
///
/// As for [`std::ptr::copy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn copy_bytes(to: *mut u8, from: *const u8, length: usize) {
    // SAFETY: each arm touches the first `length` bytes alone.
    unsafe {
        if length <= 16 {
            match length {
                8.. => copy_words!(to, from, u64: first 0, last length - 8),
                4.. => copy_words!(to, from, u32: first 0, last length - 4),
                1.. => copy_words!(to, from, u8: first 0, middle length / 2, last length - 1),
                0 => {}
            }
        } else if length <= 32 {
            copy_words!(to, from, v128: first 0, last length - 16)
        } else if length <= 64 {
            copy_words!(to, from, v128: a 0, b 16, y length - 32, z length - 16)
        } else if length <= 128 {
            copy_words!(to, from, v128: a 0, b 16, c 32, d 48, w length - 64, x length - 48, y length - 32, z length - 16)
        } else {
            std::ptr::copy(from, to, length)
        }
    }
}

/// # Safety
///
/// As for [`std::ptr::write_bytes`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fill_bytes(to: *mut u8, byte: u32, length: usize) {
    let (word, vector) = (u32::from(byte as u8) * 0x0101_0101, u8x16_splat(byte as u8));
    // SAFETY: each arm touches the first `length` bytes alone.
    unsafe {
        match length {
            4..8 => write_words!(to, u32 = word; 0, length - 4),
            8..16 => write_words!(to, u32 = word; 0, 4, length - 8, length - 4),
            16..32 => write_words!(to, v128 = vector; 0, length - 16),
            32..=64 => write_words!(to, v128 = vector; 0, 16, length - 32, length - 16),
            _ => to.write_bytes(byte as u8, length),
        }
    }
}
