//! Guest memory access. Addresses wrap, so that even wrong code stays inside.
#![expect(unsafe_code, reason = "the mask makes a bounds check on every access redundant")]

/// Bytes after the last address, for a wide access that starts just before the end.
pub const PADDING: usize = 16;

pub(crate) struct Memory<'a> {
    /// Invariant: longer than `mask + PADDING`.
    bytes: &'a mut [u8],
    mask: u32,
}

impl<'a> Memory<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a mut [u8]) -> Self {
        assert!(bytes.len() > PADDING, "guest memory is a power of two of bytes, plus padding");
        let size = 1_usize << (bytes.len() - PADDING).ilog2();
        Memory { bytes, mask: (size - 1) as u32 }
    }

    /// The address in the wasm memory, and the mask.
    #[cfg(target_arch = "wasm32")]
    #[inline(always)]
    pub fn extent(&self) -> (u32, u32) {
        (self.bytes.as_ptr().expose_provenance() as u32, self.mask)
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Memory<'_> {
        Memory { bytes: self.bytes, mask: self.mask }
    }

    #[inline(always)]
    pub fn read<const N: usize>(&self, address: u32) -> [u8; N] {
        const { assert!(N <= PADDING) };
        // SAFETY: the masked address plus the padding is inside `bytes`.
        unsafe { self.bytes.as_ptr().add((address & self.mask) as usize).cast::<[u8; N]>().read() }
    }

    #[inline(always)]
    pub fn write<const N: usize>(&mut self, address: u32, value: [u8; N]) {
        const { assert!(N <= PADDING) };
        // SAFETY: as in `read`.
        unsafe { self.bytes.as_mut_ptr().add((address & self.mask) as usize).cast::<[u8; N]>().write(value) }
    }
}
