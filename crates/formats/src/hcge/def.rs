use super::{TableType, fields, integer};
use crate::text::BadLine;

/// A Table Def: a count, then a file name and a type for each table.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Def {
    /// The tables, numbered from 0.
    pub tables: Vec<Listed>,
    /// What looks like a slip, although the file can be read.
    pub doubts: Vec<BadLine>,
}

/// One table of a Def.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listed {
    /// The line of its name.
    pub line: usize,
    /// Its file, from the Def's folder, as written.
    pub path: String,
    /// How that file is read.
    pub kind: TableType,
}

impl Def {
    /// Reads a Def.
    pub fn parse(source: &str) -> Result<Self, BadLine> {
        // A title may end with a colon too.
        let mut fields = fields(source).skip_while(|(_, _, value)| value.is_empty());
        let (line, _, count) = fields
            .next()
            .ok_or_else(|| BadLine::new(1, "there is no `Number of Tables: N` line"))?;
        let count = usize::try_from(integer(line, count)?)
            .map_err(|_| BadLine::new(line, "the number of tables is negative"))?;

        let mut def = Self::default();
        for number in 0..count {
            let too_few = || {
                BadLine::new(
                    line,
                    format!(
                        "{count} tables are promised, and only {number} have a name and a type"
                    ),
                )
            };
            let ((line, label, path), (type_line, _, kind)) =
                fields.next().zip(fields.next()).ok_or_else(too_few)?;
            if path.is_empty() {
                return Err(BadLine::new(line, format!("table {number} has no file name")));
            }
            let unknown = || {
                BadLine::new(
                    type_line,
                    format!("the type of table {number} is \"{kind}\", not a number from 0 to 8"),
                )
            };
            let kind = kind.parse().ok().and_then(TableType::from_number).ok_or_else(unknown)?;
            let labelled = label.split_whitespace().find_map(|word| word.parse::<usize>().ok());
            if let Some(labelled) = labelled.filter(|&labelled| labelled != number) {
                def.doubts.push(BadLine::new(line, format!("the label says table {labelled}, but by its position this is table {number}")));
            }
            def.tables.push(Listed { line, path: path.to_owned(), kind });
        }
        if let Some((line, ..)) = fields.next() {
            def.doubts.push(BadLine::new(
                line,
                format!("the number of tables is {count}, so nothing from here on is loaded"),
            ));
        }
        Ok(def)
    }
}
