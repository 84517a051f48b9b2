//! What a snapshot holds, and how it is packed. It must not be much larger than the heap that it describes.

use crate::{Attributes, ElementsKind, Value};

/// Object 0 stands for the values that the snapshot starts from.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Snapshot {
    bytes: Vec<u8>,
    /// Where the facts of each object start. Those that a budget kept shut have none.
    starts: Vec<u32>,
    /// The contents of strings and names.
    units: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fact<'a> {
    pub role: Role,
    pub attributes: Attributes,
    pub key: Item<'a>,
    pub value: Item<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Role {
    /// A value that the snapshot starts from, by name or by index.
    Root,
    /// Comes first. The key says what the object is, and the value whether it is extensible.
    Heading,
    Prototype,
    Property,
    Getter,
    Setter,
    /// Something inside the object that is no property, such as the time of a date.
    Part,
    /// Of a set, by position.
    Member,
    /// Of a map, or of a weak map whose key comes earlier in the snapshot.
    Entry,
    /// Of a weak map that comes earlier than its key. It is a fact of that key, and `key` is the map.
    EntryInMap,
    /// A buffer's contents. The key is a typed array that shows them, if there is one.
    Bytes,
    /// The budget did not reach for the rest of a list.
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Item<'a> {
    /// Undefined, null, a boolean or a marker, which are the same word in every run.
    Oddball(Value),
    /// The bits of a float64, with all NaNs alike.
    Number(u64),
    /// Its 64 bits, or a digest of a large one.
    BigInt {
        is_large: bool,
        bits: u64,
    },
    Index(u32),
    Text(&'a [u16]),
    /// A string whose text is not kept. It has no digest if a budget did not reach for it.
    LongText {
        length: u32,
        digest: Option<u64>,
    },
    Bytes(&'a [u8], Window),
    /// An object or a symbol, by its number.
    Object(u32),
}

/// How a typed array reads a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub kind: ElementsKind,
    pub byte_offset: u32,
    pub length: u32,
}

/// An item on its way in. Its text is in the snapshot already.
#[derive(Clone, Copy)]
pub(super) enum Stored<'a> {
    Item(Item<'a>),
    Text { start: u32, length: u32 },
}

#[derive(Clone, Copy, strum::FromRepr)]
#[repr(u8)]
enum Tag {
    Oddball,
    Integer,
    Float,
    BigInt,
    Index,
    /// One more than the object's last index.
    NextIndex,
    Text,
    LongText,
    Bytes,
    Object,
}

impl Item<'_> {
    pub const NOTHING: Self = Item::Oddball(Value::UNDEFINED);

    pub fn number(number: f64) -> Self {
        Item::Number(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }
}

impl Snapshot {
    pub fn size(&self) -> usize {
        self.bytes.len() + 4 * self.starts.len() + 2 * self.units.len()
    }

    /// An object that was kept shut has only a [`Role::Cut`].
    pub fn facts(&self, object: u32) -> impl Iterator<Item = Fact<'_>> + Clone {
        const SHUT: &[u8] = &[Role::Cut as u8, Tag::Index as u8, 0, Tag::Index as u8, 0];
        let start_of = |object: u32| self.starts.get(object as usize).map(|&start| start as usize);
        let end = start_of(object + 1).unwrap_or(self.bytes.len());
        let bytes = start_of(object).map_or(SHUT, |start| &self.bytes[start..end]);
        Reader { bytes, units: &self.units, next_index: 0 }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    pub snapshot: Snapshot,
    next_index: u32,
}

impl Writer {
    pub fn start_object(&mut self) {
        self.snapshot.starts.push(self.snapshot.bytes.len() as u32);
        self.next_index = 0;
    }

    pub fn text(&mut self, text: impl IntoIterator<Item = u16>) -> Stored<'static> {
        let units = &mut self.snapshot.units;
        let start = units.len() as u32;
        units.extend(text);
        Stored::Text { start, length: units.len() as u32 - start }
    }

    pub fn text_length(&self) -> usize {
        self.snapshot.units.len()
    }

    pub fn fact(&mut self, role: Role, attributes: Attributes, key: Stored, value: Stored) {
        self.snapshot.bytes.push(role as u8 | attributes.bits() << 4);
        self.item(key);
        self.item(value);
    }

    /// The bytes of the [`Item::Bytes`] that was written last.
    pub fn last_bytes(&mut self, length: usize) -> &mut [u8] {
        let start = self.snapshot.bytes.len() - length;
        &mut self.snapshot.bytes[start..]
    }

    fn item(&mut self, stored: Stored) {
        let item = match stored {
            Stored::Item(item) => item,
            Stored::Text { start, length } => return self.tagged(Tag::Text, &[start, length]),
        };
        match item {
            Item::Oddball(value) => self.tagged(Tag::Oddball, &[value.0]),
            Item::Number(bits) => match Value::exact_smi(f64::from_bits(bits)) {
                Some(smi) => self.tagged(Tag::Integer, &[smi.0]),
                None => {
                    self.tagged(Tag::Float, &[]);
                    self.snapshot.bytes.extend(bits.to_le_bytes());
                }
            },
            Item::BigInt { is_large, bits } => {
                self.tagged(Tag::BigInt, &[is_large.into()]);
                self.snapshot.bytes.extend(bits.to_le_bytes());
            }
            Item::Index(index) => match std::mem::replace(&mut self.next_index, index.wrapping_add(1)) {
                expected if expected == index => self.tagged(Tag::NextIndex, &[]),
                _ => self.tagged(Tag::Index, &[index]),
            },
            Item::Text(units) => {
                let stored = self.text(units.iter().copied());
                self.item(stored);
            }
            Item::LongText { length, digest } => {
                self.tagged(Tag::LongText, &[length, digest.is_some().into()]);
                self.snapshot.bytes.extend(digest.iter().flat_map(|digest| digest.to_le_bytes()));
            }
            Item::Bytes(bytes, Window { kind, byte_offset, length }) => {
                self.tagged(Tag::Bytes, &[kind as u32, byte_offset, length, bytes.len() as u32]);
                self.snapshot.bytes.extend_from_slice(bytes);
            }
            Item::Object(number) => self.tagged(Tag::Object, &[number]),
        }
    }

    /// Each number takes seven bits to a byte.
    #[inline]
    fn tagged(&mut self, tag: Tag, numbers: &[u32]) {
        let bytes = &mut self.snapshot.bytes;
        bytes.push(tag as u8);
        for mut number in numbers.iter().copied() {
            while number >= 0x80 {
                bytes.push(number as u8 | 0x80);
                number >>= 7;
            }
            bytes.push(number as u8);
        }
    }
}

