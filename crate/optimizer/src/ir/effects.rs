//! What an operator does besides computing a value. Passes derive what they may do from this.

use super::Region;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub reads: Option<Region>,
    pub writes: Writes,
    /// It may deoptimize before its instruction, and needs the frame state for that.
    pub guards: bool,
    /// The code may be discarded while it waits here, so it needs the frame state after its instruction.
    pub calls: bool,
    /// The runtime may take over here, to collect garbage or to stop the program.
    pub pauses: bool,
    /// A handler follows: it gives `Value::EXCEPTION` instead of unwinding this frame.
    pub catches: bool,
    /// It stays where it is, and is never merged with a twin.
    pub pinned: bool,
    /// It stays even if nothing uses its value.
    pub required: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Writes {
    #[default]
    Nothing,
    Regions(SmallVec<[Region; 2]>),
    /// It may run any JavaScript.
    Everything,
}

impl Writes {
    pub fn changes(&self, region: Region) -> bool {
        match self {
            Writes::Everything | Writes::Regions(_) if matches!(region, Region::Immutable(_)) => false,
            Writes::Nothing => false,
            Writes::Regions(regions) => regions.contains(&region),
            Writes::Everything => true,
        }
    }

    /// Beyond this many regions a summary is not worth its upkeep.
    const MOST_REGIONS: usize = 64;

    pub fn include(&mut self, other: &Writes) {
        match (&mut *self, other) {
            (Writes::Everything, _) | (_, Writes::Nothing) => {}
            (Writes::Nothing, _) | (_, Writes::Everything) => *self = other.clone(),
            (Writes::Regions(regions), Writes::Regions(more)) => {
                for region in more {
                    if !regions.contains(region) {
                        regions.push(*region);
                    }
                }
                if regions.len() > Self::MOST_REGIONS {
                    *self = Writes::Everything;
                }
            }
        }
    }
}

/// It only computes a value from its inputs.
pub(super) fn pure() -> Effects {
    Effects::default()
}

pub(super) fn pinned() -> Effects {
    Effects { pinned: true, ..pure() }
}

/// It must happen, and exactly here.
pub(super) fn fixed() -> Effects {
    Effects { required: true, ..pinned() }
}

pub(super) fn reads(region: Region) -> Effects {
    pure().reading(region)
}

pub(super) fn writes(regions: &[Region]) -> Effects {
    Effects { writes: Writes::Regions(SmallVec::from_slice(regions)), ..fixed() }
}

/// It guards only to make sure that its own result is right, so it goes if that is unused.
pub(super) fn checked() -> Effects {
    pure().guarding()
}

/// It also rules out what the interpreter would do with other values, such as call `valueOf`.
pub(super) fn check() -> Effects {
    Effects { required: true, ..checked() }
}

pub(super) fn calls(writes: Writes, catches: bool) -> Effects {
    Effects { writes, calls: true, catches, ..fixed().pausing() }
}

impl Effects {
    pub(super) fn reading(self, region: Region) -> Effects {
        Effects { reads: Some(region), ..self }
    }

    pub(super) fn guarding(self) -> Effects {
        Effects { guards: true, ..self }
    }

    pub(super) fn pausing(self) -> Effects {
        Effects { pauses: true, ..self }
    }

    pub fn needs_state(&self) -> bool {
        self.guards || self.calls
    }
}
