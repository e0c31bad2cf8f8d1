use std::fmt;
use std::ops::RangeInclusive;

use crate::Malformed;

/// How a table's file is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableType {
    /// Types 0 to 7: one value after another, and nothing else.
    Binary(Element),
    /// Type 8.
    Text,
}

/// How one value is stored. The order is that of the Def's numbers; there is no unsigned 32-bit type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Element {
    I8,
    I16Be,
    I16Le,
    I32Be,
    I32Le,
    U8,
    U16Be,
    U16Le,
}

const TYPES: [(TableType, &str); 9] = [
    (TableType::Binary(Element::I8), "i8"),
    (TableType::Binary(Element::I16Be), "i16be"),
    (TableType::Binary(Element::I16Le), "i16le"),
    (TableType::Binary(Element::I32Be), "i32be"),
    (TableType::Binary(Element::I32Le), "i32le"),
    (TableType::Binary(Element::U8), "u8"),
    (TableType::Binary(Element::U16Be), "u16be"),
    (TableType::Binary(Element::U16Le), "u16le"),
    (TableType::Text, "text"),
];

impl TableType {
    /// Every type, in order of number.
    pub fn all() -> impl Iterator<Item = Self> {
        TYPES.iter().map(|(kind, _)| *kind)
    }

    /// The type with a Def's number.
    pub fn from_number(number: usize) -> Option<Self> {
        Self::all().nth(number)
    }

    /// Its number in a Def.
    pub fn number(self) -> usize {
        match self {
            Self::Binary(element) => element as usize,
            Self::Text => 8,
        }
    }
}

/// A short name, such as `u16be`.
impl fmt::Display for TableType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(TYPES[self.number()].1)
    }
}

/// A value is outside a type's range.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{value} does not fit in {}, which holds {} to {}", TableType::Binary(*.element), .element.range().start(), .element.range().end())]
pub struct DoesNotFit {
    /// Its position among the values, from 0.
    pub index: usize,
    /// The value.
    pub value: i32,
    /// The type.
    pub element: Element,
}

impl Element {
    /// Its size in bytes.
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16Be | Self::I16Le | Self::U16Be | Self::U16Le => 2,
            Self::I32Be | Self::I32Le => 4,
        }
    }

    /// The values that it holds.
    pub fn range(self) -> RangeInclusive<i32> {
        match self {
            Self::I8 => -128..=127,
            Self::U8 => 0..=255,
            Self::I16Be | Self::I16Le => -32_768..=32_767,
            Self::U16Be | Self::U16Le => 0..=65_535,
            Self::I32Be | Self::I32Le => i32::MIN..=i32::MAX,
        }
    }

    /// Refuses a file of `size` bytes that ends inside a value.
    pub fn check_size(self, size: u64) -> Result<(), Malformed> {
        match size % self.size() as u64 {
            0 => Ok(()),
            rest => {
                let cause = format!(
                    "{size} bytes are not a whole number of {} values",
                    TableType::Binary(self)
                );
                Err(Malformed::new(size - rest, cause))
            }
        }
    }

    /// Appends values, unless one does not fit. Nothing is ever wrapped.
    pub fn encode(self, values: &[i32], bytes: &mut Vec<u8>) -> Result<(), DoesNotFit> {
        fn store<const N: usize>(
            values: &[i32],
            bytes: &mut Vec<u8>,
            low: impl Fn([u8; 4]) -> [u8; N],
        ) {
            let start = bytes.len();
            bytes.resize(start + N * values.len(), 0);
            for (slot, value) in bytes[start..].as_chunks_mut().0.iter_mut().zip(values) {
                *slot = low(value.to_le_bytes());
            }
        }
        let range = self.range();
        // No early exit, so that the compiler checks many values at once.
        if !values.iter().fold(true, |all_fit, value| all_fit & range.contains(value)) {
            let index = values.iter().take_while(|value| range.contains(value)).count();
            return Err(DoesNotFit { index, value: values[index], element: self });
        }
        match self {
            Self::I8 | Self::U8 => store(values, bytes, |[a, ..]| [a]),
            Self::I16Le | Self::U16Le => store(values, bytes, |[a, b, ..]| [a, b]),
            Self::I16Be | Self::U16Be => store(values, bytes, |[a, b, ..]| [b, a]),
            Self::I32Le => store(values, bytes, |all| all),
            Self::I32Be => store(values, bytes, |[a, b, c, d]| [d, c, b, a]),
        }
        Ok(())
    }
}

/// A binary table, read in place.
#[derive(Debug, Clone, Copy)]
pub struct Table<'a> {
    element: Element,
    bytes: &'a [u8],
}

impl<'a> Table<'a> {
    /// Takes bytes as a table, unless they end inside a value.
    pub fn new(element: Element, bytes: &'a [u8]) -> Result<Self, Malformed> {
        element.check_size(bytes.len() as u64).map(|()| Self { element, bytes })
    }

    /// How many values it has.
    pub fn count(&self) -> usize {
        self.bytes.len() / self.element.size()
    }

    /// One value.
    pub fn get(&self, index: usize) -> Option<i32> {
        let bytes = self.bytes.chunks(self.element.size()).nth(index)?;
        let mut value = [0];
        Self { bytes, ..*self }.decode(&mut value);
        Some(value[0])
    }

    /// Every value.
    pub fn to_vec(&self) -> Vec<i32> {
        let mut values = vec![0; self.count()];
        self.decode(&mut values);
        values
    }

    /// Fills `values` from the start of the table.
    pub fn decode(&self, values: &mut [i32]) {
        fn load<const N: usize, T: Into<i32>>(
            bytes: &[u8],
            values: &mut [i32],
            read: impl Fn([u8; N]) -> T,
        ) {
            values
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(slot, value)| *slot = read(*value).into());
        }
        match self.element {
            Element::I8 => load(self.bytes, values, i8::from_le_bytes),
            Element::I16Be => load(self.bytes, values, i16::from_be_bytes),
            Element::I16Le => load(self.bytes, values, i16::from_le_bytes),
            Element::I32Be => load(self.bytes, values, i32::from_be_bytes),
            Element::I32Le => load(self.bytes, values, i32::from_le_bytes),
            Element::U8 => load(self.bytes, values, u8::from_le_bytes),
            Element::U16Be => load(self.bytes, values, u16::from_be_bytes),
            Element::U16Le => load(self.bytes, values, u16::from_le_bytes),
        }
    }
}
