//! Writing and editing archives through the library.
#![allow(clippy::unwrap_used, reason = "a failure in a test's helper should stop the test")]

use std::collections::BTreeMap;

use callsheet_archive::mix::{Contents, Draft, Header, MixArchive, NameHash, Style};
use callsheet_archive::{Archive, Blob, ErrorKind, ExtractOptions, NameList, extract, list};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn open(bytes: Blob) -> callsheet_archive::Result<MixArchive> {
    MixArchive::open("A.MIX".into(), bytes, None, &NameList::default())
}

fn contents(archive: &MixArchive) -> BTreeMap<String, Vec<u8>> {
    let names = archive.names(&NameList::default()).unwrap();
    let member = |at| {
        (
            names.label(archive.member(at).id),
            archive.contents(at).unwrap().to_bytes().unwrap().into(),
        )
    };
    (0..archive.count()).map(member).filter(|(name, _)| name != "local mix database.dat").collect()
}

fn large_archive(digest: bool) -> Vec<u8> {
    let mut draft = Draft::new(
        "A.MIX".into(),
        Style { header: Header::new(digest, false), ..Style::default() },
    );
    draft
        .insert("big.vqa", Blob::from((0..=250).cycle().take(9 << 20).collect::<Vec<u8>>()))
        .unwrap();
    draft.to_bytes().unwrap()
}

#[test]
fn a_file_that_is_cut_short_while_open_gives_errors_and_no_half_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.MIX");
    std::fs::write(&path, large_archive(true)).unwrap();
    let archive = open(Blob::open(&path, "A.MIX".into()).unwrap()).unwrap();
    let names = archive.names(&NameList::default()).unwrap();
    let edited = open(Blob::open(&path, "A.MIX".into()).unwrap()).unwrap();
    let draft = Draft::of(&edited, NameHash::Crc, &NameList::default()).unwrap();
    std::fs::File::options().write(true).open(&path).unwrap().set_len(6 << 20).unwrap();

    let out = folder.path().join("out");
    let position = archive.find_name("big.vqa").unwrap();
    let extraction =
        extract(&archive, &names, &[position], &out, ExtractOptions::default(), &()).unwrap();
    let message = extraction.failed[0].to_string();
    assert!(
        message.starts_with("A.MIX, member big.vqa, offset ") && message.contains("cut short"),
        "{message}"
    );
    assert_eq!(out.read_dir().unwrap().count(), 0);
    assert!(matches!(archive.verify(&()).unwrap_err().kind(), ErrorKind::Changed));
    assert!(matches!(draft.to_bytes().unwrap_err().kind(), ErrorKind::Changed));
}

#[test]
fn a_file_that_changes_size_before_it_is_packed_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "grown").unwrap();
    let mut draft = Draft::new("A.MIX".into(), Style::default());
    draft.insert("a.ini", Contents::File(file.path().into(), 3)).unwrap();
    assert!(matches!(draft.to_bytes().unwrap_err().kind(), ErrorKind::Changed));
}

#[test]
fn a_writer_that_fails_midway_stops_a_long_write() {
    let archive = open(large_archive(true).into()).unwrap();
    let mut room = vec![0; 5 << 20];
    let error = Draft::of(&archive, NameHash::Crc, &NameList::default())
        .unwrap()
        .write(|| Ok(room.as_mut_slice()), &())
        .unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Io(_)));
}

#[test]
fn a_long_archive_has_the_digest_of_its_data() {
    use sha1::{Digest, Sha1};
    let bytes = large_archive(true);
    let (data, digest) = bytes[10 + 2 * 12..].split_last_chunk::<20>().unwrap();
    assert_eq!(Sha1::digest(data)[..], digest[..]);
    assert_eq!(data, &large_archive(false)[10 + 2 * 12..]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 128, failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_agree_with_a_map(
        rounds in prop::collection::vec(
            prop::collection::btree_map("[a-f]{1,2}[.]shp", prop::option::of(prop::collection::vec(any::<u8>(), 0..9)), 0..8),
            1..5,
        ),
        digest: bool,
        encrypted: bool,
    ) {
        let style = Style { header: Header::new(digest, encrypted), ..Style::default() };
        let mut archive = open(Draft::new("A.MIX".into(), style.clone()).to_bytes()?.into())?;
        let mut model = BTreeMap::new();
        for round in rounds {
            let mut draft = Draft::of(&archive, NameHash::Crc, &NameList::default())?;
            for (name, bytes) in round {
                let (was_there, old) = match bytes {
                    Some(bytes) => (draft.insert(&name, Blob::from(bytes.clone()))?, model.insert(name, bytes)),
                    None => (draft.remove(NameHash::Crc.id(&name)), model.remove(&name)),
                };
                prop_assert_eq!(was_there, old.is_some());
            }
            archive = open(draft.to_bytes()?.into())?;
            prop_assert_eq!(&contents(&archive), &model);
            prop_assert!(archive.is_sorted() && archive.verify(&()).is_ok() && *archive.index().header() == style.header);
            let used: i32 = archive.index().entries().iter().map(|entry| entry.size).sum();
            prop_assert_eq!(archive.index().data_size(), used);
        }
    }

    #[test]
    fn a_damaged_archive_gives_up_exactly_the_members_that_are_inside_it(
        damage in prop::collection::vec((0..200_usize, prop::sample::select(vec![0, 1, 0x7F, 0x80, 0xFF])), 1..5),
        cut in 0..40_usize,
    ) {
        let mut draft = Draft::new("A.MIX".into(), Style::default());
        for name in ["a.shp", "b.shp", "c.shp"] {
            draft.insert(name, Blob::from(name.repeat(4).into_bytes()))?;
        }
        let mut bytes = draft.to_bytes()?;
        for (at, byte) in damage {
            bytes[at] = byte;
        }
        bytes.truncate(bytes.len() - cut);
        if let Ok(archive) = open(bytes.clone().into()) {
            for (at, row) in list(&archive, &archive.names(&NameList::default())?).into_iter().enumerate() {
                let range = usize::try_from(row.offset).ok().zip(usize::try_from(row.size).ok());
                let expected = if row.size == 0 { Some(&[][..]) } else { range.and_then(|(start, size)| bytes.get(start..start + size)) };
                let read = archive.contents(at).and_then(Blob::into_bytes).ok();
                prop_assert_eq!(read.as_deref(), expected);
            }
        }
    }
}
