//! What a profile needs to say where a cost was caused. Feedback does not keep it: a megamorphic site
//! forgets its shapes, and an array does not know what widened it.

use crate::{ElementsKind, FunctionId, ShapeReport, Site, Value, Vm};
use bailout_heap::Heap;
use bailout_heap::layout::function;
use rustc_hash::FxHashMap;

/// Of all sites together, with their ancestors.
const MAX_DESCRIBED_SHAPES: usize = 4096;
const MAX_DESCRIBED_PROPERTIES: u32 = 64;
const MAX_WIDENED_ARRAYS: usize = 4096;

#[derive(Default)]
pub struct Clues {
    pub censuses: FxHashMap<Site, Census>,
    /// By id, as they were when first met, since they may be collected.
    pub shapes: FxHashMap<u32, SeenShape>,
    /// The first two functions that a call has met.
    pub targets: FxHashMap<Site, [FunctionId; 2]>,
    /// For an element access: where an array that it met came to hold any kind of value.
    pub array_origins: FxHashMap<Site, Site>,
    /// The same for a field, by the id of the shape that added it.
    pub field_origins: FxHashMap<u32, Site>,
    widened_arrays: FxHashMap<Value, Site>,
}

/// The shapes that a megamorphic site has met while the runtime was looking: each id, and how often.
#[derive(Default)]
pub struct Census(pub Vec<(u32, u64)>);

impl Census {
    /// Further ones are not counted.
    pub const MAX_SHAPES: usize = 32;
}

#[derive(Clone)]
pub struct SeenShape {
    pub report: ShapeReport,
    /// The id of its prototype's shape, and where that was made.
    pub prototype: Option<(u32, Option<Site>)>,
}

impl Clues {
    pub(crate) fn sweep(&mut self, heap: &Heap) {
        self.widened_arrays.retain(|array, _| heap.survived(*array));
    }
}

impl Vm {
    /// The shape, and then its ancestors.
    pub fn lineage_of(&self, shape: Value) -> impl Iterator<Item = SeenShape> {
        let lineage = std::iter::successors(Some(shape), |&shape| self.heap.shape(shape).parent);
        lineage.take(1 + MAX_DESCRIBED_PROPERTIES as usize).map(|shape| {
            let prototype = Some(self.prototype_in(shape)).filter(|&prototype| self.is_receiver(prototype));
            let prototype = prototype.map(|prototype| self.heap.shape(self.shape_of(prototype)));
            SeenShape {
                report: self.shape_report(shape),
                prototype: prototype.map(|shape| (shape.id, shape.origin.map(site_of))),
            }
        })
    }

    pub(crate) fn count_shape(&mut self, site: Site, shape: Value) {
        let (id, Census(seen)) =
            (self.heap.shape(shape).id, self.ledger.clues.censuses.entry(site).or_default());
        if let Some((_, count)) = seen.iter_mut().find(|(known, _)| *known == id) {
            *count += 1;
        } else if seen.len() < Census::MAX_SHAPES {
            seen.push((id, 1));
            self.describe_for_clues(shape);
        }
    }

    pub(crate) fn note_second_target(&mut self, site: Site, first_shared: Value, second: Value) {
        if self.ledger.is_on {
            let targets =
                [first_shared, self.heap.field(second, function::SHARED)].map(|shared| self.id_in(shared));
            self.ledger.clues.targets.insert(site, targets);
        }
    }

    pub(crate) fn note_widened_array(&mut self, array: Value, to: ElementsKind) {
        let holds_anything = matches!(to, ElementsKind::PackedObject | ElementsKind::HoleyObject);
        if self.ledger.is_on
            && holds_anything
            && self.elements_end(array) > 0
            && self.ledger.clues.widened_arrays.len() < MAX_WIDENED_ARRAYS
            && let Some(site) = self.current_site()
        {
            self.ledger.clues.widened_arrays.entry(array).or_insert(site);
        }
    }

    pub(crate) fn note_array_at(&mut self, site: Site, array: Value) {
        if self.ledger.is_on
            && self.is_array(array)
            && let Some(origin) = self
                .ledger
                .clues
                .widened_arrays
                .get(&array)
                .copied()
                .or_else(|| self.allocation_site_of(array))
        {
            self.ledger.clues.array_origins.insert(site, origin);
        }
    }

    pub(crate) fn note_widened_field(&mut self, owner: Value) {
        if self.ledger.is_on
            && let Some(site) = self.current_site()
        {
            self.ledger.clues.field_origins.insert(self.heap.shape(owner).id, site);
        }
    }

    fn describe_for_clues(&mut self, shape: Value) {
        let known = &self.ledger.clues.shapes;
        if known.len() < MAX_DESCRIBED_SHAPES
            && !known.contains_key(&self.heap.shape(shape).id)
            && self.heap.shape(shape).property_count() <= MAX_DESCRIBED_PROPERTIES
        {
            let new: Vec<_> =
                self.lineage_of(shape).take_while(|seen| !known.contains_key(&seen.report.id)).collect();
            self.ledger.clues.shapes.extend(new.into_iter().map(|seen| (seen.report.id, seen)));
        }
    }
}

pub fn site_of((function, offset): bailout_heap::Origin) -> Site {
    Site { function: FunctionId(function), offset }
}
