//! The engine's rules that only a module in Rust can reach.

use super::*;

#[test]
fn an_undecided_view_condition_asks_for_the_leader_to_be_out_of_the_party() {
    let module = Module { placements: vec![row(20, Condition::InView)], ..Module::default() };
    assert_eq!(numbers(&started(module.clone())), [0]);
    let mut without = cartridge(module, 0, vec![Preset::Flag(0, false)]);
    act(&mut without, Input::Idle);
    assert_eq!(numbers(&without), [0, 8]);
}

#[test]
fn a_djinni_that_is_hiding_stays_away_except_on_the_world_map() {
    let module = Module {
        placements: [45, 48, 127, 130].map(|flag| row(20, Condition::Clear(flag))).into(),
        ..Module::default()
    };
    for (scene, expected) in [(0, vec![0, 8, 11]), (2, vec![0, 8, 9, 10, 11])] {
        let mut engine = cartridge(
            module.clone(),
            scene,
            [45, 48, 127, 130].map(|flag| Preset::Flag(flag + 80, true)).into(),
        );
        act(&mut engine, Input::Idle);
        assert_eq!(numbers(&engine), expected);
    }
}

#[test]
fn reading_stops_past_slot_65_and_only_32_actors_are_put_back() {
    let mut engine =
        started(Module { placements: vec![row(20, Condition::Always); 70], ..Module::default() });
    assert_eq!(numbers(&engine), [0].into_iter().chain(8..66).collect::<Vec<_>>());
    edit(&mut engine, |field| {
        field.actors.iter_mut().flatten().for_each(|actor| actor.position.z = Fixed::pixels(99));
        field.requests.battle = Some(Battle::default());
    });
    act(&mut engine, Input::Idle);
    assert_eq!(
        engine.stage().actors().filter(|(_, actor)| actor.position.z == Fixed::pixels(99)).count(),
        32
    );
}

#[test]
fn a_later_table_starts_after_the_highest_actor_and_only_four_are_remembered() {
    let setup = |_: &mut Call, stage: &mut Stage| {
        for _ in 0..3 {
            stage.add_placements(&[Placement {
                turning: Turning::Stay,
                ..row(20, Condition::Always)
            }]);
        }
        Flow::Done(0)
    };
    let placements = [Condition::Never, Condition::Always, Condition::Never]
        .map(|condition| row(20, condition))
        .into();
    let engine = started(Module { placements, setup: Some(setup), ..Module::default() });
    assert_eq!(numbers(&engine), [0, 9, 10, 11, 12]);
    assert_eq!(
        [10, 11, 12].map(|actor| engine.stage().actor(actor).unwrap().turning),
        [Turning::Stay, Turning::Stay, Turning::Turn]
    );
}

#[test]
fn an_exit_row_may_answer_to_every_number() {
    let exit = |number, scene| Exit {
        number,
        condition: Condition::Always,
        to: Place { scene, entrance: 3 },
    };
    let mut engine = started(Module {
        exits: vec![exit(Some(1), 1), exit(None, 2), exit(Some(5), 1)],
        ..Module::default()
    });
    edit(&mut engine, |field| field.requests.exit = Some(Leaving::By(5)));
    assert_eq!(act(&mut engine, Input::Idle)[0], Happening::Exit { scene: 2, entrance: 3 });
}

#[test]
fn a_region_has_a_height_too() {
    let region = Region {
        from: Position::pixels(0, 0),
        to: Position { y: Fixed::pixels(4), ..Position::pixels(16, 16) },
        ..Region::default()
    };
    let at = |y| Position { y: Fixed(y), ..Position::pixels(8, 8) };
    assert_eq!(
        [-1, 0, (4 << 16) - 1, 4 << 16].map(|y| region.contains(at(y))),
        [false, true, true, false]
    );
}

