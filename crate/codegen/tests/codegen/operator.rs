//! Tries one operator with its inputs in every kind of place, and with wide and narrow types.

use crate::builder::Builder;
use crate::guest::{End, Guest, SCRATCH, listing};
use bailout_codegen::{Code, Location, PointKind};
use bailout_heap::Value;
use bailout_heap::layout::{self, heap_number};
use bailout_optimizer::ir::{NodeId, Op, Reason, Representation};
use bailout_optimizer::types::Type;

const OUTPUT: u32 = SCRATCH + 0x100;

/// A value's bits, with the narrowest type that it could be given.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub bits: u64,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    Word(u32),
    Float(f64),
    /// A Smi if the number is one, else a heap number.
    Tagged(f64),
    Deopt(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    Register,
    Spilled,
    Parameter,
    Constant,
}

/// How the result is used, which decides whether a test is fused.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    Stored,
    Negated,
    Branch,
    Guard,
}

#[derive(Clone, Copy, Debug)]
struct Variant {
    places: [Place; 2],
    narrow_types: bool,
    /// The inputs are in the frame state, and are used again afterwards.
    inputs_live: bool,
    usage: Use,
}

impl Sample {
    pub fn int32(integer: i32) -> Sample {
        Sample { bits: (integer as u32).into(), ty: Type::of_number(integer.into()) }
    }

    pub fn uint32(integer: u32) -> Sample {
        Sample { bits: integer.into(), ty: Type::of_number(integer.into()) }
    }

    pub fn float(number: f64) -> Sample {
        Sample { bits: number.to_bits(), ty: Type::of_number(number) }
    }

    pub fn tagged(value: Value, ty: Type) -> Sample {
        Sample { bits: value.0.into(), ty }
    }
}

impl Guest {
    /// Each case is the operator's one or two inputs, and what must come of them.
    pub fn try_operator(&mut self, op: &Op, cases: &[(Vec<Sample>, Outcome)]) {
        use Place::*;
        let is_test = op.output_representation() == Representation::Bit;
        let uses =
            if is_test { &[Use::Stored, Use::Negated, Use::Branch, Use::Guard][..] } else { &[Use::Stored] };
        let mut variants = Vec::new();
        for places in [Register, Spilled, Parameter]
            .map(|left| [Register, Spilled, Parameter].map(|right| [left, right]))
        {
            for (places, &usage) in
                places.into_iter().flat_map(|places| uses.iter().map(move |usage| (places, usage)))
            {
                variants.extend([false, true].map(|inputs_live| Variant {
                    places,
                    narrow_types: false,
                    inputs_live,
                    usage,
                }));
            }
        }
        for variant in variants {
            let code = self.compile_operator(op, &cases[0].0, variant);
            for (inputs, expected) in cases {
                self.check(op, &code, inputs, *expected, variant);
            }
        }
        // These need code of their own for each case.
        for (index, (inputs, expected)) in cases.iter().enumerate() {
            let choices =
                [([Register, Constant], false), ([Constant, Register], false), ([Register, Register], true)];
            let rarer =
                [([Spilled, Constant], true), ([Constant, Constant], false), ([Parameter, Constant], true)];
            for (places, narrow_types) in choices.into_iter().chain([rarer[index % rarer.len()]]) {
                let variant = Variant {
                    places,
                    narrow_types,
                    inputs_live: index % 2 == 0,
                    usage: uses[index / 2 % uses.len()],
                };
                let code = self.compile_operator(op, inputs, variant);
                self.check(op, &code, inputs, *expected, variant);
            }
        }
    }

    fn compile_operator(&mut self, op: &Op, samples: &[Sample], variant: Variant) -> Code {
        let mut builder = Builder::new();
        let mut inputs = [None; 2];
        for spilled in [true, false] {
            for (index, &sample) in samples.iter().enumerate() {
                if (variant.places[index] == Place::Spilled) == spilled {
                    inputs[index] = Some(builder.input(op, index, sample, variant));
                }
            }
            if spilled && variant.places.contains(&Place::Spilled) {
                builder.call_host(&[]);
            }
        }
        let inputs: Vec<NodeId> = inputs.into_iter().flatten().collect();
        if variant.inputs_live {
            builder.frame.clone_from(&inputs);
        }
        let result = builder.add(op.clone(), &inputs);
        let result = builder.used(result, variant.usage);
        builder.store(OUTPUT, result);
        for (index, input) in (1..).zip(builder.frame.clone()) {
            builder.store(OUTPUT + index * 8, input);
        }
        let undefined = builder.tagged(Value::UNDEFINED);
        builder.give(undefined);
        self.compile(&builder.graph, samples.len() as u16)
    }

