//! Frames, calls and safepoints.

use crate::builder::Builder;
use crate::guest::{CALLEE, End, Guest, HostCall, NEW_TARGET, RECEIVER, SCRATCH};
use bailout_bytecode::{Opcode, Register};
use bailout_codegen::{Code, Entry, Options, PointKind, RuntimeEntry};
use bailout_emulator::{Cpu, Gpr};
use bailout_heap::Value;
use bailout_heap::address_space::{self as space, cell};
use bailout_heap::layout::{ElementsKind, InstanceType, frame};
use bailout_optimizer::ir::{CallInfo, MachineType, Op, Representation};
use bailout_optimizer::types::Type;

impl Guest {
    /// What the collector would find during a call. The frame's slots are as they were then.
    fn roots(&self, code: &Code, call: &HostCall) -> Vec<u32> {
        let tagged = &code.safepoint(call.return_address).unwrap().tagged;
        let entries = tagged.iter().map(|&location| Entry { location, machine_type: MachineType::Tagged });
        let mut roots: Vec<u32> = entries.map(|entry| self.state.bits(entry, &call.cpu) as u32).collect();
        roots.sort_unstable();
        roots
    }
}

#[test]
fn missing_arguments_are_undefined() {
    let mut builder = Builder::new();
    let mut values = vec![builder.add(Op::NewTarget, &[]), builder.add(Op::Callee, &[])];
    values.push(builder.add(Op::Parameter(Register::RECEIVER), &[]));
    values.extend((0..3).map(|index| builder.parameter(index)));
    let result = builder.call_host(&values);
    builder.give(result);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 3);
    for count in 0..5 {
        let arguments = &[10, 20, 30, 40][..count];
        guest.result(&code, arguments);
        let call = &guest.state.calls[0];
        let padded = arguments.iter().copied().chain(std::iter::repeat(Value::UNDEFINED.0));
        let expected: Vec<u32> =
            [NEW_TARGET.0, CALLEE.0, RECEIVER.0].into_iter().chain(padded).take(6).collect();
        assert_eq!(
            (call.entry, &call.arguments[..]),
            (Some(RuntimeEntry::Generic(Opcode::Throw)), &expected[..])
        );
        let count_slot = call.cpu[Gpr::Ebp].wrapping_add_signed(frame::ARGUMENT_COUNT);
        assert_eq!(guest.state.read(count_slot), Value::smi(count as i32).0);
        assert_eq!(call.cpu[Gpr::Eax], 6);
    }
}

#[test]
fn the_stack_check_counts_long_argument_lists() {
    let mut guest = Guest::new();
    for (pushed, room, overflows) in [(0, 100, false), (0, 8, true), (1000, 4100, false), (1000, 3900, true)]
    {
        let mut builder = Builder::new();
        let one = builder.tagged(Value::smi(1));
        let result = builder.call_host(&vec![one; pushed]);
        builder.give(result);
        let code = guest.compile(&builder.graph, 0);
        guest.state.write(cell::STACK_LIMIT, space::STACK.end - room);
        assert_eq!(matches!(guest.run(&code, &[]), End::StackOverflow), overflows, "{pushed} in {room}");
    }
}

#[test]
fn calls_follow_the_convention() {
    let mut guest = Guest::new();
    let shared = guest.state.object(&[0, space::CALL_INTERPRETER]);
    let [function, object] = [InstanceType::Function, InstanceType::Object].map(|instance_type| {
        let shape = guest.state.shape(instance_type, Value::NULL);
        guest.state.object(&[shape.0, 0, 0, 0, shared.0])
    });
    let not_callable = Some(RuntimeEntry::NotCallable);
    for (known, callee, entry) in [
        (Some(shared), function, None),
        (None, function, None),
        (None, object, not_callable),
        (None, Value::smi(3), not_callable),
    ] {
        for (choice, expected_target) in [Value::UNDEFINED, callee, object].into_iter().enumerate() {
            let mut builder = Builder::new();
            let [target, other] =
                [0, 4].map(|offset| builder.load(SCRATCH + offset, Representation::Tagged, Type::ANY));
            let new_target = [builder.tagged(Value::UNDEFINED), target, other][choice];
            let argument = builder.parameter(0);
            builder.frame = vec![target, new_target];
            let op = Op::Call(CallInfo { shared: known, catches: true });
            let result = builder.add(op, &[target, new_target, other, argument, target]);
            builder.give(result);
            let code = guest.compile(&builder.graph, 1);
            guest.state.write(SCRATCH, callee.0);
            guest.state.write(SCRATCH + 4, object.0);
            guest.state.answer = 42;

            assert_eq!(guest.result(&code, &[18]), 42);
            let call = &guest.state.calls[0];
            assert_eq!((call.entry, &call.arguments[..3]), (entry, &[object.0, 18, callee.0][..]));
            let registers = [Gpr::Edi, Gpr::Edx, Gpr::Eax].map(|register| Value(call.cpu[register]));
            assert_eq!(registers, [callee, expected_target, Value::smi(2)]);
            assert!(code.safepoint(call.return_address).unwrap().catches);
        }
    }
}

