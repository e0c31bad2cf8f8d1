//! The Headcannon Game Engine's data tables: a [Table Def](Def) lists files of bare numbers.
//!
//! ```
//! use callsheet_formats::hcge::{Element, Table};
//!
//! let table = Table::new(Element::I16Be, &[0xFF, 0xFE, 0x01, 0x00])?;
//! assert_eq!((table.count(), table.get(0), table.get(1)), (2, Some(-2), Some(256)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod csv;
mod def;
mod table;
pub mod text_table;

pub use def::{Def, Listed};
pub use table::{DoesNotFit, Element, Table, TableType};

use crate::text::{BadLine, numbered_lines};

/// The `label: value` lines of a Def-style file, with their numbers. The engine appears to go by
/// position and to ignore labels, so a line without a colon is skipped.
fn fields(source: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    numbered_lines(source).filter_map(|(number, line)| {
        let (label, value) = without_comment(line).split_once(':')?;
        Some((number, label.trim(), value.trim()))
    })
}

fn without_comment(line: &str) -> &str {
    line.split(';').next().unwrap_or(line)
}

fn integer(line: usize, text: &str) -> Result<i32, BadLine> {
    let cause = || format!("\"{text}\" is not a whole number from {} to {}", i32::MIN, i32::MAX);
    text.parse().map_err(|_| BadLine { line, cause: cause() })
}