    fn check(&mut self, op: &Op, code: &Code, inputs: &[Sample], expected: Outcome, variant: Variant) {
        for (index, sample) in (0..).zip(inputs) {
            self.state.write_wide(SCRATCH + index * 8, sample.bits);
        }
        for index in 0..3 {
            self.state.write_wide(OUTPUT + index * 8, 0);
        }
        let end = self.run(code, &inputs.iter().map(|sample| sample.bits as u32).collect::<Vec<_>>());
        let expected = match expected {
            Outcome::Word(1) if variant.usage == Use::Guard => Outcome::Deopt(Reason::WrongValue),
            Outcome::Word(bit) if variant.usage == Use::Negated => Outcome::Word(bit ^ 1),
            other => other,
        };
        let (state, output) = (&self.state, self.state.read_wide(OUTPUT));
        let same = |bits, number: f64| {
            bits == number.to_bits() || (number.is_nan() && f64::from_bits(bits).is_nan())
        };
        let is_right = match (&end, expected) {
            (End::Deoptimized(point, _), Outcome::Deopt(reason)) => point.kind == PointKind::Eager(reason),
            (End::Returned(_), Outcome::Word(word)) => output == word.into(),
            (End::Returned(_), Outcome::Float(number)) => same(output, number),
            (End::Returned(_), Outcome::Tagged(number)) => {
                match (Value(output as u32), Value::exact_smi(number)) {
                    (value, Some(smi)) => value == smi,
                    (value, None) => {
                        !value.is_smi()
                            && state.read(value.field(layout::SHAPE)) == Value::HEAP_NUMBER_SHAPE.0
                            && same(state.read_wide(value.field(heap_number::VALUE)), number)
                    }
                }
            }
            _ => false,
        };
        let inputs_survive = (0..).zip(inputs).all(|(index, input)| match &end {
            End::Deoptimized(point, cpu) => {
                let operand = point.operands.get(index).filter(|row| row.location != Location::OptimizedOut);
                let kept = variant.inputs_live.then(|| &point.frames[0].values[index]);
                operand.into_iter().chain(kept).all(|&row| state.bits(row, cpu) == input.bits)
            }
            _ => !variant.inputs_live || state.read_wide(OUTPUT + 8 + index as u32 * 8) == input.bits,
        });
        let bits: Vec<u64> = inputs.iter().map(|sample| sample.bits).collect();
        assert!(
            is_right && inputs_survive,
            "{op:?} of {bits:#x?} gave {output:#x}, not {expected:?}\n{variant:?}\n{end:?}\n{}",
            listing(code)
        );
    }
}

impl Builder {
    fn input(&mut self, op: &Op, index: usize, sample: Sample, variant: Variant) -> NodeId {
        let representation = op.input_representation(index);
        let ty = if variant.narrow_types { sample.ty } else { Type::ANY };
        match (variant.places[index], representation) {
            (Place::Constant, Representation::Float64) => self.constant(Op::Float64Constant(sample.bits)),
            (Place::Constant, Representation::Tagged | Representation::Smi) => {
                self.tagged(Value(sample.bits as u32))
            }
            (Place::Constant, _) => self.int32(sample.bits as i32),
            (Place::Register | Place::Spilled, _) | (_, Representation::Float64) => {
                self.load(SCRATCH + index as u32 * 8, representation, ty)
            }
            (Place::Parameter, _) => {
                let node = self.parameter(index as u16);
                (self.graph[node].representation, self.graph[node].ty) = (representation, ty);
                node
            }
        }
    }

    fn used(&mut self, result: NodeId, usage: Use) -> NodeId {
        match usage {
            Use::Stored => result,
            Use::Negated => self.add(Op::BooleanNot, &[result]),
            Use::Guard => {
                self.add(Op::DeoptimizeIf(Reason::WrongValue), &[result]);
                self.int32(0)
            }
            Use::Branch => {
                let (if_true, if_false) = self.branch(result);
                let (join, phis) = self.new_block(&[Representation::Bit]);
                for (block, bit) in [(if_false, 0), (if_true, 1)] {
                    let bit = self.int32(bit);
                    self.enter(block);
                    self.goto(join, &[bit]);
                }
                self.enter(join);
                phis[0]
            }
        }
    }
}
