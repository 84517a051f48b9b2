//! Fast paths for the common forms.
//!
//! [`Machine::execute`] branches on the operation and then on each operand. A shortcut is that
//! same function inlined with a constant form, so that one jump replaces all of those branches and
//! no instruction is described twice.

use super::Step;
use super::execute::{Machine, Next};
use crate::instruction::{Form, Operation, Place};

macro_rules! shortcuts {
    ($($name:ident: $operation:ident, $target:ident, $source:ident;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Shortcut {
            None,
            $($name,)*
        }

        impl Shortcut {
            pub fn of(form: Form) -> Shortcut {
                match (form.operation, form.target, form.source) {
                    $((Operation::$operation, Place::$target, Place::$source) => Shortcut::$name,)*
                    _ => Shortcut::None,
                }
            }
        }

        impl Machine<'_> {
            #[inline(always)]
            pub fn execute_by_shortcut(&mut self, step: &Step) -> Next {
                match step.shortcut {
                    Shortcut::None => Machine { cpu: self.cpu, memory: self.memory.reborrow() }.execute_any(step),
                    $(Shortcut::$name => self.execute(
                        Form { operation: Operation::$operation, target: Place::$target, source: Place::$source },
                        step,
                    ),)*
                }
            }
        }
    };
}

shortcuts! {
    MoveRegisterRegister: Move, Gpr32, Gpr32;
    MoveRegisterMemory: Move, Gpr32, Memory32;
    MoveRegisterImmediate: Move, Gpr32, Immediate;
    MoveMemoryRegister: Move, Memory32, Gpr32;
    MoveMemoryImmediate: Move, Memory32, Immediate;
    MoveXmmXmm: Move, Xmm, Xmm;
    MoveXmmMemory: Move, Xmm, Memory64;
    MoveMemoryXmm: Move, Memory64, Xmm;
    MoveRegisterMemoryByte: Move, Gpr32, Memory8;
    MoveRegisterMemoryWord: Move, Gpr32, Memory16;
    MoveRegisterByte: Move, Gpr32, Gpr8;
    SetIfByte: SetIf, Gpr8, Absent;
    LoadAddressRegisterMemory: LoadAddress, Gpr32, Memory32;
    PushRegister: Push, Absent, Gpr32;
    PushMemory: Push, Absent, Memory32;
    PushImmediate: Push, Absent, Immediate;
    PopRegister: Pop, Gpr32, Absent;
    Leave: Leave, Absent, Absent;
    AddRegisterRegister: Add, Gpr32, Gpr32;
    AddRegisterImmediate: Add, Gpr32, Immediate;
    AddRegisterMemory: Add, Gpr32, Memory32;
    AddMemoryImmediate: Add, Memory32, Immediate;
    SubtractRegisterRegister: Subtract, Gpr32, Gpr32;
    SubtractRegisterImmediate: Subtract, Gpr32, Immediate;
    SubtractRegisterMemory: Subtract, Gpr32, Memory32;
    SubtractMemoryImmediate: Subtract, Memory32, Immediate;
    CompareRegisterRegister: Compare, Gpr32, Gpr32;
    CompareRegisterImmediate: Compare, Gpr32, Immediate;
    CompareRegisterMemory: Compare, Gpr32, Memory32;
    CompareMemoryRegister: Compare, Memory32, Gpr32;
    CompareMemoryImmediate: Compare, Memory32, Immediate;
    CompareMemoryByteImmediate: Compare, Memory8, Immediate;
    AndRegisterRegister: And, Gpr32, Gpr32;
    AndRegisterImmediate: And, Gpr32, Immediate;
    OrRegisterRegister: Or, Gpr32, Gpr32;
    OrRegisterImmediate: Or, Gpr32, Immediate;
    XorRegisterRegister: Xor, Gpr32, Gpr32;
    XorRegisterImmediate: Xor, Gpr32, Immediate;
    TestRegisterRegister: Test, Gpr32, Gpr32;
    TestRegisterImmediate: Test, Gpr32, Immediate;
    TestByteImmediate: Test, Gpr8, Immediate;
    TestMemoryImmediate: Test, Memory32, Immediate;
    TestMemoryByteImmediate: Test, Memory8, Immediate;
    MultiplyRegisterRegister: Multiply, Gpr32, Gpr32;
    MultiplyRegisterMemory: Multiply, Gpr32, Memory32;
    MultiplyByImmediateRegisterRegister: MultiplyByImmediate, Gpr32, Gpr32;
    ShiftLeftRegisterImmediate: ShiftLeft, Gpr32, Immediate;
    ShiftRightRegisterImmediate: ShiftRight, Gpr32, Immediate;
    ShiftRightSignedRegisterImmediate: ShiftRightSigned, Gpr32, Immediate;
    JumpImmediate: Jump, Absent, Immediate;
    JumpIfImmediate: JumpIf, Absent, Immediate;
    CallImmediate: Call, Absent, Immediate;
    CallMemory: Call, Absent, Memory32;
    CallRegister: Call, Absent, Gpr32;
    Return: Return, Absent, Absent;
    FloatAddXmmXmm: FloatAdd, Xmm, Xmm;
    FloatAddXmmMemory: FloatAdd, Xmm, Memory64;
    FloatSubtractXmmXmm: FloatSubtract, Xmm, Xmm;
    FloatSubtractXmmMemory: FloatSubtract, Xmm, Memory64;
    FloatMultiplyXmmXmm: FloatMultiply, Xmm, Xmm;
    FloatMultiplyXmmMemory: FloatMultiply, Xmm, Memory64;
    FloatDivideXmmXmm: FloatDivide, Xmm, Xmm;
    FloatCompareXmmXmm: FloatCompare, Xmm, Xmm;
    FloatCompareXmmMemory: FloatCompare, Xmm, Memory64;
    PackedXorXmmXmm: PackedXor, Xmm, Xmm;
    IntegerToFloatXmmRegister: IntegerToFloat, Xmm, Gpr32;
    FloatToIntegerTruncatedRegisterXmm: FloatToIntegerTruncated, Gpr32, Xmm;
}
