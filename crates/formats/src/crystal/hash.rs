//! How names become ids. Either slash and any letter case give the same one.

use crc::{CRC_32_BZIP2, Crc};

use crate::Id;

static CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_BZIP2);

/// The hash of Defiance and later games. A leading backslash counts.
pub fn crc(name: &str) -> Id {
    Id(CRC.checksum(name.to_ascii_lowercase().replace('/', "\\").as_bytes()))
}

/// The hash of Soul Reaver 1.
pub fn soul_reaver(name: &str) -> Id {
    const EXTENSIONS: [&str; 7] = ["PCM", "CRM", "TIM", "SMP", "SND", "SMF", "SNF"];
    let name = name.to_ascii_uppercase();
    let listed = name.rsplit_once('.').and_then(|(stem, extension)| {
        (0..).zip(EXTENSIONS).find(|(_, own)| *own == extension).map(|(code, _)| (stem, code))
    });
    let (stem, code) = listed.unwrap_or((&name, 0));
    let (mut taken, mut sum, mut mixed) = (0_u32, 0_u32, 0_u32);
    for byte in stem.bytes().rev().filter(|byte| !matches!(byte, b'\\' | b'/')) {
        let value = u32::from(byte.wrapping_sub(26));
        mixed ^= taken.wrapping_mul(value);
        sum = sum.wrapping_add(value);
        taken = taken.wrapping_add(1);
    }
    Id(taken << 27 | sum << 15 | mixed << 3 | code)
}
