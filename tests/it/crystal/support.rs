//! Levels and bigfiles for tests, written here without the code under test.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub(crate) const PART_SIZE: u64 = 0x960_0000;

pub(crate) fn number(size: usize) -> u32 {
    size.try_into().unwrap()
}

fn word(value: u32, is_big: bool) -> [u8; 4] {
    if is_big { value.to_be_bytes() } else { value.to_le_bytes() }
}

pub(crate) fn put(bytes: &mut [u8], offset: usize, value: u32) {
    bytes[offset..offset + 4].copy_from_slice(&value.to_le_bytes());
}

fn pad(bytes: &mut Vec<u8>, alignment: usize) {
    bytes.resize(bytes.len().next_multiple_of(alignment), 0);
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn name_hash(name: &str) -> u32 {
    let step = |crc: u32, _| (crc << 1) ^ if crc >> 31 == 1 { 0x04C1_1DB7 } else { 0 };
    let bytes = name.to_lowercase().replace('/', "\\").into_bytes();
    !bytes.into_iter().fold(u32::MAX, |crc, byte| (0..8).fold(crc ^ u32::from(byte) << 24, step))
}

/// Bytes that do not compress.
pub(crate) fn noise(size: usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(size as u64);
    (0..size).map(|_| random.u8(..)).collect()
}

/// The signatures of a PE file, and then `size` more bytes.
pub(crate) fn pe_stub(size: usize) -> Vec<u8> {
    [&b"MZ"[..], &[0; 58], &[64, 0, 0, 0], b"PE\0\0", &noise(size)].concat()
}

#[derive(Clone, Default)]
pub(crate) struct Section {
    pub(crate) kind: u8,
    pub(crate) id: u32,
    /// Kind, target section and offset.
    pub(crate) relocations: Vec<(u16, u16, u32)>,
    pub(crate) data: Vec<u8>,
}

impl Section {
    pub(crate) fn of(data: &[u8]) -> Self {
        Self { data: data.into(), ..Self::default() }
    }
}

/// A byte order, with the end at which bit fields start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Platform {
    Little,
    Swapped,
    Big,
}

/// A DRM of version 14.
pub(crate) fn drm(sections: &[Section], platform: Platform) -> Vec<u8> {
    let word = |value| word(value, platform != Platform::Little);
    let mut bytes = [word(14), word(number(sections.len()))].concat();
    for section in sections {
        let count =
            number(section.relocations.len()) << if platform == Platform::Big { 0 } else { 8 };
        let size = word(number(section.data.len()));
        bytes.extend(
            [size, [section.kind, 0, 0, 0], word(count), word(section.id), [0xFF; 4]].concat(),
        );
    }
    for section in sections {
        for &(kind, target, offset) in &section.relocations {
            bytes.extend(match platform {
                Platform::Little => (kind | target << 3).to_le_bytes(),
                Platform::Swapped => (kind | target << 3).to_be_bytes(),
                Platform::Big => (kind << 13 | target).to_be_bytes(),
            });
            bytes.extend([&[0, 0][..], &word(offset)].concat());
        }
        bytes.extend(&section.data);
    }
    bytes
}

/// A level with the intros 101 at (1, 2, 3) and 102 at (4, 5, 6), and the signals 5 and 6. Its
/// sections are the level, the intros, a texture, and any module.
pub(crate) fn level_sections(
    name: &str,
    unit: i32,
    module: Option<&[u8]>,
    platform: Platform,
) -> Vec<Section> {
    let is_big = platform != Platform::Little;
    let set = |bytes: &mut [u8], offset: usize, value| {
        bytes[offset..offset + 4].copy_from_slice(&word(value, is_big));
    };
    let mut level = vec![0; 0x100 + 2 * 208];
    level.extend([5_u16, 6].map(if is_big { u16::to_be_bytes } else { u16::to_le_bytes }).concat());
    let fields = [
        (0x74, 3),
        (0x80, number(level.len())),
        (0x90, 0x100),
        (0x94, 0x100 + 2 * 208),
        (0xA8, 0x04C2_04BB),
        (0xB4, unit.cast_unsigned()),
    ];
    for (offset, value) in fields {
        set(&mut level, offset, value);
    }
    level.extend(name.bytes().chain([0]));

    let mut intros = vec![0; 3 * 112];
    for (intro, (id, position)) in intros.chunks_mut(112).zip([
        (101, [1.0_f32, 2.0, 3.0]),
        (102, [4.0, 5.0, 6.0]),
        (u32::MAX, [0.0; 3]),
    ]) {
        set(intro, 0x54, id);
        (0..3).for_each(|axis| set(intro, 0x10 + 4 * axis, position[axis].to_bits()));
    }

    let mut relocations = vec![(0, 1, 0x78), (0, 0, 0x80), (0, 0, 0x90), (0, 0, 0x94)];
    relocations.extend(module.map(|_| (0, 3, 0x9C)));
    relocations.push((1, 5, 0xC0));
    let texture = Section { kind: 5, id: 77, ..Section::of(b"pixels!") };
    let mut sections =
        vec![Section { relocations, ..Section::of(&level) }, Section::of(&intros), texture];
    sections.extend(module.map(Section::of));
    sections
}

