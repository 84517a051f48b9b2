//! Seeded random instructions and operands.

use std::collections::BTreeMap;

use bailout_emulator::{Cpu, is_supported};
use iced_x86::{Code, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const EDGE_WORDS: &[u32] = &[
    0,
    1,
    2,
    7,
    8,
    9,
    16,
    17,
    31,
    32,
    33,
    63,
    64,
    0x7f,
    0x80,
    0xff,
    0x100,
    0x7fff,
    0x8000,
    0xffff,
    0x1_0000,
    1 << 30,
    1 << 31,
];
const EDGE_FLOATS: &[f64] = &[
    0.0,
    0.5,
    1.0,
    1.5,
    2.5,
    2147483647.0,
    2147483647.5,
    2147483648.0,
    2147483648.5,
    2147483649.0,
    4294967296.0,
    4503599627370496.0,
    1e19,
    1e-45,
    f32::MAX as f64,
    f64::MAX,
    f64::MIN_POSITIVE,
    5e-324,
    f64::INFINITY,
];

pub struct Generator {
    pub random: SmallRng,
    /// The starts of the encodings of each supported form, up to the ModRM byte.
    encodings: BTreeMap<Code, Vec<Vec<u8>>>,
    pub codes: Vec<Code>,
}

impl Generator {
    /// Finds the forms by decoding every opcode, so that it owes nothing to the emulator's tables.
    pub fn new(seed: u64) -> Self {
        let mut encodings = BTreeMap::<_, Vec<_>>::new();
        for prefix in [&[][..], &[0x66], &[0xf2], &[0xf3]] {
            for escape in [&[][..], &[0x0f], &[0x0f, 0x3a]] {
                for opcode_and_modrm in 0..=u16::MAX {
                    let start = [prefix, escape, &opcode_and_modrm.to_be_bytes()].concat();
                    let instruction = decode(&start, [0; 12]);
                    if is_supported(instruction.code()) && is_plain(&instruction) {
                        encodings.entry(instruction.code()).or_default().push(start);
                    }
                }
            }
        }
        let codes = encodings.keys().copied().collect();
        Generator { random: SmallRng::seed_from_u64(seed), encodings, codes }
    }

    /// An instruction of this form that the emulator executes, with random operands.
    pub fn instruction(&mut self, code: Code) -> Instruction {
        loop {
            let start = self.encodings[&code].choose(&mut self.random).unwrap();
            let mut instruction = decode(start, self.random.random());
            if instruction.code() != code || !is_plain(&instruction) {
                continue;
            }
            let value = if matches!(code.mnemonic(), Mnemonic::Pextrd | Mnemonic::Pinsrd) {
                self.word() & !2
            } else {
                self.word()
            };
            for operand in 0..instruction.op_count() {
                if instruction.try_immediate(operand).is_ok() && !format!("{code:?}").ends_with("_1") {
                    instruction.set_immediate_u32(operand, value);
                }
            }
            return instruction;
        }
    }

    /// Any instruction that goes on to the next one.
    pub fn straight_instruction(&mut self) -> Instruction {
        loop {
            let code = *self.codes.choose(&mut self.random).unwrap();
            if !transfers_control(code) {
                return self.instruction(code);
            }
        }
    }

    pub fn cpu(&mut self) -> Cpu {
        let mut cpu =
            Cpu { gpr: [(); 8].map(|()| self.word()), xmm: [(); 8].map(|()| self.float()), ..Cpu::default() };
        cpu.flags = bailout_emulator::Flags::from_bits_truncate(self.random.random());
        cpu
    }

    pub fn fill(&mut self, memory: &mut [u8]) {
        for chunk in memory.as_chunks_mut().0 {
            let words = u64::from(self.word()) << 32 | u64::from(self.word());
            *chunk = if self.random.random() { words } else { self.float() }.to_le_bytes();
        }
    }

    fn word(&mut self) -> u32 {
        let edge = *EDGE_WORDS.choose(&mut self.random).unwrap();
        match self.random.random_range(0..8) {
            0..3 => edge,
            3 => edge.wrapping_neg(),
            4 => !edge,
            // Infinities and NaNs, as singles.
            5 => edge | 0x7f80_0000 | self.random.random::<u32>() & 0x8040_0000,
            _ => self.random.random(),
        }
    }

    fn float(&mut self) -> u64 {
        let bits: u64 = self.random.random();
        let sign = bits & 1 << 63;
        match self.random.random_range(0..8) {
            0..4 => EDGE_FLOATS.choose(&mut self.random).unwrap().to_bits() | sign,
            4 => bits | 0x7ff << 52,
            5 => (f64::from(bits as i32) / 16.0).to_bits(),
            6 => self.word().into(),
            _ => bits,
        }
    }
}

pub fn transfers_control(code: Code) -> bool {
    use Mnemonic::*;
    is_named(code, &["J"]) || matches!(code.mnemonic(), Call | Ret | Int3 | Ud2)
}

/// Whether the form's name starts in one of these ways.
pub fn is_named(code: Code, starts: &[&str]) -> bool {
    let name = format!("{code:?}");
    starts.iter().any(|start| name.starts_with(start))
}

pub fn has_memory_operand(instruction: &Instruction) -> bool {
    instruction.op_kinds().any(|kind| kind == OpKind::Memory)
}

fn is_plain(instruction: &Instruction) -> bool {
    let moves_high_half = matches!(instruction.mnemonic(), Mnemonic::Movaps | Mnemonic::Movapd)
        && has_memory_operand(instruction);
    let has_short_address = has_memory_operand(instruction)
        && (instruction.memory_displ_size() == 2
            || (iced_x86::Register::AX..=iced_x86::Register::DI).contains(&instruction.memory_base()));
    let has_prefix = instruction.has_rep_prefix()
        || instruction.has_repne_prefix()
        || instruction.has_lock_prefix()
        || instruction.has_segment_prefix();
    !(moves_high_half || has_short_address || has_prefix)
}

fn decode(start: &[u8], rest: [u8; 12]) -> Instruction {
    Decoder::new(32, &[start, &rest].concat(), DecoderOptions::NONE).decode()
}
