//! The objects and property names that the runtime itself must know.

use crate::strings::{SymbolKind, new_symbol};
use crate::{Attributes, Builtin, ElementsKind, ErrorKind, InstanceType, Key, Result, Value, Vm, builtins};
use bailout_heap::address_space::cell;
use bailout_heap::{Allocation, Heap, Root};

macro_rules! realm {
    (values: $($(#[$doc:meta])* $visibility:vis $name:ident,)* ; lists: $($(#[$list_doc:meta])* $list:ident: $count:expr,)*) => {
        pub struct Realm {
            $($(#[$doc])* $visibility $name: Value,)*
            $($(#[$list_doc])* pub(crate) $list: [Value; $count],)*
            /// Shapes with lower numbers belong to the built-ins.
            pub(crate) first_shape_of_program: u32,
            /// The built-ins' objects lie below this address.
            pub first_address_of_program: u32,
        }

        impl Realm {
            pub(crate) fn empty() -> Realm {
                Realm { $($name: Value::UNDEFINED,)* $($list: [Value::UNDEFINED; $count],)* first_shape_of_program: 0, first_address_of_program: 0 }
            }

            pub(crate) fn trace(&self, visit: &mut dyn FnMut(Value)) {
                [$(self.$name),*].into_iter()$(.chain(self.$list))*.for_each(visit);
            }
        }
    };
}

realm! {
    values:
    pub global,
    pub object_prototype,
    pub function_prototype,
    pub array_prototype,
    pub string_prototype,
    pub number_prototype,
    pub boolean_prototype,
    pub symbol_prototype,
    pub bigint_prototype,
    pub iterator_prototype,
    pub array_iterator_prototype,
    pub(crate) map_iterator_prototype,
    pub(crate) set_iterator_prototype,
    pub(crate) string_iterator_prototype,
    pub(crate) regexp_iterator_prototype,
    /// The getter and setter of what strict code may not touch.
    pub throw_type_error,
    pub(crate) empty_object_shape,
    pub(crate) closure_shape,
    pub(crate) array_constructor,
    pub regexp_prototype,
    pub(crate) regexp_constructor,
    /// Of a new regular expression, and of what its `exec` gives.
    pub(crate) regexp_shape,
    pub(crate) regexp_result_shape,
    pub(crate) regexp_cache,
    /// The string of the last match, and `RegExp.input`, which a program may assign.
    pub(crate) last_match_subject,
    pub(crate) last_match_input,
    /// The name under which built-ins find the true length of a typed array.
    pub(crate) typed_length,
    /// The name of a property that only a proxy has.
    pub(crate) proxy_mark,
    pub(crate) generator_prototype,
    pub(crate) async_generator_prototype,
    pub(crate) iterator_result_shape,
    pub(crate) promise_constructor,
    pub(crate) promise_prototype,
    pub(crate) process,
    /// Host data: the event loop's [`crate::jobs::Queues`].
    pub(crate) queues,
    ;
    lists:
    error_prototypes: ErrorKind::ALL.len(),
    /// By elements kind, up to sparse.
    array_shapes: ElementsKind::Sparse as usize + 1,
    /// The closure shapes, by [`bailout_bytecode::coroutine::Resumable`].
    resumable_shapes: 3,
    /// An array iterator keeps its state under these private names, where optimized code can reach it.
    array_iterator_fields: 4,
    /// Sloppy, then strict.
    arguments_shapes: 2,
    /// The first values of an arguments object's `Symbol.iterator` and, in strict code, its `callee`.
    arguments_fields: 2,
    /// By [`bailout_bytecode::TypeName`].
    type_names: 8,
}

impl Realm {
    pub fn error_prototype(&self, kind: ErrorKind) -> Value {
        self.error_prototypes[kind as usize]
    }
}

macro_rules! names {
    (strings: $($string:ident $text:literal,)* ; symbols: $($symbol:ident $description:literal,)*) => {
        pub struct Names {
            $(pub $string: Key,)*
            $(pub $symbol: Key,)*
        }

        impl Names {
            pub(crate) fn new(heap: &mut Heap) -> Allocation<Names> {
                Ok(Names {
                    $($string: Key::Name(intern(heap, $text)?),)*
                    $($symbol: Key::Name(well_known_symbol(heap, $description)?),)*
                })
            }

            pub(crate) fn trace(&self, visit: &mut dyn FnMut(Value)) {
                [$(self.$string,)* $(self.$symbol,)*].into_iter().map(Key::name).for_each(visit);
            }
        }

        impl Vm {
            /// Each with its name as a property of `Symbol`.
            pub fn well_known_symbols(&self) -> Vec<(&'static str, Value)> {
                vec![$(($description, self.names.$symbol.name()),)*]
            }
        }
    };
}

names! {
    strings:
    length "length", prototype "prototype", constructor "constructor", name "name", message "message",
    stack "stack", cause "cause", value "value", writable "writable", enumerable "enumerable",
    configurable "configurable", get "get", set "set", done "done", next "next", return_ "return",
    callee "callee", raw "raw", to_string "toString", value_of "valueOf", to_json "toJSON", join "join",
    proto "__proto__", then "then",
    exec "exec", flags "flags", groups "groups", index "index", input "input", last_index "lastIndex", source "source",
    ;
    symbols:
    iterator "iterator", async_iterator "asyncIterator", has_instance "hasInstance",
    to_primitive "toPrimitive", to_string_tag "toStringTag", species "species",
    is_concat_spreadable "isConcatSpreadable", unscopables "unscopables", match_ "match",
    match_all "matchAll", replace "replace", search "search", split "split",
}

fn intern(heap: &mut Heap, text: &str) -> Allocation {
    heap.intern(&text.encode_utf16().collect::<Vec<_>>())
}

fn well_known_symbol(heap: &mut Heap, name: &str) -> Allocation {
    let description = intern(heap, &format!("Symbol.{name}"))?;
    new_symbol(heap, description, SymbolKind::Public)
}

const THROW_TYPE_ERROR: Builtin = Builtin::native("", 0, |vm, _| {
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions \
         or the arguments objects for calls to them",
    ))
});

impl Vm {
    pub(crate) fn create_realm(&mut self) -> Result<()> {
        self.create_prototypes()?;
        for (index, name) in
            ["undefined", "boolean", "number", "string", "symbol", "object", "function", "bigint"]
                .iter()
                .enumerate()
        {
            self.realm.type_names[index] = self.intern(name)?;
        }
        self.create_global_object()?;
        self.realm.queues = self.make(|heap| heap.new_host_data(Box::new(crate::jobs::Queues::default())))?;
        builtins::install(self)?;
        self.create_arguments_shapes()?;
        self.assumptions.start();
        self.note_shape_news();
        self.realm.first_shape_of_program = self.heap.next_shape_id();
        self.realm.first_address_of_program = self.heap.memory.read_u32(cell::ALLOCATION_TOP);
        Ok(())
    }

    fn create_prototypes(&mut self) -> Result<()> {
        let base = self.new_prototype(Value::NULL)?;
        self.realm.object_prototype = base;
        self.realm.empty_object_shape = self.literal_shape(0)?;
        self.heap.leave(self.realm.empty_object_shape, None);

        self.register_bound_functions()?;
        self.realm.closure_shape = self.lazy_function_shape(base)?;
        self.realm.function_prototype =
            self.new_builtin(Builtin::native("", 0, |_, _| Ok(Value::UNDEFINED)))?;
        self.realm.closure_shape = self.lazy_function_shape(self.realm.function_prototype)?;
        self.realm.throw_type_error = self.new_builtin(THROW_TYPE_ERROR)?;
        self.freeze(self.realm.throw_type_error)?;

        self.realm.array_prototype = self.new_instance(InstanceType::Array, base, Value::smi(0))?;
        for (index, elements_kind) in
            (0..=ElementsKind::Sparse as u8).filter_map(ElementsKind::from_repr).enumerate()
        {
            let root =
                Root { elements_kind, ..Root::new(InstanceType::Array, self.realm.array_prototype, 0) };
            self.realm.array_shapes[index] = self.root_shape(root)?;
            // Machine code widens elements at points where it could not be told of a shape's first change.
            if elements_kind < ElementsKind::HoleyObject {
                self.heap.leave(self.realm.array_shapes[index], None);
            }
        }

        let empty = self.intern("")?;
        self.realm.string_prototype = self.new_wrapper(base, empty)?;
        self.realm.number_prototype = self.new_wrapper(base, Value::smi(0))?;
        self.realm.boolean_prototype = self.new_wrapper(base, Value::FALSE)?;
        for wrapper in
            [self.realm.string_prototype, self.realm.number_prototype, self.realm.boolean_prototype]
        {
            self.start_watching(wrapper)?;
        }
        self.realm.symbol_prototype = self.new_prototype(base)?;
        self.realm.bigint_prototype = self.new_prototype(base)?;
        self.realm.iterator_prototype = self.new_prototype(base)?;
        self.realm.array_iterator_prototype = self.new_prototype(self.realm.iterator_prototype)?;
        for kind in ErrorKind::ALL {
            let parent =
                if kind == ErrorKind::Error { base } else { self.realm.error_prototype(ErrorKind::Error) };
            self.realm.error_prototypes[kind as usize] = self.new_prototype(parent)?;
        }
        Ok(())
    }

    fn create_global_object(&mut self) -> Result<()> {
        let global = self.new_object()?;
        self.make_dictionary(global)?;
        self.realm.global = global;
        for (name, value, attributes) in [
            ("undefined", Value::UNDEFINED, Attributes::NONE),
            ("NaN", self.number(f64::NAN)?, Attributes::NONE),
            ("Infinity", self.number(f64::INFINITY)?, Attributes::NONE),
            ("globalThis", global, Attributes::HIDDEN),
        ] {
            let key = self.key(name)?;
            self.define_value(global, key, value, attributes)?;
        }
        Ok(())
    }
}