/// That level as a PC file.
pub(crate) fn level_drm(unit_name: &str, unit_id: i32, module: Option<&[u8]>) -> Vec<u8> {
    drm(&level_sections(unit_name, unit_id, module, Platform::Little), Platform::Little)
}

/// A level of Soul Reaver 2, or of Defiance, whose first section points into its second.
pub(crate) fn older_level(is_defiance: bool, module: Option<&[u8]>) -> Vec<u8> {
    let mut level = vec![0; 0xA5];
    put(&mut level, 8, 1 << 22 | 2);
    let (offset, version) = if is_defiance { (0x9C, 0x04C2_046E) } else { (0x80, 0x04C2_041D) };
    put(&mut level, offset, version);
    let sections: Vec<&[u8]> =
        [Some(&level[..]), Some(b"other"), module, Some(b"last")].into_iter().flatten().collect();
    let mut words = vec![3, number(sections.len())];
    words.extend(sections.iter().flat_map(|data| [number(data.len()), 0, 0]));
    let mut bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    for (position, data) in sections.into_iter().enumerate() {
        pad(&mut bytes, 16);
        bytes.extend(if position == 0 { &[1, 0, 0, 0, 8, 0, 0, 0][..] } else { &[0; 4] });
        pad(&mut bytes, 16);
        bytes.extend(data);
    }
    pad(&mut bytes, 16);
    bytes
}

/// Wraps bytes in blocks of a size, of which every second one is stored. The Wii's is big-endian.
pub(crate) fn cdrm(plain: &[u8], block_size: usize, is_wii: bool) -> Vec<u8> {
    let blocks = plain.chunks(block_size);
    let (mut table, mut body) = (
        [0x4D52_4443, 0, number(blocks.len()), 0].map(|value| word(value, is_wii)).concat(),
        Vec::new(),
    );
    let alignment = if is_wii { 32 } else { 16 };
    for (block, method) in blocks.zip([2, 1].into_iter().cycle()) {
        let stored = if method == 2 { zlib(block) } else { block.into() };
        table.extend(
            [number(block.len()) << 8 | method, number(stored.len())]
                .map(|value| word(value, is_wii))
                .concat(),
        );
        pad(&mut body, alignment);
        body.extend(stored);
    }
    pad(&mut table, alignment);
    [table, body].concat()
}

#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) hash: u32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) mask: u32,
    pub(crate) is_compressed: bool,
    pub(crate) part: usize,
}

impl Member {
    pub(crate) fn new(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self {
            hash: name_hash(name),
            bytes: bytes.as_ref().into(),
            mask: u32::MAX,
            is_compressed: false,
            part: 0,
        }
    }

    pub(crate) fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    pub(crate) fn compressed(self) -> Self {
        Self { is_compressed: true, ..self }
    }

    pub(crate) fn part(self, part: usize) -> Self {
        Self { part, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Index {
    Little,
    Big,
    Defiance,
    Descending,
}

/// The parts of a bigfile. Each is only as long as its members need.
pub(crate) fn bigfile_parts(members: &[Member], index: Index) -> Vec<Vec<u8>> {
    let mut members = members.to_vec();
    members
        .sort_by_key(|member| if index == Index::Descending { !member.hash } else { member.hash });
    let mut parts =
        vec![Vec::new(); members.iter().map(|member| member.part).max().unwrap_or(0) + 1];
    parts[0].resize(4 + 20 * members.len(), 0);
    let mut words = vec![number(members.len())];
    words.extend(members.iter().map(|member| member.hash));
    for member in &members {
        let part = &mut parts[member.part];
        pad(part, 2048);
        let position = member.part as u64 * PART_SIZE + part.len() as u64;
        let stored = if member.is_compressed { zlib(&member.bytes) } else { member.bytes.clone() };
        words.push(number(member.bytes.len()));
        if index == Index::Defiance {
            words.push(position.try_into().unwrap());
        } else {
            words.extend([(position / 2048).try_into().unwrap(), member.mask]);
        }
        words.push(if member.is_compressed { number(stored.len()) } else { 0 });
        part.extend(stored);
    }
    let table: Vec<u8> =
        words.into_iter().flat_map(|value| word(value, index == Index::Big)).collect();
    parts[0][..table.len()].copy_from_slice(&table);
    parts
}

/// A PC bigfile in one part, whose members are stored and serve every language.
pub(crate) fn bigfile(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let members: Vec<Member> =
        members.iter().map(|(name, bytes)| Member::new(name, bytes)).collect();
    bigfile_parts(&members, Index::Little).remove(0)
}

impl crate::support::Folder {
    /// With `bigfile.000` and any further parts.
    pub(crate) fn bigfile(self, members: &[Member], index: Index) -> Self {
        let parts = bigfile_parts(members, index).into_iter().enumerate();
        parts.fold(self, |folder, (number, bytes)| {
            folder.file(&format!("bigfile.{number:03}"), bytes)
        })
    }

    /// The name of each member of an archive, or its id, in alphabetical order.
    pub(crate) fn members(&self, arguments: &str) -> Vec<String> {
        let listing = self.ok(&format!("ls {arguments} --json")).json();
        let name = |member: &serde_json::Value| {
            member["name"].as_str().or(member["id"].as_str()).unwrap().to_owned()
        };
        let mut names: Vec<String> = crate::support::items(&listing["members"]).map(name).collect();
        names.sort();
        names
    }
}
