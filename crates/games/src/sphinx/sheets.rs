//! An EDB's spreadsheets as rows of text.

use std::path::Path;

use callsheet_archive::disk::Replacement;
use callsheet_archive::{Blob, Source};
use callsheet_findings::wording::count;
use callsheet_formats::enginex::edb::{Class, DataSheet, Edb, Object, Spreadsheet, TextBlock};
use callsheet_formats::enginex::hashcode;
use callsheet_formats::{Id, Malformed};
use serde::Serialize;

use super::Hashcodes;
use super::budget::Budget;
use super::settings::{Cell, Column};
use crate::{ConvertOptions, Error, Result};

#[derive(Serialize)]
pub(super) struct Sheet {
    spreadsheet: String,
    columns: Vec<String>,
    /// `None` where neither the profile nor the file shows how wide a row is.
    rows: Option<Vec<Vec<String>>>,
}

/// The rows of a sheet whose columns are known. They are laid out as a C compiler would.
pub(super) fn raw_rows(
    edb: &Edb<Blob>,
    sheet: &DataSheet,
    columns: &[Column],
) -> Result<Vec<Vec<u32>>, Malformed> {
    let mut end = 0_u64;
    let place = |column: &Column| {
        let width = if column.kind == Cell::U8 { 1 } else { 4 };
        end = end.next_multiple_of(width) + width;
        (end - width, width)
    };
    let layout: Vec<_> = columns.iter().map(place).collect();
    edb.rows(sheet, end.next_multiple_of(4), &layout)
}

impl Hashcodes {
    /// A spreadsheet's sheets. All the text of a text spreadsheet is one sheet.
    pub(super) fn sheets(
        &self,
        edb: &Edb<Blob>,
        budget: &Budget,
        object: &Object,
    ) -> Result<Vec<Sheet>, Malformed> {
        let sheet = |(number, part)| {
            let sheet = self.data_sheet(edb, object, number, part)?;
            let cells: usize = sheet.rows.iter().flatten().map(Vec::len).sum();
            budget.spend(object, 4 + cells).map(|()| sheet)
        };
        match edb.spreadsheet(object)? {
            Spreadsheet::Text(blocks) => Ok(vec![self.text_sheet(edb, budget, object, &blocks)?]),
            Spreadsheet::Data(parts) => parts.iter().enumerate().map(sheet).collect(),
        }
    }

    pub(super) fn columns(&self, spreadsheet: Id, sheet: usize) -> Option<&Vec<Column>> {
        self.settings.sheets.get(&self.label(spreadsheet))?.get(sheet)
    }

    fn data_sheet(
        &self,
        edb: &Edb<Blob>,
        object: &Object,
        number: usize,
        sheet: &DataSheet,
    ) -> Result<Sheet, Malformed> {
        const MAX_ROW: u64 = 4096;
        let word = |offset| Column { name: format!("at-{offset}"), kind: Cell::Word };
        let words = || {
            sheet
                .row_size
                .filter(|&size| size <= MAX_ROW)
                .map(|size| (0..size).step_by(4).map(word).collect())
        };
        let columns: Option<Vec<Column>> = self
            .columns(object.id, number)
            .cloned()
            .or_else(words)
            .or((sheet.rows == 0).then(Vec::new));
        let rows = columns.as_ref().map(|columns| {
            let cells = |row: Vec<u32>| {
                row.into_iter()
                    .zip(columns)
                    .map(|(value, column)| self.cell(column.kind, value))
                    .collect()
            };
            raw_rows(edb, sheet, columns).map(|rows| rows.into_iter().map(cells).collect())
        });
        let columns = columns.into_iter().flatten().map(|column| column.name).collect();
        Ok(Sheet { spreadsheet: self.label(object.id), columns, rows: rows.transpose()? })
    }

