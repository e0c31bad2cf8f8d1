//! EDB files ("GeoFiles"), version 182: a header, a directory of objects, then the sections that
//! hold them. Opening one reads only the directory; objects are decoded on demand.
//!
//! A loose file ends with a debug block. Its record of the author's machine is never read.

mod directory;
mod header;
mod map;
mod script;
mod sheet;

use std::collections::HashMap;

pub use directory::{Class, Object, Section};
pub use header::{Header, VERSION};
pub use map::{Map, Submap, Trigger};
pub use script::{Action, Command, Script};
pub use sheet::{DataSheet, Spreadsheet, TextBlock, TextItem};

use crate::reader::Reader;
use crate::{Id, Malformed, Positioned};

/// An open EDB.
#[derive(Debug)]
pub struct Edb<P> {
    reader: Reader<P>,
    /// Its header.
    pub header: Header,
    /// Its sections. The first is the base, which is loaded when the file is opened.
    pub sections: Vec<Section>,
    /// Its objects, class by class.
    pub objects: Vec<Object>,
}

/// An object that something names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reference {
    /// The file that holds it, unless that is the same file.
    pub file: Option<Id>,
    /// Its hashcode.
    pub object: Id,
    /// Where it is named.
    pub offset: u64,
}

impl<P: Positioned> Edb<P> {
    /// Reads the header and the directory.
    pub fn open(source: P) -> Result<Self, Malformed> {
        let mut reader = Reader::new(source);
        let header = Header::from_reader(&mut reader)?;
        if let Some(cause) = header.why_unread() {
            return Err(Malformed::new(8, cause));
        }
        let (sections, objects) = directory::read(&reader)?;
        Ok(Self { reader, header, sections, objects })
    }

    /// The objects of one class, in the order by which local hashcodes count them.
    pub fn of(&self, class: Class) -> &[Object] {
        let start = self.objects.partition_point(|object| object.class < class);
        &self.objects[start..self.objects.partition_point(|object| object.class <= class)]
    }

    /// The object with a hashcode. A local one, with its top bit set, is a position in its class.
    pub fn find(&self, id: Id) -> Option<&Object> {
        let objects = self.of(Class::of(id)?);
        if id.0 >> 31 == 1 {
            return objects.get((id.0 & 0xFF_FFFF) as usize);
        }
        objects.iter().find(|object| object.id == id)
    }

    /// The section of each named object that is not in the base.
    pub fn object_sections(&self) -> HashMap<Id, Id> {
        let section = |object: &Object| {
            self.sections.get(usize::from(object.section)).map(|own| (object.id, own.id))
        };
        let mut sections: HashMap<_, _> = self.objects.iter().rev().filter_map(section).collect();
        sections.retain(|id, section| {
            id.0 >> 31 == 0 && Some(*section) != self.sections.first().map(|base| base.id)
        });
        sections
    }

    /// The section with a hashcode.
    pub fn section(&self, id: Id) -> Option<&Section> {
        self.sections.iter().find(|section| section.id == id)
    }

    /// An object's size, from the debug block if the file has one.
    fn debug_size(&self, object: &Object) -> Option<u64> {
        let block =
            u64::from(self.reader.u32(0x34).ok().filter(|&start| start >= self.header.data_size)?);
        let index = u64::from(object.debug_index);
        let record =
            (index < self.reader.u32(block).ok()?.into()).then_some(block + 12 + 4 * index)?;
        self.reader.u32(self.reader.link(record).ok()? + 4).ok().map(u64::from)
    }
}
