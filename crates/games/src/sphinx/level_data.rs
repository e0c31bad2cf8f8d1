//! The LevelData spreadsheet: what each level preloads.

use callsheet_archive::{Error, Result, Source};
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::{Edb, Header, Spreadsheet};
use callsheet_formats::enginex::hashcode;

use super::Running;
use super::files::Listed;
use super::settings::Column;
use super::sheets::raw_rows;

pub(super) struct LevelData<'a> {
    pub(super) source: Source,
    pub(super) columns: &'a [Column],
    pub(super) rows: Vec<Vec<u32>>,
}

impl<'a> LevelData<'a> {
    /// The game's table, if its file is there and has it.
    pub(super) fn read(game: &'a Running) -> Option<Result<Self>> {
        let (file, spreadsheet) = game
            .hashcodes
            .id("HT_File_LevelData")
            .zip(game.hashcodes.id("HT_SpreadSheet_LevelData"))?;
        let listed = Listed::find(&game.stack, file)?;
        let (columns, source) = (game.hashcodes.columns(spreadsheet, 0)?, listed.source());
        let bytes = listed.contents().ok()?;
        let header = Header::read(&bytes);
        if header.as_ref().is_ok_and(|header| header.why_unread().is_some()) {
            return None;
        }
        let whole = header.and_then(|header| header.check_size(bytes.size()));
        let edb = match whole.and_then(|()| Edb::open(bytes)) {
            Ok(edb) => edb,
            Err(cause) => return Some(Err(Error::malformed(&source, cause))),
        };
        let rows = match edb.spreadsheet(edb.find(spreadsheet)?) {
            Ok(Spreadsheet::Data(sheets)) => raw_rows(&edb, sheets.first()?, columns),
            Ok(Spreadsheet::Text(_)) => return None,
            Err(cause) => Err(cause),
        };
        Some(rows.map_err(|cause| Error::malformed(&source, cause)).map(|rows| Self {
            source,
            columns,
            rows,
        }))
    }

    /// A level's first row.
    pub(super) fn row(&self, level: Id) -> Option<&[u32]> {
        self.rows.iter().map(Vec::as_slice).find(|row| self.value(row, "level") == Some(level.0))
    }

    pub(super) fn value(&self, row: &[u32], column: &str) -> Option<u32> {
        row.get(self.columns.iter().position(|own| own.name == column)?).copied()
    }

    pub(super) fn hashcode(&self, row: &[u32], column: &str) -> Option<Id> {
        hashcode(self.value(row, column)?)
    }
}
