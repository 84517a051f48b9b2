//! The assembly listing. It is decoded from the final bytes, so it cannot differ from what runs.

use crate::assembly::{Assembly, Part, Placed};
use crate::machine::Function;
use crate::x86::{self, Argument, EBP};
use crate::{Code, PointKind, RuntimeEntry};
use bailout_heap::Value;
use bailout_heap::address_space::{Address, CHARACTER_STRINGS, cell};
use bailout_optimizer::ir::{Graph, OpKind};
use bailout_speculation::Site;
use iced_x86::{
    Decoder, DecoderOptions, Formatter, Instruction, IntelFormatter, Mnemonic, NumberBase, SymbolResolver,
    SymbolResult,
};
use rustc_hash::FxHashMap;

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub pc: u32,
    pub length: u32,
    /// Names this instruction if a jump leads to it.
    pub label: Option<String>,
    /// In Intel syntax.
    pub text: String,
    pub comment: Option<String>,
    pub site: Option<Site>,
    /// The deopt point whose guard, call or exit this is.
    pub point: Option<u32>,
    /// `ebp` is the caller's here, since the frame is not built yet, or is gone.
    pub frameless: bool,
}

/// What the bytes of one instruction cannot tell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Annotation {
    label: Option<String>,
    remarks: Vec<String>,
    /// The tagged constants that it mentions.
    constants: Vec<Value>,
    /// Its immediate is the address of a runtime entry.
    names_entry: bool,
    site: Option<Site>,
    point: Option<u32>,
    frameless: bool,
}

impl Code {
    /// `describe` names a heap object that an instruction mentions.
    pub fn listing(&self, describe: &dyn Fn(Value) -> String) -> Vec<Line> {
        let decoder = Decoder::with_ip(32, &self.bytes, self.address.into(), DecoderOptions::NONE);
        let annotations = self.annotations.iter().cloned().chain(std::iter::repeat_with(Annotation::default));
        let instructions: Vec<(Instruction, Annotation)> = decoder.into_iter().zip(annotations).collect();
        let names = instructions.iter().map(|(instruction, notes)| (instruction.ip32(), notes.clone()));
        let mut formatter = formatter(Names(names.collect()));
        let line = |(instruction, annotation): (Instruction, Annotation)| {
            let mut text = String::new();
            formatter.format(&instruction, &mut text);
            let mut remarks = annotation.remarks;
            remarks.extend(annotation.constants.iter().filter_map(|&constant| match constant.as_smi() {
                Some(integer) => Some(format!("Smi {integer}")),
                None => fixed_object_name(constant).is_none().then(|| describe(constant)),
            }));
            remarks.extend(self.number_read_by(&instruction).map(number_text));
            Line {
                pc: instruction.ip32() - self.address,
                length: instruction.len() as u32,
                label: annotation.label,
                text,
                comment: (!remarks.is_empty()).then(|| remarks.join("; ")),
                site: annotation.site,
                point: annotation.point,
                frameless: annotation.frameless,
            }
        };
        instructions.into_iter().map(line).collect()
    }

    /// The masks of bitwise instructions are no numbers.
    fn number_read_by(&self, instruction: &Instruction) -> Option<f64> {
        let is_mask = matches!(instruction.mnemonic(), Mnemonic::Andps | Mnemonic::Orps | Mnemonic::Xorps);
        let is_absolute = instruction.op1_kind() == iced_x86::OpKind::Memory
            && instruction.memory_base() == iced_x86::Register::None;
        let offset = instruction.memory_displacement32().checked_sub(self.data_address)?;
        let bytes = self.data.get(offset as usize..)?.first_chunk()?;
        (is_absolute && !is_mask).then(|| f64::from_le_bytes(*bytes))
    }
}

fn number_text(number: f64) -> String {
    let sign = if number == 0.0 && number.is_sign_negative() { "-" } else { "" };
    format!("{sign}{}", ryu_js::Buffer::new().format(number))
}

pub(crate) fn annotate(graph: &Graph, function: &Function, assembly: &Assembly) -> Vec<Annotation> {
    let exits: Vec<_> = function.sequences.iter().flat_map(|sequence| &sequence.exits).collect();
    let mut annotations = Vec::with_capacity(assembly.lines.len());
    let mut previous = None;
    let sets_ebp = |line: &Placed| {
        line.instruction.mnemonic == x86::Mnemonic::Mov && line.instruction.arguments[0] == EBP.into()
    };
    let mut entry = assembly.lines.iter().take_while(|line| line.part == Part::Body(0));
    let frame_starts = entry.position(sets_ebp).map_or(0, |index| index + 1);
    for (index, line) in assembly.lines.iter().enumerate() {
        let node = line.sequence().and_then(|sequence| function.sequences[sequence].node);
        let point = index.checked_sub(assembly.first_exit).or(assembly.point_jumped_to(&line.instruction));
        let mut remarks = Vec::new();
        if let Some(node) = node.filter(|&node| previous.replace(node) != Some(node)) {
            remarks.push(format!("{node} {}", OpKind::from(&graph[node].op)));
        }
        if !line.instruction.note.is_empty() {
            remarks.push(line.instruction.note.to_owned());
        }
        remarks.extend(point.map(|point| match exits[point].kind {
            PointKind::Eager(reason) => reason.to_string(),
            PointKind::Lazy => "lazy".to_owned(),
        }));
        annotations.push(Annotation {
            label: index.checked_sub(assembly.first_exit).map(|point| format!("deopt{point}")),
            remarks,
            constants: line.instruction.arguments.iter().filter_map(|argument| argument.constant()).collect(),
            names_entry: matches!(line.instruction.arguments[..], [_, Argument::Runtime(_)]),
            site: node.map(|node| graph[node].site),
            point: point.map(|point| point as u32),
            frameless: index < frame_starts
                || line.part == Part::Aside(0)
                || line.instruction.mnemonic == x86::Mnemonic::Ret,
        });
    }
    for sequence in &function.sequences {
        if let (Some(after), [exit]) = (sequence.return_address, &sequence.exits[..]) {
            let point = assembly.positions[exit.label] - assembly.first_exit;
            annotations[assembly.positions[after] - 1].point = Some(point as u32);
        }
    }
    name_jump_targets(function, assembly, &mut annotations);
    annotations
}

