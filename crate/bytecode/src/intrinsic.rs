//! Operations that bytecode leaves to the runtime.

use strum::{EnumMessage, EnumProperty};

/// Each takes its arguments as values and gives one value, in either tier. One whose line names no
/// result gives undefined.
///
/// The `native` ones can be written in any program as `%Name(…)`, with any arguments. Built-ins can
/// call all of them that way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(strum::Display, strum::EnumString, EnumMessage, EnumProperty, strum::VariantArray)]
pub enum Intrinsic {
    /// (name, function): gives a top-level function declaration its value, as a property of the global object.
    DefineGlobalFunction,
    /// (name): `delete name` for a global. Gives false for a declared variable and true otherwise.
    DeleteGlobal,
    /// (object, key, strict): `delete object[key]`. Gives whether the property is gone; if strict, throws instead of giving false.
    DeleteProperty,
    /// (key, object): gives `key in object`.
    HasProperty,
    /// (value): gives the string or symbol that the value stands for as a property key.
    ToPropertyKey,
    /// (value): gives the value as an object, wrapping a primitive. Throws for null and undefined.
    ToObject,
    /// (value): gives the value as an integer from 0 to 2^53 - 1.
    ToLength,
    /// (value): gives a new array of the string keys that for-in visits, empty for null and undefined.
    ForInKeys,
    /// (value, keys): gives whether the keys are just those that the value's shape lists, and records that for the optimizer.
    ForInPrepare,
    /// (value, key, keys): gives whether a key from ForInKeys is still a property of the value or of its prototypes.
    ForInHas,

    /// (constructor, parent): links a class to what it extends (the hole for nothing), or throws if that is neither a constructor nor null. Gives the new, read-only `prototype`, which has its `constructor`.
    CreateClass,
    /// (object, key, function): defines a class's method: writable, configurable and not enumerable. Throws if the key cannot be redefined.
    DefineMethod,
    /// (object, key, function, enumerable): defines a configurable getter and keeps any setter. Throws if the key cannot be redefined.
    DefineGetter,
    /// (object, key, function, enumerable): defines a configurable setter and keeps any getter. Throws if the key cannot be redefined.
    DefineSetter,
    /// (function, key, prefix): sets `name` from a computed key (`[description]` for a symbol), after the prefix "", "get " or "set ".
    SetFunctionName,
    /// (description): gives a new private symbol. It is never inherited or listed, and ignores freezing. Reading or assigning a missing one throws, as does defining one twice.
    CreatePrivateName,
    /// (private symbol, object): gives `#name in object`. Throws if that is no object.
    HasPrivate,
    /// (start, receiver, key): gives `super[key]`: looks the key up from `start`, and gives a getter `receiver` as this.
    GetSuperKeyed,
    /// (start, receiver, key, value, strict): `super[key] = value`: runs a setter found from `start`, or else writes to `receiver`.
    SetSuperKeyed,

    /// (object, value): `__proto__: value` in a literal. Ignores a value that is neither an object nor null.
    SetLiteralPrototype,
    /// (object, source, ...keys): defines on the object the own enumerable properties of the source, which may be any value, except the given keys.
    CopyProperties,
    /// (array, ...values): adds values to the end of an array literal. The hole stands for an elision.
    AppendValues,
    /// (array, iterable, text): adds all that the iterable yields to the end of an array literal, or throws "`text` is not iterable".
    AppendSpread,
    /// (array, iterable, text): the same where V8 has a loop with feedback: after other items, unless it ends a call's arguments.
    AppendEach,
    /// (pattern, flags): gives a new regular expression. Each pattern is compiled only once.
    CreateRegExp,
    /// (cooked, raw): freezes both arrays and makes the second the `raw` of the first. Gives the first.
    CreateTemplateObject,
    /// (arguments, context, ...slots): makes element i of an arguments object, if it has one, an alias of the context's slot `slots[i]`, unless that is undefined.
    MapArguments,

    /// (iterable, text): calls the Symbol.iterator method, or throws "`text` is not iterable". Gives the iterator, or throws if that is no object.
    GetIterator,
    /// (iterable, text, count): iterates as `[a, b] = iterable` does, closing the iterator unless it is done. Gives an array of `count` values, padded with undefined.
    TakeValues,
    /// (iterator): calls its `return` method, if it has one, and throws unless that gives an object.
    CloseIterator,
    /// (iterator): calls its `return` method, if it has one, and ignores whatever that gives or throws.
    CloseIteratorQuietly,
    /// (iterable, text): like GetIterator for `for await`. An ordinary iterator is wrapped so that it gives promises.
    GetAsyncIterator,

    /// (coroutine): gives the new generator object, or the promise of an async function, that owns the coroutine.
    StartCoroutine,
    /// (coroutine, value): has the coroutine resume once the value, taken as a promise, has settled. Gives its owner.
    Await,
    /// (promise, value): resolves the promise, and gives it.
    ResolvePromise,
    /// (promise, reason): rejects the promise, and gives it.
    RejectPromise,

    /// (array, index): for an array that was walked by index, gives the iterator to close, or undefined if array iterators still have no `return` method.
    ArrayIteratorToClose,

