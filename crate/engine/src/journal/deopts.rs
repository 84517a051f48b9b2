//! The report's entries for code that was discarded and for deopts that fired.

use bailout_codegen::{Point, PointKind};
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_runtime::Vm;
use bailout_runtime::speculation::Assumption;

use super::rows::{self, Row};
use super::state::{Discard, Journal};
use crate::jit::{Bits, Cause, Deoptimization, InFlight, Installed, Reading, Rebuilt};
use crate::limits::MAX_LISTED_DEOPTS;
use crate::report::{
    Deopt, Invalidation, LazyReason, RebuiltFrame, RebuiltObject, RebuiltValue, Tally, TierEventKind,
    ValueCheck,
};
use crate::wording::{self, assumptions};

impl Journal {
    pub(super) fn discarded(&mut self, vm: &Vm, installed: &Installed, cause: Cause) {
        let (reason, text, site, assumption) = match cause {
            Cause::GuardFailed { site, .. } | Cause::SameGuard { site, .. } if self.last_deopt_was_forced => {
                let text = "a guard was made to fail in code that tests for a shape that has been replaced";
                (LazyReason::OtherActivation, text.to_owned(), Some(site), None)
            }
            Cause::GuardFailed { site, reason } => {
                let text = format!("a deeper call of the same code failed a guard ({reason})");
                (LazyReason::OtherActivation, text, Some(site), None)
            }
            Cause::SameGuard { site, reason } => {
                let text = format!("the same guard ({reason}) failed in other code for this function");
                (LazyReason::OtherActivation, text, Some(site), None)
            }
            Cause::Native(native) => {
                (LazyReason::Requested, format!("`%{native}` was called"), vm.current_site(), None)
            }
            Cause::CallerRevealed => {
                let text = "`caller` asked for a function that this code had never made";
                (LazyReason::Invalidated, text.to_owned(), vm.current_site(), None)
            }
            Cause::Died(dead) => {
                let (assumed, text) = assumptions::death(vm, dead);
                (LazyReason::WeakObjects, text, vm.current_site(), Some(assumed))
            }
            Cause::AssumptionEnded(assumption, change) => {
                let assumed = self.assumption(vm, installed, assumption);
                (lazy_reason(assumption), change.to_owned(), vm.current_site(), Some(assumed))
            }
        };
        let invalidation = Invalidation {
            text,
            reason: reason.to_string(),
            assumption,
            range: site.and_then(|site| self.user_range(vm, installed, site)),
        };
        if self.last_deopt_was_forced || !matches!(cause, Cause::GuardFailed { .. }) {
            self.report.compilations[installed.id as usize].invalidation = Some(invalidation.clone());
            self.event(vm, installed, TierEventKind::Invalidated, None);
        }
        self.discards.insert(installed.id, Discard { reason, invalidation });
        self.premises.remove(&installed.id);
        let function_id = self.function_id(installed.function);
        *self.counts.discarded.entry(function_id).or_default() += 1;
    }

    pub(super) fn deoptimized(&mut self, vm: &Vm, deoptimization: &Deoptimization) {
        let &Deoptimization { installed, index, point, rebuilt, forced, keeps_code, .. } = deoptimization;
        self.count(installed, point, forced);
        if keeps_code {
            let function_id = self.function_id(installed.function);
            self.counts.kept_code.insert(function_id);
        }
        let number = self.report.deopts.len();
        let listed = number < MAX_LISTED_DEOPTS;
        if listed {
            self.list_point(vm, installed, index, point);
        } else if self.report.statistics.deopts == MAX_LISTED_DEOPTS as u64 + 1 {
            self.notice(format!("The list of deopts is cut after the first {MAX_LISTED_DEOPTS}."));
        }
        if listed || (point.kind != PointKind::Lazy && !forced && !keeps_code) {
            self.event(vm, installed, TierEventKind::Deoptimized, listed.then_some(number as u32));
        }
        let Some(&id) = self.point_ids.get(&(installed.id, index)) else { return };
        let compilation = &mut self.report.compilations[installed.id as usize];
        let listed_point = &mut compilation.points[id as usize];
        listed_point.fired = listed_point.fired.saturating_add(1);
        if !listed {
            return;
        }

        let mut deopt = Deopt {
            compilation: installed.id,
            point: id,
            function: compilation.function.clone(),
            kind: listed_point.kind,
            reason: listed_point.reason.clone(),
            range: listed_point.range,
            tick: vm.ticks(),
            forced,
            keeps_code,
            warm_up: deoptimization.is_warm_up(),
            summary: String::new(),
            explanation: listed_point.explanation.clone(),
            advice: None,
            offending_value: None,
            operands: Vec::new(),
            expected_shapes: Vec::new(),
            actual_shape: None,
            shape_difference: None,
            remedy: None,
            successor: None,
            tally: Tally::default(),
            invalidation: None,
            frames: Vec::new(),
            objects: rebuilt_objects(vm, point, rebuilt),
            memory: Vec::new(),
        };
        for (depth, frame) in listed_point.frames.iter().enumerate() {
            let rows = rows::of_frame(&self.program, vm, point, depth);
            let values = rows.into_iter().map(|row| {
                let variables =
                    row.register.map(|register| rows::captured(vm, &point.frames[depth], register));
                let mut value = rebuilt_value(vm, row, &rebuilt.frames[depth], rebuilt.in_flight);
                if let Some(variables) = variables.filter(|variables| !variables.is_empty())
                    && vm.instance_type(Value(value.word)) == InstanceType::Context
                {
                    value.value = wording::context(vm, Value(value.word), &variables);
                }
                value
            });
            deopt.frames.push(RebuiltFrame { function: frame.function.clone(), values: values.collect() });
        }
        if deopt.range.file.is_none() {
            deopt.range = deoptimization
                .callers(vm)
                .find_map(|site| self.program.site_range(vm, site))
                .unwrap_or_default();
        }
        match point.kind {
            PointKind::Lazy => self.explain_lazy(vm, &mut deopt, point, rebuilt.in_flight),
            PointKind::Eager(_) if forced => {
                deopt.summary = "This guard was made to fail.".to_owned();
                deopt.explanation += " This time the code left without testing that, on purpose, to show the frame being rebuilt. The optimizer learns nothing from it.";
            }
            PointKind::Eager(_) => self.explain_failure(vm, &mut deopt, deoptimization),
        }
        self.add_memory(vm, &mut deopt, point);
        self.report.deopts.push(deopt);
    }