/// Blocks are called as in the IR, and other targets are numbered from the top.
fn name_jump_targets(function: &Function, assembly: &Assembly, annotations: &mut [Annotation]) {
    let mut is_target = vec![false; annotations.len()];
    for label in assembly.lines.iter().filter_map(|line| line.instruction.jump_target()) {
        is_target[assembly.positions[label]] = true;
    }
    for block in function.blocks.iter().filter(|block| !assembly.forwarding.bypassed(block.label)) {
        let position = assembly.positions[block.label];
        if is_target[position] {
            annotations[position].label = Some(block.id.to_string());
        }
    }
    let unnamed =
        annotations.iter_mut().zip(is_target).filter(|(line, is_target)| *is_target && line.label.is_none());
    for (number, (line, _)) in (1..).zip(unnamed) {
        line.label = Some(format!("L{number}"));
    }
}

fn formatter(names: Names) -> IntelFormatter {
    let mut formatter = IntelFormatter::with_options(Some(Box::new(names)), None);
    let options = formatter.options_mut();
    options.set_number_base(NumberBase::Decimal);
    options.set_signed_immediate_operands(true);
    options.set_space_after_operand_separator(true);
    options.set_show_branch_size(false);
    options.set_branch_leading_zeros(false);
    formatter
}

/// Names addresses, and writes in hex what is more bits than number. Keyed by instruction address.
struct Names(FxHashMap<Address, Annotation>);

impl Names {
    fn name(&self, instruction: &Instruction, operand: u32, word: u32) -> Option<String> {
        let hex = || format!("{word:#x}");
        let entry = RuntimeEntry::at(word).map(|entry| entry.to_string());
        let annotation = self.0.get(&instruction.ip32())?;
        match instruction.op_kind(operand) {
            iced_x86::OpKind::NearBranch32 => {
                entry.or_else(|| self.0.get(&word)?.label.clone()).or_else(|| Some(hex()))
            }
            iced_x86::OpKind::Memory if instruction.memory_base() == iced_x86::Register::None => {
                Some(cell_name(word).map_or_else(hex, str::to_owned))
            }
            iced_x86::OpKind::Memory => None,
            _ if !Value(word).is_smi() && annotation.constants.contains(&Value(word)) => {
                Some(fixed_object_name(Value(word)).map_or_else(hex, str::to_owned))
            }
            _ if entry.is_some() && annotation.names_entry => entry,
            _ => {
                use Mnemonic::{And, Or, Test, Xor};
                (matches!(instruction.mnemonic(), And | Or | Xor | Test) && word > 0xff).then(hex)
            }
        }
    }
}

impl SymbolResolver for Names {
    fn symbol(
        &mut self,
        instruction: &Instruction,
        _: u32,
        operand: Option<u32>,
        address: u64,
        _: u32,
    ) -> Option<SymbolResult<'_>> {
        let name = self.name(instruction, operand?, address as u32)?;
        Some(SymbolResult::with_string(address, name))
    }
}

fn cell_name(address: Address) -> Option<&'static str> {
    Some(match address {
        cell::TICK_BUDGET => "tick_budget",
        cell::STACK_LIMIT => "stack_limit",
        cell::ALLOCATION_TOP => "allocation_top",
        cell::ALLOCATION_LIMIT => "allocation_limit",
        cell::PENDING_EXCEPTION => "pending_exception",
        cell::GUARD_COUNTDOWN => "guard_countdown",
        _ if address == CHARACTER_STRINGS.start => "character_strings",
        _ => return None,
    })
}

fn fixed_object_name(value: Value) -> Option<&'static str> {
    Some(match value {
        Value::UNDEFINED => "undefined",
        Value::NULL => "null",
        Value::FALSE => "false",
        Value::TRUE => "true",
        Value::HOLE => "hole",
        Value::EXCEPTION => "exception",
        Value::EMPTY_FIXED_ARRAY => "empty_fixed_array",
        Value::HEAP_NUMBER_SHAPE => "heap_number_shape",
        Value::FIXED_ARRAY_SHAPE => "fixed_array_shape",
        Value::DOUBLE_ARRAY_SHAPE => "double_array_shape",
        Value::CONTEXT_SHAPE => "context_shape",
        Value::INTERNALIZED_STRING_SHAPE => "internalized_string_shape",
        Value::SLICED_STRING_SHAPE => "sliced_string_shape",
        Value::ROPE_SHAPE => "rope_shape",
        Value::SYMBOL_SHAPE => "symbol_shape",
        Value::BIGINT64_SHAPE => "bigint64_shape",
        Value::BIGINT_SHAPE => "bigint_shape",
        _ => return None,
    })
}
