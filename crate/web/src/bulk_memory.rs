//! Stand-ins for `memory.copy` and `memory.fill`, which the build calls in their place.
//!
//! In V8 each of those instructions is a call out of wasm, and nearly all of the engine's are of a few bytes.

#![expect(unsafe_code, reason = "they stand in for instructions")]

use std::arch::wasm32::{u8x16_splat, v128};

/// # Safety
///
/// As for [`std::ptr::copy`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn copy_bytes(to: *mut u8, from: *const u8, length: usize) {
    // SAFETY: each arm touches the first `length` bytes alone.
    unsafe {
        if length <= 16 {
            match length {
                8.. => copy_ends::<u64>(to, from, length),
                4.. => copy_ends::<u32>(to, from, length),
                2.. => copy_ends::<u16>(to, from, length),
                1 => to.write(from.read()),
                0 => {}
            }
        } else {
            match length {
                ..=32 => copy_ends::<v128>(to, from, length),
                ..=64 => copy_ends::<Twice<v128>>(to, from, length),
                ..=128 => copy_ends::<Twice<Twice<v128>>>(to, from, length),
                _ => std::ptr::copy(from, to, length),
            }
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
            4..8 => write_ends(to, word, word, length),
            8..16 => write_ends(to, (word, word), (word, word), length),
            16..32 => write_ends(to, vector, vector, length),
            32..=64 => write_ends(to, (vector, vector), (vector, vector), length),
            _ => to.write_bytes(byte as u8, length),
        }
    }
}

type Twice<T> = (T, T);

/// For a length of one to two times the size of `T`. It reads all before it writes, so the ranges may overlap.
#[inline(always)]
unsafe fn copy_ends<T>(to: *mut u8, from: *const u8, length: usize) {
    let read = |offset| unsafe { from.add(offset).cast::<T>().read_unaligned() };
    unsafe { write_ends(to, read(0), read(length - size_of::<T>()), length) }
}

#[inline(always)]
unsafe fn write_ends<T>(to: *mut u8, first: T, last: T, length: usize) {
    unsafe {
        to.cast::<T>().write_unaligned(first);
        to.add(length - size_of::<T>()).cast::<T>().write_unaligned(last);
    }
}
