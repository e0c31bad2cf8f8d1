use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::str::FromStr;

use callsheet_archive::disk::Replacement;
use callsheet_archive::{Blob, Error, Progress, Source};
use callsheet_formats::Malformed;
use callsheet_formats::hcge::{DoesNotFit, Element, Table, TableType, csv, text_table};
use callsheet_formats::text::{BadLine, WINDOWS_1252};

/// What a table can be converted from and to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    /// One of a Table Def's nine types.
    Table(TableType),
    /// A value on each row.
    Csv,
}

/// A type's number or name, or `csv`.
impl FromStr for TableFormat {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        let by_name = || TableType::all().find(|kind| kind.to_string().eq_ignore_ascii_case(text));
        let table =
            text.parse().ok().and_then(TableType::from_number).or_else(by_name).map(Self::Table);
        let choices = || {
            TableType::all().map(|kind| format!("{kind} ({})", kind.number())).chain(["csv".into()])
        };
        table
            .or(text.eq_ignore_ascii_case("csv").then_some(Self::Csv))
            .ok_or_else(|| crate::Error::unknown("table type", text, choices()))
    }
}

/// A table's values.
pub(super) enum Values<'a> {
    /// Left in the file, since there may be very many.
    Binary(Element, &'a Blob),
    /// Each with its line.
    Written(Option<text_table::Shape>, Vec<(usize, i32)>),
}

impl<'a> Values<'a> {
    pub(super) fn read(
        source: &Source,
        bytes: &'a Blob,
        format: TableFormat,
    ) -> Result<Self, Error> {
        let written = match format {
            TableFormat::Table(TableType::Binary(element)) => {
                element
                    .check_size(bytes.size())
                    .map_err(|cause| Error::malformed(source, cause))?;
                return Ok(Self::Binary(element, bytes));
            }
            TableFormat::Table(TableType::Text) => text_table::parse(&bytes.to_text(WINDOWS_1252)?)
                .map(|(shape, values)| (Some(shape), values)),
            TableFormat::Csv => {
                csv::parse(&bytes.to_text(WINDOWS_1252)?).map(|values| (None, values))
            }
        };
        written
            .map(|(shape, values)| Self::Written(shape, values))
            .map_err(|cause| Error::bad_line(source, cause))
    }

    fn count(&self) -> u64 {
        match self {
            Self::Binary(element, bytes) => bytes.size() / element.size() as u64,
            Self::Written(_, values) => values.len() as u64,
        }
    }

    /// Hands over every value in order, a block at a time.
    pub(super) fn visit(
        &self,
        mut take: impl FnMut(&[i32]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self {
            Self::Written(_, values) => {
                take(&values.iter().map(|(_, value)| *value).collect::<Vec<_>>())
            }
            Self::Binary(element, bytes) => {
                let mut block = [0; 4096];
                bytes.stream(&mut Vec::new(), |chunk| {
                    // The size was checked, and every chunk but the last is a multiple of any element.
                    let tables = chunk
                        .chunks(block.len() * element.size())
                        .flat_map(|part| Table::new(*element, part));
                    tables.into_iter().try_for_each(|table| {
                        table.decode(&mut block);
                        take(&block[..table.count()])
                    })
                })
            }
        }
    }

    pub(super) fn to_vec(&self) -> Result<Vec<i32>, Error> {
        let mut values = Vec::new();
        self.visit(|block| {
            values.extend(block);
            Ok(())
        })?;
        Ok(values)
    }

    /// Names the row that holds a value which is too large. `done` values came before its block.
    fn blame(&self, source: &Source, done: u64, cause: &DoesNotFit) -> Error {
        let index = done + cause.index as u64;
        match self {
            Self::Binary(element, _) => {
                let cause = format!("row {} (index {index}): {cause}", index + 1);
                Error::malformed(source, Malformed { offset: index * element.size() as u64, cause })
            }
            Self::Written(_, values) => {
                let line = values[cause.index].0;
                Error::bad_line(
                    source,
                    BadLine::new(line, format!("row {line} (index {index}): {cause}")),
                )
            }
        }
    }
}

/// All of a table's values.
pub(crate) fn values(source: &Source, bytes: &Blob, kind: TableType) -> Result<Vec<i32>, Error> {
    Values::read(source, bytes, TableFormat::Table(kind))?.to_vec()
}

/// Says how many values there were. The output appears only if every one of them fits.
pub(crate) fn convert(
    (source, bytes, from): (&Source, &Blob, TableFormat),
    (output, to): (&Path, TableFormat),
    overwrite: bool,
    progress: &dyn Progress,
) -> crate::Result<u64> {
    let values = Values::read(source, bytes, from)?;
    let failed = |cause: io::Error| Error::at(output, cause);
    let mut writer = BufWriter::with_capacity(256 << 10, Replacement::begin(output, overwrite)?);
    if to == TableFormat::Table(TableType::Text) {
        writer.write_all(text_table::heading(values.count()).as_bytes()).map_err(failed)?;
    }
    progress.expect(values.count());
    let (mut done, mut encoded) = (0, Vec::new());
    values.visit(|block| {
        encoded.clear();
        match to {
            TableFormat::Table(TableType::Binary(element)) => {
                element
                    .encode(block, &mut encoded)
                    .map_err(|cause| values.blame(source, done, &cause))?;
            }
            TableFormat::Table(TableType::Text) => {
                encoded.extend(
                    (done..)
                        .zip(block)
                        .flat_map(|(index, &value)| text_table::line(index, value).into_bytes()),
                );
            }
            TableFormat::Csv => {
                block.iter().try_for_each(|value| writeln!(encoded, "{value}")).map_err(failed)?;
            }
        }
        done += block.len() as u64;
        progress.advance(block.len() as u64);
        writer.write_all(&encoded).map_err(failed)
    })?;
    writer.into_inner().map_err(|unflushed| failed(unflushed.into_error()))?.commit()?;
    Ok(done)
}
