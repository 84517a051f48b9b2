//! What the deopt table says, and how large it gets.

use crate::builder::{Builder, FUNCTION};
use crate::guest::{End, Guest, SCRATCH};
use bailout_codegen::{Entry, Location, Options, PointKind};
use bailout_emulator::{Cpu, Gpr};
use bailout_heap::Value;
use bailout_heap::address_space::{self as space, cell};
use bailout_optimizer::ir::{
    Allocation, FrameInfo, Graph, MachineType, Op, Reason, Representation, Resume, StateInputs, VirtualInfo,
};
use bailout_optimizer::types::Type;
use bailout_speculation::{FunctionId, Site};

/// `count` variables, all live throughout, each of which is added to once by a guarded addition.
fn many_variables(count: u32) -> Graph {
    let mut builder = Builder::new();
    let load = |index| builder.load(SCRATCH + 4 * index, Representation::Int32, Type::SIGNED32);
    builder.frame = (0..count).map(load).collect();
    let one = builder.int32(1);
    for index in 0..count as usize {
        builder.frame[index] = builder.add(Op::CheckedInt32Add, &[builder.frame[index], one]);
    }
    let result = builder.call_host(&[]);
    builder.give(result);
    builder.graph
}

#[test]
fn every_guard_finds_every_variable() {
    const COUNT: u32 = 40;
    let mut guest = Guest::new();
    let code = guest.compile(&many_variables(COUNT), 0);
    for failing in 0..COUNT {
        let before = |index: u32| if index == failing { i32::MAX as u32 } else { index * 1000 };
        for index in 0..COUNT {
            guest.state.write(SCRATCH + 4 * index, before(index));
        }
        let End::Deoptimized(point, cpu) = guest.run(&code, &[]) else { panic!("{failing} overflows") };
        let found: Vec<u64> = point.frames[0].values.iter().map(|&row| guest.state.bits(row, &cpu)).collect();
        let expected: Vec<u64> =
            (0..COUNT).map(|index| (before(index) + u32::from(index < failing)).into()).collect();
        assert_eq!(found, expected);
        let guard = code.listing(&|_| String::new()).into_iter().find(|line| line.pc == point.pc).unwrap();
        assert_eq!((guard.text, guard.point), (format!("jo deopt{failing}"), Some(failing)));
    }
}

#[test]
fn the_table_grows_linearly() {
    let mut guest = Guest::new();
    let [small, large] = [50, 400].map(|count| guest.compile(&many_variables(count), 0).table.bytes().len());
    assert!(large < 10 * small, "{small} bytes grew to {large}");
}

