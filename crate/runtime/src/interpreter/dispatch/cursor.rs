//! The fast loop's state, and all of its unchecked accesses.
#![expect(unsafe_code, reason = "interpreter dispatch: checks here would cost as much as the operations")]

use crate::interpreter::Operation;
use crate::interpreter::frames::Stack;
use crate::interpreter::meter::Meter;
use crate::ledger::Ledger;
use crate::{Address, InstanceType, Value, Vm};
use bailout_heap::address_space::{FIRST_SIZE, STACK, cell};
use bailout_heap::layout::{SHAPE, frame, heap_number, shape};

/// It must stay in the host's registers, so all its methods are inlined and no closure captures it.
///
/// Two things hold from its making on. `frame` points into the stack, which has more room on both
/// sides than any register's offset. And `operation` points into the vm's operations, which do not
/// move while it lives: each function's last one jumps or returns, and its jumps stay inside it.
pub(super) struct Cursor<'vm> {
    pub vm: HeldVm<'vm>,
    memory: *mut u8,
    mask: u32,
    frame: *mut u8,
    operation: *mut Operation,
}

/// An allocation may move guest memory, so whatever could allocate goes through [`Cursor::with_vm`].
pub(super) struct HeldVm<'vm>(&'vm mut Vm);

impl std::ops::Deref for HeldVm<'_> {
    type Target = Vm;

    #[inline(always)]
    fn deref(&self) -> &Vm {
        self.0
    }
}

impl HeldVm<'_> {
    #[inline(always)]
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.0.meter
    }

    #[inline(always)]
    pub fn ledger(&mut self) -> &mut Ledger {
        &mut self.0.ledger
    }

    #[inline(always)]
    pub fn stack(&mut self) -> &mut Stack {
        &mut self.0.stack
    }
}

impl<'vm> Cursor<'vm> {
    #[inline(always)]
    pub fn new(vm: &'vm mut Vm, frame: Address) -> Option<Cursor<'vm>> {
        let ((memory, mask), operation) = (vm.heap.memory.extent(), vm.operations.as_mut_ptr());
        let mut cursor = Cursor { vm: HeldVm(vm), memory, mask, frame: memory, operation };
        let position = cursor.read(frame.wrapping_add_signed(frame::POSITION)).0;
        cursor.move_to(frame, position)?;
        Some(cursor)
    }

    /// The work must neither link a function nor run JavaScript.
    #[inline(always)]
    pub fn with_vm<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        let (frame, result) = (self.frame(), work(self.vm.0));
        (self.memory, self.mask) = self.vm.0.heap.memory.extent();
        self.frame = self.memory.wrapping_add(frame as usize);
        result
    }

    /// Both come from guest memory, so they are checked.
    #[inline(always)]
    pub fn move_to(&mut self, frame: Address, position: u32) -> Option<()> {
        if !STACK.contains(&frame) || !self.has_operation(position) {
            return None;
        }
        self.frame = self.memory.wrapping_add(frame as usize);
        self.operation = self.vm.0.operations.as_mut_ptr().wrapping_add(position as usize);
        Some(())
    }

    #[inline(always)]
    pub fn has_operation(&self, position: u32) -> bool {
        (position as usize) < self.vm.operations.len()
    }

    /// The distance is 1 for an operation that falls through, or one that its jump was linked with.
    #[inline(always)]
    pub fn advance(&mut self, distance: u32) -> Option<()> {
        self.operation = self.operation.wrapping_offset(distance.cast_signed() as isize);
        Some(())
    }

    #[inline(always)]
    pub fn frame(&self) -> Address {
        (self.frame.addr() - self.memory.addr()) as Address
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        (self.operation.addr() - self.vm.operations.as_ptr().addr()) / size_of::<Operation>()
    }

    #[inline(always)]
    pub fn operation(&self) -> &Operation {
        // SAFETY: see the type.
        unsafe { &*self.operation }
    }

    #[inline(always)]
    pub fn operation_mut(&mut self) -> &mut Operation {
        // SAFETY: see the type. The borrow keeps the vm's own access away.
        unsafe { &mut *self.operation }
    }

    /// The offset is a register's, or that of a word of the frame's header.
    #[inline(always)]
    pub fn get(&self, offset: i32) -> Value {
        // SAFETY: see the type.
        unsafe { (*self.frame.wrapping_offset(offset as isize).cast::<Unaligned<Value>>()).0 }
    }

