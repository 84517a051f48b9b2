//! What the standard keeps only for old web pages: `escape`, `unescape` and the HTML methods of strings.

use super::support::{StringBuilder, require_receiver};
use crate::{Arguments, Builtin, Result, Value, Vm};

const FUNCTIONS: &[Builtin] =
    &[Builtin::native("escape", 1, escape), Builtin::native("unescape", 1, unescape)];

macro_rules! html_methods {
    ($($name:literal: $tag:literal $attribute:literal,)*) => {
        &[$(Builtin::native(concat!("String.prototype.", $name), !$attribute.is_empty() as u16, |vm, call| {
            wrap_in_tag(vm, call, $tag, $attribute)
        })),*]
    };
}

const HTML_METHODS: &[Builtin] = html_methods! {
    "anchor": "a" "name", "big": "big" "", "blink": "blink" "", "bold": "b" "", "fixed": "tt" "",
    "fontcolor": "font" "color", "fontsize": "font" "size", "italics": "i" "", "link": "a" "href",
    "small": "small" "", "strike": "strike" "", "sub": "sub" "", "sup": "sup" "",
};

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.install(vm.realm.global, FUNCTIONS)?;
    vm.install(vm.realm.string_prototype, HTML_METHODS)
}

fn wrap_in_tag(vm: &mut Vm, call: &Arguments, tag: &str, attribute: &str) -> Result<Value> {
    let content = require_receiver(vm, call).and_then(|receiver| vm.to_string(receiver))?;
    let mut html = StringBuilder::default();
    html.push_text(&format!("<{tag}"));
    if !attribute.is_empty() {
        html.push_text(&format!(" {attribute}=\""));
        for unit in vm.to_units(call.get(0))? {
            if unit == u16::from(b'"') {
                html.push_text("&quot;")
            } else {
                html.units.push(unit)
            }
            html.make_room(vm, 0)?;
        }
        html.push_text("\"");
    }
    html.push_text(">");
    html.push_string(vm, content)?;
    html.push_text(&format!("</{tag}>"));
    html.finish(vm)
}

fn escape(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let mut text = StringBuilder::default();
    for unit in vm.to_units(call.get(0))? {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii_alphanumeric() || b"@*_+-./".contains(&byte) => text.units.push(unit),
            Ok(byte) => text.push_text(&format!("%{byte:02X}")),
            Err(_) => text.push_text(&format!("%u{unit:04X}")),
        }
        text.make_room(vm, 0)?;
        vm.poll()?;
    }
    text.finish(vm)
}

fn unescape(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    const PERCENT: u16 = b'%' as u16;
    const LETTER_U: u16 = b'u' as u16;
    let text = vm.to_units(call.get(0))?;
    let (mut units, mut rest) = (Vec::new(), text.as_slice());
    while let [first, others @ ..] = rest {
        let escaped = match rest {
            [PERCENT, LETTER_U, digits @ ..] => take_hexadecimal(digits, 4),
            [PERCENT, digits @ ..] => take_hexadecimal(digits, 2),
            _ => None,
        };
        let (unit, after) = escaped.unwrap_or((*first, others));
        units.push(unit);
        rest = after;
    }
    vm.new_string_from_units(&units)
}

fn take_hexadecimal(text: &[u16], count: usize) -> Option<(u16, &[u16])> {
    let (digits, rest) = text.split_at_checked(count)?;
    let append =
        |unit: u16, &digit: &u16| Some(unit << 4 | char::from_u32(digit.into())?.to_digit(16)? as u16);
    Some((digits.iter().try_fold(0, append)?, rest))
}
