//! The standard library, and the part of Node's that benchmarks use.

pub(crate) mod number_text;

use crate::{Result, Vm};

pub(crate) fn install(_vm: &mut Vm) -> Result<()> {
    Ok(())
}
