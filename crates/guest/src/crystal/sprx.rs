//! The PlayStation 3's modules: an ELF that exports by the hashes of names, perhaps behind a header.

use callsheet_runtime::EXPORTS;
use object::read::elf::ProgramHeader;
use sha1::{Digest, Sha1};

use super::Unreadable;

const PRX: u16 = 0xFFA4;
/// The key revision of a file that is not encrypted.
const DEBUG: u32 = 0x8000;
const SUFFIX: u128 = 0x6759_6599_0425_0490_5664_2749_9489_741A;

fn number(bytes: &[u8], offset: u64, size: usize) -> Option<u32> {
    let field = bytes.get(usize::try_from(offset).ok()?..)?.get(..size)?;
    Some(field.iter().fold(0, |all, &byte| all << 8 | u32::from(byte)))
}

/// The ELF in a file that has an `SCE` header. Any other file is itself.
pub(super) fn unwrapped(file: &[u8]) -> Result<&[u8], Unreadable> {
    if !file.starts_with(b"SCE\0") {
        return Ok(file);
    }
    let inner = number(file, 0x14, 4).and_then(|start| file.get(start as usize..));
    let is_plain =
        |inner: &&[u8]| number(file, 8, 2) == Some(DEBUG) && inner.starts_with(b"\x7fELF");
    inner.filter(is_plain).ok_or_else(|| "it is an encrypted SPRX; decrypt it first".into())
}

fn id_of(name: &str) -> u32 {
    let digest = Sha1::new().chain_update(name).chain_update(SUFFIX.to_be_bytes()).finalize();
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

/// `None` unless it is such a module. An export that is none of the five goes by its id.
pub(super) fn exports(parsed: &object::File) -> Option<Vec<String>> {
    let object::File::Elf64(elf) = parsed else { return None };
    let (file, order) = (elf.data(), elf.endian());
    (elf.elf_header().e_type.get(order).0 == PRX).then_some(())?;
    // The first segment holds the tables, and its physical address is where the module's own is in the file.
    let segment = elf.elf_program_headers().first()?;
    let pointer = |at: u64| {
        u64::from(number(file, at, 4)?)
            .checked_sub(segment.p_vaddr(order))?
            .checked_add(segment.p_offset(order))
    };
    let (info, mut names) = (segment.p_paddr(order), Vec::new());
    let (mut entry, end) = (pointer(info.checked_add(0x24)?)?, pointer(info.checked_add(0x28)?)?);
    while entry < end && names.len() < 1 << 16 {
        let (count, ids) =
            (number(file, entry + 6, 2)? + number(file, entry + 8, 2)?, pointer(entry + 0x14)?);
        for id in (0..count).map_while(|at| number(file, ids.checked_add(4 * u64::from(at))?, 4)) {
            names.push(
                EXPORTS
                    .iter()
                    .find(|name| id_of(name) == id)
                    .map_or_else(|| format!("{id:#010x}"), |&name| name.into()),
            );
        }
        entry += u64::from(number(file, entry, 1)?.max(0x1C));
    }
    Some(names)
}
