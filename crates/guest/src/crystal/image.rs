//! A PE module, and what the game's loader would make of it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use callsheet_runtime::layout::TRACE;
use object::LittleEndian as LE;
use object::pe;
use object::read::pe::{ImageNtHeaders, ImageOptionalHeader, PeFile32};

use super::Unreadable;

const LARGEST: u32 = 64 << 20;
/// No name or string is longer.
pub(super) const LONGEST_TEXT: usize = 4096;
/// No `EventDebug` has more entries.
const MOST_NAMES: usize = 1 << 16;

/// A 32-bit PE file, with its sections at their addresses.
#[derive(Debug, Clone)]
pub struct Image {
    pub(super) bytes: Vec<u8>,
    /// The address that its pointers are right for.
    pub(super) base: u32,
    /// From its first executable section to its last.
    pub(super) code: Range<u32>,
    pub(super) relocations: Vec<u32>,
    exports: Vec<(String, u32)>,
    flaws: Vec<Flaw>,
}

/// Something that the game's loader refuses, or that goes wrong after it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Flaw {
    #[error("it is for machine {0:#x}, and the PC game takes only 0x14c (32-bit x86)")]
    Machine(u16),
    #[error("it is not marked as both executable and a DLL: its characteristics are {0:#06x}")]
    NotADll(u16),
    #[error("its section {section} takes {needed} bytes in memory and has {stored} in the file")]
    Unfilled { section: String, needed: u32, stored: u32 },
    #[error("its section {section} ends at byte {end}, and the module has {size}")]
    CutShort { section: String, end: u64, size: usize },
    #[error("it imports from {}", .0.join(", "))]
    Imports(Vec<String>),
    #[error("it does not export {0}")]
    NoExport(&'static str),
    #[error("its {table} cannot be read: {cause}")]
    BadTable { table: &'static str, cause: String },
    #[error("its section {section} is at {offset:#x} in the file and at {address:#x} in memory")]
    Misplaced { section: String, offset: u32, address: u32 },
    #[error("its relocations were stripped")]
    Unrelocatable,
    #[error("it has a relocation of type {0}, and the originals have only 0 and 3")]
    Relocation(u16),
    #[error("it has an entry point, which the game never calls")]
    EntryPoint,
    #[error(
        "its signature is QE, so it was taken from the game's memory after it had been relocated"
    )]
    Dumped,
}

