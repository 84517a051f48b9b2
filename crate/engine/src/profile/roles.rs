//! What each node of a compiled graph is for, and which of the user's instructions pays for it.

use bailout_optimizer::ir::{Allocation, Graph, MathFunction, NodeId, Op};
use bailout_optimizer::{Objection, Record};
use bailout_runtime::{FunctionId, Site, Vm};
use rustc_hash::FxHashMap;

use super::uses::{Use, UseKind, Uses};
use crate::jit::Installed;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// The same, in the code of an inlined built-in.
    InBuiltin,
    FloatRemainder,
    /// Moves, jumps and the frame, which belong to no node.
    Glue,
    /// A look into the table of megamorphic sites.
    Lookup {
        is_keyed: bool,
    },
    /// A call of the runtime's routine for one bytecode.
    Generic,
    /// A test for one of several shapes.
    Dispatch,
    HoleCheck,
    Boxing {
        is_integer: bool,
        stop: Use,
    },
    /// `whole` is the outermost new object that it is a part of.
    Allocation {
        whole: Allocation,
        is_whole: bool,
        made_at: Site,
        escape: Use,
    },
    Call(Callee),
}

impl Role {
    /// Whether what it allocates is stored in something older.
    pub fn is_kept(self) -> bool {
        let (Role::Boxing { stop: place, .. } | Role::Allocation { is_whole: true, escape: place, .. }) =
            self
        else {
            return false;
        };
        matches!(place.kind, UseKind::Variable | UseKind::Field | UseKind::Element)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Unknown,
    Native,
    Refused(FunctionId, Objection),
}

pub struct Roles<'a> {
    graph: &'a Graph,
    uses: Uses<'a>,
    /// For the nodes of inlined built-ins: the user's call.
    callers: FxHashMap<NodeId, Site>,
    refusals: FxHashMap<Site, Callee>,
    enumerated: &'a [Site],
}

impl<'a> Roles<'a> {
    pub fn new(vm: &Vm, installed: &Installed, graph: &'a Graph, record: &'a Record) -> Roles<'a> {
        let refusals =
            record.not_inlined.iter().map(|&(callee, site, why)| (site, Callee::Refused(callee, why)));
        let callers = if installed.is_builtin { FxHashMap::default() } else { callers(vm, graph) };
        Roles {
            graph,
            uses: Uses::new(graph),
            callers,
            refusals: refusals.collect(),
            enumerated: &record.enumerated,
        }
    }

    pub fn site(&self, node: NodeId) -> Site {
        self.callers.get(&node).copied().unwrap_or(self.graph[node].site)
    }

    pub fn role(&self, node: NodeId) -> Role {
        match self.graph[node].op {
            Op::LoadByStubCache if !self.enumerated.contains(&self.graph[node].site) => {
                Role::Lookup { is_keyed: self.graph.heap_constant(self.graph[node].inputs[1]).is_none() }
            }
            Op::Generic(_) => Role::Generic,
            Op::CompareMaps(_) | Op::TransitionElementsKind(_) => Role::Dispatch,
            Op::ElementIsHole => Role::HoleCheck,
            Op::CheckNotHole if matches!(self.graph[self.graph[node].inputs[0]].op, Op::LoadElement(_)) => {
                Role::HoleCheck
            }
            Op::ChangeFloat64ToTagged | Op::ChangeInt32ToTagged | Op::ChangeUint32ToTagged => {
                let (kind, user) = self.uses.next_stop(node);
                let is_integer = self.graph[node].op == Op::ChangeInt32ToTagged;
                Role::Boxing { is_integer, stop: Use { kind, site: self.site(user) } }
            }
            Op::Allocate(_) => self.allocation(node, node),
            Op::StoreField(access) if access.makes_box => {
                self.allocation(node, self.graph.original(self.graph[node].inputs[0]))
            }
            Op::Call(info) => Role::Call(match self.refusals.get(&self.graph[node].site) {
                _ if info.shared.is_none() => Callee::Unknown,
                refusal => refusal.copied().unwrap_or(Callee::Native),
            }),
            Op::Float64Call(MathFunction::Mod) => Role::FloatRemainder,
            _ if self.callers.contains_key(&node) => Role::InBuiltin,
            _ => Role::Plain,
        }
    }

    /// `node` allocates the object, or a box for one of its fields.
    fn allocation(&self, node: NodeId, object: NodeId) -> Role {
        let (outermost, kind, user) = self.uses.follow(object);
        let Op::Allocate(whole) = self.graph[outermost].op else { return Role::Plain };
        Role::Allocation {
            whole,
            is_whole: node == outermost,
            made_at: self.site(outermost),
            escape: Use { kind, site: self.site(user) },
        }
    }
}

/// A built-in may be inlined at several calls. A frame state names the right one, and the nodes without
/// a state follow it in the graph.
fn callers(vm: &Vm, graph: &Graph) -> FxHashMap<NodeId, Site> {
    let (mut callers, mut latest) = (FxHashMap::default(), FxHashMap::default());
    let mut last_of_user = Site { function: graph.function, offset: 0 };
    for node in graph.order.iter().flat_map(|&block| graph[block].values()) {
        let site = graph[node].site;
        if vm.is_user_function(site.function) {
            last_of_user = site;
            continue;
        }
        let states = std::iter::successors(graph[node].state, |&state| graph.state_parts(state).1.parent);
        let mut frames = states.map(|state| graph.state_parts(state).0);
        if let Some(frame) = frames.find(|frame| vm.is_user_function(frame.function)) {
            latest.insert(site.function, Site { function: frame.function, offset: frame.offset });
        }
        callers.insert(node, latest.get(&site.function).copied().unwrap_or(last_of_user));
    }
    callers
}
