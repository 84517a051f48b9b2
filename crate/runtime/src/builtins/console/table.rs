//! `console.table`.

use super::{log, write_line};
use crate::builtins::collection::Collection;
use crate::builtins::inspect::layout::width;
use crate::builtins::inspect::{Options, inspect};
use crate::builtins::object::enumerable_names;
use crate::builtins::support::check_string_length;
use crate::{Arguments, Key, Result, Stream, Value, Vm};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The heading, then a cell for each row. It may end early.
type Column = Vec<String>;
/// What the host pays for an empty cell.
const CELL_BYTES: usize = 24;

pub fn table(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let data = call.get(0);
    if !vm.is_receiver(data) || vm.is_callable(data) {
        return log(vm, &Arguments { values: &[data], ..*call });
    }
    let columns = match vm.host_data::<Collection>(data).filter(|collection| !collection.class.is_weak()) {
        Some(collection) => {
            let pairs: Vec<_> = collection.table.entries().map(|entry| [entry.key, entry.value]).collect();
            collection_columns(vm, &pairs, collection.class.has_values())?
        }
        None => property_columns(vm, data, call.get(1))?,
    };
    let text = render(vm, &columns)?;
    write_line(vm, Stream::Output, &text)
}

fn collection_columns(vm: &mut Vm, pairs: &[[Value; 2]], has_keys: bool) -> Result<Vec<Column>> {
    let [mut indices, mut keys, mut values] =
        ["(iteration index)", "Key", "Values"].map(|name| vec![name.to_owned()]);
    for &value in pairs.as_flattened() {
        vm.root(value);
    }
    for (index, &[key, value]) in pairs.iter().enumerate() {
        indices.push(index.to_string());
        keys.push(cell(vm, key)?);
        values.push(cell(vm, value)?);
    }
    Ok(if has_keys { vec![indices, keys, values] } else { vec![indices, values] })
}

fn property_columns(vm: &mut Vm, data: Value, wanted: Value) -> Result<Vec<Column>> {
    let wanted = vm.is_array(wanted).then(|| vm.list_from_array_like(wanted)).transpose()?;
    let wanted: Option<Vec<Key>> =
        wanted.map(|names| names.into_iter().map(|name| vm.to_key(name)).collect()).transpose()?;
    let [mut indices, mut primitives] = ["(index)", "Values"].map(|name| vec![name.to_owned()]);
    let mut columns = IndexMap::<Key, Column, FxBuildHasher>::default();
    let put = |vm: &mut Vm, column: &mut Column, row: usize, cell: String| {
        vm.charge(CELL_BYTES * (row - column.len()))?;
        column.resize(row, String::new());
        column.push(cell);
        Ok(())
    };
    for index in enumerable_names(vm, data)? {
        let (row, item) = (indices.len(), vm.get(data, index)?);
        indices.push(vm.key_value(index).map(|name| vm.text(name))?);
        let is_object = vm.is_receiver(item);
        let keys = match &wanted {
            Some(keys) => keys.clone(),
            None if is_object => enumerable_names(vm, item)?,
            None => {
                cell(vm, item).and_then(|text| put(vm, &mut primitives, row, text))?;
                continue;
            }
        };
        for key in keys {
            let heading = vm.key_value(key).map(|name| vm.text(name))?;
            let column = columns.entry(key).or_insert_with(|| vec![heading]);
            if is_object && column.len() <= row && vm.own_property(item, key)?.is_some() {
                let value = vm.get(item, key)?;
                cell(vm, value).and_then(|text| put(vm, column, row, text))?;
            }
        }
    }
    // Numbered columns come first and in order, as the keys of an object do.
    let mut numbered: Vec<u32> = columns
        .keys()
        .filter_map(|key| if let Key::Index(index) = key { Some(*index) } else { None })
        .collect();
    numbered.sort_unstable();
    let mut ordered = vec![indices];
    ordered.extend(
        numbered.into_iter().filter_map(|index| columns.get_mut(&Key::Index(index)).map(std::mem::take)),
    );
    ordered.extend(columns.into_values().filter(|column| !column.is_empty()));
    ordered.extend((primitives.len() > 1).then_some(primitives));
    Ok(ordered)
}

fn cell(vm: &mut Vm, value: Value) -> Result<String> {
    let is_list = vm.is_array(value) || vm.typed_array(value).is_some();
    let is_large = vm.is_receiver(value) && !is_list && enumerable_names(vm, value)?.len() > 2;
    let depth = if is_large { -1.0 } else { 0.0 };
    let text =
        inspect(vm, value, Options { depth, most_items: 3, line_width: usize::MAX, ..Options::DEFAULT })?;
    vm.charge(text.len() + CELL_BYTES).map(|()| text)
}

fn render(vm: &mut Vm, columns: &[Column]) -> Result<String> {
    let widths: Vec<usize> =
        columns.iter().map(|column| column.iter().map(|cell| width(cell)).max().unwrap_or(0)).collect();
    let row_count = columns[0].len();
    check_string_length(vm, widths.iter().map(|&width| width as u64 + 3).sum::<u64>() * row_count as u64)?;
    let rule = |left: char, middle: &str, right: char| {
        let parts: Vec<String> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", parts.join(middle))
    };
    let row = |row: usize| {
        let cells: Vec<String> = columns
            .iter()
            .zip(&widths)
            .map(|(column, wanted)| {
                let cell = column.get(row).map_or("", String::as_str);
                format!("{cell}{}", " ".repeat(wanted - width(cell)))
            })
            .collect();
        format!("│ {} │", cells.join(" │ "))
    };
    let mut lines = vec![rule('┌', "┬", '┐'), row(0), rule('├', "┼", '┤')];
    lines.extend((1..row_count).map(row));
    lines.push(rule('└', "┴", '┘'));
    Ok(lines.join("\n"))
}
