//! A table as a spreadsheet saves it.

use super::integer;
use crate::text::BadLine;

/// The comma is last, since it may also be inside a number.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// The values, each with its line: the column headed `value`, or else every cell, row by row.
///
/// Empty rows are passed over, and so are titles: any above `value`, or else one in the first row.
/// Whatever could also be a damaged value is refused, since to skip it would shift every index.
pub fn parse(source: &str) -> Result<Vec<(usize, i32)>, BadLine> {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let heading = Heading::find(&source);
    let divides_numbers = |&mark: &u8| {
        source.lines().any(|row| row.contains(char::from(mark)) && has_number(row, mark))
    };
    let delimiter = heading.map_or_else(
        || DELIMITERS.into_iter().find(divides_numbers).unwrap_or(b','),
        |heading| heading.delimiter,
    );
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);

    let (mut values, mut title, mut widths) = (Vec::new(), heading.map(|found| found.line), (0, 0));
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

        let width =
            (0..record.len()).rfind(|&cell| !record[cell].is_empty()).map_or(0, |last| last + 1);
        let refuse = |cause| Err(BadLine::new(line, cause));
        let is_first = values.is_empty() && title.is_none();
        match heading {
            _ if width == 0 || title.is_some_and(|title| line <= title) => {}
            Some(heading) if width > heading.width => {
                return refuse(
                    "the row has more cells than the heading; is there a comma in a number?",
                );
            }
            Some(_) if is_among(&record[0], &["total", "sum"]) => {
                return refuse(
                    "this row looks like a total, which is no value of the table; delete or rename it",
                );
            }
            Some(heading) => {
                values.push((
                    line,
                    integer(line, whole(record.get(heading.column).unwrap_or_default()))?,
                ));
            }
            None if is_first && is_title(&record[0]) => {
                if width > 1 {
                    return refuse(
                        "no column is headed `value`, so it is unclear which cells are values",
                    );
                }
                title = Some(line);
            }
            None => {
                if !values.is_empty() && (width > widths.0 || widths.1 < widths.0) {
                    return refuse(
                        "the rows differ in length, so it is unclear which cells are values",
                    );
                }
                let is_thousands = |cell: &str| cell.len() == 3 && cell.starts_with('0');
                if delimiter == b',' && record.iter().skip(1).any(is_thousands) {
                    return refuse("this looks like a number with a comma between its thousands");
                }
                if delimiter == b',' && widths.0 == 2 && width == 2 {
                    return refuse(
                        "two columns may be indexes and values, or numbers with decimal commas; head one `value`",
                    );
                }
                widths = (if values.is_empty() { width } else { widths.0 }, width);
                for cell in record.iter().take(width) {
                    values.push((line, integer(line, whole(cell))?));
                }
            }
        }
    }
    match title.filter(|_| values.is_empty()) {
        Some(line) => Err(BadLine::new(line, "no values follow this heading")),
        None if values.is_empty() => Err(BadLine::new(1, "it has no values")),
        None => Ok(values),
    }
}

/// The row that says which column holds the values.
#[derive(Clone, Copy)]
struct Heading {
    line: usize,
    delimiter: u8,
    column: usize,
    width: usize,
}

impl Heading {
    fn find(source: &str) -> Option<Self> {
        let is_words = |row: &&str| !DELIMITERS.iter().any(|&mark| has_number(row, mark));
        (1..).zip(source.lines().take_while(is_words)).find_map(|(line, row)| {
            DELIMITERS.into_iter().rev().find_map(|delimiter| {
                let mut builder = csv::ReaderBuilder::new();
                builder.delimiter(delimiter).has_headers(false).trim(csv::Trim::All);
                let cells = builder.from_reader(row.as_bytes()).into_records().next()?.ok()?;
                let column = cells.iter().position(|cell| cell.eq_ignore_ascii_case("value"))?;
                Some(Self { line, delimiter, column, width: cells.len() })
            })
        })
    }
}

/// Words, but not those that programs put in place of a number, or before one.
fn is_title(cell: &str) -> bool {
    const NO_NUMBER: [&str; 9] =
        ["nan", "inf", "infinity", "n/a", "na", "null", "none", "true", "false"];
    cell.starts_with(|first: char| first.is_ascii_alphabetic())
        && cell.len() > 1
        && !cell.chars().all(|letter| letter.is_ascii_hexdigit())
        && !is_among(cell, &NO_NUMBER)
        && !has_number(cell, b' ')
}

fn is_among(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn has_number(row: &str, mark: u8) -> bool {
    row.split(char::from(mark))
        .any(|cell| whole(cell.trim_matches(['"', ' '])).parse::<i64>().is_ok())
}

/// Drops the zeros of `12.00`. With three of them it may be twelve thousand, so those stay.
fn whole(cell: &str) -> &str {
    [".0", ".00"].iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(cell)
}
