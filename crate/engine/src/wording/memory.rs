//! Reads an object out of the guest's memory, and says what each of its words is.

use std::collections::VecDeque;

use bailout_heap::layout::{
    InstanceType, SHAPE, WORD, array, context, fixed_array, function, heap_number, object, typed_array,
};
use bailout_heap::{Address, Value};
use bailout_runtime::Vm;
use rustc_hash::FxHashMap;

use super::{names, values};
use crate::report::{HeapBlock, HeapWord, WordKind};

/// For one value, with all that it points to.
const MAX_BLOCKS: usize = 8;
const MAX_WORDS: u32 = 24;
const MAX_ELEMENTS: u32 = 10;

/// The value's own block, then its backing stores and what those point to. Blocks that `known` has are
/// left out. Empty for a value that is not worth a picture, such as a Smi, a string or a function.
/// `variables` are the names in it, should it be a context.
pub fn blocks(vm: &Vm, value: Value, variables: &[String], known: &[HeapBlock]) -> Vec<HeapBlock> {
    let mut reader = Reader { vm, pending: VecDeque::new() };
    match vm.instance_type(value) {
        InstanceType::Context => reader.pending.push_back(Part::Context(value, variables)),
        _ => reader.follow(value),
    }
    let mut blocks = Vec::new();
    while blocks.len() < MAX_BLOCKS
        && let Some(part) = reader.pending.pop_front()
    {
        let waiting = reader.pending.clone();
        let block = reader.read(part);
        if known.iter().chain(&blocks).all(|other: &HeapBlock| other.address != block.address) {
            blocks.push(block);
        } else {
            // Following its pointers again would never end in a cycle.
            reader.pending = waiting;
        }
    }
    blocks
}

/// A backing store can only be read with the help of the object that owns it.
#[derive(Clone, Copy)]
enum Part<'a> {
    Whole(Value),
    Context(Value, &'a [String]),
    PropertiesOf(Value),
    ElementsOf(Value),
    DataOf(Value),
}

struct Reader<'a> {
    vm: &'a Vm,
    pending: VecDeque<Part<'a>>,
}

impl<'a> Reader<'a> {
    fn follow(&mut self, value: Value) {
        let is_drawn = match self.vm.instance_type(value) {
            InstanceType::HeapNumber => !value.is_smi(),
            InstanceType::Function => false,
            other => other.is_receiver() && value != self.vm.realm.global,
        };
        if is_drawn {
            self.pending.push_back(Part::Whole(value));
        }
    }

    fn read(&mut self, part: Part) -> HeapBlock {
        match part {
            Part::Whole(value) => match self.vm.instance_type(value) {
                InstanceType::HeapNumber => self.heap_number(value),
                _ => self.object(value),
            },
            Part::Context(context, variables) => self.context(context, variables),
            Part::PropertiesOf(owner) => self.properties(owner),
            Part::ElementsOf(owner) => self.elements(owner),
            Part::DataOf(owner) => self.typed_data(owner),
        }
    }

    fn heap_number(&mut self, number: Value) -> HeapBlock {
        let padding = self.raw(number, WORD, "", "padding");
        let words = vec![
            self.shape(number, "for boxed numbers"),
            HeapWord { kind: WordKind::Unused, ..padding },
            self.float64(number, heap_number::VALUE, "(value)"),
        ];
        block(number, "boxed number", heap_number::SIZE, words, 0)
    }

    fn context(&mut self, captured: Value, variables: &[String]) -> HeapBlock {
        self.store(captured, "context", WORD, |this, index, offset| match offset {
            context::PARENT => this.tagged(captured, offset, "(parent)"),
            _ => this.tagged(captured, offset, &names::slot(variables, index - 1)),
        })
    }

