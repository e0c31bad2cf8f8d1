//! Seeded random containers, and damage to them.

use callsheet::archive::crystal::{BigfileArchive, Container, DrmArchive, Level};
use callsheet::archive::{Archive, Blob, Location, NameList, Opener};
use callsheet::formats::crystal::cdrm::Wrapper;
use callsheet::formats::crystal::events::Script;
use callsheet::formats::crystal::pcode::{Decoded, Op};
use callsheet::games::File;
use fastrand::Rng;

use super::pcode;
use super::support::{
    Index, Member, Platform, Section, bigfile_parts, cdrm, drm, level_drm, noise, older_level,
    pe_stub,
};
use crate::support::{Folder, Mix};

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::with_seed)
}

#[test]
fn any_bigfile_is_told_by_its_bytes_and_its_index_is_written_back() {
    for mut random in seeds(200) {
        let index = random.choice([Index::Little, Index::Big, Index::Defiance]).unwrap();
        let mut members: Vec<Member> = (0..random.usize(1..20))
            .map(|_| Member {
                hash: random.u32(..),
                mask: random.u32(..) | 1,
                is_compressed: random.bool(),
                ..Member::new("", noise(random.usize(1..3000)))
            })
            .collect();
        members.sort_by_key(|member| member.hash);
        let bytes = bigfile_parts(&members, index).remove(0);
        let blob = Blob::from(bytes.clone());
        assert_eq!(Container::of(&"file".into(), &blob), Some(Container::Bigfile));
        let archive = BigfileArchive::open("file".into(), &blob, 1).unwrap();
        assert!(bytes.starts_with(&archive.index().to_bytes().unwrap()));
        for (position, member) in members.iter().enumerate() {
            assert!(
                archive.is_reachable(position)
                    && archive.contents(position).unwrap().to_bytes().unwrap() == member.bytes
            );
        }
    }
}

#[test]
fn any_section_is_replaced_as_if_the_drm_had_been_written_so() {
    for mut random in seeds(200) {
        let platform = random.choice([Platform::Little, Platform::Swapped, Platform::Big]).unwrap();
        let section = |_| Section {
            relocations: vec![(1, 2, 0); random.usize(..4)],
            ..Section::of(&noise(random.usize(4..200)))
        };
        let mut sections: Vec<Section> = (0..5).map(section).collect();
        let (before, position) = (drm(&sections, platform), random.usize(..5));
        sections[position].data = noise(random.usize(4..200));
        let wrapped = cdrm(&before, random.usize(20..900), random.bool());
        let archive = DrmArchive::open("file".into(), &wrapped.clone().into()).unwrap();
        let after = archive.table().with_data(&before, position, &sections[position].data).unwrap();
        assert_eq!(after, drm(&sections, platform));
        let again = Wrapper::read(&wrapped.as_slice()).unwrap().wrap(&after).unwrap();
        assert_eq!(
            DrmArchive::open("file".into(), &again.into()).unwrap().bytes().to_bytes().unwrap(),
            after
        );
    }
}

#[test]
fn no_mix_archive_is_taken_for_a_container() {
    for mut random in seeds(400) {
        let count = random.choice([1, 2, 3, 14]).unwrap();
        let add = |mix: Mix, _| {
            mix.with(
                &random.u32(..).to_string(),
                vec![0; random.choice([0, 1, 14, 2048, 1 << 16]).unwrap()],
            )
        };
        let new = (0..count).fold(Mix::default(), add).bytes();
        for bytes in [new[4..].to_vec(), new] {
            assert_eq!(Container::of(&"bigfile.dat".into(), &bytes.into()), None);
        }
    }
}

#[test]
fn decoded_instructions_give_back_their_words() {
    for mut random in seeds(2000) {
        let words: Vec<i16> =
            (0..12).map(|_| if random.bool() { 28 } else { random.i16(0..50) }).collect();
        let decoded =
            Decoded::of(&Script { offset: 0, is_disabled: false, words: words.clone() }, &[]);
        let back: Vec<i16> = decoded.ops.iter().flat_map(Op::to_words).collect();
        assert!(words.starts_with(&back));
        assert!(
            back == words
                || decoded.fault.is_some()
                || matches!(decoded.ops.last(), Some(Op::End(_)))
        );
    }
}

/// Cuts bytes short, or puts extreme numbers where the file has others than zero.
fn damage(random: &mut Rng, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    let used: Vec<usize> = (0..bytes.len() - 4).filter(|&offset| bytes[offset] != 0).collect();
    for _ in 0..random.usize(1..4) {
        let reach = random.usize(1..=used.len());
        let offset = used[random.usize(..reach)] & !3;
        let value =
            random.choice([0, 1, 0xFFFF, 0x3FFF_FFFF, 1 << 31, u32::MAX]).filter(|_| random.bool());
        super::support::put(&mut bytes, offset, value.unwrap_or_else(|| random.u32(..3000)));
    }
    bytes.truncate(if random.u8(..4) == 0 { random.usize(..bytes.len()) } else { usize::MAX });
    bytes
}

#[test]
fn damaged_files_give_errors_and_never_more_than_they_could_hold() {
    let level = level_drm("pu10", 1, Some(&pe_stub(8)));
    let members = [Member::new("pc-w/pu10.drm", &level).compressed(), Member::new("a", &level)];
    let samples = [
        ("a.drm", cdrm(&level, 400, false)),
        ("a.drm", older_level(false, Some(&pe_stub(8)))),
        ("a.drm", level_drm("pu10", 1, None)),
        ("a.pcm", pcode::level(&[(1, &[(&[1, 1, 2, 5, 5, 7], &[28, 2, 49, 3, 5, 7])])])),
        ("bigfile.000", bigfile_parts(&members, Index::Big).remove(0)),
        ("bigfile.dat", bigfile_parts(&members, Index::Defiance).remove(0)),
    ];
    let (folder, opener, mut refused) = (Folder::empty(), Opener::default(), 0);
    for (mut random, (name, sound)) in seeds(1500).zip(samples.iter().cycle()) {
        let bytes = damage(&mut random, sound);
        std::fs::write(folder.path(name), &bytes).unwrap();
        let location = Location::find(folder.root(), name.as_ref()).unwrap();
        let file = File::open(&location, &opener, None).unwrap();
        refused += usize::from(
            !file.check(folder.root(), None, &()).is_ok_and(|report| report.findings.is_empty()),
        );
        assert!(
            file.show(folder.root(), None).map_or(0, |shown| shown.to_string().len()) < 1 << 20
        );
        let Ok(archive) = opener.archive(&location) else { continue };
        assert!(archive.names(&NameList::default()).unwrap().count() <= archive.count());
        let contents = (0..archive.count()).filter_map(|position| archive.contents(position).ok());
        assert!(
            contents
                .map(|bytes| bytes.size())
                .all(|size| size <= sound.len().max(level.len()) as u64)
        );
        if let Some(drm) = archive.as_drm().filter(|drm| !drm.is_wrapped() && drm.count() > 0) {
            let changed = [
                drm.table().with_data(&bytes, 0, &[0; 999]),
                Level::with_first_module(drm.table(), &bytes, b"x"),
            ];
            assert!(
                changed.into_iter().flatten().all(|changed| changed.len() < bytes.len() + 1100)
            );
        }
    }
    assert!(refused > 500, "{refused}");
}
