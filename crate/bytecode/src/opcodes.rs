//! The opcode table: the bytecode's manual.
//!
//! An instruction writes at most one register, and the frame has no state besides its registers
//! (the scope chain is in one of them). So a deopt can resume before any instruction, or after any
//! call by storing the result. Whatever has no fast path in optimized code is an [`Intrinsic`].
//!
//! Control flow is structured. Only `Jump` goes backward, only to a `LoopHeader`, and a loop is
//! entered only through its header. Handlers lie after the code that they cover.

use crate::Intrinsic;
use crate::operand::{
    ConstantIndex, Destination, FunctionIndex, Inputs, Offset, Operand, Reference, Register, Registers,
    Target, TypeName,
};
use std::fmt;

macro_rules! opcodes {
    ($(#[doc = $doc:literal] $name:ident { $($field:ident: $kind:ty),* },)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Instruction {
            $(#[doc = $doc] $name { $($field: $kind),* },)*
        }

        /// An instruction without its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
        pub enum Opcode {
            $(#[doc = $doc] $name,)*
        }

        impl Opcode {
            pub fn description(self) -> &'static str {
                match self {
                    $(Opcode::$name => $doc.trim_ascii(),)*
                }
            }
        }

        impl Instruction {
            pub fn opcode(&self) -> Opcode {
                match self {
                    $(Instruction::$name { .. } => Opcode::$name,)*
                }
            }

            pub fn output(&self) -> Option<Register> {
                match self {
                    $(Instruction::$name { $($field),* } => None$(.or($field.output()))*,)*
                }
            }

            pub fn jump_target(&self) -> Option<Offset> {
                match self {
                    $(Instruction::$name { $($field),* } => None$(.or($field.target()))*,)*
                }
            }

            fn each_operand(&self, visit: &mut dyn FnMut(&dyn Operand)) {
                match self {
                    $(Instruction::$name { $($field),* } => { $(visit($field);)* })*
                }
            }
        }
    };
}

opcodes! {
    /// Copies one register to another.
    Move { result: Destination, value: Register },
    /// Loads a small integer.
    LoadSmi { result: Destination, value: i32 },
    /// Loads a string, or a number that is not a small integer.
    LoadConstant { result: Destination, constant: ConstantIndex },
    /// Loads undefined.
    LoadUndefined { result: Destination },
    /// Loads null.
    LoadNull { result: Destination },
    /// Loads true or false.
    LoadBoolean { result: Destination, value: bool },
    /// Loads the hole, which marks a variable that is not initialized yet.
    LoadHole { result: Destination },

    /// Loads the function that is running.
    LoadCallee { result: Destination },
    /// Loads new.target: undefined in a plain call, and the coroutine when a function resumes. It can only be a function's first instruction.
    LoadNewTarget { result: Destination },
    /// Turns the receiver of a sloppy function into an object: the global one for null and undefined.
    ConvertReceiver { result: Destination, value: Register },
    /// Makes an arguments object that holds a copy of the arguments. It comes before any write to a parameter.
    CreateArguments { result: Destination },
    /// Makes an array of the arguments from the given index on.
    CreateRest { result: Destination, start: u16 },

    /// Loads the context that the running function closed over.
    LoadContext { result: Destination },
    /// Makes a context, the heap record for variables that closures capture. Its slots hold the hole.
    CreateContext { result: Destination, parent: Register, slots: u16 },
    /// Reads a captured variable, `depth` contexts up the chain. An immutable one is assigned only once.
    GetScoped { result: Destination, context: Register, depth: u16, slot: u16, immutable: bool },
    /// Writes a captured variable, `depth` contexts up the chain.
    SetScoped { context: Register, depth: u16, slot: u16, value: Register },
    /// Makes a function object that closes over a context.
    CreateClosure { result: Destination, context: Register, function: FunctionIndex },
    /// Throws a ReferenceError if a variable is used before its declaration has run.
    ThrowIfHole { value: Register, name: ConstantIndex },
    /// Reads a global variable. A missing one is an error, except under typeof.
    GetGlobal { result: Destination, name: ConstantIndex, inside_typeof: bool },
    /// Assigns to a global variable.
    SetGlobal { name: ConstantIndex, value: Register },
    /// Gives a top-level let, const or class its first value.
    InitializeGlobal { name: ConstantIndex, value: Register },

    /// Adds numbers or joins strings.
    Add { result: Destination, left: Register, right: Register },
    /// Subtracts.
    Subtract { result: Destination, left: Register, right: Register },
    /// Multiplies.
    Multiply { result: Destination, left: Register, right: Register },
    /// Divides.
    Divide { result: Destination, left: Register, right: Register },
    /// Takes the remainder, which has the sign of the dividend.
    Modulus { result: Destination, left: Register, right: Register },
    /// Raises to a power.
    Exponentiate { result: Destination, left: Register, right: Register },
    /// Bitwise and of two int32s.
    BitwiseAnd { result: Destination, left: Register, right: Register },
    /// Bitwise or of two int32s.
    BitwiseOr { result: Destination, left: Register, right: Register },
    /// Bitwise exclusive or of two int32s.
    BitwiseXor { result: Destination, left: Register, right: Register },
    /// Shifts left by the count modulo 32.
    ShiftLeft { result: Destination, left: Register, right: Register },
    /// Shifts right by the count modulo 32, keeping the sign.
    ShiftRight { result: Destination, left: Register, right: Register },
    /// Shifts right by the count modulo 32, filling with zeros. The result is a uint32.
    ShiftRightLogical { result: Destination, left: Register, right: Register },
    /// Changes the sign.
    Negate { result: Destination, value: Register },
    /// Flips the bits of an int32.
    BitwiseNot { result: Destination, value: Register },
    /// Converts to a number and adds 1.
    Increment { result: Destination, value: Register },
    /// Converts to a number and subtracts 1.
    Decrement { result: Destination, value: Register },
    /// Converts to a number.
    ToNumber { result: Destination, value: Register },
    /// Converts to a number, unless it is a BigInt.
    ToNumeric { result: Destination, value: Register },
    /// Converts to a string, as a template does.
    ToString { result: Destination, value: Register },
    /// Gives true for a falsy value and false for a truthy one.
    LogicalNot { result: Destination, value: Register },
    /// Gives the name of a value's type.
    TypeOf { result: Destination, value: Register },

    /// Compares with ==, which may convert its operands.
    Equal { result: Destination, left: Register, right: Register },
    /// Compares with ===.
    StrictEqual { result: Destination, left: Register, right: Register },
    /// Compares with <.
    LessThan { result: Destination, left: Register, right: Register },
    /// Compares with <=.
    LessThanOrEqual { result: Destination, left: Register, right: Register },
    /// Compares with >.
    GreaterThan { result: Destination, left: Register, right: Register },
    /// Compares with >=.
    GreaterThanOrEqual { result: Destination, left: Register, right: Register },
    /// Tests whether typeof would give this name.
    TestTypeOf { result: Destination, value: Register, name: TypeName },
    /// Tests for undefined.
    TestUndefined { result: Destination, value: Register },
    /// Tests for null.
    TestNull { result: Destination, value: Register },
    /// Tests for null or undefined.
    TestNullish { result: Destination, value: Register },
    /// Tests for an object or a function.
    TestReceiver { result: Destination, value: Register },
    /// Tests for an array whose iterator nobody has replaced, so that an index can stand for the iterator.
    TestPlainArray { result: Destination, value: Register },
    /// The instanceof operator.
    InstanceOf { result: Destination, value: Register, constructor: Register },

    /// Makes an empty object with room for the properties of a literal.
    CreateObject { result: Destination, capacity: u16 },
    /// Makes an array of the given values. The hole stands for an elision.
    CreateArray { result: Destination, values: Registers },
    /// Reads a property by name, through an inline cache.
    GetNamed { result: Destination, object: Register, name: ConstantIndex },
    /// Assigns to a property by name, through an inline cache.
    SetNamed { object: Register, name: ConstantIndex, value: Register },
    /// Defines an own property of a literal or a class instance, whatever its prototypes have.
    DefineNamed { object: Register, name: ConstantIndex, value: Register },
    /// Reads an element, a computed property or a private member, through an inline cache.
    GetKeyed { result: Destination, object: Register, key: Register },
    /// Assigns to an element, a computed property or a private member, through an inline cache.
    SetKeyed { object: Register, key: Register, value: Register },
    /// Defines an own element, computed property or private field.
    DefineKeyed { object: Register, key: Register, value: Register },
    /// Loads an object's prototype, where super looks.
    GetPrototype { result: Destination, object: Register },
    /// Reads super.name: looks the name up from `start`, and gives a getter `receiver` as this.
    GetSuperNamed { result: Destination, start: Register, receiver: Register, name: ConstantIndex },

    /// Calls a function with undefined as this.
    Call { result: Destination, callee: Register, arguments: Registers },
    /// Calls a function with a receiver.
    CallMethod { result: Destination, callee: Register, receiver: Register, arguments: Registers },
    /// Calls a function with the elements of an array as its arguments.
    CallSpread { result: Destination, callee: Register, receiver: Register, array: Register },
    /// Starts a new: makes the object for a base constructor, or gives the hole if the callee makes its own.
    CreateThis { result: Destination, callee: Register, new_target: Register },
    /// Calls a constructor with the receiver from CreateThis.
    Construct { result: Destination, callee: Register, receiver: Register, new_target: Register, arguments: Registers },
    /// Calls a constructor with the elements of an array as its arguments.
    ConstructSpread { result: Destination, callee: Register, receiver: Register, new_target: Register, array: Register },
    /// Ends a new: gives what the constructor returned if that is an object, and otherwise the receiver.
    ConstructResult { result: Destination, returned: Register, receiver: Register },
    /// Asks the runtime for an operation that has no instruction of its own.
    CallIntrinsic { result: Destination, intrinsic: Intrinsic, arguments: Registers },

    /// Writes a slot of a coroutine, the record that keeps a generator or an async function while it waits.
    SaveRegister { coroutine: Register, slot: u16, value: Register },
    /// Reads a slot of a coroutine.
    RestoreRegister { result: Destination, coroutine: Register, slot: u16 },
    /// Returns a value to the caller, and notes in the coroutine that the function is to resume after this point.
    Suspend { value: Register, coroutine: Register, point: i32 },
    /// Tests where or how a coroutine resumes. The value is always a small integer, so this needs no feedback.
    TestAtMost { result: Destination, value: Register, limit: i32 },
    /// Makes the `{ value, done }` that a generator gives.
    CreateIteratorResult { result: Destination, value: Register, done: bool },

    /// Starts each iteration of the loop whose last back edge is at `end`: counts a tick, and may enter optimized code.
    LoopHeader { end: u32 },
    /// Jumps.
    Jump { target: Target },
    /// Jumps if the value is truthy.
    JumpIfTrue { condition: Register, target: Target },
    /// Jumps if the value is falsy.
    JumpIfFalse { condition: Register, target: Target },
    /// Starts an exception handler: loads what was thrown.
    Catch { result: Destination },
    /// Throws a value.
    Throw { value: Register },
    /// Throws on what a handler has caught, as from the place where it was first thrown.
    Rethrow { value: Register },
    /// Returns a value to the caller.
    Return { value: Register },
}

impl Instruction {
    /// The registers that the instruction reads, in the order of its operands.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::new();
        self.each_operand(&mut |operand| operand.add_inputs(&mut inputs));
        inputs
    }

    pub(crate) fn target_mut(&mut self) -> Option<&mut Target> {
        match self {
            Instruction::Jump { target }
            | Instruction::JumpIfTrue { target, .. }
            | Instruction::JumpIfFalse { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn falls_through(&self) -> bool {
        !matches!(self.opcode(), Opcode::Jump | Opcode::Throw | Opcode::Rethrow | Opcode::Return)
    }

    /// Prints the instruction as `Display` does, but lets the caller word its constants and functions.
    pub(crate) fn text(&self, name: &dyn Fn(Reference) -> Option<String>) -> String {
        let mut operands = Vec::new();
        self.each_operand(&mut |operand| {
            operands.push(operand.reference().and_then(name).unwrap_or_else(|| operand.to_string()));
        });
        format!("{} {}", self.opcode(), operands.join(", "))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(&|_| None))
    }
}