#[test]
fn safepoints_list_exactly_the_live_tagged_values() {
    let mut builder = Builder::new();
    let mut load = |index: u32, representation| builder.load(SCRATCH + 8 * index, representation, Type::ANY);
    let [dead, only_in_state, array] = [0, 1, 2].map(|index| load(index, Representation::Tagged));
    let raw = [(3, Representation::Int32), (4, Representation::Pointer), (5, Representation::Float64)];
    let [integer, data, float] = raw.map(|(index, representation)| load(index, representation));
    let used_later: Vec<_> = (6..16).map(|index| load(index, Representation::Tagged)).collect();
    builder.store(SCRATCH + 0x200, dead);
    builder.frame = vec![only_in_state, integer, float];
    let (limit, zero) = (builder.int32(1), builder.int32(0));
    builder.counted_loop(limit, zero, |builder, _, carried| {
        builder.call_host(&[]);
        carried
    });
    let element = builder.add(Op::LoadTypedElement(ElementsKind::Int32), &[data, zero, array]);
    for value in used_later {
        builder.store(SCRATCH + 0x200, value);
    }
    builder.give(element);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 0);
    let word = |index: u32| 0x2001 + 16 * index;
    for index in 0..16 {
        guest.state.write(SCRATCH + 8 * index, word(index));
    }
    guest.state.write(cell::TICK_BUDGET, 0);
    guest.result(&code, &[]);

    let live: Vec<u32> = [1, 2].into_iter().chain(6..16).map(word).collect();
    let calls = &guest.state.calls;
    let entries = [RuntimeEntry::Tick, RuntimeEntry::Generic(Opcode::Throw), RuntimeEntry::Tick].map(Some);
    assert_eq!(calls.iter().map(|call| call.entry).collect::<Vec<_>>(), entries);
    for call in calls {
        assert_eq!(guest.roots(&code, call), live);
    }
}

#[test]
fn a_redirected_call_leaves_through_its_lazy_point() {
    let mut builder = Builder::new();
    let number = builder.load(SCRATCH, Representation::Float64, Type::ANY);
    builder.frame = vec![builder.parameter(0), number];
    builder.call_host(&[]);
    let result = builder.call_host(&[]);
    builder.give(result);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 1);
    let safepoint = &code.safepoints[0];
    let exit = code.exit_address(safepoint.point.unwrap());
    assert_eq!(code.safepoint(exit), Some(safepoint));
    guest.state.write_wide(SCRATCH, 2.5_f64.to_bits());
    (guest.state.answer, guest.state.redirect) = (42, Some(exit));

    let End::Deoptimized(point, cpu) = guest.run(&code, &[18]) else { panic!("the call was redirected") };
    assert_eq!((point.kind, point.pc, cpu[Gpr::Eax]), (PointKind::Lazy, safepoint.pc, 42));
    let values = &point.frames[0].values;
    assert_eq!(values[0].location.to_string(), "[ebp+12]");
    assert_eq!([0, 1].map(|index| guest.state.bits(values[index], &cpu)), [18, 2.5_f64.to_bits()]);
}

#[test]
fn code_for_a_running_loop_takes_over_the_frame() {
    let mut builder = Builder::new();
    let registers = [Register(0), Register(2), Register::parameter(0)];
    let values = registers.map(|register| builder.add(Op::OsrValue(register), &[]));
    builder.add(Op::CountTicks(-1), &[]);
    builder.call_host(&[]);
    builder.call_host(&values);
    let exception = builder.add(Op::TakeException, &[]);
    builder.give(exception);
    let mut guest = Guest::new();
    let options = Options { parameter_count: 1, osr_registers: Some(3), ..Options::default() };
    let code = guest.compile_with(&builder.graph, options);

    let mut cpu = Cpu { eip: code.address, ..Cpu::default() };
    cpu[Gpr::Esp] = space::STACK.end;
    // From the argument down to register 2.
    let words = [18, RECEIVER.0, space::RETURN_TO_INTERPRETER, 0, CALLEE.0, 2, 0, 0, 100, 102, 104];
    for word in words {
        guest.state.push(&mut cpu, word);
    }
    cpu[Gpr::Ebp] = space::STACK.end - 16;
    guest.state.write(cell::TICK_BUDGET, 5);
    guest.state.write(cell::PENDING_EXCEPTION, 66);
    assert!(matches!(guest.resume(&code, &mut cpu), End::Returned(66)));
    assert_eq!(guest.state.calls[1].arguments[..3], [100, 104, 18]);
    assert_eq!(guest.roots(&code, &guest.state.calls[0]), [100, 104]);
    assert_eq!(guest.state.read(cell::TICK_BUDGET), 6);
    let after: Vec<u32> = (1..=11).map(|index| guest.state.read(space::STACK.end - 4 * index)).collect();
    assert_eq!(after, words);
}

#[test]
fn every_runtime_entry_has_an_address_of_its_own() {
    for entry in RuntimeEntry::all() {
        assert!(space::HOST_ENTRIES.contains(&entry.address()));
        assert_eq!(RuntimeEntry::at(entry.address()), Some(entry));
    }
    assert_eq!(RuntimeEntry::at(space::CALL_INTERPRETER), None);
}