    #[inline(always)]
    pub fn set(&mut self, offset: i32, value: Value) {
        // SAFETY: see the type.
        unsafe { (*self.frame.wrapping_offset(offset as isize).cast::<Unaligned<Value>>()).0 = value }
    }

    #[inline(always)]
    pub fn load<T: Plain>(&self, address: Address) -> T {
        // SAFETY: the masked address and the padding after it are inside guest memory, and any bits are a `T`.
        unsafe { (*self.memory.wrapping_add((address & self.mask) as usize).cast::<Unaligned<T>>()).0 }
    }

    #[inline(always)]
    pub fn write<T: Plain>(&mut self, address: Address, value: T) {
        // SAFETY: as for `load`.
        unsafe {
            (*self.memory.wrapping_add((address & self.mask) as usize).cast::<Unaligned<T>>()).0 = value
        }
    }

    /// A word that lies below the heap. Its mask is a constant, which a constant address does not need.
    #[inline(always)]
    pub fn cell(&mut self, address: Address) -> &mut u32 {
        // SAFETY: the masked address is aligned and inside guest memory, and the borrow keeps others away.
        unsafe { &mut *self.memory.wrapping_add((address & (FIRST_SIZE - 4)) as usize).cast() }
    }

    #[inline(always)]
    pub fn read(&self, address: Address) -> Value {
        self.load(address)
    }

    #[inline(always)]
    pub fn field(&self, object: Value, offset: u32) -> Value {
        self.read(object.field(offset))
    }

    #[inline(always)]
    pub fn has_shape(&self, value: Value, shape: Value) -> bool {
        !value.is_smi() && self.field(value, SHAPE) == shape
    }

    #[inline(always)]
    pub fn type_is_at_least(&self, value: Value, least: InstanceType) -> bool {
        !value.is_smi()
            && self.load::<u8>(self.field(value, SHAPE).field(shape::INSTANCE_TYPE)) >= least as u8
    }

    #[inline(always)]
    pub fn number(&self, value: Value) -> Option<f64> {
        match value.as_smi() {
            Some(integer) => Some(integer.into()),
            None if self.field(value, SHAPE) == Value::HEAP_NUMBER_SHAPE => {
                Some(self.load(value.field(heap_number::VALUE)))
            }
            None => None,
        }
    }

    /// Takes an aligned size from the current span, as machine code does, and stores the shape.
    #[inline(always)]
    pub fn allocate(&mut self, shape: Value, size: u32) -> Option<Value> {
        let top = *self.cell(cell::ALLOCATION_TOP);
        let end = top.wrapping_add(size);
        let object = if end <= *self.cell(cell::ALLOCATION_LIMIT) {
            *self.cell(cell::ALLOCATION_TOP) = end;
            Value::object_at(top)
        } else {
            self.with_vm(|vm| vm.heap.allocate(size)).ok()?
        };
        self.write(object.field(SHAPE), shape);
        Some(object)
    }

    #[inline(always)]
    pub fn tag(&mut self, number: f64) -> Option<Value> {
        if let Some(smi) = Value::exact_smi(number) {
            return Some(smi);
        }
        self.new_heap_number(number)
    }

    #[inline(always)]
    pub fn new_heap_number(&mut self, number: f64) -> Option<Value> {
        let boxed = self.allocate(Value::HEAP_NUMBER_SHAPE, heap_number::SIZE)?;
        self.write(boxed.field(heap_number::VALUE), number);
        Some(boxed)
    }

    #[inline(always)]
    pub fn first(&self) -> Value {
        self.get(self.operation().first)
    }

    #[inline(always)]
    pub fn second(&self) -> Value {
        self.get(self.operation().second)
    }

    #[inline(always)]
    pub fn third(&self) -> Value {
        self.get(i32::from(self.operation().third) * 4)
    }

    /// Stores the result and goes on.
    #[inline(always)]
    pub fn finish(&mut self, value: Value) -> Option<()> {
        self.set(self.operation().result, value);
        self.advance(1)
    }
}

#[repr(C, packed)]
struct Unaligned<T>(T);

/// At most 8 bytes, of which every pattern is a value. Both hosts are little-endian, like the guest.
pub(super) trait Plain: Copy {}

impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for u32 {}
impl Plain for i32 {}
impl Plain for f64 {}
impl Plain for Value {}
