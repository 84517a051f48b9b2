//! Puts what the deoptimizer has read on the heap and the stack. It allocates, but nothing collects
//! meanwhile.

use bailout_codegen::{Point, VirtualObject};
use bailout_heap::address_space::cell;
use bailout_heap::layout::{ALIGNMENT, WORD, fixed_array};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::Allocation;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{CallInProgress, Frame, FrameKind, Result, Site, Transfer, Vm};

use super::deoptimizer::{Blueprint, Datum, Reading, is_float64_item};

/// All that one deopt has made, entry for entry like its point.
pub struct Rebuilt {
    pub frames: Vec<Vec<Reading>>,
    /// Where each of those frames now is.
    pub addresses: Vec<Address>,
    /// The materialized objects, and their words.
    pub objects: Vec<Value>,
    pub object_words: Vec<Vec<Reading>>,
    pub operands: Vec<Value>,
    pub in_flight: InFlight,
}

/// What the innermost frame of a lazy deopt is about to receive.
#[derive(Clone, Copy, PartialEq)]
pub enum InFlight {
    Nothing,
    Result(Value),
    Exception(Value),
}

/// The point's objects, if they have been made already.
type Kept = Option<Vec<Value>>;

/// Replaces the machine frame at `base` with the interpreter's frames.
pub fn materialize(
    vm: &mut Vm,
    base: Address,
    point: &Point,
    blueprint: &Blueprint,
    kept: Kept,
) -> Result<Rebuilt> {
    let (mut maker, object_words) = Maker::with_objects(vm, point, blueprint, kept)?;

    let (mut frames, mut addresses) = (Vec::new(), Vec::<Address>::new());
    for (frame, plan) in point.frames.iter().zip(&blueprint.frames) {
        let site = Site { function: frame.info.function, offset: frame.info.offset };
        let (readings, callee) = (maker.make_all(&plan.values)?, maker.make(plan.callee)?);
        let values: Vec<Value> = readings.iter().map(|reading| reading.value).collect();
        let (registers, extra_arguments) = values.split_at(maker.vm.bytecode(site.function).frame_size());
        addresses.push(match (addresses.last(), frame.info.argument_count) {
            (Some(&caller), Some(count)) => {
                maker.vm.push_frame(caller, callee, count.into(), extra_arguments, site, registers)?
            }
            _ => maker.vm.rewrite_frame(base, site, registers).map(|()| base)?,
        });
        frames.push(readings);
    }

    let operands =
        blueprint.operands.iter().map(|operand| maker.make(operand.value)).collect::<Result<_>>()?;
    let in_flight = match blueprint.result {
        None => InFlight::Nothing,
        Some(Value::EXCEPTION) => InFlight::Exception(maker.vm.heap.memory.read(cell::PENDING_EXCEPTION)),
        Some(result) => InFlight::Result(result),
    };
    Ok(Rebuilt { frames, addresses, objects: maker.objects, object_words, operands, in_flight })
}

/// The calls that a machine frame stands for, innermost first. The frame goes on running.
pub fn peek(vm: &mut Vm, point: &Point, blueprint: &Blueprint, kept: Kept) -> Result<Vec<CallInProgress>> {
    let are_copies = kept.is_none();
    let (mut maker, _) = Maker::with_objects(vm, point, blueprint, kept)?;
    let calls = point.frames.iter().zip(&blueprint.frames).rev().map(|(frame, plan)| {
        Ok(CallInProgress {
            site: Site { function: frame.info.function, offset: frame.info.offset },
            callee: maker.make(plan.callee)?,
            is_copy: are_copies && matches!(plan.callee, Datum::Object(_)),
            argument_count: frame.info.argument_count.unwrap_or(0).into(),
            values: plan.values.iter().map(|reading| maker.make(reading.value)).collect::<Result<_>>()?,
        })
    });
    calls.collect()
}

/// Makes just the objects that escape analysis removed.
pub fn make_objects(vm: &mut Vm, point: &Point, blueprint: &Blueprint) -> Result<Vec<Value>> {
    Ok(Maker::with_objects(vm, point, blueprint, None)?.0.objects)
}

impl Rebuilt {
    /// Where the interpreter goes on.
    pub(super) fn transfer(&self, vm: &Vm) -> Transfer {
        let frame = self.addresses[self.addresses.len() - 1];
        match self.in_flight {
            InFlight::Nothing => Transfer::Resume { frame, offset: vm.frame_site(frame).offset },
            InFlight::Result(result) => Transfer::finish(frame, result),
            InFlight::Exception(_) => Transfer::Throw(Frame { base: frame, kind: FrameKind::Interpreter }),
        }
    }
}

struct Maker<'a> {
    vm: &'a mut Vm,
    objects: Vec<Value>,
}

impl<'a> Maker<'a> {
    /// Makes the objects that escape analysis removed, and gives their words too.
    fn with_objects(
        vm: &'a mut Vm,
        point: &Point,
        blueprint: &Blueprint,
        kept: Kept,
    ) -> Result<(Self, Vec<Vec<Reading>>)> {
        if let Some(objects) = kept {
            let mut maker = Maker { vm, objects };
            let words = blueprint.objects.iter().map(|words| maker.make_all(words)).collect::<Result<_>>()?;
            return Ok((maker, words));
        }
        // All objects get their addresses before any is filled, so shared and cyclic ones come out right.
        let sizes = point.objects.iter().map(|object| offset_of(object, object.words.len()));
        let objects =
            sizes.map(|size| vm.allocate(size.next_multiple_of(ALIGNMENT))).collect::<Result<_>>()?;
        let mut maker = Maker { vm, objects };
        let mut object_words = Vec::new();
        for (index, (object, words)) in point.objects.iter().zip(&blueprint.objects).enumerate() {
            let words = maker.make_all(words)?;
            fill(maker.vm, maker.objects[index], object, &words);
            object_words.push(words);
        }
        for (object, &made) in point.objects.iter().zip(&maker.objects) {
            if object.allocation == Allocation::Object {
                maker.vm.box_doubles(made)?;
            }
        }
        Ok((maker, object_words))
    }

    fn make(&mut self, datum: Datum) -> Result<Value> {
        match datum {
            Datum::Tagged(value) => Ok(value),
            Datum::Number(number) => self.vm.number(number),
            Datum::Object(index) => Ok(self.objects[index]),
        }
    }

    fn make_all(&mut self, readings: &[Reading<Datum>]) -> Result<Vec<Reading>> {
        readings
            .iter()
            .map(|&Reading { bits, value }| Ok(Reading { bits, value: self.make(value)? }))
            .collect()
    }
}

fn fill(vm: &mut Vm, target: Value, object: &VirtualObject, words: &[Reading]) {
    for (position, word) in words.iter().enumerate() {
        let address = target.field(offset_of(object, position));
        if is_float64_item(object, position) {
            let bits = vm.as_number(word.value).map_or(fixed_array::HOLE_NAN, f64::to_bits);
            vm.heap.memory.write_u64(address, bits);
        } else {
            vm.heap.memory.write(address, word.value);
        }
    }
}

fn offset_of(object: &VirtualObject, position: usize) -> u32 {
    let float64s = (0..position).filter(|&earlier| is_float64_item(object, earlier)).count();
    (position + float64s) as u32 * WORD
}
