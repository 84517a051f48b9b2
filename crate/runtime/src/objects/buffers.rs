//! Array buffers, which can be resized or detached under the typed arrays that look at them.
//!
//! A typed array holds its length and the address of its elements itself, so that an access needs
//! no look at the buffer. When a buffer changes, those words are rewritten in all its arrays.

use crate::speculation::Assumption;
use crate::{Address, InstanceType, Result, Value, Vm};
use bailout_heap::Heap;
use bailout_heap::address_space::HEAP;
use bailout_heap::layout::{fixed_array, object, typed_array};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const ROOM: u64 = (HEAP.end - HEAP.start) as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferState {
    Fixed,
    /// Its backing store may be longer than `length`.
    Resizable {
        length: u32,
        max_length: u64,
    },
    Detached,
}

/// The part of a buffer that a typed array or a `DataView` was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// In bytes.
    pub offset: u32,
    /// In elements. `None` follows the end of the buffer.
    pub length: Option<u32>,
}

/// Both tables are weak.
#[derive(Default)]
pub(crate) struct Buffers {
    /// Of those that are not fixed.
    states: FxHashMap<Value, BufferState>,
    /// By buffer, then by typed array.
    views: BTreeMap<(Value, Value), Window>,
}

impl Buffers {
    pub fn sweep(&mut self, heap: &Heap) {
        self.states.retain(|&buffer, _| heap.survived(buffer));
        self.views.retain(|&(_, view), _| heap.survived(view));
    }
}

impl Vm {
    pub fn new_array_buffer(&mut self, prototype: Value, byte_length: u64) -> Result<Value> {
        let bytes = self.new_bytes(byte_length)?;
        self.new_instance(InstanceType::ArrayBuffer, prototype, bytes)
    }

    pub fn new_resizable_buffer(&mut self, prototype: Value, length: u64, max_length: u64) -> Result<Value> {
        let buffer = self.new_array_buffer(prototype, length)?;
        self.buffers.states.insert(buffer, BufferState::Resizable { length: length as u32, max_length });
        Ok(buffer)
    }

    pub fn buffer_state(&self, buffer: Value) -> BufferState {
        self.buffers.states.get(&buffer).copied().unwrap_or(BufferState::Fixed)
    }

    pub fn is_resizable(&self, buffer: Value) -> bool {
        matches!(self.buffer_state(buffer), BufferState::Resizable { .. })
    }

    pub fn buffer_bytes(&self, buffer: Value) -> &[u8] {
        self.heap.memory.bytes(self.buffer_start(buffer), self.byte_length(buffer))
    }

    pub fn buffer_bytes_mut(&mut self, buffer: Value) -> &mut [u8] {
        self.heap.memory.bytes_mut(self.buffer_start(buffer), self.byte_length(buffer))
    }

    /// How many elements the window has now, or `None` if the buffer no longer covers it.
    pub fn window_length(&self, buffer: Value, window: Window, element_size: u32) -> Option<u32> {
        let room = self.byte_length(buffer).checked_sub(window.offset)? / element_size;
        let length = window.length.unwrap_or(room);
        (length <= room && self.buffer_state(buffer) != BufferState::Detached).then_some(length)
    }

    pub fn window_of(&self, array: Value) -> Option<Window> {
        self.buffers.views.get(&(self.typed_array(array)?.buffer, array)).copied()
    }

    /// Whether a typed array's buffer is detached, or has become too short for it.
    pub fn has_lost_its_bytes(&self, array: Value) -> bool {
        let Some(typed) = self.typed_array(array).filter(|typed| typed.length == 0) else { return false };
        let length = |window| self.window_length(typed.buffer, window, typed.kind.element_size());
        self.window_of(array).and_then(length).is_none()
    }

    pub fn detach_buffer(&mut self, buffer: Value) -> Result<()> {
        let nothing = self.new_bytes(0)?;
        self.heap.set_field(buffer, object::INTERNAL, nothing);
        self.change_buffer(buffer, BufferState::Detached, "detached")
    }

    /// The backing store doubles, so that growing in small steps does not copy it each time.
    pub fn resize_buffer(&mut self, buffer: Value, length: u64, max_length: u64) -> Result<()> {
        let (old_length, old_start) = (self.byte_length(buffer), self.buffer_start(buffer));
        let capacity = u64::from(self.heap.capacity(self.heap.field(buffer, object::INTERNAL)));
        if length > capacity {
            let bytes = self.new_bytes((2 * capacity).min(max_length).min(ROOM / 4).max(length))?;
            self.heap.set_field(buffer, object::INTERNAL, bytes);
            self.heap.memory.copy(old_start, self.buffer_start(buffer), old_length);
        } else if let Some(cut) = self.buffer_bytes_mut(buffer).get_mut(length as usize..) {
            cut.fill(0);
        }
        self.change_buffer(buffer, BufferState::Resizable { length: length as u32, max_length }, "resized")
    }

    pub(super) fn add_view(&mut self, buffer: Value, array: Value, window: Window) {
        self.buffers.views.insert((buffer, array), window);
        self.fit_view(buffer, array, window);
    }

    #[inline]
    pub(super) fn buffer_start(&self, buffer: Value) -> Address {
        self.heap.field(buffer, object::INTERNAL).field(fixed_array::ITEMS)
    }

    fn byte_length(&self, buffer: Value) -> u32 {
        match self.buffer_state(buffer) {
            BufferState::Resizable { length, .. } => length,
            BufferState::Fixed | BufferState::Detached => {
                self.heap.capacity(self.heap.field(buffer, object::INTERNAL))
            }
        }
    }

    fn new_bytes(&mut self, length: u64) -> Result<Value> {
        if length >= ROOM {
            return Err(self.range_error("Array buffer allocation failed"));
        }
        self.make(|heap| heap.new_store(Value::BYTES_SHAPE, length as u32))
    }

    fn change_buffer(&mut self, buffer: Value, state: BufferState, change: &str) -> Result<()> {
        self.buffers.states.insert(buffer, state);
        let views = self.buffers.views.range((buffer, Value(0))..=(buffer, Value(u32::MAX)));
        let views: Vec<(Value, Window)> = views.map(|(&(_, array), &window)| (array, window)).collect();
        views.iter().for_each(|&(array, window)| self.fit_view(buffer, array, window));
        self.end_assumption(Assumption::FixedBuffers, &|_| format!("an ArrayBuffer was {change}"));
        self.poll_for_pass(views.len() as u32)
    }

    fn fit_view(&mut self, buffer: Value, array: Value, window: Window) {
        let length = self.window_length(buffer, window, self.elements_kind(array).element_size());
        let data = self.buffer_start(buffer).wrapping_add(window.offset);
        self.heap.set_field(array, typed_array::LENGTH, Value::smi(length.unwrap_or(0) as i32));
        self.heap.memory.write_u32(array.field(typed_array::DATA), data);
    }
}