/// The file as `object` takes it, and whether the game had marked it as relocated.
pub(super) fn unmarked(file: &[u8]) -> (Cow<'_, [u8]>, bool) {
    let header =
        pe::ImageDosHeader::parse(file).map_or(usize::MAX, |own| own.nt_headers_offset() as usize);
    let mut bytes = Cow::from(file);
    let is_marked = file.get(header..).is_some_and(|rest| rest.starts_with(b"QE\0\0"));
    if is_marked {
        bytes.to_mut()[header] = b'P';
    }
    (bytes, is_marked)
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

impl Image {
    /// Reads a module. One that the game would refuse is read too, if its headers can be.
    pub fn parse(file: &[u8]) -> Result<Self, Unreadable> {
        if !file.starts_with(b"MZ") {
            return Err("it does not start with MZ".into());
        }
        let (file, is_dumped) = unmarked(file);
        if object::read::pe::optional_header_magic(&*file) == Ok(pe::IMAGE_NT_OPTIONAL_HDR64_MAGIC)
        {
            return Err("it is a 64-bit module, and the game takes only 32-bit x86".into());
        }
        let parsed = PeFile32::parse(&*file)?;
        let (header, optional) =
            (parsed.nt_headers().file_header(), parsed.nt_headers().optional_header());
        let (machine, marks) = (header.machine.get(LE), header.characteristics.get(LE).0);
        let wanted = pe::IMAGE_FILE_EXECUTABLE_IMAGE.0 | pe::IMAGE_FILE_DLL.0;
        let flaws = [
            (machine != pe::IMAGE_FILE_MACHINE_I386).then_some(Flaw::Machine(machine.0)),
            (marks & wanted != wanted).then_some(Flaw::NotADll(marks)),
            (marks & pe::IMAGE_FILE_RELOCS_STRIPPED.0 != 0).then_some(Flaw::Unrelocatable),
            (optional.address_of_entry_point() != 0).then_some(Flaw::EntryPoint),
            is_dumped.then_some(Flaw::Dumped),
        ];
        let (bytes, code, relocations, exports) = Default::default();
        let base = optional.image_base.get(LE);
        let mut image = Self {
            bytes,
            base,
            code,
            relocations,
            exports,
            flaws: flaws.into_iter().flatten().collect(),
        };
        image.lay_out(&parsed)?;
        let tables = [
            ("export table", image.read_exports(&parsed).map_err(|cause| cause.to_string())),
            ("import table", image.read_imports(&parsed).map_err(|cause| cause.to_string())),
            ("relocation table", image.read_relocations(&parsed)),
        ];
        for (table, read) in tables {
            if let Err(cause) = read {
                image.flaws.push(Flaw::BadTable { table, cause });
            }
        }
        let missing =
            ["EventMain", "EventRelocate"].into_iter().filter(|name| image.export(name).is_none());
        image.flaws.extend(missing.map(Flaw::NoExport).collect::<Vec<_>>());
        Ok(image)
    }

    fn lay_out(&mut self, parsed: &PeFile32) -> Result<(), Unreadable> {
        let (file, mut misplaced, mut copied) = (parsed.data(), None, 0);
        for own in parsed.section_table().iter() {
            let [address, needed, offset, stored] = [
                own.virtual_address,
                own.virtual_size,
                own.pointer_to_raw_data,
                own.size_of_raw_data,
            ]
            .map(|field| field.get(LE));
            let (section, end) = (lossy(own.raw_name()), u64::from(offset) + u64::from(stored));
            copied += u64::from(stored);
            let last = address
                .checked_add(needed.max(stored))
                .filter(|&last| last.max(copied.try_into().unwrap_or(u32::MAX)) <= LARGEST);
            let last = last.ok_or("its sections take more than 64 MiB")?;
            self.bytes.resize(self.bytes.len().max(last as usize), 0);
            let data = file.get(offset as usize..).unwrap_or_default();
            let data = &data[..data.len().min(stored as usize)];
            self.bytes[address as usize..][..data.len()].copy_from_slice(data);

            if own.characteristics.get(LE).0
                & (pe::IMAGE_SCN_CNT_CODE.0 | pe::IMAGE_SCN_MEM_EXECUTE.0)
                != 0
            {
                self.code = if self.code.is_empty() {
                    address..last
                } else {
                    self.code.start.min(address)..self.code.end.max(last)
                };
            }
            if needed > stored {
                self.flaws.push(Flaw::Unfilled { section, needed, stored });
            } else if data.len() < needed as usize {
                self.flaws.push(Flaw::CutShort { section, end, size: file.len() });
            } else if offset != address && stored > 0 {
                misplaced.get_or_insert(Flaw::Misplaced { section, offset, address });
            }
        }
        self.flaws.extend(misplaced);
        Ok(())
    }

    fn read_exports(&mut self, parsed: &PeFile32) -> object::Result<()> {
        let Some(table) = parsed.export_table()? else { return Ok(()) };
        for (name, index) in table.name_iter().take(MOST_NAMES) {
            let name = table.name_from_pointer(name)?;
            self.exports.push((
                lossy(&name[..name.len().min(LONGEST_TEXT)]),
                table.address_by_index(index)?,
            ));
        }
        Ok(())
    }

    fn read_imports(&mut self, parsed: &PeFile32) -> object::Result<()> {
        let Some(table) = parsed.import_table()? else { return Ok(()) };
        let (mut descriptors, mut libraries) = (table.descriptors()?, Vec::new());
        while let Some(descriptor) = descriptors.next()?.filter(|_| libraries.len() < 16) {
            libraries.push(lossy(table.name(descriptor.name.get(LE))?));
        }
        self.flaws.extend((!libraries.is_empty()).then_some(Flaw::Imports(libraries)));
        Ok(())
    }

    /// `object` refuses a block that is empty or not padded, and linkers write both.
    fn read_relocations(&mut self, parsed: &PeFile32) -> Result<(), String> {
        let table = parsed.data_directory(pe::IMAGE_DIRECTORY_ENTRY_BASERELOC);
        let table = table.map(|own| own.data(parsed.data(), &parsed.section_table())).transpose();
        let (mut rest, mut other) =
            (table.map_err(|cause| cause.to_string())?.unwrap_or_default(), None);
        while let Ok((block, after)) = object::from_bytes::<pe::ImageBaseRelocation>(rest)
            && let Some(size) = block.size_of_block.get(LE).checked_sub(8)
        {
            let entries;
            (entries, rest) =
                after.split_at_checked(size as usize).ok_or("a block runs past its end")?;
            for entry in entries.as_chunks().0.iter().map(|&own| u16::from_le_bytes(own)) {
                let offset = block.virtual_address.get(LE).wrapping_add((entry & 0xFFF).into());
                match entry >> 12 {
                    0 => {}
                    3 if self.word(offset).is_some() => self.relocations.push(offset),
                    3 => return Err(format!("{offset:#x} is outside the module")),
                    kind => other = Some(Flaw::Relocation(kind)),
                }
            }
        }
        self.flaws.extend(other);
        Ok(())
    }

    /// Everything that is wrong with it.
    pub fn flaws(&self) -> &[Flaw] {
        &self.flaws
    }

    /// How far into the module an export is.
    pub fn export(&self, name: &str) -> Option<u32> {
        self.exports.iter().find(|(own, _)| own == name).map(|(_, offset)| *offset)
    }

    /// The number so far into the module.
    pub fn word(&self, offset: u32) -> Option<u32> {
        self.bytes.get(offset as usize..)?.first_chunk().copied().map(u32::from_le_bytes)
    }

    fn text(&self, pointer: u32) -> Option<String> {
        let rest = self.bytes.get(pointer.checked_sub(self.base)? as usize..)?;
        Some(lossy(&rest[..memchr::memchr(0, &rest[..rest.len().min(LONGEST_TEXT)])?]))
    }

    /// `EventDebug`: each saved variable's index, and how far into the module each unsaved one is.
    /// The two lists stand back to back, and each ends at a name that points nowhere.
    pub fn variables(&self) -> [Vec<(String, u32)>; 2] {
        let mut entries = self
            .export("EventDebug")
            .into_iter()
            .flat_map(|start| (start..LARGEST).step_by(8))
            .take(MOST_NAMES);
        let entry = |at: u32| Some((self.text(self.word(at)?)?, self.word(at + 4)?));
        let saved = entries.by_ref().map_while(entry).collect();
        let inside = |(name, pointer): (String, u32)| {
            Some((name, pointer.checked_sub(self.base).filter(|&at| self.word(at).is_some())?))
        };
        [saved, entries.map_while(entry).map_while(inside).collect()]
    }

    /// The names of its blocks, from the formats with which they trace themselves.
    pub fn blocks(&self) -> Vec<String> {
        let pointed_to: BTreeSet<usize> = self
            .relocations
            .iter()
            .filter_map(|&at| Some(self.word(at)?.wrapping_sub(self.base) as usize))
            .collect();
        let name = |end: usize| {
            let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
            let first = end - self.bytes[..end].iter().rev().take_while(is_name).count();
            // A float that stands just before it often ends in a letter.
            lossy(&self.bytes[*pointed_to.range(first..end).next_back().unwrap_or(&first)..end])
        };
        let mut names: Vec<_> = memchr::memmem::find_iter(&self.bytes, TRACE)
            .map(name)
            .filter(|own| !own.is_empty())
            .collect();
        // So that block10 follows block9.
        names.sort_by_cached_key(|name| {
            let stem = name.trim_end_matches(|own: char| own.is_ascii_digit());
            (stem.to_owned(), name.len(), name.clone())
        });
        names.dedup();
        names
    }
}