#[derive(Clone)]
struct Reader<'a> {
    bytes: &'a [u8],
    units: &'a [u16],
    next_index: u32,
}

impl<'a> Iterator for Reader<'a> {
    type Item = Fact<'a>;

    fn next(&mut self) -> Option<Fact<'a>> {
        let first = self.byte()?;
        let (role, attributes) = (Role::from_repr(first & 0xf)?, Attributes::from_bits_retain(first >> 4));
        Some(Fact { role, attributes, key: self.item()?, value: self.item()? })
    }
}

impl<'a> Reader<'a> {
    fn item(&mut self) -> Option<Item<'a>> {
        Some(match Tag::from_repr(self.byte()?)? {
            Tag::Oddball => Item::Oddball(Value(self.number()?)),
            Tag::Integer => Item::number(Value(self.number()?).as_smi()?.into()),
            Tag::Float => Item::Number(self.bits()?),
            Tag::BigInt => Item::BigInt { is_large: self.number()? != 0, bits: self.bits()? },
            tag @ (Tag::Index | Tag::NextIndex) => {
                let index = if matches!(tag, Tag::Index) { self.number()? } else { self.next_index };
                self.next_index = index.wrapping_add(1);
                Item::Index(index)
            }
            Tag::Text => Item::Text(&self.units[self.number()? as usize..][..self.number()? as usize]),
            Tag::LongText => {
                let length = self.number()?;
                Item::LongText { length, digest: if self.number()? == 0 { None } else { self.bits() } }
            }
            Tag::Bytes => {
                let kind = ElementsKind::from_repr(self.byte()?)?;
                let window = Window { kind, byte_offset: self.number()?, length: self.number()? };
                let length = self.number()? as usize;
                Item::Bytes(self.bytes.split_off(..length)?, window)
            }
            Tag::Object => Item::Object(self.number()?),
        })
    }

    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }

    fn bits(&mut self) -> Option<u64> {
        Some(u64::from_le_bytes(*self.bytes.split_off(..8)?.first_chunk()?))
    }

    fn number(&mut self) -> Option<u32> {
        let length = self.bytes.iter().position(|&byte| byte < 0x80)? + 1;
        Some(
            self.bytes.split_off(..length)?.iter().rfold(0, |high, &byte| high << 7 | u32::from(byte & 0x7f)),
        )
    }
}
