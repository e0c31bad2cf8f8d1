//! A table as a spreadsheet saves it.

use super::integer;
use crate::text::BadLine;

/// The values, each with its line: the column headed `value`, or else every cell, row by row.
/// Rows of words before the first number are titles, and empty rows are passed over.
pub fn parse(source: &str) -> Result<Vec<(usize, i32)>, BadLine> {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let delimiter =
        [b'\t', b';'].into_iter().find(|&mark| is_between_numbers(&source, mark)).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);

    let (mut values, mut column, mut widths) = (Vec::new(), None, (0, 0));
    let (mut line, mut counted) = (1, 0);
    for record in builder.from_reader(source.as_bytes()).into_records() {
        let record = record.map_err(|cause| BadLine::new(line, cause.to_string()))?;
        // The reader's own line numbers point at any empty lines before a record.
        let start = record
            .position()
            .and_then(|position| usize::try_from(position.byte()).ok())
            .unwrap_or(counted);
        let start = start + source[start..].bytes().take_while(|&byte| byte == b'\n').count();
        line += source[std::mem::replace(&mut counted, start)..start].matches('\n').count();

        let width = record
            .iter()
            .collect::<Vec<_>>()
            .iter()
            .rposition(|cell| !cell.is_empty())
            .map_or(0, |last| last + 1);
        if width == 0 || (values.is_empty() && !record.iter().any(starts_as_number)) {
            column = record.iter().position(|cell| cell.eq_ignore_ascii_case("value")).or(column);
            continue;
        }
        // A row that is wider than the first may be a number with a comma in it.
        if column.is_none() && !values.is_empty() && (width > widths.0 || widths.1 < widths.0) {
            return Err(BadLine::new(
                line,
                "the rows differ in length, so it is unclear which cells are values",
            ));
        }
        widths = (if values.is_empty() { width } else { widths.0 }, width);
        for position in column.map_or(0..width, |column| column..column + 1) {
            values.push((line, integer(line, whole(record.get(position).unwrap_or_default()))?));
        }
    }
    Ok(values)
}

/// Whether a mark divides the cells of a row of numbers, and is not merely part of a title.
fn is_between_numbers(source: &str, mark: u8) -> bool {
    let mut rows = source.lines().filter(|row| {
        row.split([',', ';', '\t']).any(|cell| starts_as_number(cell.trim_matches(['"', ' '])))
    });
    rows.any(|row| row.as_bytes().contains(&mark))
}

fn starts_as_number(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '(', '\'', '\u{2212}'])
        .starts_with(|first: char| first.is_numeric())
}

/// Drops the zeros of `12.00`. With three of them it may be twelve thousand, so those stay.
fn whole(cell: &str) -> &str {
    [".0", ".00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell)
}
