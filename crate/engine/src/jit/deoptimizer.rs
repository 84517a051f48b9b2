//! The deoptimizer: turns one machine frame into interpreter frames.
//!
//! It knows nothing but the encoded table, the registers and the stack. The new frames take the
//! place of the old one, so everything is read before anything is written.

use bailout_codegen::{Entry, Location, Point, PointKind, VirtualObject};
use bailout_emulator::{Cpu, Gpr};
use bailout_heap::address_space::cell;
use bailout_heap::layout::{ALIGNMENT, WORD, fixed_array};
use bailout_heap::{Address, Value};
use bailout_optimizer::ir::{Allocation, MachineType, Reason};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Frame, FrameKind, Result, Site, Stop, Tier, Transfer, Vm};

use super::{Cause, Installed, Jit};
use crate::checker::InFlight;

/// The words of a backing store before its items.
const STORE_HEADER_WORDS: usize = (fixed_array::ITEMS / WORD) as usize;

/// All that one deopt has read, entry for entry like its point.
pub struct Rebuilt {
    pub frames: Vec<Vec<Reading>>,
    callees: Vec<Value>,
    /// The materialized objects, and their words.
    pub objects: Vec<Value>,
    pub object_words: Vec<Vec<Reading>>,
    pub operands: Vec<Value>,
    pub in_flight: InFlight,
    /// The guard was failed on purpose. Such a deopt teaches nothing, so the code stays.
    pub forced: bool,
}

#[derive(Clone, Copy)]
pub struct Reading {
    /// What the register or the stack held.
    pub bits: Option<Bits>,
    pub value: Value,
}

#[derive(Clone, Copy)]
pub enum Bits {
    Word(u32),
    Float64(u64),
}

impl Jit {
    /// A deopt exit has just called the runtime. Returns where the interpreter goes on.
    pub(super) fn deoptimize(&self, vm: &mut Vm, cpu: &Cpu) -> Result<Transfer> {
        let frame = cpu[Gpr::Ebp];
        let return_address = vm.heap.memory.read_u32(cpu[Gpr::Esp]);
        let exit = self.code_space.borrow().containing(return_address).and_then(|installed| {
            let index = installed.code.point_leaving_from(return_address)?;
            Some((installed.code.table.point(index)?, index, installed))
        });
        let Some((point, index, installed)) = exit else {
            return Err(vm.stop(Stop::Corrupt("a deopt from a place that no table lists".to_owned())));
        };

        self.tracer.get().inspect(|tracer| tracer.deoptimized());
        let forced = self.take_forced(vm);
        let rebuilt = Reader { vm, cpu, point: &point, objects: Vec::new() }.read_all(forced)?;
        let listed = self.journal.borrow_mut().deoptimized(vm, &installed, index, &point, &rebuilt, || {
            vm.frames().into_iter().skip(1).flat_map(|frame| self.sites_of(vm, frame)).collect()
        });
        match point.kind {
            PointKind::Eager(_) if forced && !installed.expects_retired_shape(vm) => {
                self.interpret_one_iteration(vm, installed.function);
            }
            PointKind::Eager(reason) => {
                if !forced {
                    self.learn(&installed, &point, reason);
                }
                self.discard(vm, &installed, Cause::GuardFailed { frame, site: point.site, reason });
                self.discard_same_guess(vm, installed.function, point.site, reason);
            }
            PointKind::Lazy => {}
        }

        let witnessed = self.options.check && !self.evidence.borrow().is_full();
        let depth = witnessed.then(|| self.calls_below(vm, frame) + point.frames.len());
        let frames = write_frames(vm, frame, &point, &rebuilt)?;
        if let Some(depth) = depth {
            self.evidence.borrow_mut().witness(
                vm,
                &frames,
                depth,
                rebuilt.in_flight,
                &rebuilt.objects,
                listed,
            );
        }

        let innermost = frames[frames.len() - 1];
        Ok(match rebuilt.in_flight {
            InFlight::Nothing => {
                Transfer::Resume { frame: innermost, offset: vm.frame_site(innermost).offset }
            }
            InFlight::Result(result) => Transfer::finish(innermost, result),
            InFlight::Exception(_) => {
                Transfer::Throw(Frame { base: innermost, kind: FrameKind::Interpreter })
            }
        })
    }

    fn take_forced(&self, vm: &mut Vm) -> bool {
        let counted_out =
            self.options.deopt_every != 0 && vm.heap.memory.read_u32(cell::GUARD_COUNTDOWN) == 0;
        if counted_out {
            vm.heap.memory.write_u32(cell::GUARD_COUNTDOWN, self.options.deopt_every);
        }
        self.forcing.take() || counted_out
    }

    /// A guard that was inlined into many callers fails in each of them. That is one lesson, so only
    /// code that was compiled after the last failure counts against the function again.
    fn learn(&self, installed: &Installed, point: &Point, reason: Reason) {
        let mut learned = self.learned.borrow_mut();
        let known_since = learned.entry((point.site, reason)).or_default();
        if installed.id >= *known_since {
            *known_since = self.journal.borrow().compilation_count();
            self.history.borrow_mut().record(&installed.consulted, point.site, reason, point.hoisted);
        }
    }

    /// How many frames the interpreter alone would have below the one that is leaving.
    fn calls_below(&self, vm: &Vm, frame: Address) -> usize {
        self.evidence.borrow_mut().depths.below(vm, frame, |caller| self.sites_of(vm, caller).len())
    }

    fn sites_of(&self, vm: &Vm, frame: Frame) -> Vec<Site> {
        match frame.kind {
            FrameKind::Interpreter => vec![vm.frame_site(frame.base)],
            _ => self.sites(vm, frame),
        }
    }
}

