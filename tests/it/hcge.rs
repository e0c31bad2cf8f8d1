//! HCGE's Table Defs and tables.

use std::fmt::Write;

use callsheet::games::hcge::{Scope, Tables};
use callsheet::{Game, Options};
use serde_json::json;

use crate::support::{Folder, NOTHING, items, text};

const BYTES: [u8; 4] = [0xFF, 0xFE, 0x01, 0x80];

/// The manual's example: table N has type 8 - N.
fn example() -> Folder {
    let mut def = String::from(
        ";;;;;;;;\r\n; Example ;\r\n\r\nNumber of Tables:  9\r\n\r\n Table 0 Name: tables\\table0.def\r\n         Type: 8\r\n",
    );
    let mut folder =
        Folder::empty().file("Tables/Table0.def", "Values: 2\nFirst: -7 ; why\nSecond:2147483647");
    for number in 1..9 {
        write!(
            def,
            "\r\n Table {number} Name: tables\\table{number}.tbl\r\n         Type: {}\r\n",
            8 - number
        )
        .unwrap();
        folder = folder.file(&format!("Tables/TABLE{number}.TBL"), BYTES);
    }
    folder.file("tables.def", def)
}

#[test]
fn the_example_loads_with_the_right_values_for_all_nine_types() {
    let expected = json!([
        [8, [-7, 2_147_483_647]],
        [7, [65_279, 32_769]],
        [6, [65_534, 384]],
        [5, [255, 254, 1, 128]],
        [4, [-2_147_352_833]],
        [3, [-130_688]],
        [2, [-257, -32_767]],
        [1, [-2, 384]],
        [0, [-1, -2, 1, -128]],
    ]);
    let folder = example();
    let shown = folder.json("show tables.def");
    assert_eq!(
        json!(
            items(&shown["tables"])
                .map(|table| [&table["type"], &table["values"]])
                .collect::<Vec<_>>()
        ),
        expected
    );
    assert_eq!(folder.findings("check"), NOTHING);

    let tables = Tables::new(
        Game::open(folder.root(), Options::default()).unwrap().stack().clone(),
        "tables.def",
        &(),
    )
    .unwrap();
    for (number, table) in items(&expected).enumerate() {
        assert_eq!(json!(tables.table(Scope::Game, number).unwrap().to_vec()), table[1]);
    }
    assert_eq!(tables.get(Scope::Game, 7, 1).unwrap(), 384);
    assert_eq!(
        tables.get(Scope::Game, 7, 2).unwrap_err().to_string(),
        "Game table 7 has no index 2"
    );
}

#[test]
fn a_zones_tables_are_loaded_and_dropped_with_it() {
    let def = |path| format!("N: 2\nName: {path}\nType: 5\nName: ..\\shared.tbl\nType: 5");
    let folder = Folder::empty()
        .file("tables.def", "N: 1\nName: shared.tbl\nType: 0")
        .file("shared.tbl", [1]);
    let folder = folder
        .file("zone01/tables.def", def("a.tbl"))
        .file("zone01/a.tbl", [2, 2])
        .file("zone02/tables.def", def("b.tbl"))
        .file("zone02/b.tbl", [3; 3]);
    let load = folder.json("load --level zone01,zone02");
    let steps: Vec<_> = items(&load["steps"])
        .map(|step| ["action", "file", "status"].map(|field| text(&step[field])).join(" "))
        .collect();
    let expected = [
        "load shared.tbl done",
        "load zone01/a.tbl done",
        "load shared.tbl resident",
        "unload zone01/a.tbl done",
        "load zone02/b.tbl done",
        "load shared.tbl resident",
    ];
    assert_eq!((steps, &load["peak"]), (expected.map(String::from).into(), &json!(4)));
    assert_eq!(folder.json("show zone01/tables.def")["tables"][1]["values"], json!([1]));
    folder.run("load --level zone09").expect(2).says("zone09");
}

