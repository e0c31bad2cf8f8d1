//! Debug text.

use sprintf::Printf;
use sprintf::parser::{ConversionType, FormatElement, NumericParam, parse_format_string};

use crate::{Form, Service, Sort, Value};

/// A wild width must not take the memory.
const WIDEST: i32 = 256;

/// What follows each `%` that takes an argument, from after its flags and sizes.
fn conversions(format: &str) -> impl Iterator<Item = &str> {
    let each = format.split("%%").flat_map(|part| part.split('%').skip(1));
    each.map(|rest| {
        rest.trim_start_matches(|own: char| own.is_ascii_digit() || "#-+ .".contains(own))
    })
}

/// What a `printf` format takes after it. `None` if it is malformed, or has `%n`, a `*` or a wide argument.
pub fn format_takes(format: &str) -> Option<Vec<Sort>> {
    use ConversionType::{Char, DecInt, HexIntLower, HexIntUpper, OctInt, PercentSign, String};
    let is_plain = |size| matches!(size, NumericParam::Literal(..=WIDEST | i32::MAX));
    // The parser would overflow on such a width.
    let is_wild =
        |rest: &str| rest.bytes().take_while(|byte| b"#-+ .0123456789".contains(byte)).count() > 8;
    let is_wide = |own: &str| {
        own.starts_with("ll") || own.starts_with("ls") || own.starts_with(['L', 'S', 'C', 'j', 'q'])
    };
    if format.split('%').skip(1).any(is_wild) || conversions(format).any(is_wide) {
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
            let boxed = |(value, conversion): (&Value, &str)| -> Box<dyn Printf> {
                let letter = conversion.trim_start_matches(['h', 'l']).chars().next();
                match value {
                    &Value::Number(number) if letter == Some('u') => {
                        Box::new(number.cast_unsigned())
                    }
                    &Value::Number(number) if letter == Some('c') => {
                        Box::new(char::from(number.to_le_bytes()[0]))
                    }
                    &Value::Number(number) => Box::new(number),
                    &Value::Condition(holds) => Box::new(i32::from(holds)),
                    &Value::Handle(address) => Box::new(address),
                    &Value::Float(bits) => Box::new(f32::from_bits(bits)),
                    Value::Text(text) => Box::new(text.to_string()),
                }
            };
            format_takes(format).filter(|_| self.form == Form::Print)?;
            let values: Vec<_> = rest.iter().zip(conversions(format)).map(boxed).collect();
            sprintf::vsprintf(format, &values.iter().map(AsRef::as_ref).collect::<Vec<_>>()).ok()
        };
        Some(formatted().unwrap_or_else(|| format.to_string()).trim_end_matches('\n').into())
    }
}
