//! The reasons that `why` gives.

use crate::support::{Folder, Mix, items, text};

#[test]
fn every_copy_is_listed_with_its_fate() {
    let holding = Mix::of(&["gapowr.shp"]);
    let game = Folder::game()
        .file("art.ini", "[GAPOWR]")
        .mix("EXPAND01.MIX", &holding)
        .mix("ECACHE01.MIX", &holding)
        .file("gapowr.shp", "");
    let fates = |options| -> Vec<String> {
        let row = |copy: &serde_json::Value| {
            format!("{} {}", text(&copy["source"]), text(&copy["outcome"]))
        };
        items(&game.json(&format!("why gapowr.shp {options}"))["candidates"]).map(row).collect()
    };
    assert_eq!(
        fates(""),
        ["EXPAND01.MIX not-cached", "ECACHE01.MIX never-reached", "gapowr.shp loose-ignored"]
    );
    assert_eq!(
        fates("--read open"),
        ["gapowr.shp used", "EXPAND01.MIX overridden", "ECACHE01.MIX overridden"]
    );
    game.run("why gapowr.shp")
        .expect(1)
        .says("gapowr.shp will be invisible in the game")
        .says("callsheet rm EXPAND01.MIX gapowr.shp");
}

#[test]
fn a_copy_in_an_archive_that_is_not_mounted_is_explained() {
    let holding = Mix::of(&["a.vxl"]);
    let game = Folder::game().mix("SNO.MIX", &holding).mix("EXPAND100.MIX", &holding);
    game.run("why a.vxl")
        .expect(1)
        .says("is not mounted in this situation")
        .says("with --theater SNOW")
        .says("asks for no archive of this name");
    game.without("EXPAND100.MIX").run("why a.vxl").says("ask again with --theater SNOW");
}

#[test]
fn an_entry_out_of_order_is_shown_with_its_fix() {
    let game = Folder::game().mix("PATCH.MIX", &Mix::of(&["a.ini", "b.ini"]).reversed());
    let lost = ["a.ini", "b.ini"].into_iter().find(|name| game.source(name).is_none()).unwrap();
    game.run(&format!("why {lost}")).says("out of order").says("callsheet repair PATCH.MIX");
}

#[test]
fn a_damaged_winner_is_a_bad_answer() {
    let game =
        Folder::game().mix("PATCH.MIX", &Mix::of(&["a.vxl"]).entry("a.vxl", |entry| entry[2] = 99));
    game.run("why a.vxl").expect(1).says("comes from PATCH.MIX, but is damaged");
}
