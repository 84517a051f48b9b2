//! The wasm module around a translation, and the locals inside it.

use wasm_encoder::{
    BranchHint, BranchHints, CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection,
    ImportSection, MemArg, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

/// The type of translations, and of the dispatcher.
pub(super) const SIGNATURE: u32 = 0;
/// The imported function that runs whatever is not translated.
pub(super) const DISPATCHER: u32 = 0;
const GATEWAY_SIGNATURE: u32 = 1;
pub(super) const OWN_FUNCTION: u32 = 1;

pub(super) mod local {
    /// The address of the [`State`](crate::translator::State).
    pub const STATE: u32 = 0;
    /// How many more wasm calls may nest.
    pub const DEPTH: u32 = 1;
    /// Where control came in; later, where a call, jump or return goes.
    pub const EIP: u32 = 2;
    /// The block that control is being routed to, or 0.
    pub const ENTRY: u32 = 3;
    pub const ADDRESS: u32 = 4;
    pub const LEFT: u32 = 5;
    pub const RIGHT: u32 = 6;
    pub const RESULT: u32 = 7;
    pub const FIRST_TEST: u32 = 8;
    /// Eight of type `i32`, then eight of type `f64`.
    pub const FIRST_REGISTER: u32 = 16;
    pub const FLOAT_LEFT: u32 = 32;
    pub const FLOAT_RIGHT: u32 = 33;
    pub const FLOAT_RESULT: u32 = 34;
    pub const WIDE: u32 = 35;
}

pub(super) struct Assembled {
    pub code: Vec<u8>,
    /// The offsets of branches that are seldom taken.
    pub unlikely: Vec<u32>,
}

pub(super) fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

pub(super) fn wrap(Assembled { code, unlikely }: Assembled) -> Vec<u8> {
    let integers = local::FIRST_REGISTER + 8 - local::ENTRY;
    let floats = local::WIDE - (local::FIRST_REGISTER + 8);
    let mut function = Function::new([(integers, ValType::I32), (floats, ValType::F64), (1, ValType::I64)]);
    let start = function.byte_len() as u32;
    function.raw(code);
    let mut hints = BranchHints::new();
    let hint = |offset| BranchHint { branch_func_offset: start + offset, branch_hint_value: 0 };
    hints.function_hints(OWN_FUNCTION, unlikely.into_iter().map(hint));
    module(SIGNATURE, &function, &hints)
}

/// A module whose function calls the translation in the table slot that is its fourth argument.
/// Rust can only call through its own table, and translations have another.
pub(crate) fn gateway() -> Vec<u8> {
    let mut function = Function::new([]);
    function
        .instructions()
        .local_get(0)
        .local_get(1)
        .local_get(2)
        .local_get(3)
        .call_indirect(0, SIGNATURE)
        .end();
    module(GATEWAY_SIGNATURE, &function, &BranchHints::new())
}

fn module(signature: u32, function: &Function, hints: &BranchHints) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function([ValType::I32; 3], [ValType::I32]);
    types.ty().function([ValType::I32; 4], [ValType::I32]);
    let memory =
        MemoryType { minimum: 1, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 1,
        maximum: None,
        shared: false,
    };
    let mut module = Module::new();
    module
        .section(&types)
        .section(
            ImportSection::new()
                .import("emulator", "memory", memory)
                .import("emulator", "table", table)
                .import("emulator", "dispatch", EntityType::Function(SIGNATURE)),
        )
        .section(FunctionSection::new().function(signature))
        .section(ExportSection::new().export("run", ExportKind::Func, OWN_FUNCTION))
        .section(hints)
        .section(CodeSection::new().function(function));
    module.finish()
}
