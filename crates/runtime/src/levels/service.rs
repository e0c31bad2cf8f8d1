//! What a host offers its levels.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::{Host, LevelId, Result, Root};

/// A function of the host's, or a field of one of its structures.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Service {
    /// What scripts call it.
    pub name: Arc<str>,
    /// A function's slot in `GlobalData`, or a field's place in its structure, in bytes.
    pub offset: u32,
    /// Its parameters.
    pub takes: Vec<Sort>,
    /// Its result.
    pub gives: Option<Sort>,
    /// Which it is.
    pub form: Form,
    /// Whether its name and parameters were only inferred from its neighbours'.
    pub is_guessed: bool,
}

/// What kind of thing a service is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// A function.
    Function,
    /// One that shows its first argument as debug text.
    Display,
    /// The same, with a `printf` format, whose arguments follow.
    Print,
    /// A field.
    Field {
        /// Whose, if not that of a handle which it is given.
        of: Option<Root>,
        /// Its size: 2 or 4.
        bytes: u32,
        /// The bits that count. With none, it is a signed number.
        mask: Option<u32>,
    },
}

/// The type of an argument or a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are those of `Value`")]
pub enum Sort {
    Number,
    Condition,
    Handle,
    Float,
    Text,
}

/// An argument or a result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// A whole number.
    Number(i32),
    /// Yes or no.
    Condition(bool),
    /// Something of the host's, or 0 for none.
    Handle(u32),
    /// The bits of an `f32`.
    #[serde(serialize_with = "as_float")]
    Float(u32),
    /// A string.
    Text(Arc<str>),
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde gives a reference")]
fn as_float<S: Serializer>(bits: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f32(f32::from_bits(*bits))
}

impl Sort {
    /// The value that some bits stand for. Only a condition's low byte counts, and text is only its address.
    #[inline]
    pub fn value(self, bits: i32) -> Value {
        match self {
            Self::Number => Value::Number(bits),
            Self::Condition => Value::Condition(bits & 0xFF != 0),
            Self::Handle | Self::Text => Value::Handle(bits.cast_unsigned()),
            Self::Float => Value::Float(bits.cast_unsigned()),
        }
    }
}

impl Service {
    /// Why a field of a null handle cannot be read.
    pub const NULL_HANDLE: &str = "the handle is null";

    /// A function that takes and gives nothing, so far as anyone knows.
    pub fn unknown(slot: u32) -> Self {
        let name = format!("slot_{slot}").into();
        Self {
            name,
            offset: slot,
            takes: Vec::new(),
            gives: None,
            form: Form::Function,
            is_guessed: false,
        }
    }

    /// Whether it is a field, and no function.
    pub fn is_field(&self) -> bool {
        matches!(self.form, Form::Field { .. })
    }

    /// A field's value. `handle` counts only for a field of no root.
    pub fn read(&self, level: LevelId, handle: u32, host: &dyn Host) -> Result<i32> {
        let lacking = || format!("this host has no field {}", self.name);
        let Form::Field { of, bytes, mask } = self.form else { return Err(lacking().into()) };
        if of.is_none() && handle == 0 {
            return Err(Self::NULL_HANDLE.into());
        }
        let address = of.map_or(handle, |root| host.root(root, level)).wrapping_add(self.offset);
        let bits = host.read(address, bytes).ok_or_else(lacking)?;
        let spare = if bytes == 2 { 16 } else { 0 };
        let value =
            mask.map_or((bits << spare).cast_signed() >> spare, |mask| (bits & mask).cast_signed());
        Ok(if self.gives == Some(Sort::Condition) { (value != 0).into() } else { value })
    }
}