    pub(super) fn cell(&self, kind: Cell, value: u32) -> String {
        match kind {
            Cell::Hashcode => hashcode(value).map(|id| self.label(id)).unwrap_or_default(),
            Cell::Soundbank if value == u32::MAX => String::new(),
            Cell::Soundbank => self
                .labels
                .name_in("SB_", Id(value))
                .map_or_else(|| value.to_string(), String::from),
            Cell::Flags => format!("{:#}", Id(value)),
            Cell::U8 | Cell::S32 => value.cast_signed().to_string(),
            Cell::Word => self.word(value),
        }
    }

    fn text_sheet(
        &self,
        edb: &Edb<Blob>,
        budget: &Budget,
        object: &Object,
        blocks: &[TextBlock],
    ) -> Result<Sheet, Malformed> {
        let mut rows = Vec::new();
        for block in blocks {
            // The language is in the bits above the section's number, so the headers cannot name it.
            let (section, language) = (
                Id(block.section.0 & !LANGUAGE_BITS),
                (block.section.0 & LANGUAGE_BITS) >> LANGUAGE_SHIFT,
            );
            for item in edb.text(block)? {
                budget.spend(object, 1 + item.text.chars().count() / 4)?;
                let sound = item.sound.map(|sound| self.label(sound)).unwrap_or_default();
                rows.push(vec![
                    self.label(section),
                    language.to_string(),
                    self.label(item.id),
                    item.text,
                    sound,
                ]);
            }
        }
        let columns = ["section", "language", "hashcode", "text", "sound"].map(String::from).into();
        Ok(Sheet { spreadsheet: self.label(object.id), columns, rows: Some(rows) })
    }
}

pub(super) const LANGUAGE_SHIFT: u32 = 17;
pub(super) const LANGUAGE_BITS: u32 = 0x7F << LANGUAGE_SHIFT;

/// Writes one sheet as CSV, and says how many rows it has.
pub(crate) fn export(
    hashcodes: &Hashcodes,
    source: &Source,
    bytes: &Blob,
    output: &Path,
    options: ConvertOptions,
) -> Result<u64> {
    let edb = Edb::open(bytes.clone())
        .map_err(|cause| callsheet_archive::Error::malformed(source, cause))?;
    let (mut sheets, budget) = (Vec::new(), Budget::of(&edb));
    for object in edb.of(Class::Spreadsheet) {
        // A later spreadsheet's damage is no reason to withhold the one that was asked for.
        if options.sheet.is_some_and(|number| number < sheets.len()) {
            break;
        }
        let decoded = hashcodes.sheets(&edb, &budget, object);
        sheets.extend(decoded.map_err(|cause| hashcodes.fault(source, object.id, cause))?);
    }
    let choices = || {
        (0..).zip(&sheets).map(|(number, sheet): (usize, _)| {
            format!(
                "{number} ({}, {})",
                sheet.spreadsheet,
                count(sheet.rows.as_ref().map_or(0, Vec::len), "row")
            )
        })
    };
    let number = options.sheet.or((sheets.len() == 1).then_some(0));
    let Some(Sheet { columns, rows, .. }) = number.and_then(|number| sheets.get(number)) else {
        return Err(Error::WhichSheet { file: source.clone(), choices: choices().collect() });
    };
    let rows = rows.as_ref().ok_or_else(|| Error::UnknownFormat(source.clone()))?;

    let write = |file: &mut Replacement| -> std::io::Result<()> {
        // The mark makes spreadsheets read the text as UTF-8.
        if rows.iter().flatten().any(|cell| !cell.is_ascii()) {
            std::io::Write::write_all(file, "\u{feff}".as_bytes())?;
        }
        let mut writer = csv::Writer::from_writer(file);
        [columns]
            .into_iter()
            .chain(rows)
            .try_for_each(|row| writer.write_record(row.iter().map(|cell| inert(cell))))?;
        writer.flush()
    };
    let mut file = Replacement::begin(output, options.overwrite)?;
    write(&mut file).map_err(|cause| callsheet_archive::Error::at(output, cause))?;
    file.commit()?;
    Ok(rows.len() as u64)
}

/// A spreadsheet would run text that starts like a formula.
fn inert(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<i64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}
