//! Maps as Tiled saves them.

use callsheet::runtime::{Direction, Input};

use super::support::{played, project, start, tmx};
use crate::support::Folder;

const SOURCE: &str = "entrance Start\nactor Cat\non touch Rug { log x_of leader }";

fn walked(name: &str, map: &str) -> Folder {
    project(&format!("scene A map \"{name}\"\n{SOURCE}"))
        .file(&format!("maps/{name}"), map)
        .file("inputs", "step east 5")
}

/// Tiles of 32 pixels: open, open, wall.
fn json(data: &str) -> String {
    format!(
        r#"{{ "type": "map", "version": "1.10", "orientation": "orthogonal", "infinite": false, "width": 3, "height": 2, "tilewidth": 32, "tileheight": 32,
        "tilesets": [{{ "firstgid": 1, "source": "../art/Set.tsj" }}],
        "layers": [{{ "type": "group", "name": "All & more", "offsetx": 32, "layers": [
            {{ "type": "tilelayer", "name": "Ground", "width": 3, "height": 2, "visible": true, {data} }},
            {{ "type": "objectgroup", "objects": [
                {{ "name": "Start", "point": true, "x": -30, "y": 3.5 }},
                {{ "name": "Rug", "x": 0, "y": 0, "width": 64, "height": 32 }},
                {{ "name": "Cat", "gid": 1, "x": 0, "y": 64, "width": 32, "height": 32 }}] }}] }}] }}"#
    )
}

const TILESET: &str = r#"{ "type": "tileset", "name": "set", "tilewidth": 32, "tileheight": 32, "tilecount": 2, "columns": 2,
    "tiles": [{ "id": 1, "properties": [{ "name": "Ground", "type": "string", "value": "Wall" }] }] }"#;

#[test]
fn json_and_xml_and_each_encoding_give_the_same_scene() {
    let expected =
        played(&walked("a.tmx", &tmx("S=Start R=Rug C=Cat", "SR#\n.C.")), "--inputs inputs");
    assert!(
        expected.contains(&"appear Cat x=24 z=24".into())
            && expected.contains(&"log value=24".into())
    );
    // 1, 1, 2, 1, 1, 1, with the wall flipped in the list.
    for data in [
        r#""data": [1, 1, 2147483650, 1, 1, 1]"#,
        r#""encoding": "base64", "compression": "", "data": "AQAAAAEAAAACAAAAAQAAAAEAAAABAAAA""#,
        r#""encoding": "base64", "compression": "zlib", "data": "eJxjZGBgYARiJigNwwAAfAAI""#,
    ] {
        let game = walked("a.tmj", &json(data)).file("art/set.tsj", TILESET);
        assert_eq!(played(&game, "--inputs inputs"), expected);
    }
}

#[test]
fn a_map_that_cannot_be_used_is_an_error_with_its_cause() {
    let good = tmx("S=Start R=Rug C=Cat", "SR#\n.C.");
    for (bad, cause) in [
        (good.replace("1,1,2,", "1,"), "the layer Ground has 4 tiles, and its size is 6"),
        (good.replace("</layer>", ""), "maps/a.tmx: expected 'layer' tag, not 'map' at 3:"),
        (good.replace("orthogonal", "isometric"), "must be orthogonal"),
        (good.replace("value=\"wall\"", "value=\"wal\""), "`wal` is no ground"),
        (good.replace("\"Rug\"", "\"Cat\""), "several objects named `Cat`"),
        (good.replace("\"Rug\" x=\"16\"", "\"Rug\" x=\"160\""), "`Rug` lies outside the map"),
    ] {
        walked("a.tmx", &bad).run("check").expect(1).says(cause);
    }
    walked("a.tmj", &json("\"data\": [1, 1, 2, 1, 1, 1]"))
        .run("check")
        .expect(1)
        .says("Set.tsj: not found");
}

#[test]
fn steps_on_wild_ground_are_counted_until_the_group_is_left() {
    let source = "start A\nscene A map \"a.tmx\"\nentrance Start\nexit Out to B\nscene B";
    let mut play = start(&project(source).file("maps/a.tmx", tmx("S=Start O=Out", "S,,O")));
    let mut counts = Vec::new();
    for _ in 0..60 {
        play.step(Input::Step(Direction::East)).unwrap();
        counts.push(play.engine().stage().story().wild_steps);
    }
    counts.dedup();
    assert_eq!(counts, [0, 1, 2, 0]);
}

#[test]
fn an_input_that_does_not_fit_names_its_line() {
    let source = "scene A map \"a.tmx\"\nentrance Start\nactor Cat\nactor Owl\non talk Owl { if ask \"Who?\" { log 1 } }";
    let game = project(source).file("maps/a.tmx", tmx("S=Start C=Cat O=Owl", "O.S#C"));
    for (inputs, cause) in [
        ("# a comment\n\ntalk Cat", "inputs:3: the leader cannot get to Cat"),
        ("talk Owk", "A has no actor Owk; did you mean Owl?"),
        ("tlak Owl", "did you mean `talk`?"),
        ("yes", "no question is being asked"),
        ("talk Owl\ntalk Owl", "inputs:2: a question waits for `yes` or `no`"),
        ("@25 press\n@25 press", "inputs:2: this frame has passed"),
        ("@25 yes", "inputs:1: the game is not waiting for this input"),
    ] {
        std::fs::write(game.path("inputs"), inputs).unwrap();
        game.run("play --inputs inputs").expect(2).says(cause);
    }
    game.file("inputs", "\u{feff}TALK owl  # hello\r\n\r\nYes\r\n")
        .ok("play --inputs inputs")
        .says("log value=1");
}
