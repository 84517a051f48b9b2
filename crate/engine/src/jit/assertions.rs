//! Judges the values of code that was compiled with `Options::check_types`.

use bailout_codegen::Assertion;
use bailout_heap::Value;
use bailout_optimizer::ir::Representation;
use bailout_optimizer::types::{Kinds, Type};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Result, Stop, Vm};

/// The value is `word`, or `float` if it is a float64.
pub fn check(vm: &mut Vm, assertion: &Assertion, word: Value, float: f64) -> Result<()> {
    let Assertion { value, site, representation, ty } = assertion;
    let actual = match representation {
        Representation::Int32 | Representation::Word32 => Type::from(word.0 as i32),
        Representation::Uint32 => Type::from(word.0),
        Representation::Float64 => Type::from(float),
        Representation::Bit if word.0 <= 1 => Type::from(word.0 == 1),
        Representation::Smi if word.is_smi() => Type::of_value(vm, word),
        // The engine's own objects keep numbers, and 0 for nothing, in the same words as pointers.
        Representation::Tagged if word.is_smi() && ty.maybe(Kinds::INTERNAL) => Type::INTERNAL,
        Representation::Tagged => Type::of_value(vm, word),
        Representation::Bit | Representation::Smi | Representation::Pointer | Representation::None => {
            return Err(
                vm.stop(Stop::Corrupt(format!("{value} is {:#x}, which is no {representation}", word.0)))
            );
        }
    };
    if actual.is(*ty) {
        return Ok(());
    }
    let place = format!("`{}` @{}", vm.bytecode(site.function).label, site.offset);
    Err(vm.stop(Stop::Corrupt(format!("{value} in {place} has the type {ty}, but its value is {actual}"))))
}
