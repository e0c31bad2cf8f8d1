//! Debug text.

use sprintf::Printf;
use sprintf::parser::{ConversionType, FormatElement, NumericParam, parse_format_string};

use crate::{Form, Service, Sort, Value};

/// A wild width must not take the memory.
const WIDEST: i32 = 256;

/// What a `printf` format takes after it. `None` if it is malformed, or has `%n` or a `*`.
pub fn format_takes(format: &str) -> Option<Vec<Sort>> {
    use ConversionType::{Char, DecInt, HexIntLower, HexIntUpper, OctInt, PercentSign, String};
    let is_plain = |size| matches!(size, NumericParam::Literal(..=WIDEST | i32::MAX));
    // The parser would overflow on such a width.
    let is_wild =
        |rest: &str| rest.bytes().take_while(|byte| b"#-+ .0123456789".contains(byte)).count() > 8;
    if format.split('%').skip(1).any(is_wild) {
        return None;
    }
    let mut takes = Vec::new();
    for element in parse_format_string(format).ok()? {
        let FormatElement::Format(own) = element else { continue };
        if !matches!(own.width, NumericParam::Literal(..=WIDEST)) || !is_plain(own.precision) {
            return None;
        }
        takes.extend(match own.conversion_type {
            PercentSign => None,
            DecInt | OctInt | HexIntLower | HexIntUpper | Char => Some(Sort::Number),
            String => Some(Sort::Text),
            _ => Some(Sort::Float),
        });
    }
    Some(takes)
}

impl Service {
    /// The debug text that a call shows. A format that does not fit its arguments is left as it is.
    pub fn text(&self, arguments: &[Value]) -> Option<String> {
        let ([Value::Text(format), rest @ ..], Form::Display | Form::Print) =
            (arguments, self.form)
        else {
            return None;
        };
        let formatted = || {
            let boxed = |value: &Value| -> Box<dyn Printf> {
                match value {
                    &Value::Number(number) => Box::new(number),
                    &Value::Condition(holds) => Box::new(i32::from(holds)),
                    &Value::Handle(address) => Box::new(address),
                    &Value::Float(bits) => Box::new(f32::from_bits(bits)),
                    Value::Text(text) => Box::new(text.to_string()),
                }
            };
            format_takes(format).filter(|_| self.form == Form::Print)?;
            let values: Vec<_> = rest.iter().map(boxed).collect();
            sprintf::vsprintf(format, &values.iter().map(AsRef::as_ref).collect::<Vec<_>>()).ok()
        };
        Some(formatted().unwrap_or_else(|| format.to_string()).trim_end_matches('\n').into())
    }
}
