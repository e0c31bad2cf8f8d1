//! The events of Soul Reaver 1.

use serde_json::{Value, json};

use super::support::{number, put};
use crate::support::{Folder, NOTHING};

/// A condition and an action. An empty script stands for a null pointer.
pub(super) type Step<'a> = (&'a [i16], &'a [i16]);

/// A level whose events all have the same objects: an instance, a wildcard, an event, a terrain
/// group, an area, a signal and a sound marker.
pub(super) fn level(events: &[(i16, &[Step])]) -> Vec<u8> {
    let mut data = vec![0; 0x100];
    let mut place = |bytes: &[u8]| {
        data.resize(data.len().next_multiple_of(4), 0);
        data.extend(bytes);
        number(data.len() - bytes.len())
    };
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let name = place(b"door*\0");
    let objects = [
        [1, 7, 345],
        [2, 7, name],
        [3 | 9 << 16, 7, 0],
        [4 | 2 << 16, 7, 0],
        [5, 8, 0],
        [6 | 3 << 16, 7, 0],
        [1 | 1 << 16, 7, 12],
    ];
    let objects = objects.map(|object| place(&words(&object)));
    let objects = place(&words(&objects));
    let mut list = vec![number(events.len())];
    for (id, steps) in events {
        let mut script = |code: &[i16]| {
            let start =
                place(&code.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>());
            if code.is_empty() { 0 } else { place(&words(&[number(code.len()), start])) }
        };
        let (conditions, actions): (Vec<u32>, Vec<u32>) =
            steps.iter().map(|step| (script(step.0), script(step.1))).unzip();
        let (conditions, actions) = (place(&words(&conditions)), place(&words(&actions)));
        let head = [u32::from(id.cast_unsigned()) | 7 << 16, number(steps.len()) | 11 << 16, 0, 0];
        list.push(place(&words(&[&head[..], &[objects, conditions, actions]].concat())));
    }
    let list = place(&words(&list));
    put(&mut data, 0xDC, list);
    // So many relocations take two sectors.
    let mut file = vec![0; 0x1000];
    put(&mut file, 0, 600);
    [file, data].concat()
}

fn step_of(action: &[i16]) -> Value {
    let folder = Folder::empty().file("a.pcm", level(&[(0, &[(&[], action)])]));
    folder.ok("show a.pcm --json").json()["events"][0]["steps"][0].take()
}

