//! An estimate of how many bytes V8's interpreter, Ignition, needs for the same code. V8 decides by
//! those when a function is hot.
//!
//! Ignition has an accumulator, which holds one input and the result of most instructions. So
//! `x = a.b + 1`, three instructions here, is there:
//!
//! ```text
//! GetNamedProperty a, "b", [slot]   4 bytes, and the result stays in the accumulator
//! AddSmi 1, [slot]                  3 bytes, with the constant inside
//! Star x                            1 byte
//! ```

use crate::{Function, Instruction, Opcode, Register, Registers};

const LOAD_ACCUMULATOR: u16 = 2;
/// The first so many registers are stored to in one byte, and others in two.
const SHORT_STORES: i16 = 16;
/// Past this many feedback slots, an instruction that names one has operands of two bytes.
const NARROW_SLOTS: u32 = 256;
/// A call names up to this many arguments where they are. More must be copied into a row.
const ARGUMENTS_IN_PLACE: u16 = 2;
/// An element of a literal that is no constant has its index loaded, and is then stored.
const ELEMENT_STORE: u16 = 6;
/// Keeps a size within 16 bits.
const MAX_PRICED_ELEMENTS: u16 = 10_000;

impl Function {
    /// For each instruction.
    pub fn ignition_sizes(&self) -> Vec<u16> {
        let code = &self.instructions;
        let is_temporary = |register: Register, offset: usize| {
            register.0 >= 0 && self.local_at(register, (offset + 1) as u32).is_none()
        };
        let (mut sizes, mut slots) = (vec![0; code.len()], 0);
        // The instruction whose result is in the accumulator, and what its store has been charged.
        let mut held: Option<(usize, u16)> = None;
        let in_boilerplate = boilerplate(code);
        for (offset, instruction) in code.iter().enumerate() {
            let output = instruction.output();
            let is_operand = |register| is_temporary(register, offset) && is_folded(&code[offset..]);
            let (bytes, new_slots) = own_size(instruction);
            if instruction.opcode() == Opcode::ConstructResult {
                // To Ignition it is the end of the `Construct` before it.
                let (call, store) = held.unwrap_or((offset, 0));
                sizes[call] -= store;
                (sizes[offset], held) = (store, Some((offset, store)));
                continue;
            }
            if let Instruction::CreateArray { values, .. } = instruction {
                let constants = in_boilerplate[offset.saturating_sub(values.count.into())..offset].iter();
                let computed = values.count - constants.filter(|&&is_constant| is_constant).count() as u16;
                sizes[offset] = computed.min(MAX_PRICED_ELEMENTS) * ELEMENT_STORE;
            }
            if bytes == 0 || in_boilerplate[offset] || output.is_some_and(is_operand) {
                continue;
            }
            slots += new_slots;
            sizes[offset] += if new_slots > 0 && slots > NARROW_SLOTS { 2 * bytes } else { bytes };
            let follows_constant = offset > 0 && sizes[offset - 1] == 0 && is_folded(&code[offset - 1..]);
            if let Some(input) = accumulator_input(instruction, follows_constant) {
                match held.filter(|&(source, _)| code[source].output() == Some(input)) {
                    Some((source, store)) if is_temporary(input, source) => sizes[source] -= store,
                    Some(_) => {}
                    None => sizes[offset] += LOAD_ACCUMULATOR,
                }
            }
            let stored = output.filter(|_| instruction.opcode() != Opcode::Move);
            held =
                stored.map(|register| (offset, if (0..SHORT_STORES).contains(&register.0) { 1 } else { 2 }));
            sizes[offset] += held.map_or(0, |(_, store)| store);
        }
        sizes
    }
}

/// V8 copies a literal from a finished object, its *boilerplate*, so the constants in it take no bytecode.
fn boilerplate(code: &[Instruction]) -> Vec<bool> {
    use Opcode::*;
    let constant = |offset: usize| {
        code[offset]
            .output()
            .filter(|_| matches!(code[offset].opcode(), LoadSmi | LoadConstant | LoadBoolean | LoadNull))
    };
    let (mut is_free, mut has_literal) = (vec![false; code.len()], false);
    for (offset, instruction) in code.iter().enumerate().skip(1) {
        has_literal |= code[offset - 1].opcode() == CreateObject;
        match *instruction {
            Instruction::DefineNamed { value, .. } if has_literal && constant(offset - 1) == Some(value) => {
                is_free[offset - 1..=offset].fill(true);
            }
            Instruction::CreateArray { values, .. } => {
                let is_element = |register: Register| {
                    (0..values.count.into()).contains(&(i32::from(register.0) - i32::from(values.first.0)))
                };
                let start = offset.saturating_sub(values.count.into());
                for (load, is_free) in (start..offset).zip(&mut is_free[start..]) {
                    *is_free |= constant(load).is_some_and(is_element);
                }
            }
            _ => {}
        }
    }
    is_free
}

