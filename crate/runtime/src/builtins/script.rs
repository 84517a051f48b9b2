//! The built-ins that are written in JavaScript, and what they ask of the runtime.

use super::support::not_callable;
use crate::speculation::Inline;
use crate::{Builtin, Result, Vm};

pub const ARRAY: &str = include_str!("js/array.js");
pub const COLLECTION: &str = include_str!("js/collection.js");
pub const ITERATOR: &str = include_str!("js/iterator.js");
pub const SORT: &str = include_str!("js/sort.js");
pub const TYPED_ARRAY: &str = include_str!("js/typed_array.js");

const HELPERS: &[Builtin] = &[
    Builtin::native("$throwNotCallable", 1, |vm, call| Err(not_callable(vm, call.get(0))))
        .inlined(Inline::Throws),
    Builtin::native("$throwNotConstructor", 1, |vm, call| {
        Err(vm.type_error(format!("{} is not a constructor", vm.display(call.get(0)))))
    }),
    Builtin::native("$throwTypeError", 1, |vm, call| Err(vm.type_error(vm.text(call.get(0)))))
        .inlined(Inline::Throws),
    script("$mergeSort", 2, SORT, "$mergeSort"),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install_hidden(HELPERS)?;
    let symbol = vm.key_value(vm.names.iterator)?;
    vm.define_hidden("$iteratorSymbol", symbol)
}

/// The built-in whose code is the function `name` in `file`. It is cut out while Rust compiles.
pub const fn script(path: &'static str, length: u16, file: &'static str, name: &str) -> Builtin {
    const KEYWORD: &str = "\nfunction ";
    let mut start = 0;
    while !(stands_at(file, start, KEYWORD)
        && stands_at(file, start + KEYWORD.len(), name)
        && stands_at(file, start + KEYWORD.len() + name.len(), "("))
    {
        start += 1;
    }
    let mut end = start;
    while !stands_at(file, end, "\n}") {
        end += 1;
    }
    Builtin::script(path, length, file.split_at(end + 2).0.split_at(start + 1).1)
}

const fn stands_at(file: &str, position: usize, text: &str) -> bool {
    let mut matched = 0;
    while matched < text.len() && file.as_bytes()[position + matched] == text.as_bytes()[matched] {
        matched += 1;
    }
    matched == text.len()
}