    fn object(&mut self, object: Value) -> HeapBlock {
        let vm = self.vm;
        let (shape, instance_type) = (vm.heap.shape_of(object), vm.instance_type(object));
        let (size, names) = (vm.heap.instance_size(shape), self.names(object));
        let mut words = vec![self.shape(object, &vm.describe(shape))];
        for offset in (1..(size / WORD).min(MAX_WORDS)).map(|index| index * WORD) {
            words.push(match (instance_type, offset) {
                (_, object::PROPERTIES) => {
                    self.owned(object, offset, "(properties)", Part::PropertiesOf(object))
                }
                (_, object::ELEMENTS) => self.owned(object, offset, "(elements)", Part::ElementsOf(object)),
                (InstanceType::Array, array::LENGTH) | (InstanceType::TypedArray, typed_array::LENGTH) => {
                    self.tagged(object, offset, "length")
                }
                (InstanceType::TypedArray, typed_array::DATA) => {
                    self.pending.push_back(Part::DataOf(object));
                    let target = Some(vm.heap.field(object, offset).0);
                    HeapWord {
                        target,
                        ..self.raw(object, offset, "(data)", "the address of the first element")
                    }
                }
                (InstanceType::TypedArray, typed_array::BUFFER) => self.described(object, offset, "buffer"),
                (InstanceType::Function, function::CONTEXT) => self.described(object, offset, "(context)"),
                _ if offset < instance_type.first_field() => self.described(object, offset, "(internal)"),
                _ => self.property(object, offset, &names),
            });
        }
        let name = vm.constructor_name(object).unwrap_or_else(|| "Object".to_owned());
        block(object, &name, size, words, (size / WORD).saturating_sub(MAX_WORDS))
    }

    fn properties(&mut self, owner: Value) -> HeapBlock {
        let (heap, names) = (&self.vm.heap, self.names(owner));
        let (store, is_dictionary) = (heap.field(owner, object::PROPERTIES), heap.is_dictionary(owner));
        self.store(store, "properties", WORD, |this, index, offset| match index {
            0 if is_dictionary => HeapWord {
                value: "the hash table that says where each name is".to_owned(),
                ..this.described(store, offset, "(table)")
            },
            _ => this.property(store, offset, &names),
        })
    }

    fn elements(&mut self, owner: Value) -> HeapBlock {
        let vm = self.vm;
        let store = vm.heap.field(owner, object::ELEMENTS);
        let holds_doubles = vm.instance_type(store) == InstanceType::DoubleArray;
        let is_array = vm.instance_type(owner) == InstanceType::Array;
        let length = if is_array { vm.array_length(owner) } else { u32::MAX };
        self.store(store, "elements", if holds_doubles { 8 } else { WORD }, |this, index, offset| {
            let name = format!("[{index}]");
            let (word, is_hole) = match holds_doubles {
                true => (this.float64(store, offset, &name), vm.heap.double_item(store, index).is_none()),
                false if index >= length => (this.raw(store, offset, &name, ""), true),
                false => (this.tagged(store, offset, &name), vm.heap.item(store, index) == Value::HOLE),
            };
            let (kind, value) = match is_hole {
                false => return word,
                true if index >= length => (WordKind::Unused, "room to grow"),
                true => (WordKind::Hole, "a hole"),
            };
            HeapWord { kind, value: value.to_owned(), target: None, ..word }
        })
    }

    fn typed_data(&mut self, owner: Value) -> HeapBlock {
        let vm = self.vm;
        let array = vm.typed_array(owner).expect("only a typed array has data");
        let width = array.kind.element_size();
        let words = (0..array.length.min(MAX_ELEMENTS)).map(|index| {
            let bytes = vm.heap.memory.bytes(array.data + index * width, width);
            let value = match array.kind.holds_bigints() {
                true => format!("{}n", vm.bigint_element(array, index)),
                false => values::number(vm.typed_element(array, index)),
            };
            let bits = format!("0x{}", hex::encode(bytes.iter().rev().copied().collect::<Vec<u8>>()));
            let (offset, name) = (index * width, format!("[{index}]"));
            HeapWord { offset, name, bits, kind: WordKind::Raw, value, target: None }
        });
        HeapBlock {
            address: array.data,
            name: "data".to_owned(),
            size: array.length.saturating_mul(width),
            words: words.collect(),
            left_out: array.length.saturating_sub(MAX_ELEMENTS),
        }
    }

