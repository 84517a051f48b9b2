//! A compilation's entry in the report.

use bailout_codegen::PointKind;
use bailout_heap::layout::cell;
use bailout_optimizer::ir::Graph;
use bailout_optimizer::{History, Line, Record, Remark};
use bailout_runtime::speculation::Assumption;
use bailout_runtime::{Site, Vm};

use super::state::{Journal, Premises};
use super::{guards, rows};
use crate::facts::bets::Bets;
use crate::jit::Installed;
use crate::options::Listing;
use crate::program::function_name;
use crate::report::{
    AsmLine, BytecodeSite, Compilation, DeoptKind, InlinedCall, IrBlock, IrLine, LazyReason, PassListing,
    Point, PointFrame, PointObject, RemarkReport, SafepointReport, SourceRange, TierEventKind,
};
use crate::wording::guards::way_out;
use crate::wording::{assumptions, names};

/// What a point costs in the report, besides its frames and objects.
const ROWS_OF_A_POINT: usize = 2;
/// What each of those costs, besides its values.
const ROWS_OF_A_HEADING: usize = 2;

impl Journal {
    pub(super) fn compiled(
        &mut self,
        vm: &Vm,
        installed: &Installed,
        graph: &Graph,
        record: &Record,
        history: &History,
    ) {
        let (function, code) = (installed.function, &installed.code);
        let function_id = self.function_id(function);
        let inlined = installed.inlined.iter().map(|&(callee, call)| InlinedCall {
            function: function_name(vm, callee),
            function_id: self.function_id(callee),
            call: self.user_range(vm, installed, call),
        });
        let inlined = inlined.collect();
        self.report.compilations.push(Compilation {
            id: installed.id,
            function: function_name(vm, function),
            function_id,
            osr_entry: installed
                .osr
                .map(|offset| self.program.site_range(vm, Site { function, offset }).unwrap_or_default()),
            address: code.address,
            code: hex::encode(&code.bytes),
            table: hex::encode(code.table.bytes()),
            inlined,
            ..Compilation::default()
        });
        for &(callee, _) in &installed.inlined {
            let callers = self.inlined_into.entry(callee).or_default();
            if callers.last() != Some(&installed.id) {
                callers.push(installed.id);
            }
        }
        self.premises.insert(installed.id, premises(vm, installed, graph));
        self.event(vm, installed, TierEventKind::Compiled, None);
        self.explain_successor(vm, installed, graph, history);
        if self.has_room() {
            self.add_details(vm, installed, record);
            self.add_live_ranges(vm, installed, graph);
        }
    }

    fn add_details(&mut self, vm: &Vm, installed: &Installed, record: &Record) {
        for (index, point) in (0..).zip(installed.code.table.points()) {
            if self.has_room_for(rows_of(&point)) {
                self.list_point(vm, installed, index, &point);
            }
        }
        let safepoints = installed.code.safepoints.iter().map(|safepoint| SafepointReport {
            pc: safepoint.pc,
            tagged: safepoint.tagged.iter().map(ToString::to_string).collect(),
        });
        let assumptions =
            installed.assumptions.iter().map(|&(assumption, _)| self.assumption(vm, installed, assumption));
        let assumptions = assumptions.collect();
        let remarks = record.remarks.iter().map(|remark| self.remark(vm, installed, remark)).collect();
        let asm = if self.options.wants(Listing::Asm) { self.assembly(vm, installed) } else { Vec::new() };
        let (asm, safepoints, remarks) = (self.fit(asm), self.fit(safepoints.collect()), self.fit(remarks));
        let passes = self.passes(vm, installed, record);

        let compilation = &mut self.report.compilations[installed.id as usize];
        compilation.safepoints = safepoints;
        (compilation.assumptions, compilation.remarks) = (assumptions, remarks);
        (compilation.asm, compilation.passes) = (asm, passes);
    }

    /// A point's id in the report is its index in the table, unless some are left out.
    pub(super) fn list_point(
        &mut self,
        vm: &Vm,
        installed: &Installed,
        index: u32,
        point: &bailout_codegen::Point,
    ) {
        if self.point_ids.contains_key(&(installed.id, index)) {
            return;
        }
        let mut frames = Vec::new();
        for (depth, frame) in point.frames.iter().enumerate() {
            let rows = rows::of_frame(&self.program, vm, point, depth);
            self.spend(ROWS_OF_A_HEADING + rows.len());
            frames.push(PointFrame {
                function: function_name(vm, frame.info.function),
                function_id: self.function_id(frame.info.function),
                builtin: !vm.is_user_function(frame.info.function),
                range: self.program.site_range(vm, rows::site_of(frame)),
                bytecode_offset: frame.info.offset,
                values: rows.into_iter().map(|row| row.describe(vm)).collect(),
            });
        }
        let objects = point.objects.iter().map(|object| PointObject {
            id: object.id,
            description: rows::describe_object(vm, object),
            fields: rows::of_object(vm, point, object).into_iter().map(|row| row.describe(vm)).collect(),
        });
        let (kind, reason) = match point.kind {
            PointKind::Eager(reason) => (DeoptKind::Eager, reason.to_string()),
            PointKind::Lazy => (DeoptKind::Lazy, LazyReason::Invalidated.to_string()),
        };
        let range = installed.point_range(&self.program, vm, point);
        let site =
            BytecodeSite { function_id: self.function_id(point.site.function), offset: point.site.offset };
        let guard = guards::guard(&self.program, vm, installed, point, self.bet(installed, index));
        let condition = guard.as_ref().map(|guard| guards::condition(vm, &guard.bet.test));
        let explanation =
            guard.map_or_else(|| way_out(&self.program, vm, point.site), |guard| guard.assumption());

        self.spend(ROWS_OF_A_POINT + rows_of_objects(point));
        let points = &mut self.report.compilations[installed.id as usize].points;
        let id = points.len() as u32;
        let (pc, objects) = (point.pc, objects.collect());
        let hoisted = point.hoisted;
        points.push(Point {
            id,
            kind,
            reason,
            pc,
            range,
            site,
            hoisted,
            condition,
            explanation,
            fired: 0,
            frames,
            objects,
        });
        self.point_ids.insert((installed.id, index), id);
    }