#[test]
fn requests_are_served_in_a_fixed_order_and_each_function_gets_its_arguments() {
    let events = vec![
        calling(Trigger::Item(7, Aim::Anything), 7),
        calling(Trigger::Ability(1, Phase::After, Aim::Actor(8)), 6),
        calling(Trigger::Search { code: 4, container: 0 }, 5),
        calling(Trigger::Talk(9), 4),
        calling(Trigger::Touch(3), 2),
        calling(Trigger::Raised(50), 1),
    ];
    let mut engine = started(Module {
        events,
        placements: vec![row(20, Condition::Always); 2],
        ..Module::default()
    });
    let (raised, touch, hop, talk, search) =
        (Some(50), Some(3), Some(Square { x: 0, z: 0 }), Some(9), Some(4));
    let (ability, item) = (Some((1, Some(Aim::Actor(8)))), Some((7, None)));
    edit(&mut engine, |field| {
        field.requests = Requests {
            raised,
            touch,
            hop,
            menu: true,
            talk,
            search,
            ability,
            item,
            pause: true,
            ..Requests::default()
        }
    });
    let order = act(&mut engine, Input::Idle).into_iter().filter_map(|happening| match happening {
        Happening::Log { value } => Some(value.to_string()),
        Happening::Hop { .. } | Happening::Menu | Happening::Pause => {
            Some(format!("{happening:?}")[..3].into())
        }
        _ => None,
    });
    assert_eq!(
        order.collect::<Vec<_>>().join(" "),
        "1500000 2030000 Hop Men 4090000 5000000 6000800 7070001 Pau"
    );
}

#[test]
fn a_search_has_its_containers_lines_and_a_function_is_followed_by_the_empty_one() {
    let search = |code, container, condition, response| Event {
        condition,
        ..Event::new(Trigger::Search { code, container }, response)
    };
    let events = vec![
        search(1, 2, Condition::Always, Response::Function(1)),
        search(2, 31, Condition::Never, Response::Find(Find::Message(5))),
    ];
    let mut engine = started(Module { events, ..Module::default() });
    assert_eq!(messages(&act(&mut engine, Input::Search(1))), [Some(0x92A), Some(0x94A)]);
    assert_eq!(messages(&act(&mut engine, Input::Search(2))), [Some(0x947), Some(0x967)]);
}

#[test]
fn each_kind_of_ability_has_its_own_height() {
    for (ability, most) in [(1, 8), (2, 16), (13, 48), (5, 64)] {
        let mut engine =
            started(Module { placements: vec![row(20, Condition::Always)], ..Module::default() });
        for (height, target) in [(most, Some(8)), (most + 1, None)] {
            edit(&mut engine, |field| {
                field.actors[8].as_mut().unwrap().position.y = Fixed::pixels(height);
            });
            assert!(
                act(&mut engine, Input::Cast(ability, None))
                    .contains(&Happening::Cast { ability, actor: target })
            );
        }
    }
}

#[test]
fn twenty_tasks_fit_and_the_short_sort_leaves_the_last_one_second() {
    let setup = |_: &mut Call, stage: &mut Stage| {
        let fits: Vec<bool> = (1..=21)
            .map(|task| stage.add_task(Task::new(task, if task == 20 { 0xCFF } else { 0xC80 })))
            .collect();
        assert_eq!(fits, [vec![true; 20], vec![false]].concat());
        Flow::Done(0)
    };
    let mut engine = started(Module { setup: Some(setup), ..Module::default() });
    assert_eq!(logs(&act(&mut engine, Input::Idle))[..3], [1_000_000, 20_000_000, 2_000_000]);
}

#[test]
fn flags_wrap_at_4096_and_are_read_and_written_by_the_byte() {
    let setup = |_: &mut Call, stage: &mut Stage| {
        stage.set_flag(0x1855, true);
        note(stage, stage.flag_byte(0x850).into());
        stage.set_flag_byte(0x857, 0x81);
        Flow::Done(0)
    };
    let mut engine = cartridge(Module { setup: Some(setup), ..Module::default() }, 0, Vec::new());
    assert_eq!(logs(&act(&mut engine, Input::Idle)), [0x20]);
    assert_eq!([0x850, 0x855, 0x857].map(|flag| engine.stage().flag(flag)), [true, false, true]);
}

