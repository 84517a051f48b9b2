//! `%Name(…)`: V8's natives in any program, and all the intrinsics in built-ins.

use super::Generator;
use super::literals::MAX_SMI;
use crate::Instruction::*;
use crate::{Destination, Intrinsic, Options, Refusal, Register, TypeName};
use oxc_ast::ast::{Argument, V8IntrinsicExpression};
use oxc_span::{GetSpan, Span};

/// What built-ins can call that becomes bytecode, rather than a call of the runtime.
#[derive(Clone, Copy, strum::EnumString)]
enum Inline {
    /// (function, receiver, ...arguments)
    Call,
    /// (object, key, value)
    DefineKeyed,
    IsCallable,
    IsReceiver,
    IsPlainArray,
    ToString,
    ToNumber,
    /// Calls the intrinsic only for a primitive.
    ToObject,
    /// Calls the intrinsic only for what is not a small length already.
    ToLength,
}

pub fn check_native(call: &V8IntrinsicExpression, options: Options) -> Result<(), Refusal> {
    let name = call.name.name.as_str();
    let inline = name.parse().ok().filter(|_| options.builtin);
    // The arguments that cannot be spread.
    let fixed = match inline {
        Some(Inline::Call) => 2,
        Some(Inline::DefineKeyed) => 3,
        Some(_) => 1,
        None if name.parse().is_ok_and(|intrinsic: Intrinsic| options.builtin || intrinsic.is_native()) => {
            call.arguments.len()
        }
        None if options.builtin => {
            return Err(Refusal::syntax(format!("%{name} is no intrinsic"), call.span));
        }
        // The call is refused when it is reached.
        None => 0,
    };
    if call.arguments.get(..fixed).is_none_or(|fixed| fixed.iter().any(Argument::is_spread)) {
        let message = format!("%{name} takes plain arguments, without `...`");
        return Err(Refusal::syntax(message, call.span));
    }
    Ok(())
}

impl<'a> Generator<'a, '_> {
    pub(super) fn native(&mut self, result: Destination, call: &'a V8IntrinsicExpression<'a>) {
        if !self.options.builtin && !call.name.name.parse().is_ok_and(Intrinsic::is_native) {
            let feature = self.string(&format!("The native function %{}", call.name.name));
            return self.intrinsic(result, Intrinsic::Refuse, &[feature]);
        }
        let intrinsic = call.name.name.parse().ok();
        let Ok(inline) = call.name.name.parse() else {
            let arguments = self.argument_list(&call.arguments);
            return intrinsic
                .into_iter()
                .for_each(|intrinsic| self.emit(CallIntrinsic { result, intrinsic, arguments }));
        };
        let value = self.native_argument(call, 0);
        match inline {
            Inline::Call => {
                let receiver = self.native_argument(call, 1);
                let arguments = self.arguments(&call.arguments[2..]);
                self.emit_call(result, value, Some(receiver), arguments, call.arguments[0].span());
            }
            Inline::DefineKeyed => {
                let (key, element) = (self.native_argument(call, 1), self.native_argument(call, 2));
                self.emit(DefineKeyed { object: value, key, value: element });
                self.emit(LoadUndefined { result });
            }
            Inline::IsCallable => self.emit(TestTypeOf { result, value, name: TypeName::Function }),
            Inline::IsReceiver => self.emit(TestReceiver { result, value }),
            Inline::IsPlainArray => self.emit(TestPlainArray { result, value }),
            Inline::ToString => self.emit(ToString { result, value }),
            Inline::ToNumber => self.emit(ToNumber { result, value }),
            Inline::ToObject | Inline::ToLength => {
                let (convert, end) = (self.code.label(), self.code.label());
                if let Inline::ToObject = inline {
                    self.jump_on(|result| TestReceiver { result, value }, false, convert);
                    self.copy(result, value);
                } else {
                    self.jump_on(
                        |result| TestTypeOf { result, value, name: TypeName::Number },
                        false,
                        convert,
                    );
                    let right = self.compute(|result| LoadSmi { result, value: MAX_SMI });
                    self.emit(BitwiseAnd { result: Destination(right), left: value, right });
                    self.jump_on(|result| StrictEqual { result, left: value, right }, false, convert);
                    self.copy(result, right);
                }
                self.jump(end);
                self.code.bind(convert);
                intrinsic.into_iter().for_each(|intrinsic| self.intrinsic(result, intrinsic, &[value]));
                self.code.bind(end);
            }
        }
    }

    fn native_argument(&mut self, call: &'a V8IntrinsicExpression<'a>, index: usize) -> Register {
        let argument = call.arguments[index].to_expression();
        let value = self.value(argument);
        self.protect(value, Span::new(argument.span().end, call.span.end))
    }
}
