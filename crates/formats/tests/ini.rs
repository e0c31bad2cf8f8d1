//! INI syntax.

use callsheet_formats::text::{WINDOWS_1252, decode};
use callsheet_formats::westwood::ini::{Ini, Section};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn comments_stray_text_and_empty_values_are_ignored() {
    let ini = Ini::parse(
        "x=1\n;[Off]\n  [A] junk\nKey = a=b ; why\nstray\n=1\nEmpty=\nGone;=1\nList=[B]\n[Open\nz=1",
    );
    assert_eq!(ini.sections().map(Section::name).collect::<Vec<_>>(), ["A"]);
    assert_eq!(ini.section("a").unwrap().entries(), [("Key", "a=b"), ("List", "[B]"), ("z", "1")]);
}

#[test]
fn a_repeated_section_continues_and_a_repeated_key_moves_to_the_end() {
    let ini = Ini::parse("[A]\nx=1\ny=2\n[B]\n[a]\nX=3");
    assert_eq!(ini.section("A").unwrap().entries(), [("y", "2"), ("X", "3")]);
    assert_eq!((ini.get("A", "x"), ini.sections().count()), (Some("3"), 2));
}

#[test]
fn a_later_layer_changes_values_but_not_places() {
    let mut ini = Ini::parse("[Sides]\nGDI=a\nNod=b");
    ini.add_layer("[Sides]\nNew=c\nGDI=d");
    assert_eq!(ini.section("Sides").unwrap().entries(), [("GDI", "d"), ("Nod", "b"), ("New", "c")]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "[Café]\nName=Zoë\n";
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [b"[Caf\xe9]\rName=Zo\xeb".to_vec(), utf16(&marked), marked.into_bytes()] {
        assert_eq!(Ini::parse(decode(&bytes, WINDOWS_1252)).get("Café", "name"), Some("Zoë"));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn entries_and_lookups_agree_on_any_text(text in r"([\[\]=; \t\r\naAé]|\n\[a\]\n|\nb=){0,60}") {
        for section in Ini::parse(text).sections() {
            for (key, value) in section.entries() {
                prop_assert_eq!(section.get(key), Some(value));
            }
        }
    }
}
