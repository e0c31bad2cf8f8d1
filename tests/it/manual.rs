//! The demo, the explanations and the built-in profiles.

use std::fmt::Write;

use callsheet::Profile;
use callsheet::games::codes;

use crate::support::Folder;

#[test]
fn the_demo_finds_its_mistakes_and_its_fixes_clear_them() {
    let folder = Folder::empty();
    folder
        .ok("demo")
        .says("galight.shp will be invisible")
        .says("2 errors, 2 warnings")
        .says("No findings");
    assert!(folder.list(".").is_empty());
    folder.ok("demo -o mod");
    let expected = [
        "error bad-digest ECACHE02.MIX",
        "error uncached-file EXPAND01.MIX",
        "warning loose-file-ignored gapier.shp",
        "warning never-mounted EXPAND100.MIX",
    ];
    assert_eq!(folder.findings("check mod"), expected);
    folder.run("check mod").says("Run the commands in mod.");
}

#[test]
fn every_code_is_explained() {
    let folder = Folder::empty();
    for code in codes() {
        folder.ok(&format!("explain {}", code.name)).says(code.explanation);
    }
    folder.run("explain nonsense").expect(2);
}

/// Run with `UPDATE_DOCS=1` to write the page again.
#[test]
fn the_page_of_findings_is_up_to_date() {
    let mut page = String::from(
        "# Findings\n\n<!-- Made from the checks' own explanations: UPDATE_DOCS=1 cargo test findings -->\n\n\
         `callsheet explain CODE` prints the same text. An **error** will break something, and makes `check` exit 1.\n\
         A **warning** may break something, or marks work that has no effect. A **note** breaks nothing.\n",
    );
    for code in codes() {
        write!(page, "\n## {}\n\n{}\n\n{}\n", code.name, code.summary, code.explanation).unwrap();
    }
    assert_is_current("findings.md", &page);
}

pub(crate) fn assert_is_current(name: &str, page: &str) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "docs/{name} is out of date");
}

#[test]
fn every_built_in_profile_loads_from_its_printed_text() {
    for name in Profile::names() {
        let printed = Folder::empty().ok(&format!("profile {name}")).text();
        assert_eq!(Profile::parse(name, &printed).unwrap().name, name);
    }
}