#[test]
fn events_are_shown_as_conditions_and_actions() {
    let near: &[i16] = &[6, 29, 2, 5, 2, 23, 500, 1, 0, 2, 5, 4, 5, 1, 2, 2, 3, 0, 12, 2, 21, 5, 7];
    let crossed: &[i16] = &[6, 1, 5, 2, 50, 5, 7];
    let action: &[i16] = &[8, 1, 1, 2, 10, 5, 28, 2, 49, 30, 5, 1, 2, 2, 3, 0, 17, 5, 31, 9];
    let folder = Folder::empty().file(
        "level",
        level(&[
            (9, &[(near, &[]), (crossed, action)]),
            (-1, &[(&[], &[1, 4, 2, 3, 1, 12, -4, 3, 5, 10])]),
        ]),
    );
    let expected = "\
format: Soul Reaver 1 level

event 9: every frame; variables [11,0,0,0,0]
  when player.POSITION.SPHERE(500) == instance(345 in unit 7).POSITION
   and event(9 in unit 7).VARIABLE(0) < 2
  or   signal(3 in unit 7).CROSSED
  do   wildcard(\"door*\" in unit 7).HIDE
       game.TIMER(30)
       event(9 in unit 7).VARIABLE(0) += 1
       disable this action

event -1: a sequence, a step at a time once it is called; variables [11,0,0,0,0]
  when always
  do   area(8).VARIABLE(1) = -4
";
    assert_eq!(folder.ok("show level").text(), expected);
    let shown = folder.json("show level");
    assert_eq!(
        shown["events"][0]["steps"][0]["conditions"][1],
        json!(["signal(3 in unit 7).CROSSED"])
    );
    assert_eq!(
        shown["events"][1]["objects"][3],
        json!({ "kind": "terrain-group", "unit": 7, "number": 2 })
    );
    assert_eq!(folder.findings("check level"), NOTHING);
    folder.file("a.drm", level(&[])).run("ls a.drm").expect(2).says("Soul Reaver 1");
}

#[test]
fn operators_keep_their_meaning_and_their_order() {
    let operators = [
        (4, "=="),
        (13, "+"),
        (14, "-"),
        (15, "*"),
        (16, "/"),
        (19, ">"),
        (20, ">="),
        (21, "<"),
        (22, "<="),
        (23, "!="),
        (24, "%"),
        (32, "&"),
    ];
    let code: Vec<i16> = operators.iter().flat_map(|&(word, _)| [12, 1, 12, 2, word, 5]).collect();
    assert_eq!(
        step_of(&code)["actions"],
        json!(operators.map(|(_, symbol)| format!("1 {symbol} 2")))
    );
    let nested = [12, 1, 12, 2, 13, 12, 3, 15, 12, 4, 12, 5, 14, 14, 5, 30, 1, 2, 999, 18, 7];
    assert_eq!(
        step_of(&nested)["actions"],
        json!(["(1 + 2) * 3 - (4 - 5)", "sublist(1).ATTRIBUTE_999 -= 1"])
    );
}

#[test]
fn operands_follow_an_attribute_only_on_the_right_kind_of_object() {
    let cases: [(&[i16], &str); 9] = [
        (&[29, 2, 5, 2, 25, 7, 5, 3], "player.POSITION.BOX(7, 5, 3)"),
        (&[29, 2, 12, 2, 31, 7, 5], "player.SPLINE.SETCLIP(7, 5)"),
        (&[29, 2, 126, 7, 2, 127, 5, 9], "player.SOUND(7).SET_VOLUME(5, 9)"),
        (&[1, 6, 2, 128, 5, 9], "sound_marker(12 in unit 7).SET_PITCH(5, 9)"),
        (&[1, 3, 2, 44, 5, 9], "terrain_group(2 in unit 7).MOVEZ(5, 9)"),
        (&[28, 2, 66, 2, 93, 5, 9], "game.CAMERA.SHAKE(5, 9)"),
        (&[28, 2, 162, 1, 2, 3, 4], "game.PAD_SHOCK(1, 2, 3, 4)"),
        (&[29, 2, 49], "player.TIMER"),
        (&[29, 2, 44, 12, 3, 4], "player.MOVEZ == 3"),
    ];
    for (code, text) in cases {
        let step = step_of(&[code, &[5, 7]].concat());
        assert_eq!((&step["actions"], &step["notes"]), (&json!([text]), &json!([])));
    }
    let guessed = step_of(&[29, 2, 23, 500, 5, 7]);
    assert_eq!(guessed["actions"], json!(["player.SPHERE(500)"]));
    assert!(guessed["notes"][0].as_str().unwrap().contains("takes none"));
}

#[test]
fn a_script_that_cannot_be_decoded_hides_no_other() {
    let overflow = [28; 33];
    let cases: [(&[i16], &str); 4] = [
        (&[13], "takes 2 from a stack of 0"),
        (&[1, 7], "object 7"),
        (&[28, 2, 90, 1], "needs more words"),
        (&overflow, "overflows"),
    ];
    for (code, cause) in cases {
        let broken = [&[29, 2, 11, 5], code].concat();
        let folder = Folder::empty()
            .file("a.drm", level(&[(1, &[(&[], &broken)]), (2, &[(&[], &[29, 2, 4, 5, 7])])]));
        folder
            .run("show a.drm")
            .expect(1)
            .says("player.UNHIDE")
            .says(cause)
            .says("event 1, action 0")
            .says("player.DESTROY");
        assert_eq!(folder.findings("check a.drm"), ["warning unusual-level a.drm"]);
    }
}
