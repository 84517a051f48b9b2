//! Allocation and collection.

use bailout_heap::address_space::{FIRST_SIZE, cell};
use bailout_heap::{Heap, HostData, Memory, OutOfMemory, Parts, Value};
use std::rc::Rc;

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

#[test]
fn accesses_wrap_around_inside_the_region() {
    let mut memory = Memory::new();
    memory.write_u32(FIRST_SIZE + 8, 7);
    memory.write_u64(u32::MAX, 9);
    assert_eq!((memory.read_u32(8), memory.read_u64(FIRST_SIZE - 1)), (7, 9));
    assert_eq!(memory.bytes(FIRST_SIZE - 4, 100).len(), 4);
}

#[test]
fn a_reused_region_is_clear() {
    let mut heap = Heap::new(false);
    let array = heap.new_fixed_array(&[Value::smi(5); 100]).unwrap();
    let base = heap.memory.extent();
    drop(heap);
    let mut memory = Memory::new();
    assert_eq!(memory.extent(), base);
    assert!(memory.bytes(array.field(0), 400).iter().all(|&byte| byte == 0));
}

#[test]
fn the_address_space_grows_with_the_heap_and_keeps_its_contents() {
    let mut heap = Heap::new(false);
    let first = heap.new_fixed_array(&[Value::smi(5)]).unwrap();
    for megabytes in [32, 64, 256] {
        let store = heap.new_store(Value::BYTES_SHAPE, megabytes << 18).unwrap();

        assert_eq!(heap.memory.extent().1 + 1, megabytes << 20);
        assert_eq!((heap.item(first, 0), heap.shape_of(store)), (Value::smi(5), Value::BYTES_SHAPE));
    }
    drop(heap);
    assert_eq!(Memory::new().extent().1 + 1, FIRST_SIZE);
}

#[test]
fn keeps_what_is_reachable_and_frees_the_rest() {
    let mut heap = Heap::new(true);
    let (kept, dropped) = (heap.new_number(1.5).unwrap(), heap.new_number(2.5).unwrap());
    let cycle = heap.new_fixed_array(&[kept, Value::UNDEFINED]).unwrap();
    heap.set_item(cycle, 1, cycle);
    heap.collect(vec![cycle]).unwrap();
    assert_eq!(heap.as_number(heap.item(cycle, 0)), Some(1.5));
    assert!(heap.survived(kept) && !heap.survived(dropped));
}

#[test]
fn marks_a_list_of_a_million_links() {
    let mut heap = Heap::new(false);
    let last = heap.new_fixed_array(&[Value::NULL]).unwrap();
    let first = (1..1_000_000).fold(last, |next, _| heap.new_fixed_array(&[next]).unwrap());
    heap.collect(vec![first]).unwrap();
    assert!(heap.survived(last));
    assert!(heap.statistics().live_bytes >= 16_000_000);
}

#[test]
fn garbage_of_mixed_sizes_is_reused_around_survivors() {
    let mut heap = Heap::new(false);
    let mut survivors = vec![Value::UNDEFINED; 500];
    for round in 0..200_000 {
        let array = heap.new_fixed_array(&vec![Value::smi(round); 1 + round as usize * 7 % 300]).unwrap();
        if round % 101 == 0 {
            survivors[round as usize % 500] = array;
        }
        if heap.wants_collection() {
            heap.collect(survivors.clone()).unwrap();
        }
    }
    for (place, array) in (0..).zip(survivors) {
        let round = heap.item(array, 0).as_smi().unwrap();
        assert_eq!(round % 500, place);
        assert!((0..heap.capacity(array)).all(|index| heap.item(array, index) == Value::smi(round)));
    }
    assert!(heap.statistics().peak_bytes < 8 << 20, "{:?}", heap.statistics());
}

#[test]
fn asks_for_a_collection_without_losing_count_of_ticks() {
    let mut heap = Heap::new(false);
    heap.memory.write_u32(cell::TICK_BUDGET, 1000);
    heap.new_store(Value::BYTES_SHAPE, 5 << 20).unwrap();
    assert!(heap.wants_collection());
    assert_eq!((heap.memory.read_u32(cell::TICK_BUDGET), heap.withheld_ticks()), (0, 1000));
}

#[test]
fn refuses_what_cannot_fit() {
    let mut heap = Heap::new(false);
    assert_eq!(heap.allocate(u32::MAX), Err(OutOfMemory));
    assert_eq!(heap.new_store(Value::DOUBLE_ARRAY_SHAPE, 1 << 29), Err(OutOfMemory));
    assert_eq!(heap.charge(1 << 28), Err(OutOfMemory));
}

#[test]
fn host_data_is_traced_and_then_dropped() {
    struct Holder(Value, Rc<()>);
    impl HostData for Holder {
        fn parts(&self, _parts: &mut dyn Parts) {}

        fn trace(&self, visit: &mut dyn FnMut(Value)) {
            visit(self.0);
        }
    }
    let (mut heap, witness) = (Heap::new(true), Rc::new(()));
    let number = heap.new_number(0.5).unwrap();
    let handle = heap.new_host_data(Box::new(Holder(number, Rc::clone(&witness)))).unwrap();
    heap.collect(vec![handle]).unwrap();
    assert!(heap.survived(number) && Rc::ptr_eq(&heap.host_data::<Holder>(handle).unwrap().1, &witness));
    heap.collect(Vec::new()).unwrap();
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn internalized_strings_are_unique_and_weak() {
    let mut heap = Heap::new(false);
    let (left, right) =
        (heap.new_string(&units("a rather ")).unwrap(), heap.new_string(&units("long name")).unwrap());
    let rope = heap.concat(left, right).unwrap();
    assert_eq!(heap.as_flat(rope), None);
    let name = heap.intern(&units("a rather long name")).unwrap();
    assert_eq!(heap.internalize(rope), Ok(name));
    heap.collect(Vec::new()).unwrap();
    assert_eq!(heap.find_internalized(&units("a rather long name")), None);
}

#[test]
fn survives_roots_that_are_nonsense() {
    let mut heap = Heap::new(false);
    let noise: Vec<Value> = (0..50_000u32)
        .map(|index| Value(0x0100_0000 + index.wrapping_mul(2_654_435_761) % 0x3_0000))
        .collect();
    let array = heap.new_fixed_array(&noise).unwrap();
    // Nonsense may look like a huge object, so that the heap seems full.
    let outcome = heap.collect(vec![array]);
    assert!(outcome.is_err() || heap.survived(array));
}