    pub(super) fn assumption(&self, vm: &Vm, installed: &Installed, assumption: Assumption) -> String {
        let globals = self.premises.get(&installed.id).map(|premises| &premises.globals);
        let cell = if let Assumption::Global { cell } = assumption { Some(cell) } else { None };
        assumptions::assumption(
            &self.program,
            vm,
            assumption,
            cell.and_then(|cell| globals?.get(&cell).copied()),
        )
    }

    pub(super) fn user_range(&self, vm: &Vm, installed: &Installed, site: Site) -> Option<SourceRange> {
        installed.user_range(&self.program, vm, site)
    }

    fn remark(&self, vm: &Vm, installed: &Installed, remark: &Remark) -> RemarkReport {
        let mut text = remark.text.clone();
        if text.contains("{0}") || text.contains("{1}") {
            let inputs = names::inputs(&self.program, vm, remark.site);
            for (index, placeholder) in ["{0}", "{1}"].into_iter().enumerate() {
                text = text.replace(placeholder, inputs.get(index).map_or("the value", String::as_str));
            }
        }
        RemarkReport {
            pass: remark.pass.to_string(),
            range: self.user_range(vm, installed, remark.site),
            text,
        }
    }

    fn assembly(&self, vm: &Vm, installed: &Installed) -> Vec<AsmLine> {
        let lines = installed.code.listing(&|value| vm.describe(value)).into_iter().map(|line| AsmLine {
            pc: line.pc,
            label: line.label,
            bytes: hex::encode(&installed.code.bytes[line.pc as usize..][..line.length as usize]),
            text: line.text,
            comment: line.comment,
            range: line.site.and_then(|site| self.user_range(vm, installed, site)),
            point: line.point.and_then(|index| self.point_ids.get(&(installed.id, index)).copied()),
            count: None,
        });
        lines.collect()
    }

    /// The last passes, as many as were asked for and fit. Half a graph would be of no use.
    fn passes(&mut self, vm: &Vm, installed: &Installed, record: &Record) -> Vec<PassListing> {
        let wanted = if self.options.wants(Listing::Ir) { usize::MAX } else { 1 };
        let shows_last_twice = self.options.wants(Listing::Ir) && self.options.wants(Listing::Lowered);
        let mut skipped = record.listings.len();
        for (age, (_, listing)) in record.listings.iter().rev().take(wanted).enumerate() {
            let lines: usize = listing.blocks.iter().map(|block| 1 + block.lines.len()).sum();
            let copies = if age == 0 && shows_last_twice { 2 } else { 1 };
            let rows = ROWS_OF_A_HEADING + copies * lines + listing.continuations.len();
            if !self.has_room_for(rows) {
                break;
            }
            self.spend(rows);
            skipped -= 1;
        }
        let lines = |lines: &[Line]| -> Vec<IrLine> {
            let range = |line: &Line| self.user_range(vm, installed, line.site?);
            lines.iter().map(|line| IrLine { text: line.text.clone(), range: range(line) }).collect()
        };
        let mut passes = Vec::new();
        for (pass, listing) in &record.listings[skipped..] {
            let blocks = listing.blocks.iter().map(|block| IrBlock {
                id: block.id,
                header: block.heading.clone(),
                lines: lines(&block.lines),
                successors: block.successors.clone(),
            });
            let cps = lines(&listing.continuations);
            passes.push(PassListing { pass: pass.to_string(), blocks: blocks.collect(), cps });
        }
        passes
    }
}

/// At most: a frame's table leaves out the temporaries that are not in use.
fn rows_of(point: &bailout_codegen::Point) -> usize {
    let frames: usize = point.frames.iter().map(|frame| ROWS_OF_A_HEADING + frame.values.len()).sum();
    ROWS_OF_A_POINT + frames + rows_of_objects(point)
}

fn rows_of_objects(point: &bailout_codegen::Point) -> usize {
    point.objects.iter().map(|object| ROWS_OF_A_HEADING + object.words.len()).sum()
}

fn premises(vm: &Vm, installed: &Installed, graph: &Graph) -> Premises {
    let bets = Bets::new(vm, graph, &installed.consulted);
    let globals = installed.assumptions.iter().filter_map(|&(assumption, _)| {
        let Assumption::Global { cell } = assumption else { return None };
        Some((cell, vm.find_global(vm.heap.field(cell, cell::NAME))?.state))
    });
    Premises {
        bets: installed.code.point_nodes.iter().map(|&node| bets.of(node)).collect(),
        globals: globals.collect(),
    }
}