#[test]
fn inlined_frames_and_virtual_objects_come_back_as_they_went_in() {
    let mut builder = Builder::new();
    let unsigned = builder.load(SCRATCH, Representation::Uint32, Type::UNSIGNED32);
    let field = builder.load(SCRATCH + 8, Representation::Tagged, Type::ANY);
    let call = builder.call_host(&[]);
    builder.give(call);

    let (absent, reference) = (builder.graph.optimized_out(), builder.constant(Op::ObjectReference(300)));
    let constants = [Op::Int32Constant(-5), Op::BitConstant(true), Op::NumberConstant(0.1_f64.to_bits())];
    let [integer, truth, number] = constants.map(|op| builder.constant(op));
    let words = builder.state_values(&[field, reference]);
    let object = builder.graph.intern(
        Op::VirtualObject(VirtualInfo { id: 300, allocation: Allocation::Context }),
        &[words],
        Type::NONE,
    );
    let outer = FrameInfo { function: FUNCTION, offset: 70_000, resume: Resume::After, argument_count: None };
    let inner =
        FrameInfo { function: FunctionId(9), offset: 0, resume: Resume::After, argument_count: Some(0) };
    let values = builder.state_values(&[absent, absent, integer, absent, truth]);
    let parent = Some(builder.graph.frame_state(outer, StateInputs { values, parent: None, objects: None }));
    let callee = builder.tagged(Value::object_at(0xfff_fff8));
    let values = builder.state_values(&[callee, unsigned, number, reference]);
    let objects = Some(builder.graph.state_tree(&[object]));
    builder.graph[call].state =
        Some(builder.graph.frame_state(inner, StateInputs { values, parent, objects }));
    builder.graph[call].site = Site { function: inner.function, offset: 0 };
    let code = Guest::new().compile(&builder.graph, 0);

    let point = code.table.point(0).unwrap();
    let row = |location, machine_type| Entry { location, machine_type };
    let [first, second] = &point.frames[..] else { panic!("{point:?}") };
    assert_eq!((first.info, second.info, first.callee), (outer, inner, Entry::OPTIMIZED_OUT));
    let minus_five = row(Location::Constant(-5_i32 as u32), MachineType::Int32);
    let one = row(Location::Constant(1), MachineType::Bit);
    assert_eq!(first.values, [Entry::OPTIMIZED_OUT, minus_five, Entry::OPTIMIZED_OUT, one]);
    assert_eq!(second.callee, row(Location::Constant(0xfff_fff9), MachineType::Tagged));
    assert!(matches!(
        second.values[0],
        Entry { location: Location::Stack(..0), machine_type: MachineType::Uint32 }
    ));
    let itself = row(Location::Object(300), MachineType::Tagged);
    assert_eq!(second.values[1..], [row(Location::Number(0.1_f64.to_bits()), MachineType::Tagged), itself]);
    let [object] = &point.objects[..] else { panic!("{point:?}") };
    assert_eq!((object.id, object.allocation, object.words[1]), (300, Allocation::Context, itself));

    let safepoint = &code.safepoints[0];
    assert_eq!(safepoint.tagged, [object.words[0].location]);
    assert_eq!(safepoint.sites, [point.site, Site { function: FUNCTION, offset: 70_000 }]);
    assert_eq!(code.table.point(1), None);
}

#[test]
fn the_countdown_fails_a_guard_that_would_pass() {
    let mut guest = Guest::new();
    let code = guest.compile_with(&many_variables(3), Options { deopt_every: true, ..Options::default() });
    for passing in 0..3 {
        guest.state.write(cell::GUARD_COUNTDOWN, passing + 1);
        let End::Deoptimized(point, cpu) = guest.run(&code, &[]) else { panic!("the countdown ended") };
        assert_eq!(
            (Some(&*point), guest.state.read(cell::GUARD_COUNTDOWN)),
            (code.table.point(passing).as_ref(), 0)
        );
        assert_eq!(
            point.frames[0].values.iter().map(|&row| guest.state.bits(row, &cpu)).sum::<u64>(),
            passing.into()
        );
    }
    guest.state.write(cell::GUARD_COUNTDOWN, 4);
    assert!(matches!(guest.run(&code, &[]), End::Returned(_)));
}

#[test]
fn a_guard_can_be_failed_from_its_start() {
    let mut guest = Guest::new();
    let code = guest.compile(&many_variables(10), 0);
    let point = code.table.point(7).unwrap();
    let mut cpu = Cpu { eip: code.address, ..Cpu::default() };
    cpu[Gpr::Esp] = space::STACK.end;
    while cpu.eip != code.address + point.start {
        guest.emulator.step(&mut cpu, &mut guest.state).unwrap();
    }
    cpu.eip = code.exit_address(7);
    let End::Deoptimized(taken, cpu) = guest.resume(&code, &mut cpu) else { panic!("that is an exit") };
    assert_eq!((taken.kind, &*taken), (PointKind::Eager(Reason::Overflow), &point));
    let found: Vec<u64> = point.frames[0].values.iter().map(|&row| guest.state.bits(row, &cpu)).collect();
    assert_eq!(found, [1, 1, 1, 1, 1, 1, 1, 0, 0, 0]);
}