    /// `item` is given each item's index and offset.
    fn store(
        &mut self,
        store: Value,
        name: &str,
        item_size: u32,
        item: impl Fn(&mut Self, u32, u32) -> HeapWord,
    ) -> HeapBlock {
        let capacity = self.vm.heap.capacity(store);
        let shape = if item_size == WORD { "for tagged values" } else { "for raw float64s" };
        let mut words =
            vec![self.shape(store, shape), self.tagged(store, fixed_array::CAPACITY, "(capacity)")];
        for index in 0..capacity.min(MAX_ELEMENTS) {
            words.push(item(self, index, fixed_array::ITEMS + index * item_size));
        }
        let size = capacity.saturating_mul(item_size).saturating_add(fixed_array::ITEMS);
        block(store, name, size, words, capacity.saturating_sub(MAX_ELEMENTS))
    }

    /// The named properties, by the address of their values.
    fn names(&self, object: Value) -> FxHashMap<Address, Value> {
        let heap = &self.vm.heap;
        let entries = heap.properties(object).entries().into_iter();
        entries.map(|(name, entry)| (heap.slot_address(object, entry.slot), name)).collect()
    }

    fn property(&mut self, holder: Value, offset: u32, names: &FxHashMap<Address, Value>) -> HeapWord {
        match names.get(&holder.field(offset)) {
            Some(&name) => self.tagged(holder, offset, &self.vm.display(name)),
            None => {
                HeapWord { kind: WordKind::Unused, ..self.raw(holder, offset, "", "room for a property") }
            }
        }
    }

    /// The pointer to a backing store, which goes before all that the object merely refers to.
    fn owned(&mut self, object: Value, offset: u32, name: &str, part: Part<'a>) -> HeapWord {
        let store = self.vm.heap.field(object, offset);
        let value = match self.vm.instance_type(store) {
            InstanceType::FixedArray | InstanceType::DoubleArray if self.vm.heap.capacity(store) == 0 => {
                "none".to_owned()
            }
            InstanceType::FixedArray | InstanceType::DoubleArray => {
                self.pending.push_front(part);
                format!("room for {}", self.vm.heap.capacity(store))
            }
            _ => "a hash table".to_owned(),
        };
        HeapWord { value, ..self.described(object, offset, name) }
    }

    fn shape(&self, object: Value, description: &str) -> HeapWord {
        HeapWord { kind: WordKind::Shape, ..self.raw(object, SHAPE, "(shape)", description) }
    }

    fn tagged(&mut self, holder: Value, offset: u32, name: &str) -> HeapWord {
        self.follow(self.vm.heap.field(holder, offset));
        self.described(holder, offset, name)
    }

    /// A tagged word, without what it points to.
    fn described(&self, holder: Value, offset: u32, name: &str) -> HeapWord {
        let value = self.vm.heap.field(holder, offset);
        let kind = if value.is_smi() { WordKind::Smi } else { WordKind::Pointer };
        let target = (!value.is_smi()).then(|| value.field(0));
        HeapWord { kind, target, ..self.raw(holder, offset, name, &values::brief(self.vm, value)) }
    }

    fn float64(&self, holder: Value, offset: u32, name: &str) -> HeapWord {
        let bits = self.vm.heap.memory.read_u64(holder.field(offset));
        let word = self.raw(holder, offset, name, &values::number(f64::from_bits(bits)));
        HeapWord { bits: format!("{bits:#018x}"), ..word }
    }

    fn raw(&self, holder: Value, offset: u32, name: &str, value: &str) -> HeapWord {
        let bits = format!("{:#010x}", self.vm.heap.field(holder, offset).0);
        HeapWord {
            offset,
            name: name.to_owned(),
            bits,
            kind: WordKind::Raw,
            value: value.to_owned(),
            target: None,
        }
    }
}

fn block(object: Value, name: &str, size: u32, words: Vec<HeapWord>, left_out: u32) -> HeapBlock {
    HeapBlock { address: object.field(0), name: name.to_owned(), size, words, left_out }
}
