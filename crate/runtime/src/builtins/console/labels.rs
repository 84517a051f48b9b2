//! The labels of `console.time` and `console.count`, each with its number.
//!
//! A label stays the program's own string, so it counts against the memory limit like any other.

use crate::builtins::support::check_string_length;
use crate::{HostData, Parts, Result, Value, Vm};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::BuildHasher;

const LABEL_BYTES: usize = 64;

/// By the hash of the text.
#[derive(Default)]
struct Table(FxHashMap<u64, SmallVec<[(Value, f64); 1]>>);

impl HostData for Table {
    fn parts(&self, parts: &mut dyn Parts) {
        let mut labels: Vec<_> = self.0.iter().collect();
        labels.sort_unstable_by_key(|&(hash, _)| hash);
        for &(label, number) in labels.into_iter().flat_map(|(_, labels)| labels) {
            parts.value("Label", label);
            parts.number("Number", number);
        }
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.0.values().flatten().for_each(|&(text, _)| visit(text));
    }

    fn size(&self) -> usize {
        self.0.len() * LABEL_BYTES
    }
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
pub enum Purpose {
    #[strum(serialize = "$consoleTimers")]
    Timer,
    #[strum(serialize = "$consoleCounts")]
    Count,
}

pub fn install(vm: &mut Vm) -> Result<()> {
    [Purpose::Timer, Purpose::Count].into_iter().try_for_each(|purpose| {
        let table = vm.new_host_object(Value::NULL, Table::default())?;
        vm.define_hidden(purpose.into(), table)
    })
}

pub struct Label {
    table: Value,
    hash: u64,
    /// The string in the table, if the label is there.
    text: Value,
    pub number: Option<f64>,
}

impl Label {
    /// A rope is read without being flattened, since many labels may share one long piece.
    pub fn find(vm: &mut Vm, purpose: Purpose, argument: Value) -> Result<Label> {
        let text = if argument.is_undefined() { vm.intern("default")? } else { vm.to_string(argument)? };
        check_string_length(vm, vm.string_length(text).into())?;
        vm.poll_for_pass(vm.string_length(text))?;
        let units = |string| vm.heap.read_units(string, usize::MAX);
        let (table, wanted) = (vm.hidden(purpose.into()), units(text));
        let hash = FxBuildHasher.hash_one(&wanted);
        let candidates = vm.host_data::<Table>(table).and_then(|table| table.0.get(&hash));
        let known = candidates.into_iter().flatten().find(|&&(known, _)| units(known) == wanted).copied();
        Ok(Label {
            table,
            hash,
            text: known.map_or(text, |(text, _)| text),
            number: known.map(|(_, number)| number),
        })
    }

    pub fn text(&self, vm: &Vm) -> String {
        vm.text(self.text)
    }

    /// Gives it a number, or forgets it.
    pub fn set(&self, vm: &mut Vm, number: Option<f64>) -> Result<()> {
        let Some(Table(table)) = vm.host_data_mut(self.table) else { return Ok(()) };
        let mut labels = table.remove(&self.hash).unwrap_or_default();
        labels.retain(|(text, _)| *text != self.text);
        labels.extend(number.map(|number| (self.text, number)));
        table.extend((!labels.is_empty()).then_some((self.hash, labels)));
        if self.number.is_none() { vm.charge(LABEL_BYTES) } else { Ok(()) }
    }
}
