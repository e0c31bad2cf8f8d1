//! Crystal Dynamics' event modules: read in every form, and run where they are x86.

mod addresses;
mod headless;
mod image;
mod machine;
mod native;
mod sprx;
mod symbols;
mod usage;

use callsheet_runtime::Value;

pub use addresses::Handle;
pub use headless::{Answer, Headless};
pub use image::{Flaw, Image};
pub use native::Native;
pub use symbols::{Symbols, is_module};
pub use usage::Usage;

/// A file is not a module that can be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

impl From<object::Error> for Unreadable {
    fn from(cause: object::Error) -> Self {
        Self(cause.to_string())
    }
}

impl From<&str> for Unreadable {
    fn from(cause: &str) -> Self {
        Self(cause.into())
    }
}

/// A call of a service, in words: `INSTANCE_Query(instance 4, 233) = 1`.
pub fn describe_call(name: &str, arguments: &[Value], result: Option<&Value>) -> String {
    let word = |value: &Value| match value {
        Value::Number(number) => number.to_string(),
        Value::Condition(holds) => holds.to_string(),
        &Value::Handle(address) => Handle::describe(address),
        &Value::Float(bits) => format!("{:?}", f32::from_bits(bits)),
        Value::Text(text) => format!("{text:?}"),
    };
    let arguments: Vec<_> = arguments.iter().map(word).collect();
    format!(
        "{name}({}){}",
        arguments.join(", "),
        result.map(|own| format!(" = {}", word(own))).unwrap_or_default()
    )
}