#[test]
fn a_routine_sets_adds_and_compares_fields_hides_and_goes_to_its_linked_actor() {
    let routine = vec![
        Move::Set(Attribute::Scratch, 5),
        Move::Add(Attribute::Scratch, 1),
        Move::Compare(Attribute::Scratch, 8),
        Move::JumpIf(false, 1),
        Move::Show(false),
        Move::GoToLinked,
        Move::AwaitArrival,
        Move::FaceLinked,
    ];
    let mut engine = started(Module {
        placements: vec![Placement {
            behaviour: Behaviour::Routine(0),
            ..row(20, Condition::Always)
        }],
        routine,
        ..Module::default()
    });
    act(&mut engine, Input::Idle);
    let actor = engine.stage().actor(8).unwrap();
    assert_eq!(
        (actor.scratch, actor.hidden, actor.position, actor.behaviour),
        (8, true, Position::pixels(8, 8), Behaviour::Stand)
    );
}

#[test]
fn the_buttons_distance_is_in_three_dimensions() {
    let mut engine =
        started(Module { placements: vec![row(20, Condition::Always)], ..Module::default() });
    for (height, reached) in [(27, Some(8)), (28, None), (48, None)] {
        edit(&mut engine, |field| {
            field.actors[8].as_mut().unwrap().position.y = Fixed::pixels(height);
        });
        assert_eq!(engine.stage().nearest_actor(), reached);
    }
}

#[test]
fn a_battle_is_served_before_a_touch_and_the_button_before_a_talk() {
    let events = vec![calling(Trigger::Touch(3), 2), calling(Trigger::Talk(8), 4)];
    let mut engine = started(Module {
        events,
        placements: vec![row(20, Condition::Always); 2],
        ..Module::default()
    });
    edit(&mut engine, |field| {
        (field.requests.touch, field.requests.battle) = (Some(3), Some(Battle::default()));
    });
    assert_eq!(act(&mut engine, Input::Idle)[0], Happening::Battle(Battle::default()));
    // Served first, the button finds its own actor, and takes the place of the other talk.
    edit(&mut engine, |field| (field.requests.press, field.requests.talk) = (true, Some(9)));
    assert_eq!(logs(&act(&mut engine, Input::Idle)), [4_080_000]);
}

#[test]
fn scene_0x1fe_is_a_battle_whose_entrance_is_the_formation() {
    let mut engine = started(Module::default());
    engine.stage_mut().leave(Leaving::For(Place { scene: 0x1FE, entrance: 12 }));
    assert_eq!(
        act(&mut engine, Input::Idle)[0],
        Happening::Battle(Battle { battle: 12, ..Battle::default() })
    );
}

#[test]
fn a_cutscene_begins_by_stopping_the_leader_and_resetting_the_fade_and_ends_with_the_camera_back() {
    let mut engine = started(Module::default());
    let stage = engine.stage_mut();
    stage.field_mut().fade.frames = 3;
    stage.send(LEADER, Position::pixels(99, 99));
    stage.pan(Position::pixels(99, 99));
    stage.begin();
    assert_eq!(
        (
            stage.actor(LEADER).unwrap().target,
            stage.field().fade.frames,
            stage.field().camera.follows
        ),
        (None, 16, None)
    );
    stage.end();
    assert_eq!(stage.field().camera.follows, Some(LEADER));
}

#[test]
fn the_party_comes_back_from_a_minigame_or_the_blank_scene_as_from_a_victory() {
    let back = Happening::Enter { scene: 0, entrance: 0, returning: true };
    let play = |game| Happening::Minigame { game, entrance: 4 };
    for (scene, expected) in [
        (0x1FB, vec![back.clone()]),
        (0x1FC, vec![play(0x1FC), back.clone()]),
        (0x1FD, vec![play(0x1FD), back]),
    ] {
        let mut engine = started(Module::default());
        engine.stage_mut().leave(Leaving::For(Place { scene, entrance: 4 }));
        assert_eq!(act(&mut engine, Input::Idle)[..expected.len()], expected);

        engine.stage_mut().story_mut().after_victory = Some(Place { scene: 2, entrance: 1 });
        engine.stage_mut().leave(Leaving::For(Place { scene, entrance: 4 }));
        assert!(act(&mut engine, Input::Idle).contains(&Happening::Enter {
            scene: 2,
            entrance: 1,
            returning: false
        }));
    }
}
