//! What a module for any platform exports.

use object::{Architecture, BinaryFormat, FileKind, Object, ObjectSymbol};
use serde::Serialize;

use super::image::unmarked;
use super::{Unreadable, sprx};

/// No module has more, and a table of overlapping names must not take the memory.
const MOST_SYMBOLS: usize = 1 << 20;
const LONGEST_NAME: usize = 1024;

/// The names in a PE, ELF, Mach-O or SPRX file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Symbols {
    /// `PE`, `ELF`, `Mach-O` or `SPRX`.
    pub format: &'static str,
    /// The processor that it is for.
    pub machine: String,
    /// What it offers to the game.
    pub exports: Vec<String>,
    /// Its other functions and variables, where it still names them.
    pub symbols: Vec<String>,
}

/// Whether a file that starts so is a program of some kind.
pub fn is_module(start: [u8; 8]) -> bool {
    let kinds: [&[u8]; 8] = [
        b"MZ",
        b"\x7fELF",
        b"SCE\0",
        b"XEX2",
        b"\xfe\xed\xfa",
        b"\xce\xfa\xed\xfe",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
    ];
    kinds.iter().any(|magic| start.starts_with(magic))
}

impl Symbols {
    /// Reads a module. Of a Mach-O for several processors, it reads the first.
    pub fn parse(file: &[u8]) -> Result<Self, Unreadable> {
        use object::read::macho::{FatArch, MachOFatFile32};
        if file.starts_with(b"XEX2") {
            return Err("it is packed as an XEX; unpack its PE image first".into());
        }
        let file = unmarked(sprx::unwrapped(file)?).0;
        let file = match FileKind::parse(&*file)? {
            FileKind::MachOFat32 => MachOFatFile32::parse(&*file)?
                .arches()
                .first()
                .ok_or("it is empty")?
                .data(&*file)?,
            _ => &*file,
        };
        let parsed = object::File::parse(file)?;
        // A C name has an underscore before it on the Mac.
        let skipped = if parsed.format() == BinaryFormat::MachO { "_" } else { "" };
        let name = |name: &[u8]| {
            let name = String::from_utf8_lossy(&name[..name.len().min(LONGEST_NAME)]);
            name.strip_prefix(skipped).unwrap_or(&name).to_owned()
        };
        let mut exports = Vec::new();
        for export in parsed.exports()?.take(MOST_SYMBOLS) {
            exports.extend(export?.name().name().map(&name));
        }
        let by_id = sprx::exports(&parsed);
        let format = match parsed.format() {
            _ if by_id.is_some() => "SPRX",
            BinaryFormat::Elf => "ELF",
            BinaryFormat::MachO => "Mach-O",
            _ => "PE",
        };
        exports.extend(by_id.unwrap_or_default());
        let (mut symbols, has_table) = (Vec::new(), !exports.is_empty());
        for symbol in parsed.symbols().filter(ObjectSymbol::is_definition).take(MOST_SYMBOLS) {
            let list = if symbol.is_global() && !has_table { &mut exports } else { &mut symbols };
            list.extend(
                symbol
                    .name_bytes()
                    .ok()
                    .map(name)
                    .filter(|own| !own.is_empty() && !own.starts_with(".L")),
            );
        }
        for list in [&mut exports, &mut symbols] {
            list.sort_unstable();
            list.dedup();
        }
        symbols.retain(|own| exports.binary_search(own).is_err());
        let machine = match (parsed.architecture(), &parsed) {
            (Architecture::Unknown, object::File::Pe32(own)) => {
                format!("{:#x}", own.nt_headers().file_header.machine.get(object::LittleEndian).0)
            }
            (known, _) => format!("{known:?}"),
        };
        Ok(Self { format, machine, exports, symbols })
    }
}