    fn count(&mut self, installed: &Installed, point: &Point, forced: bool) {
        self.report.statistics.deopts += 1;
        self.last_deopt_was_forced = forced;
        let function_id = self.function_id(installed.function);
        match point.kind {
            PointKind::Eager(_) if forced => {}
            PointKind::Eager(reason) => {
                *self.counts.by_guard.entry((point.site, reason)).or_default() += 1;
                *self.counts.failed_guards.entry(function_id).or_default() += 1;
            }
            PointKind::Lazy => *self.counts.lazy.entry(installed.id).or_default() += 1,
        }
    }

    fn explain_lazy(&self, vm: &Vm, deopt: &mut Deopt, point: &Point, in_flight: InFlight) {
        let Some(Discard { reason, invalidation }) = self.discards.get(&deopt.compilation) else {
            return;
        };
        let threw = matches!(in_flight, InFlight::Exception(_));
        deopt.summary = assumptions::lazy_summary(*reason).to_owned();
        deopt.explanation = assumptions::lazy_explanation(&self.program, vm, point.site, invalidation, threw);
        deopt.reason = reason.to_string();
        deopt.invalidation = Some(invalidation.clone());
    }
}

fn lazy_reason(assumption: Assumption) -> LazyReason {
    match assumption {
        Assumption::FixedBuffers => LazyReason::BufferChanged,
        Assumption::Global { .. } => LazyReason::GlobalChanged,
        Assumption::Property { .. }
        | Assumption::Unchanged { .. }
        | Assumption::ArrayIteration
        | Assumption::ArraySpecies => LazyReason::PropertyChanged,
        Assumption::FieldClass { .. } => LazyReason::FieldTypeChanged,
        Assumption::ConstantField { .. } => LazyReason::ConstantFieldChanged,
        Assumption::StableShape { .. } => LazyReason::ShapeChanged,
        Assumption::ElementsKind { .. } => LazyReason::AllocationSiteChanged,
        Assumption::PrototypeOf { .. } | Assumption::NoElementsOnPrototypes | Assumption::NoProxies => {
            LazyReason::PrototypeChanged
        }
        Assumption::FieldRepresentation { .. } | Assumption::NotDeprecated { .. } => LazyReason::FieldChanged,
    }
}

fn rebuilt_objects(vm: &Vm, point: &Point, rebuilt: &Rebuilt) -> Vec<RebuiltObject> {
    let objects = point.objects.iter().zip(&rebuilt.object_words).map(|(object, words)| {
        let fields = rows::of_object(vm, point, object)
            .into_iter()
            .map(|row| rebuilt_value(vm, row, words, InFlight::Nothing));
        RebuiltObject { id: object.id, fields: fields.collect() }
    });
    objects.collect()
}

fn rebuilt_value(vm: &Vm, row: Row, readings: &[Reading], in_flight: InFlight) -> RebuiltValue {
    let in_eax = |value: Value| Some(Bits::Word(value.0));
    let (bits, value) = match (row.index, in_flight) {
        (Some(index), _) => (readings[index].bits, wording::value(vm, readings[index].value)),
        (None, InFlight::Exception(thrown)) => {
            (in_eax(Value::EXCEPTION), format!("threw {}", wording::value(vm, thrown)))
        }
        (None, InFlight::Result(result)) => (in_eax(result), wording::value(vm, result)),
        (None, InFlight::Nothing) => (None, String::new()),
    };
    let word = match (row.index, in_flight) {
        (Some(index), _) => readings[index].value,
        (None, InFlight::Exception(value) | InFlight::Result(value)) => value,
        (None, InFlight::Nothing) => Value::UNDEFINED,
    };
    let bits = match bits {
        Some(Bits::Word(word)) => format!("{word:#010x}"),
        Some(Bits::Float64(bits)) => format!("{bits:#018x}"),
        None => String::new(),
    };
    RebuiltValue {
        r#type: row.machine_type(),
        name: row.name,
        bits,
        value,
        word: word.0,
        slot: row.register.map(|register| register.to_string()),
        index: row.index,
        check: ValueCheck::Unchecked,
        expected: None,
    }
}
