//! MIX indexes, name hashes and name databases.
#![allow(clippy::unwrap_used, reason = "a failure in a test's helper should stop the test")]

use callsheet_formats::Id;
use callsheet_formats::westwood::mix::database::{GameNumber, Global, Local};
use callsheet_formats::westwood::mix::{
    Entry, Header, Index, IndexError, KeyBlock, LimitError, NameHash,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn read(bytes: &[u8]) -> Result<Index, IndexError> {
    Index::read(bytes, bytes.len() as u64)
}

#[test]
fn names_hash_to_the_ids_in_real_archives() {
    let classic = [
        ("xtra0010.int", 0xB9F9_FAEF),
        ("ackno.v00", 0x99D9_69D3),
        ("clear1.int", 0x9771_E7FF),
        ("yo1.aud", 0x5CA6_F3F3),
    ];
    let crc = [
        ("temperat.pal", 0x9C58_DE40),
        ("cameo.pal", 0x212B_C496),
        ("wrench.shp", 0x97E9_DF77),
        ("key.ini", 0x763C_81DD),
    ];
    for (hash, known) in [(NameHash::Classic, classic), (NameHash::Crc, crc)] {
        for (name, id) in known {
            assert_eq!((hash.id(name), hash.id(name.to_uppercase())), (Id(id), Id(id)), "{name}");
        }
    }
}

#[test]
fn each_header_kind_puts_the_data_where_the_games_expect() {
    let entries = |count| (0..count).map(|id| Entry { id: Id(id), offset: 0, size: 0 }).collect();
    let start = |header, count| Index::sorted(header, 0, entries(count)).unwrap().to_bytes().len();
    assert_eq!([start(Header::Old, 3), start(Header::PLAIN, 3)], [6 + 36, 10 + 36]);
    assert_eq!(
        [start(Header::new(false, true), 2), start(Header::new(true, true), 3)],
        [84 + 32, 84 + 48]
    );
    assert_eq!(Index::sorted(Header::Old, 0, Vec::new()).unwrap().to_bytes(), [0; 10]);
}

#[test]
fn the_index_is_sorted_as_signed_numbers() {
    let entries = [1, 0x8000_0000, 0xFFFF_FFFF].map(|id| Entry { id: Id(id), offset: 0, size: 0 });
    let index = Index::sorted(Header::PLAIN, 0, entries.into()).unwrap();
    assert_eq!(
        index.entries().iter().map(|entry| entry.id.0).collect::<Vec<_>>(),
        [0x8000_0000, 0xFFFF_FFFF, 1]
    );
}

#[test]
fn the_limits_hold_exactly() {
    let entry = Entry { id: Id(0), offset: 0, size: 0 };
    assert!(Index::sorted(Header::PLAIN, 0, vec![entry; 32_767]).is_ok());
    assert_eq!(
        Index::sorted(Header::PLAIN, 0, vec![entry; 32_768]),
        Err(LimitError::Members(32_768))
    );
    let sized =
        |size: u64| Index::sorted(Header::new(true, false), size - 10 - 12 - 20, vec![entry]);
    assert!(sized((1 << 31) - 1).is_ok());
    assert_eq!(sized(1 << 31), Err(LimitError::Size(1 << 31)));
}

#[test]
fn files_that_are_no_archive_say_why() {
    assert!(matches!(read(b""), Err(IndexError::Empty)));
    assert!(matches!(read(&[0, 0, 2, 0, 1]), Err(IndexError::ShortHeader { size: 5, .. })));
    assert!(matches!(
        read(&[2, 0, 0, 0, 0, 0, 0]),
        Err(IndexError::ShortIndex { count: 2, needed: 30, size: 7 })
    ));
    assert!(matches!(
        read(&[0, 0, 0, 0, 0xE8, 0x80, 0, 0, 0, 0]),
        Err(IndexError::NegativeCount { count: -32_536, offset: 4 })
    ));
    assert!(matches!(
        read(b"version https://git-lfs.github.com/spec/v1\n"),
        Err(IndexError::LfsPointer)
    ));
    assert!(matches!(read(b"MIX1...."), Err(IndexError::OtherFormat(_))));
}

#[test]
fn a_local_database_has_the_layout_that_xcc_reads() {
    let bytes = Local::write(GameNumber(5), &["a.shp", "B"]);
    assert_eq!(&bytes[..24], b"XCC by Olaf van der Spek");
    assert_eq!(&bytes[32..], b"\x3c\0\0\0\0\0\0\0\0\0\0\0\x05\0\0\0\x02\0\0\0a.shp\0B\0");
    assert_eq!(Local::parse(&bytes).unwrap().names().collect::<Vec<_>>(), [&b"a.shp"[..], b"B"]);
}

#[test]
fn a_global_database_has_four_sections_of_pairs() {
    let bytes = b"\x01\0\0\0a\0first\0\0\0\0\0\x02\0\0\0b\0\0c\0\0\0\0\0\0";
    let database = Global::parse(bytes).unwrap();
    assert_eq!(database.sections.each_ref().map(Vec::len), [1, 0, 2, 0]);
    assert_eq!(database.to_bytes(), bytes);
    let error = Global::parse(&bytes[..24]).unwrap_err();
    assert_eq!((error.section, error.offset), (3, 23));
}

/// The rule as the fact is usually stated: pad, then CRC-32 bit by bit.
fn plain_crc(name: &[u8]) -> u32 {
    let mut bytes = name.to_ascii_uppercase();
    let rest = bytes.len() % 4;
    if rest > 0 {
        let first = bytes[bytes.len() - rest];
        bytes.push(u8::try_from(rest).unwrap());
        bytes.extend(vec![first; 3 - rest]);
    }
    let step = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_crc_is_the_plain_one_for_any_bytes(name: Vec<u8>) {
        prop_assert_eq!(NameHash::Crc.id(&name), Id(plain_crc(&name)));
    }

    #[test]
    fn a_sealed_key_opens_again(key: [u8; 56]) {
        prop_assert_eq!(KeyBlock::seal(&key).key(), key);
    }

    #[test]
    fn an_index_reads_back_and_finds_every_id(
        ids in prop::collection::btree_set(any::<u32>(), 1..40),
        kind in 0..5,
    ) {
        let header = if kind == 4 { Header::Old } else { Header::new(kind & 1 != 0, kind & 2 != 0) };
        let entries = ids.iter().zip(0..).map(|(&id, size)| Entry { id: Id(id), offset: size * 3, size });
        let index = Index::sorted(header, 99, entries.collect()).unwrap();
        let again = read(&index.to_bytes()).unwrap();
        prop_assert_eq!((again.header(), again.entries(), again.data_size()), (index.header(), index.entries(), 99));
        for id in ids {
            prop_assert_eq!(again.find(Id(id)).map(|at| again.entries()[at].id), Some(Id(id)));
        }
    }

    #[test]
    fn any_bytes_give_an_error_or_an_index_that_writes_them_back(
        start in prop::sample::select(vec![vec![], vec![3, 0], vec![0, 0], vec![0, 0, 0xFD, 0xFF, 2, 0]]),
        rest in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let bytes = [start, rest].concat();
        if let Ok(index) = read(&bytes) {
            prop_assert!(bytes.starts_with(&index.to_bytes()));
        }
    }
}
