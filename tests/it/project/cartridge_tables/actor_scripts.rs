//! The cartridge's actor scripts.

use super::*;

/// Actor 8 after some frames of a script, and the sounds that it played.
fn performed(script: &[u32], frames: u32) -> (Option<Actor>, Vec<u32>) {
    let overlay = Overlay {
        script: script.into(),
        placements: placement(20, ALWAYS, SCRIPT, 72, [0, 0]),
        ..Overlay::default()
    };
    let (mut engine, mut sounds) = (cartridge(overlay, 0, Vec::new()), Vec::new());
    for _ in 0..frames {
        engine.step(Input::Idle).unwrap();
        for happening in engine.happenings() {
            if let Happening::Sound { sound } = happening {
                sounds.push(*sound);
            }
        }
    }
    (engine.stage().actor(8).copied(), sounds)
}

#[test]
fn a_script_moves_waits_and_changes_fields() {
    let script = [
        2,
        40 << 16,
        0,
        8 << 16,
        0x15,
        0x0F,
        2 << 16,
        0x16,
        0x10,
        1 << 16,
        3,
        60 << 16,
        0,
        8 << 16,
        1,
        4,
        0,
        0,
        4 << 16,
        1,
        0x1C,
        3,
        0x20,
        0x15,
        9,
        7,
        0,
        5,
        0x1B,
    ];
    assert_eq!(performed(&script, 5).0.unwrap().position, Position::pixels(50, 8));
    let resting = performed(&script, 16).0.unwrap();
    assert_eq!(
        (resting.position, resting.animation, resting.hidden),
        (Position::pixels(60, 12), 3, true)
    );
    assert_eq!(performed(&script, 18).0, None);

    assert_eq!(performed(&[5], 1).0.unwrap().facing, Facing(0x8000));
    assert_eq!(
        [6, 0xA].map(|command| performed(&[command], 70).0.unwrap().position.x.whole()),
        [8, 24]
    );
    let wanderer = performed(&[9, 2 << 16, 2 << 16, 6 << 16, 1, 0xC, 0xFFFF, 0], 3).0.unwrap();
    assert!((1.0..=6.0).contains(&wanderer.home.distance_to(wanderer.target.unwrap())));
}

#[test]
fn a_script_loops_to_labels_and_tests_a_flag_as_it_changes_it() {
    let (label, to) = (|n: u32| 0x8000_0000 | n << 16, |n: u32| 0xC000_0000 | n << 16);
    assert_eq!(
        performed(
            &[
                0x1E,
                1,
                label(1),
                0x1E,
                2,
                0xC,
                3,
                to(1),
                0xD,
                to(2),
                0x1E,
                9,
                label(2),
                0x10,
                0x1E,
                9
            ],
            9
        )
        .1,
        [1, 2, 2, 2]
    );
    for command in [0x12, 0x14] {
        assert_eq!(
            performed(
                &[0x1E, 1, command, 0x855, 0xE, to(1), 0x11, 0x855, 0xF, to(1), 0x1E, 2, label(1)],
                1
            )
            .1,
            [1, 2]
        );
    }
    assert_eq!(
        performed(
            &[0x12, 0x855, 0x13, 0x855, 0xF, to(1), 0x11, 0x855, 0xE, to(1), 0x1E, 2, label(1)],
            1
        )
        .1,
        [2]
    );
    assert_eq!(
        performed(&[label(1), 0x1E, 4, 0x16, 0x23, 1, 0x17, 0x23, 2, 0xF, to(1)], 1).1,
        [4, 4]
    );
}

#[test]
fn skipped_operands_are_not_run_and_a_rebase_moves_the_top() {
    assert_eq!(performed(&[0x1D, 0x10, 7, 0x10, 0x10, 0x1E, 1], 1).1, [1]);
    assert_eq!(performed(&[0x1E, 1, 0x1F, 0x1E, 2, 0, 1, 0xC, 0xFFFF, 0], 3).1, [1, 2, 2, 2]);
}

#[test]
fn a_script_gives_the_player_an_actor_to_steer_and_the_buttons_while_a_function_waits() {
    for control in 0x18..=0x1A {
        let mut engine = started(
            Overlay {
                script: vec![control, 0x23, 0, 1, 0xC, 60, 0],
                placements: placement(20, ALWAYS, SCRIPT, 72, [0, 0]),
                events: event(6, 1, ALWAYS, WAITER),
                ..Overlay::default()
            },
            Vec::new(),
        );
        engine.step(Input::Raise(1)).unwrap();
        assert!(!engine.has_control() && engine.takes(Input::Step(Direction::South)));
        engine.step(Input::Step(Direction::South)).unwrap();
        assert_eq!(
            act(&mut engine, Input::Pause),
            [Happening::Log { value: 0xFF }, Happening::Pause]
        );
        assert_eq!(
            [LEADER, 8].map(|actor| engine.stage().actor(actor).unwrap().position),
            [Position::pixels(8, 8), Position::pixels(72, 24)]
        );
    }
}