/// Returns the address of each frame, outermost first.
fn write_frames(vm: &mut Vm, base: Address, point: &Point, rebuilt: &Rebuilt) -> Result<Vec<Address>> {
    let mut addresses: Vec<Address> = Vec::new();
    for ((frame, readings), &callee) in point.frames.iter().zip(&rebuilt.frames).zip(&rebuilt.callees) {
        let site = Site { function: frame.info.function, offset: frame.info.offset };
        let values: Vec<Value> = readings.iter().map(|reading| reading.value).collect();
        let (registers, extra_arguments) = values.split_at(vm.bytecode(site.function).frame_size());
        addresses.push(match (addresses.last(), frame.info.argument_count) {
            (Some(&caller), Some(count)) => {
                vm.push_frame(caller, callee, count.into(), extra_arguments, site, registers)?
            }
            _ => vm.rewrite_frame(base, site, registers).map(|()| base)?,
        });
    }
    Ok(addresses)
}

/// Turns table entries into JavaScript values. It allocates, but nothing collects meanwhile.
struct Reader<'a> {
    vm: &'a mut Vm,
    cpu: &'a Cpu,
    point: &'a Point,
    objects: Vec<Value>,
}

impl Reader<'_> {
    fn read_all(mut self, forced: bool) -> Result<Rebuilt> {
        let point = self.point;
        // All objects get their addresses before any is filled, so shared and cyclic ones come out right.
        for object in &point.objects {
            let size = word_offset(object, object.words.len()).next_multiple_of(ALIGNMENT);
            self.objects.push(self.vm.allocate(size)?);
        }
        let object_words = (0..point.objects.len()).map(|index| self.fill(index)).collect::<Result<_>>()?;
        let frames = point.frames.iter().map(|frame| self.read_list(&frame.values)).collect::<Result<_>>()?;
        let callees =
            point.frames.iter().map(|frame| Ok(self.read(frame.callee)?.value)).collect::<Result<_>>()?;
        let operands = self.read_list(&point.operands)?.into_iter().map(|reading| reading.value).collect();
        let in_flight = match (point.kind, Value(self.cpu[Gpr::Eax])) {
            (PointKind::Eager(_), _) => InFlight::Nothing,
            (PointKind::Lazy, Value::EXCEPTION) => {
                InFlight::Exception(self.vm.heap.memory.read(cell::PENDING_EXCEPTION))
            }
            (PointKind::Lazy, result) => InFlight::Result(result),
        };
        Ok(Rebuilt { frames, callees, objects: self.objects, object_words, operands, in_flight, forced })
    }

    fn fill(&mut self, index: usize) -> Result<Vec<Reading>> {
        let object = &self.point.objects[index];
        let mut words = self.read_list(&object.words)?;
        for (position, (word, &entry)) in words.iter_mut().zip(&object.words).enumerate() {
            let address = self.objects[index].field(word_offset(object, position));
            if object.allocation != Allocation::DoubleElements || position < STORE_HEADER_WORDS {
                self.vm.heap.memory.write(address, word.value);
                continue;
            }
            if matches!(self.bits(entry), Some(Bits::Float64(fixed_array::HOLE_NAN))) {
                word.value = Value::HOLE;
            }
            let bits = self.vm.as_number(word.value).map_or(fixed_array::HOLE_NAN, f64::to_bits);
            self.vm.heap.memory.write_u64(address, bits);
        }
        Ok(words)
    }

    fn read_list(&mut self, entries: &[Entry]) -> Result<Vec<Reading>> {
        entries.iter().map(|&entry| self.read(entry)).collect()
    }

    /// The same 32 bits are a pointer, -1 or 4294967295: only the machine type tells.
    fn read(&mut self, entry: Entry) -> Result<Reading> {
        let bits = self.bits(entry);
        let value = match (bits, entry.machine_type) {
            (Some(Bits::Float64(bits)), _) => self.vm.number(f64::from_bits(bits))?,
            (Some(Bits::Word(word)), MachineType::Int32) => self.vm.number((word as i32).into())?,
            (Some(Bits::Word(word)), MachineType::Uint32) => self.vm.number(word.into())?,
            (Some(Bits::Word(word)), MachineType::Bit) => Value::boolean(word != 0),
            (Some(Bits::Word(word)), MachineType::Tagged | MachineType::Float64) => Value(word),
            (None, _) => {
                let index = self
                    .point
                    .objects
                    .iter()
                    .position(|object| entry.location == Location::Object(object.id));
                index.map_or(Value::OPTIMIZED_OUT, |index| self.objects[index])
            }
        };
        let constant = matches!(entry.location, Location::Constant(_) | Location::Number(_));
        Ok(Reading { bits: bits.filter(|_| !constant), value })
    }

    fn bits(&self, entry: Entry) -> Option<Bits> {
        let memory = &self.vm.heap.memory;
        Some(match entry.location {
            Location::Register(number) => Bits::Word(self.cpu.gpr[usize::from(number)]),
            Location::FloatRegister(number) => Bits::Float64(self.cpu.xmm[usize::from(number)]),
            Location::Stack(offset) => {
                let address = self.cpu[Gpr::Ebp].wrapping_add_signed(offset);
                match entry.machine_type {
                    MachineType::Float64 => Bits::Float64(memory.read_u64(address)),
                    _ => Bits::Word(memory.read_u32(address)),
                }
            }
            Location::Constant(word) => Bits::Word(word),
            Location::Number(bits) => Bits::Float64(bits),
            Location::Object(_) | Location::OptimizedOut => return None,
        })
    }
}

fn word_offset(object: &VirtualObject, position: usize) -> u32 {
    let float64s = match object.allocation {
        Allocation::DoubleElements => position.saturating_sub(STORE_HEADER_WORDS),
        _ => 0,
    };
    (position + float64s) as u32 * WORD
}