#[test]
fn each_fault_of_a_def_names_its_line() {
    let cases = [
        ("N: 2\nName: a\nType: 0", "error malformed-file tables.def", "tables.def:1"),
        ("N: 1\nName: a\nType: 9", "error malformed-file tables.def", "tables.def:3"),
        ("N: 1\nName: a\nType: 3", "error malformed-file a", "a, offset 0"),
        ("N: 1\nName: b\nType: 0", "error missing-table tables.def", "tables.def:2"),
        (
            "N: 1\nName: ..\\a\nType: 0",
            "error missing-table tables.def",
            "out of the game's folder",
        ),
        ("N: 1\nName: C:\\a\nType: 0", "error missing-table tables.def", "must be relative"),
        ("N: 1\nTable 1 Name: a\nType: 0", "warning doubtful-def tables.def", "tables.def:2"),
        ("N: 0\nName: a\nType: 0", "warning doubtful-def tables.def", "nothing from here on"),
    ];
    for (def, finding, place) in cases {
        let folder = Folder::empty().file("tables.def", def).file("a", [0; 3]);
        for command in ["check", "check tables.def"] {
            assert_eq!(folder.findings(command), [finding]);
            folder.run(command).says(place);
        }
    }
    Folder::empty().file("tables.def", "N: 1\nName: absent\nType: 0").ok("show tables.def");
}

#[test]
fn any_type_converts_to_any_other_and_back() {
    let folder = Folder::empty().file("start", [0, 1, 127]);
    let types = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "csv"];
    for from in types {
        folder.ok(&format!("convert start -o a --from u8 --to {from} --force"));
        for to in types {
            folder.ok(&format!("convert a -o b --from {from} --to {to} --force"));
            assert_eq!(
                folder.json(&format!("show b --type {to}"))["values"],
                json!([0, 1, 127]),
                "{from} to {to}"
            );
        }
    }
    let folder = example();
    folder.ok("convert tables/table7.tbl -o edit.csv");
    assert_eq!(folder.read("edit.csv"), b"-2\n384\n");
    folder.ok("convert edit.csv -o tables/table6.tbl --force");
    assert_eq!(folder.read("Tables/TABLE6.TBL"), [0xFE, 0xFF, 0x80, 0x01]);
}

#[test]
fn a_value_that_does_not_fit_names_its_row_and_nothing_is_written() {
    let long = [vec![0; 600_000], vec![0, 1]].concat();
    let folder =
        Folder::empty().file("a.csv", "value\n255\n\n256\n").file("b.csv", "-1").file("long", long);
    folder
        .run("convert a.csv -o out --to u8")
        .expect(2)
        .says("a.csv:4: row 4 (index 1): 256 does not fit in u8");
    folder.run("convert b.csv -o out --to u16be").expect(2).says("-1 does not fit");
    folder
        .run("convert long -o out --from u16le --to i8")
        .expect(2)
        .says("offset 600000: row 300001");
    assert_eq!(folder.list("."), ["a.csv", "b.csv", "long"]);
}

#[test]
fn csv_reads_the_same_however_it_was_saved_or_says_why_not() {
    let values = |csv: &str| Folder::empty().file("a.csv", csv).run("show a.csv --json");
    for csv in [
        "1\n-2\n3",
        "\u{feff}My table; v2\r\n\r\n\"1\"\r\n-2.00\r\n,\r\n+3\r\n",
        "1,-2\r3,",
        "Index;Value\n0;1\n1;-2\n2;3",
        "1\t-2\t3",
        "name,value\na;b,1\n\"c;d\",-2\ne,3",
        "Title\nSubtitle\nvalue,note\n1,a;b\n-2\n3",
    ] {
        assert_eq!(values(csv).json()["values"], json!([1, -2, 3]), "{csv:?}");
    }
    for csv in [
        "#N/A\n2",
        "NaN\n2",
        "about 1\n2",
        "name,value\na,1\nTotal,1",
        "$5\n7",
        "\u{2212}5\n3",
        "value\n#REF!",
        "value",
        "value\n1,5",
        "1,5\n2,5",
        "FF\n10",
        "",
        "1,000\n2,500",
        "index,val\n0,7",
        "a\nb\n1",
        "1\n1.000",
        "1\n\"1,000\"",
        "1\n1,5",
        "1O\n2",
        "1\nx",
        "2147483648",
    ] {
        values(csv).expect(2).says("a.csv:");
    }
}

#[test]
fn a_zone_and_its_tables_are_seen_as_part_of_their_game() {
    let folder = Folder::empty()
        .file("game.def", "")
        .file("data/a.def", "1 2")
        .file("data/b.bin", [0; 2])
        .file("a.csv", "1");
    let folder = folder.file(
        "zone/tables.def",
        "N: 2\nName: ..\\data\\a.def\nType: 8\nName: ..\\data\\b.bin\nType: 1",
    );
    for command in ["check zone", "check data/a.def", "check data/b.bin"] {
        assert_eq!(folder.findings(command), NOTHING, "{command}");
    }
    folder.run("convert a.csv -o data/b.bin --to u8 --force").expect(2).says("lists it as i16be");
}