    /// (object, name): gives whether the object of a `with` has the name, and `Symbol.unscopables` does not hide it.
    HasBinding,
    /// (): gives a new object without a prototype, for the `var`s that `eval` adds to a function.
    CreateScopeObject,
    /// (callee, source, context, scope): if the callee is `eval`, compiles the source in that scope and gives it as a function. Otherwise gives the callee.
    ResolveEval,
    /// (specifier, options): `import(specifier)`. Gives a promise of the module's namespace object.
    ImportModule,
    /// (name): ends the run, because Bailout leaves this feature out.
    Refuse,

    /// (message, value?): gives a new TypeError, to be thrown. The value takes the place of the message's last `{}`.
    CreateTypeError,
    /// (message): gives a new ReferenceError, to be thrown.
    CreateReferenceError,

    /// (function): accepted for V8's sake; feedback is always gathered.
    #[strum(props(native = true), to_string = "PrepareFunctionForOptimization")]
    #[strum(serialize = "EnsureFeedbackVectorForFunction")]
    PrepareFunctionForOptimization,
    /// (function): forgets all that the interpreter has seen in the function.
    #[strum(props(native = true))]
    ClearFunctionFeedback,
    /// (function): compiles the function when it is next called.
    #[strum(props(native = true), to_string = "OptimizeFunctionOnNextCall")]
    #[strum(serialize = "OptimizeMaglevOnNextCall")]
    OptimizeFunctionOnNextCall,
    /// (function): keeps the function in the interpreter, and from being inlined.
    #[strum(props(native = true))]
    NeverOptimizeFunction,
    /// (function): gives whether the function has optimized code.
    #[strum(props(native = true))]
    ActiveTierIsTurbofan,
    /// (function): invalidates the function's optimized code.
    #[strum(props(native = true))]
    DeoptimizeFunction,
    /// (): invalidates the optimized code that made this call.
    #[strum(props(native = true), to_string = "DeoptimizeNow", serialize = "_DeoptimizeNow")]
    DeoptimizeNow,
    /// (): gives whether the interpreter made this call, rather than optimized code.
    #[strum(props(native = true))]
    IsBeingInterpreted,
    /// (): enters optimized code at the next loop header.
    #[strum(props(native = true))]
    OptimizeOsr,
    /// (function): gives the function's tier as V8's bit set.
    #[strum(props(native = true))]
    GetOptimizationStatus,
    /// (): collects garbage, as `gc()` does.
    #[strum(props(native = true))]
    CollectGarbage,
    /// (description): gives a new symbol that is never inherited or listed.
    #[strum(props(native = true))]
    CreatePrivateSymbol,
    /// (description): gives a new symbol like a class's `#name`.
    #[strum(props(native = true))]
    CreatePrivateNameSymbol,
    /// (value): gives true. V8 looks into the value only in a build for debugging.
    #[strum(props(native = true))]
    HeapObjectVerify,
    /// (): gives true, since bets on BigInts are those of V8 on a 64-bit machine.
    #[strum(props(native = true))]
    Is64Bit,
    /// (): gives false: code is compiled at once, not on another thread.
    #[strum(props(native = true))]
    IsConcurrentRecompilationSupported,
    /// (): gives false, as in the usual build of V8.
    #[strum(props(native = true))]
    IsDictPropertyConstTrackingEnabled,
    /// (): accepted for V8's sake; there is never a compilation to wait for or hold back.
    #[strum(props(native = true), to_string = "FinalizeOptimization")]
    #[strum(serialize = "DisableOptimizationFinalization", serialize = "WaitForBackgroundOptimization")]
    FinalizeOptimization,
    /// (): gives the length of the longest string.
    #[strum(props(native = true))]
    StringMaxLength,
    /// (object): has a hidden class describe the properties of a dictionary again, and gives the object.
    #[strum(props(native = true))]
    ToFastProperties,
    /// (buffer): empties an ArrayBuffer for good, as transferring it does.
    #[strum(props(native = true))]
    ArrayBufferDetach,
    /// (value): prints how the value is stored, and gives it back.
    #[strum(props(native = true))]
    DebugPrint,
    /// (value): gives whether the value is stored as a small integer.
    #[strum(props(native = true))]
    IsSmi,
    /// (object, object): gives whether both have the same hidden class.
    #[strum(props(native = true))]
    HaveSameMap,
    /// (object): gives whether its hidden class describes its properties, rather than a dictionary.
    #[strum(props(native = true))]
    HasFastProperties,
    /// (object): gives whether its elements are stored as small integers.
    #[strum(props(native = true))]
    HasSmiElements,
    /// (object): gives whether its elements are stored as raw float64s.
    #[strum(props(native = true))]
    HasDoubleElements,
    /// (object): gives whether its elements are stored as tagged values of any type.
    #[strum(props(native = true))]
    HasObjectElements,
    /// (object): gives whether its elements are stored as small integers or as tagged values.
    #[strum(props(native = true))]
    HasSmiOrObjectElements,
    /// (object): gives whether its elements are tagged values of any type, without holes.
    #[strum(props(native = true))]
    HasPackedElements,
    /// (object): gives whether its elements may have holes.
    #[strum(props(native = true))]
    HasHoleyElements,
    /// (object): gives whether its elements are stored in a dictionary.
    #[strum(props(native = true))]
    HasDictionaryElements,
}

impl Intrinsic {
    pub fn description(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }

    /// Whether any program may write it as `%Name(…)`.
    pub fn is_native(self) -> bool {
        self.get_bool("native").unwrap_or(false)
    }
}
