//! Adds the accounts up by line, function and compilation.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bailout_emulator::Emulator;
use bailout_runtime::{FunctionId, Vm};

use super::accounts::Accounts;
use super::books::Books;
use super::cpuprofile;
use crate::options::{Listing, Options};
use crate::program::{Program, function_name};
use crate::report::{CompilationCost, CostParts, FunctionCost, LineCost, Profile, Progress, Report, WarmUp};

const MAX_MOMENTS: usize = 500;

/// Also gives each listed x86 instruction its count.
pub fn summarize(
    report: &mut Report,
    (books, accounts): (&Books, &Accounts),
    (vm, program, emulator): (&Vm, &Program, &Emulator),
    options: &Options,
) {
    let mut lines: BTreeMap<(u32, u32), CostParts> = BTreeMap::new();
    let mut functions: BTreeMap<FunctionId, CostParts> = BTreeMap::new();
    let mut compilations = vec![CostParts::default(); books.compilations.len()];
    for (&site, account) in &accounts.by_site {
        let line = lines.entry(program.line_of(vm, site).unwrap_or_default()).or_default();
        for entry in &account.entries {
            *line += entry.parts;
            *functions.entry(site.function).or_default() += entry.parts;
            if let Some(id) = entry.compilation {
                compilations[id as usize] += entry.parts;
            }
        }
    }
    let lines =
        lines.into_iter().map(|((file, line), parts)| LineCost { file, line, cost: parts.total(), parts });
    let functions = functions.into_iter().map(|(function, parts)| FunctionCost {
        function: function_name(vm, function),
        function_id: program.list(function),
        cost: parts.total(),
        parts,
    });
    let mut functions: Vec<FunctionCost> = functions.collect();
    functions.sort_by_key(|function| Reverse(function.cost));
    let compilations = (0..).zip(compilations).map(|(compilation, parts)| CompilationCost {
        compilation,
        cost: parts.total(),
        parts,
    });
    report.profile = Some(Profile {
        cost: accounts.total.total(),
        parts: accounts.total,
        lines: lines.collect(),
        functions,
        compilations: compilations.collect(),
        warm_up: WarmUp::default(),
        progress: progress(books, vm.ticks(), accounts.total),
        cpuprofile: options
            .wants(Listing::Cpuprofile)
            .then(|| cpuprofile::write(books, accounts, vm, program)),
    });
    if options.wants(Listing::Asm) {
        let live = books.live_code().map(|(id, address)| (id, emulator.counts(address)));
        for (id, counts) in live.chain(books.old_counts.clone()) {
            for (index, line) in report.compilations[id as usize].asm.iter_mut().enumerate() {
                line.count = Some(counts.get(index).copied().unwrap_or(0));
            }
        }
    }
}

fn progress(books: &Books, tick: u64, total: CostParts) -> Vec<Progress> {
    let earlier = books.progress.iter().filter(|moment| moment.tick < tick);
    let end = Progress { tick, cost: total.total(), tiering: total.compiling + total.deopts };
    earlier.step_by(books.progress.len().div_ceil(MAX_MOMENTS - 1).max(1)).copied().chain([end]).collect()
}