/// Whether the first instruction only prepares an operand that Ignition would name in place.
fn is_folded(code: &[Instruction]) -> bool {
    const LOOKAHEAD: usize = 8;
    match code[0] {
        Instruction::LoadSmi { result, .. } => code
            .get(1)
            .is_some_and(|next| takes_smi_operand(next.opcode()) && next.inputs().get(1) == Some(&result.0)),
        Instruction::Move { result, .. } => {
            let user = code[1..].iter().take(LOOKAHEAD).find(|next| next.inputs().contains(&result.0));
            user.is_some_and(|user| match user {
                Instruction::Call { arguments, .. } | Instruction::CallMethod { arguments, .. } => {
                    arguments.count <= ARGUMENTS_IN_PLACE
                }
                _ => false,
            })
        }
        _ => false,
    }
}

fn takes_smi_operand(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Add | Subtract
            | Multiply
            | Divide
            | Modulus
            | Exponentiate
            | BitwiseAnd
            | BitwiseOr
            | BitwiseXor
            | ShiftLeft
            | ShiftRight
            | ShiftRightLogical
    )
}

/// It is the last input, except in instructions that name all theirs.
fn accumulator_input(instruction: &Instruction, has_smi_operand: bool) -> Option<Register> {
    use Opcode::*;
    let inputs = instruction.inputs();
    match instruction.opcode() {
        Construct => inputs.first().copied(),
        opcode if has_smi_operand && takes_smi_operand(opcode) => inputs.first().copied(),
        Move | GetScoped | GetNamed | Call | CallMethod | CallSpread | CallIntrinsic | CreateContext
        | CreateClosure | CreateArray => None,
        _ => inputs.last().copied(),
    }
}

/// Its bytes without loads and stores of the accumulator, and the feedback slots that it takes.
fn own_size(instruction: &Instruction) -> (u16, u32) {
    use Instruction::*;
    let named = |arguments: &Registers| arguments.count.min(ARGUMENTS_IN_PLACE);
    match instruction {
        LoadContext { .. } | ConvertReceiver { .. } | CreateThis { .. } | ConstructResult { .. } => (0, 0),
        LoadNewTarget { .. } | LoopHeader { .. } => (0, 0),
        LoadSmi { value: 0, .. } | LoadUndefined { .. } | LoadNull { .. } | LoadBoolean { .. } => (1, 0),
        LoadHole { .. } | CreateArguments { .. } | CreateRest { .. } | LogicalNot { .. } => (1, 0),
        ToString { .. } | TypeOf { .. } | TestUndefined { .. } | TestNull { .. } | TestNullish { .. } => {
            (1, 0)
        }
        TestReceiver { .. } | Throw { .. } | Rethrow { .. } | Return { .. } => (1, 0),
        LoadSmi { value: -128..=127, .. } => (2, 0),
        LoadSmi { value: -32768..=32767, .. } => (4, 0),
        LoadSmi { .. } => (6, 0),
        LoadConstant { .. } | LoadCallee { .. } | ThrowIfHole { .. } | TestTypeOf { .. } => (2, 0),
        GetScoped { depth: 0, .. } | SetScoped { depth: 0, .. } | GetPrototype { .. } => (2, 0),
        SaveRegister { .. } | RestoreRegister { .. } | TestAtMost { .. } | TestPlainArray { .. } => (2, 0),
        Jump { .. } | JumpIfTrue { .. } | JumpIfFalse { .. } => (2, 0),
        Move { .. } => (3, 0),
        GetScoped { .. } | SetScoped { .. } | CreateClosure { .. } | CreateIteratorResult { .. } => (4, 0),
        CreateContext { .. } | CallIntrinsic { .. } | Suspend { .. } | Catch { .. } => (5, 0),
        Negate { .. } | BitwiseNot { .. } | Increment { .. } | Decrement { .. } => (2, 1),
        ToNumber { .. } | ToNumeric { .. } => (2, 1),
        Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. } | Modulus { .. } => (3, 1),
        Exponentiate { .. } | BitwiseAnd { .. } | BitwiseOr { .. } | BitwiseXor { .. } => (3, 1),
        ShiftLeft { .. } | ShiftRight { .. } | ShiftRightLogical { .. } | InstanceOf { .. } => (3, 1),
        Equal { .. } | StrictEqual { .. } | LessThan { .. } | LessThanOrEqual { .. } => (3, 1),
        GreaterThan { .. } | GreaterThanOrEqual { .. } => (3, 1),
        GetGlobal { .. } | SetGlobal { .. } | InitializeGlobal { .. } => (3, 1),
        CreateObject { capacity: 0, .. } => (1, 0),
        CreateArray { values, .. } if values.count == 0 => (2, 1),
        CreateObject { .. } | CreateArray { .. } => (4, 1),
        GetKeyed { .. } => (3, 2),
        // Accesses of one name on one variable share their slots.
        GetNamed { .. } | GetSuperNamed { .. } | SetNamed { .. } => (4, 1),
        DefineNamed { .. } | SetKeyed { .. } | DefineKeyed { .. } => (4, 2),
        Call { arguments, .. } => (3 + named(arguments), 2),
        CallMethod { arguments, .. } => (4 + named(arguments), 2),
        CallSpread { .. } | Construct { .. } | ConstructSpread { .. } => (5, 2),
    }
}
