//! Where the loader's bytes come from.

use std::sync::Arc;

use bytes::Bytes;
use callsheet_archive::{Blob, Error, Result};
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::{Class, Edb, Header};
use callsheet_load::{Located, Store};
use callsheet_mount::Stack;

use super::files::Listed;
use super::hashcodes::TEXT_SECTIONS;
use super::sheets::LANGUAGE_SHIFT;
use super::{Hashcodes, checks};

/// Finds files through the Filelists, and sections through each file's directory.
pub(super) struct Files {
    pub(super) stack: Stack,
    pub(super) hashcodes: Arc<Hashcodes>,
    pub(super) text_language: u32,
}

impl Store for Files {
    fn locate(&self, file: &str, section: Option<&str>) -> Result<Located> {
        let listed = self.hashcodes.id(file).and_then(|id| Listed::find(&self.stack, id));
        let Some((listed, bytes)) =
            listed.and_then(|listed| Some((listed, checks::if_present(listed.contents())?)))
        else {
            return Ok(Located::NoFile);
        };
        let (bytes, malformed) = (bytes?, |cause| Error::malformed(&listed.source(), cause));
        let header = Header::read(&bytes).map_err(malformed)?;
        header.check_size(bytes.size()).map_err(malformed)?;
        let Some(section) = section else {
            return Ok(Located::Found(bytes.slice(0..header.base_size.into())));
        };

        let edb = Edb::open(bytes.clone()).map_err(malformed)?;
        let found = self.hashcodes.id(section).and_then(|id| {
            let is_text = id.0 & !0xFFFF == TEXT_SECTIONS;
            let language = if is_text { self.text_language << LANGUAGE_SHIFT } else { 0 };
            edb.section(Id(id.0 | language)).or(edb.section(id))
        });
        Ok(found
            .map_or(Located::NoSection, |section| Located::Found(bytes.slice(section.resident()))))
    }

    /// Reads the spreadsheets of the base section, which is all that has been loaded.
    fn import(&mut self, file: &str, bytes: &Bytes) -> Result<()> {
        let base = Blob::from(bytes.clone());
        let listed = self.hashcodes.id(file).and_then(|id| Listed::find(&self.stack, id));
        let malformed =
            |cause| Error::malformed(&listed.map_or_else(|| file.into(), Listed::source), cause);
        if Header::read(&base).map_err(malformed)?.why_unread().is_some() {
            return Ok(());
        }
        let edb = Edb::open(base).map_err(malformed)?;
        let mut loaded =
            edb.of(Class::Spreadsheet).iter().filter(|sheet| sheet.address < edb.header.base_size);
        loaded.try_for_each(|sheet| edb.spreadsheet(sheet).map(drop)).map_err(malformed)
    }
}
