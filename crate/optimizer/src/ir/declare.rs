//! Turns the operator table into code. `operators.rs` says how an entry reads.

macro_rules! operators {
    (
        rules see $typing:ident;
        $(
            $(#[doc = $family_doc:literal])+
            $family:ident: $Family:ident {$(
                $(#[doc = $doc:literal])+
                $name:ident
                $([$($parameter:ident: $Parameter:ty),+])?
                $(($($input:ident: $wanted:expr),+))?
                $(..($rest:ident: $rest_wanted:expr))?
                $(-> $output:expr)?,
                $effects:expr
                $(, renames: $renamed:ident)?
                $(, type: $type:expr)?
                $(, needless: $needless:expr)?
                $(, proves: $proves:expr)?;
            )+}
        )+
    ) => {
        /// An operator with its parameters. A [`Node`](super::Node) adds the inputs.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, strum::EnumDiscriminants)]
        #[strum_discriminants(name(OpKind), derive(strum::Display, strum::VariantArray))]
        pub enum Op {
            $($($(#[doc = $doc])+ $name $(($($Parameter),+))?,)+)+
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Family {
            $($(#[doc = $family_doc])+ $family,)+
        }

        /// An operator with its parameters and its inputs, each by name.
        #[derive(Clone, Debug)]
        pub enum Operation {
            $($(#[doc = $family_doc])+ $family($Family),)+
        }

        $(
            $(#[doc = $family_doc])+
            #[derive(Clone, Debug)]
            pub enum $Family {
                $($(#[doc = $doc])+ $name {
                    $($($parameter: $Parameter,)+)? $($($input: NodeId,)+)? $($rest: Inputs,)?
                },)+
            }

            impl Named for $Family {
                fn into_parts(self) -> (Op, Inputs) {
                    match self {
                        $(Self::$name { $($($parameter,)+)? $($($input,)+)? $($rest,)? } => {
                            let inputs = [$($($input),+)?].into_iter()$(.chain($rest))?;
                            (Op::$name $(($($parameter),+))?, inputs.collect())
                        })+
                    }
                }
            }
        )+

        impl OpKind {
            pub fn description(self) -> &'static str {
                match self {
                    $($(Self::$name => concat!($($doc),+).trim_start(),)+)+
                }
            }

            /// The names of its inputs. That of a list comes last.
            pub fn input_names(self) -> &'static [&'static str] {
                match self {
                    $($(Self::$name => &[$($(stringify!($input),)+)? $(stringify!($rest))?],)+)+
                }
            }
        }

        #[allow(unused_variables, unused_mut, irrefutable_let_patterns, clippy::redundant_at_rest_pattern)]
        impl Op {
            pub fn family(&self) -> Family {
                match self {
                    $($(Op::$name { .. })|+ => Family::$family,)+
                }
            }

            /// `None` if the number of inputs is wrong.
            pub fn applied_to(&self, inputs: &[NodeId]) -> Option<Operation> {
                Some(match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        let &[$($($input,)+)? $(ref $rest @ ..)?] = inputs else { return None };
                        Operation::$family($Family::$name {
                            $($($parameter: Clone::clone($parameter),)+)?
                            $($($input,)+)?
                            $($rest: Inputs::from_slice($rest),)?
                        })
                    })+)+
                })
            }

            pub(crate) fn for_each_parameter(&self, visit: &mut dyn FnMut(&dyn Parameter)) {
                match self {
                    $($(Op::$name $(($($parameter),+))? => { $($(visit($parameter);)+)? })+)+
                }
            }

            /// How the operator wants the input at `index`.
            pub fn input_representation(&self, index: usize) -> Representation {
                match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        $($(let $parameter = Clone::clone($parameter);)+)?
                        let wanted: &[Representation] = &[$($($wanted,)+)? $($rest_wanted)?];
                        wanted.get(index).or(wanted.last()).copied().unwrap_or(Representation::None)
                    })+)+
                }
            }

            /// How the operator gives its result. `Word32` becomes `Int32` or `Uint32` where the type allows.
            pub fn output_representation(&self) -> Representation {
                match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        $($(let $parameter = Clone::clone($parameter);)+)?
                        [$($output,)? Representation::None][0]
                    })+)+
                }
            }

            pub fn effects(&self) -> Effects {
                match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        $($(let $parameter = Clone::clone($parameter);)+)?
                        $effects
                    })+)+
                }
            }

            pub(super) fn renamed(&self, inputs: &[NodeId]) -> Option<NodeId> {
                match self {
                    $($(Op::$name { .. } => {
                        clause!(inputs, std::convert::identity, [], [$($($input)+)?], [] $(, $renamed)?)
                    })+)+
                }
            }

            /// The type of its result. Larger types of the inputs never give a smaller one.
            pub(crate) fn result_type(&self, $typing: Typing<'_>, inputs: &[NodeId]) -> Type {
                let typed = |input| $typing.input(input);
                let declared = match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        clause!(inputs, typed, [$($($parameter)+)?], [$($($input)+)?], [$($rest)?] $(, $type)?)
                    })+)+
                };
                declared.unwrap_or_else(|| self.output_representation().capacity())
            }

            /// Whether it is bound to do nothing but pass its first input on.
            pub(crate) fn is_needless(&self, $typing: Typing<'_>, inputs: &[NodeId]) -> bool {
                let typed = |input| $typing.input(input);
                let declared = match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        clause!(inputs, typed, [$($($parameter)+)?], [$($($input)+)?], [$($rest)?] $(, $needless)?)
                    })+)+
                };
                declared.unwrap_or(false)
            }

            /// What each outcome of this test says about its first input.
            pub(crate) fn proves(&self, $typing: Typing<'_>, inputs: &[NodeId]) -> Proved {
                let typed = |input| $typing.input(input);
                let declared = match self {
                    $($(Op::$name $(($($parameter),+))? => {
                        clause!(inputs, typed, [$($($parameter)+)?], [$($($input)+)?], [$($rest)?] $(, $proves)?)
                    })+)+
                };
                declared.unwrap_or_default()
            }
        }
    };
}

/// The value of an entry's optional clause, with the entry's names bound. `$view` makes what an input's stands for.
macro_rules! clause {
    ($inputs:ident, $view:expr, $parameters:tt, $names:tt, $rest:tt) => {
        None
    };
    ($inputs:ident, $view:expr, [$($parameter:ident)*], [$($input:ident)*], [$($rest:ident)?], $value:expr) => {{
        $(let $parameter = Clone::clone($parameter);)*
        let mut inputs = $inputs.iter().copied().map($view);
        $(let $input = inputs.next().expect("a node has the inputs that its operator declares");)*
        $(let $rest: smallvec::SmallVec<[_; 2]> = inputs.by_ref().collect();)?
        Some($value)
    }};
}

pub(super) use {clause, operators};
