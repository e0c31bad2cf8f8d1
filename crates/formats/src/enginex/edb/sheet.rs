//! Spreadsheets. The layout of the text kind is from other tools' source, not from a real file.

use super::{Class, Edb, Object};
use crate::enginex::hashcode;
use crate::reader::Reader;
use crate::{Id, Malformed, Positioned};

const MAX_TEXT: u64 = 1 << 14;

/// What a spreadsheet holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spreadsheet {
    /// Sheets of rows.
    Data(Vec<DataSheet>),
    /// Blocks of text.
    Text(Vec<TextBlock>),
}

/// Rows of a C structure. The file says neither what the columns are nor how wide a row is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DataSheet {
    /// How many rows it has.
    pub rows: u32,
    /// Where the first one starts.
    pub start: u64,
    /// The size of a row, if only one size fits the room that the sheet has.
    pub row_size: Option<u64>,
}

/// The text of one section in one language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TextBlock {
    /// The section that holds it.
    pub section: Id,
    address: u64,
}

/// One piece of text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextItem {
    /// Its hashcode.
    pub id: Id,
    /// The text, with its tags.
    pub text: String,
    /// What is played with it.
    pub sound: Option<Id>,
}

impl<P: Positioned> Edb<P> {
    /// Finds a spreadsheet's parts.
    pub fn spreadsheet(&self, object: &Object) -> Result<Spreadsheet, Malformed> {
        let read = || match self.reader.u32(object.entry + 16)? {
            1 => self.text_blocks(object.address.into()).map(Spreadsheet::Text),
            2 => self.data_sheets(object).map(Spreadsheet::Data),
            other => {
                Err(Malformed::new(object.entry + 16, format!("{other} is no kind of spreadsheet")))
            }
        };
        read().map_err(|error| error.within(format_args!("spreadsheet {:#}", object.id)))
    }

    fn data_sheets(&self, object: &Object) -> Result<Vec<DataSheet>, Malformed> {
        let (reader, address) = (&self.reader, u64::from(object.address));
        let count = u64::from(reader.u32(address)?);
        reader.expect(address + 4, count, 4)?;
        let starts = (0..count)
            .map(|position| reader.link(address + 4 + 4 * position))
            .collect::<Result<Vec<_>, _>>()?;
        let sheet = |(position, &at): (usize, &u64)| {
            let (rows, start) = (reader.u32(at)?, at + 4);
            // The last sheet ends where the object does, which is padded to 16 bytes.
            let (end, padding) = match starts.get(position + 1) {
                Some(&next) => (Some(next), 0),
                None => (self.debug_size(object).map(|size| address + size), 15),
            };
            let row_size =
                end.and_then(|end| only_row_size(end.checked_sub(start)?, padding, rows.into()));
            Ok(DataSheet { rows, start, row_size })
        };
        starts.iter().enumerate().map(sheet).collect()
    }

    /// The rows of a sheet. A column is an offset in the row and a width of 1, 2 or 4 bytes.
    pub fn rows(
        &self,
        sheet: &DataSheet,
        row_size: u64,
        columns: &[(u64, u64)],
    ) -> Result<Vec<Vec<u32>>, Malformed> {
        let within = |error: Malformed| {
            error.within(format_args!("{} rows of {row_size} bytes", sheet.rows))
        };
        self.reader.expect(sheet.start, sheet.rows.into(), row_size.max(1)).map_err(within)?;
        let cell = |at, width| match width {
            1 => self.reader.u8(at).map(u32::from),
            2 => self.reader.u16(at).map(u32::from),
            _ => self.reader.u32(at),
        };
        let row = |number| {
            columns
                .iter()
                .map(move |&(offset, width)| cell(sheet.start + number * row_size + offset, width))
        };
        (0..u64::from(sheet.rows)).map(|number| row(number).collect()).collect()
    }

    fn text_blocks(&self, address: u64) -> Result<Vec<TextBlock>, Malformed> {
        let count = u64::from(self.reader.u32(address)?);
        self.reader.expect(address + 4, count, 8)?;
        let block = |position| {
            let at = address + 4 + 8 * position;
            let index = self.reader.u32(at + 4)?;
            let pointer = self.of(Class::Refpointer).get(index as usize);
            let pointer = pointer
                .ok_or_else(|| Malformed::new(at + 4, format!("there is no refpointer {index}")))?;
            Ok(TextBlock { section: Id(self.reader.u32(at)?), address: pointer.address.into() })
        };
        (0..count).map(block).collect()
    }

    /// The text in a block.
    pub fn text(&self, block: &TextBlock) -> Result<Vec<TextItem>, Malformed> {
        let reader = &self.reader;
        let item = |position: u64| {
            let at = block.address + 8 + 16 * position;
            let (id, sound) = (Id(reader.u32(at)?), hashcode(reader.u32(at + 12)?));
            let units = reader
                .optional_link(at + 4)?
                .map(|text| reader.terminated(text, MAX_TEXT, Reader::u16));
            Ok(TextItem {
                id,
                sound,
                text: String::from_utf16_lossy(&units.transpose()?.unwrap_or_default()),
            })
        };
        let read = || {
            let count = u64::from(reader.u32(block.address + 4)?);
            reader.expect(block.address + 8, count, 16)?;
            (0..count).map(item).collect::<Result<_, Malformed>>()
        };
        read()
            .map_err(|error| error.within(format_args!("the text of section {:#}", block.section)))
    }
}

/// The one multiple of 4 at which `rows` fill `room`, but for at most `padding` bytes.
fn only_row_size(room: u64, padding: u64, rows: u64) -> Option<u64> {
    let size = room.checked_div(rows)? / 4 * 4;
    let fits = |size: u64| size > 0 && room - size * rows <= padding;
    (fits(size) && !fits(size - 4)).then_some(size)
}
