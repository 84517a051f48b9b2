//! The changes to an object that JavaScript's rules deny. Strict code throws for them, sloppy code
//! goes on, and `Reflect` answers false.

use crate::{Key, Result, Value, Vm};

#[derive(Clone, Copy)]
pub(crate) enum Denial {
    ReadOnly {
        object: Value,
        key: Key,
    },
    OnlyGetter {
        object: Value,
        key: Key,
    },
    OnPrimitive {
        value: Value,
        key: Key,
    },
    CannotAdd(Key),
    CannotDefine(Key),
    CannotRedefine(Key),
    CannotDelete {
        object: Value,
        key: Key,
    },
    NotExtensible(Value),
    /// A proxy's trap has answered false.
    ByTrap {
        trap: &'static str,
        key: Option<Key>,
    },
    Because(&'static str),
}

/// `None` if the change was made.
pub(crate) type Attempt = Result<Option<Denial>>;

impl Vm {
    pub(crate) fn enforce(&mut self, denial: Option<Denial>, strict: bool) -> Result<()> {
        match denial {
            Some(denial) if strict => Err(self.type_error(self.denial_text(denial))),
            Some(_) | None => Ok(()),
        }
    }

    fn denial_text(&self, denial: Denial) -> String {
        let (name, shown) = (|key| self.key_text(key), |value| self.display(value));
        match denial {
            Denial::ReadOnly { object, key } => {
                format!(
                    "Cannot assign to read only property '{}' of {} '{}'",
                    name(key),
                    self.type_of(object),
                    shown(object)
                )
            }
            Denial::OnlyGetter { object, key } => {
                format!("Cannot set property {} of {} which has only a getter", name(key), shown(object))
            }
            Denial::OnPrimitive { value, key } => format!(
                "Cannot create property '{}' on {} '{}'",
                name(key),
                self.type_of(value),
                shown(value)
            ),
            Denial::CannotAdd(key) => format!("Cannot add property {}, object is not extensible", name(key)),
            Denial::CannotDefine(key) => {
                format!("Cannot define property {}, object is not extensible", name(key))
            }
            Denial::CannotRedefine(key) => format!("Cannot redefine property: {}", name(key)),
            Denial::CannotDelete { object, key } => {
                format!("Cannot delete property '{}' of {}", name(key), shown(object))
            }
            Denial::NotExtensible(object) => format!("{} is not extensible", shown(object)),
            Denial::ByTrap { trap, key: None } => format!("'{trap}' on proxy: trap returned falsish"),
            Denial::ByTrap { trap, key: Some(key) } => {
                format!("'{trap}' on proxy: trap returned falsish for property '{}'", name(key))
            }
            Denial::Because(message) => message.to_owned(),
        }
    }
}
