//! Operations that bytecode leaves to the runtime.

/// Each takes its arguments as values and gives one value, in either tier.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
pub enum Intrinsic {
    /// (function): accepted for V8's sake; feedback is always gathered.
    PrepareFunctionForOptimization,
    /// (function): compiles the function when it is next called.
    OptimizeFunctionOnNextCall,
    /// (function): keeps the function in the interpreter, and from being inlined.
    NeverOptimizeFunction,
    /// (function): whether the function has optimized code.
    ActiveTierIsTurbofan,
    /// (function): invalidates the function's optimized code.
    DeoptimizeFunction,
    /// (): invalidates the optimized code that made this call.
    DeoptimizeNow,
    /// (): enters optimized code at the next loop header.
    OptimizeOsr,
    /// (function): the function's tier as V8's bit set.
    GetOptimizationStatus,
}
