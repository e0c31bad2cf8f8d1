//! Scene modules written in Rust, and the rules that only such a module can reach.

use std::sync::Arc;

use callsheet::Profile;
use callsheet::runtime::*;

/// Notes each question in its memory, and leaves the rest to a test.
#[derive(Debug, Default, Clone)]
struct Module {
    events: Vec<Event>,
    placements: Vec<Placement>,
    exits: Vec<Exit>,
    regions: Vec<Region>,
    routine: Vec<Move>,
    /// Function 0. Any other logs its number and its arguments.
    setup: Option<fn(&mut Call, &mut Stage) -> Flow>,
}

fn note(stage: &mut Stage, value: i32) {
    stage.tell(Happening::Log { value });
}

impl SceneModule for Module {
    fn memory(&self) -> Vec<i32> {
        vec![0]
    }

    fn events(&self, stage: &mut Stage) -> Result<Vec<Event>> {
        stage.field_mut().memory.push(1);
        Ok(self.events.clone())
    }

    fn entrances(&self, stage: &mut Stage) -> Result<Vec<Entrance>> {
        stage.field_mut().memory.push(2);
        Ok(vec![Entrance { position: Position::pixels(8, 8), ..Entrance::default() }])
    }

    fn placements(&self, stage: &mut Stage) -> Result<Vec<Placement>> {
        stage.field_mut().memory.push(3);
        Ok(self.placements.clone())
    }

    fn initialize(&self, _: &Stage) -> Option<FunctionId> {
        self.setup.map(|_| 0)
    }

    fn exits(&self, _: &mut Stage) -> Result<Vec<Exit>> {
        Ok(self.exits.clone())
    }

    fn regions(&self, _: &mut Stage) -> Result<Vec<Region>> {
        Ok(self.regions.clone())
    }

    fn run(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow> {
        if call.function == 0 {
            return Ok(self.setup.unwrap()(call, stage));
        }
        let [first, second, third] = call.arguments;
        note(
            stage,
            call.function.cast_signed() * 1_000_000 + first * 10_000 + second * 100 + third,
        );
        Ok(Flow::Done(0))
    }

    fn routine(&self, _: u32, cursor: u32, _: &Stage) -> Option<(Move, u32)> {
        Some((*self.routine.get(cursor as usize)?, cursor + 1))
    }
}

/// Scenes 0 to 2 under the cartridge's rules, all with one module.
pub(super) fn cartridge(
    module: impl SceneModule + 'static,
    scene: SceneId,
    presets: Vec<Preset>,
) -> Engine {
    on_map(module, Map::default(), scene, presets)
}

pub(super) fn on_map(
    module: impl SceneModule + 'static,
    map: Map,
    scene: SceneId,
    presets: Vec<Preset>,
) -> Engine {
    let rules = Profile::load("golden-sun").unwrap().engine.unwrap();
    let kind = |kind| {
        rules
            .ability_kinds
            .iter()
            .find(|own| own.kind == kind)
            .copied()
            .unwrap_or(Ability { kind, ..Ability::default() })
    };
    let abilities = [1, 2, 5, 13].map(|number| (number, kind(number))).into();
    let game = Definition {
        scenes: (0..3).map(|scene| (scene, SceneRow::default())).collect(),
        abilities,
        rules,
        ..Definition::default()
    };
    let resident = Resident::new(module, map);
    Engine::at(
        Arc::new(game),
        Arc::new(move |_| Ok(resident.clone())),
        Place { scene, entrance: 0 },
        presets,
    )
}

/// Gives an input, and returns all that happens until the player has control.
pub(super) fn act(engine: &mut Engine, mut input: Input) -> Vec<Happening> {
    let mut happenings = Vec::new();
    loop {
        engine.step(input).unwrap();
        happenings.extend_from_slice(engine.happenings());
        input = match engine.prompt() {
            Some(Prompt::Message) => Input::Press,
            Some(Prompt::Menu | Prompt::Minigame) => Input::Close,
            Some(Prompt::Battle(_)) => Input::Outcome(true),
            _ if engine.has_control() => return happenings,
            _ => Input::Idle,
        };
    }
}

fn started(module: Module) -> Engine {
    let mut engine = cartridge(module, 0, vec![Preset::Item(9, 1), Preset::Item(7, 1)]);
    act(&mut engine, Input::Idle);
    engine
}

fn edit(engine: &mut Engine, change: impl FnOnce(&mut Field)) {
    change(engine.stage_mut().field_mut());
}

pub(super) fn logs(happenings: &[Happening]) -> Vec<i32> {
    happenings
        .iter()
        .filter_map(|own| if let Happening::Log { value } = own { Some(*value) } else { None })
        .collect()
}

pub(super) fn messages(happenings: &[Happening]) -> Vec<Option<u32>> {
    happenings
        .iter()
        .filter_map(|own| if let Happening::Message(shown) = own { Some(shown.id) } else { None })
        .collect()
}

fn row(sprite: u32, condition: Condition) -> Placement {
    Placement { sprite, condition, position: Position::pixels(24, 8), ..Placement::default() }
}

fn numbers(engine: &Engine) -> Vec<ActorId> {
    engine.stage().actors().map(|(number, _)| number).collect()
}

fn calling(trigger: Trigger, function: FunctionId) -> Event {
    Event::new(trigger, Response::Function(function))
}

#[test]
fn the_questions_come_in_order_and_then_the_setup() {
    let setup = |_: &mut Call, stage: &mut Stage| {
        stage.field_mut().memory.push(4);
        Flow::Done(0)
    };
    assert_eq!(
        started(Module { setup: Some(setup), ..Module::default() }).stage().field().memory,
        [0, 1, 2, 3, 4]
    );
}

#[test]
fn a_module_waits_in_mid_function_rewrites_the_engine_between_calls_and_is_copied_whole() {
    let setup = |call: &mut Call, stage: &mut Stage| {
        stage.field_mut().memory[0] += 1;
        match call.position {
            0 => {
                call.words.push(40);
                stage.field_mut().message = 100;
                stage.say(Some(8));
            }
            1 => {
                stage.field_mut().message += 2;
                stage.actor_mut(8).unwrap().position.x = Fixed::pixels(call.words[0]);
                stage.field_mut().events =
                    Arc::new(vec![Event::new(Trigger::Talk(8), Response::Message(7))]);
                stage.open_message(None);
                stage.choose();
            }
            _ => {
                note(stage, stage.field().memory[0] * 10 + stage.field().answer);
                return Flow::Done(0);
            }
        }
        call.resume_at(call.position + 1)
    };
    let module = Module {
        placements: vec![row(20, Condition::Always)],
        setup: Some(setup),
        ..Module::default()
    };
    let mut engine = cartridge(module.clone(), 0, Vec::new());
    engine.step(Input::Idle).unwrap();
    assert_eq!(messages(engine.happenings()), [Some(100)]);

    let mut restored = cartridge(module, 1, Vec::new());
    assert_eq!(restored.restore(&engine.snapshot()), Ok(Restored::Exactly));
    for (mut copy, yes) in [(engine.clone(), true), (restored, false), (engine, true)] {
        copy.step(Input::Press).unwrap();
        assert_eq!(messages(copy.happenings()), [Some(103)]);
        assert_eq!(logs(&act(&mut copy, Input::Answer(yes))), [30 + i32::from(yes)]);
        assert_eq!(messages(&act(&mut copy, Input::Talk(8))), [Some(7)]);
        assert_eq!(copy.stage().actor(8).unwrap().position.x, Fixed::pixels(40));
    }
}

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
