//! Scenes whose tables and actor scripts are laid out as the cartridge's are, played on the engine.

mod actor_scripts;

use callsheet::guest::golden_sun;
use callsheet::runtime::*;

use super::embedding::{act, cartridge, logs, messages, on_map};

const ALWAYS: u16 = 0xFFFF;
const SCRIPT: u32 = 0x0200_9000;
/// Functions log their last byte. This one first waits for the routine of actor 8.
const WAITER: u32 = 0x0200_80FF;

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn halves(halves: &[u16]) -> Vec<u8> {
    halves.iter().flat_map(|half| half.to_le_bytes()).collect()
}

fn ended(rows: &[u8]) -> Vec<u8> {
    [rows, &[0xFF; 4]].concat()
}

fn event(control: u32, trigger: u16, condition: u16, value: u32) -> Vec<u8> {
    [words(&[control]), halves(&[trigger, condition]), words(&[value])].concat()
}

fn placement(sprite: u16, condition: u16, behaviour: u32, x: u32, last: [u8; 2]) -> Vec<u8> {
    [
        halves(&[sprite, condition]),
        words(&[behaviour, x << 16, 0, 8 << 16]),
        halves(&[0x4000]),
        last.into(),
    ]
    .concat()
}

#[derive(Debug, Clone, Default)]
struct Overlay {
    entrances: Vec<u8>,
    exits: Vec<u32>,
    placements: Vec<u8>,
    events: Vec<u8>,
    regions: Vec<u8>,
    script: Vec<u32>,
}

impl SceneModule for Overlay {
    fn events(&self, _: &mut Stage) -> Result<Vec<Event>> {
        golden_sun::events(&ended(&self.events))
    }

    fn entrances(&self, _: &mut Stage) -> Result<Vec<Entrance>> {
        let usual = halves(&[9, ALWAYS, 8, 0, 8, 0, 0, ALWAYS, ALWAYS, ALWAYS, ALWAYS, 0]);
        golden_sun::entrances(&ended(&[usual, self.entrances.clone()].concat()))
    }

    fn placements(&self, _: &mut Stage) -> Result<Vec<Placement>> {
        golden_sun::placements(&ended(&self.placements))
    }

    fn exits(&self, stage: &mut Stage) -> Result<Vec<Exit>> {
        golden_sun::exits(&words(&self.exits), stage.story().place.scene)
    }

    fn regions(&self, _: &mut Stage) -> Result<Vec<Region>> {
        golden_sun::regions(&ended(&self.regions))
    }

    fn run(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow> {
        if call.function == WAITER && call.position == 0 {
            stage.await_routine(8);
            return Ok(call.resume_at(1));
        }
        stage.tell(Happening::Log { value: (call.function & 0xFF).cast_signed() });
        Ok(Flow::Done(0))
    }

    fn routine(&self, routine: u32, cursor: u32, _: &Stage) -> Option<(Move, u32)> {
        assert_eq!(routine, SCRIPT);
        golden_sun::routine_step(&words(&self.script), cursor)
    }
}

fn started(overlay: Overlay, presets: Vec<Preset>) -> Engine {
    let mut engine = cartridge(overlay, 0, presets);
    act(&mut engine, Input::Idle);
    engine
}

fn with_events(rows: &[Vec<u8>]) -> Engine {
    let placements = placement(20, ALWAYS, 1, 24, [0, 0]);
    started(
        Overlay { events: rows.concat(), placements, ..Overlay::default() },
        vec![Preset::Item(7, 1)],
    )
}

/// One row of cells, of which the leader is on the first.
fn on_codes(overlay: Overlay, codes: &[u8]) -> Engine {
    let cells = codes.iter().map(|&code| golden_sun::cell(code, Direction::East)).collect();
    let map = Map { width: codes.len().try_into().unwrap(), cells, ..Map::default() };
    let mut engine = on_map(overlay, map, 0, Vec::new());
    act(&mut engine, Input::Idle);
    engine
}

fn destination(exits: &[u32], leaving: Leaving, flags: &[FlagId]) -> (SceneId, u32) {
    let presets = flags.iter().map(|&flag| Preset::Flag(flag, true)).collect();
    let mut engine = started(Overlay { exits: exits.into(), ..Overlay::default() }, presets);
    engine.stage_mut().leave(leaving);
    let Happening::Exit { scene, entrance } = act(&mut engine, Input::Idle)[0] else { panic!() };
    (scene, entrance)
}

#[test]
fn an_entrance_needs_its_flag_set_and_minus_one_keeps_the_maps_limit() {
    let entrances = halves(&[0, 0x855, 100, 2, 200, 0xC000, 0, 16, ALWAYS, 512, 400, 0]);
    let overlay = Overlay { entrances, ..Overlay::default() };
    let engine = started(overlay.clone(), vec![Preset::Flag(0x855, true)]);
    let leader = engine.stage().actor(LEADER).unwrap();
    assert_eq!(leader.position, Position { y: Fixed::pixels(2), ..Position::pixels(100, 200) });
    assert_eq!(leader.facing, Facing(0xC000));
    assert_eq!(
        engine.stage().field().camera.limits,
        Area { left: 16, top: -0x7FFF, right: 512, bottom: 400 }
    );
    assert_eq!(
        started(overlay, Vec::new()).stage().actor(LEADER).unwrap().position,
        Position::pixels(8, 8)
    );
}

#[test]
fn vaults_exits_are_as_documented() {
    let exits =
        golden_sun::exits(&words(&[0x14, 0x10_3002, 0x22_C002, 0x50_5015, 0x1FF]), 0x14).unwrap();
    let found: Vec<_> =
        exits.iter().map(|exit| (exit.number, exit.to.scene, exit.to.entrance)).collect();
    assert_eq!(found, [(Some(1), 2, 3), (Some(2), 2, 44), (Some(5), 21, 5), (None, 2, 0)]);
}

#[test]
fn an_exit_is_looked_up_under_its_scenes_header() {
    let table = [1, 0x10_9001, 0, 0x1010_4002, 0x855, 0x10_5001, 2, 0x70_6001, 0x1FF];
    assert_eq!(destination(&table, Leaving::By(1), &[]), (2, 4));
    assert_eq!(destination(&table, Leaving::By(1), &[0x855]), (1, 5));
    assert_eq!(destination(&table, Leaving::By(7), &[]), (2, 0), "the next header ends the search");
    assert_eq!(destination(&[0, 0x0FF0_8001, 0x1FF], Leaving::By(7), &[]), (1, 8));
    assert_eq!(
        destination(&[0, 0x10_3202, 0x1FF], Leaving::By(7), &[]),
        (2, 0),
        "only nine bits count"
    );
    assert_eq!(
        destination(&[1, 0x10_3002, 0x1FF], Leaving::By(1), &[]),
        (0, 0),
        "with no header it reloads"
    );
}

#[test]
fn a_flag_word_that_looks_like_the_end_is_misread() {
    let table = |flag| [1, 0x1010_3002, flag, 0, 0x10_6002, 0x1FF];
    assert_eq!(destination(&table(0x855), Leaving::By(1), &[]), (2, 6));
    assert_eq!(destination(&table(0x1FF), Leaving::By(1), &[]), (0, 0));
}

#[test]
fn request_999_passes_the_table_by() {
    let (table, chosen) = ([0, 0x0FF0_8001, 0x1FF], Place { scene: 2, entrance: 5 });
    assert_eq!(destination(&table, golden_sun::leaving(999, chosen), &[]), (2, 5));
    assert_eq!(destination(&table, golden_sun::leaving(998, chosen), &[]), (1, 8));
}

#[test]
fn a_placement_has_a_condition_a_behaviour_and_a_way_of_turning() {
    use Behaviour::{Follow, Scenery, Stand, Wander, Watch};
    let mut rows: Vec<_> =
        (1..=7).map(|number| placement(20, ALWAYS, number.into(), 200, [number % 4, 0])).collect();
    rows.extend([0x855, 0x1855, 0].map(|condition| placement(20, condition, 1, 200, [0, 0])));
    let engine = started(
        Overlay { placements: rows.concat(), ..Overlay::default() },
        vec![Preset::Flag(0x855, true)],
    );
    let actors: Vec<_> = engine
        .stage()
        .actors()
        .skip(1)
        .map(|(number, own)| (number, own.behaviour, own.turning))
        .collect();
    assert_eq!(
        actors,
        [
            (8, Stand, Turning::TurnBack),
            (9, Wander(16), Turning::Stay),
            (10, Wander(8), Turning::Watch),
            (11, Wander(6), Turning::Turn),
            (12, Follow, Turning::TurnBack),
            (13, Watch, Turning::Stay),
            (14, Scenery, Turning::Watch),
            (16, Stand, Turning::Turn)
        ]
    );
}

#[test]
fn bit_0_shares_the_previous_actors_graphics() {
    let rows = [(20, 0), (20, 1), (20, 1), (21, 0), (21, 1)]
        .map(|(sprite, flags)| placement(sprite, ALWAYS, 1, 200, [0, flags]));
    let engine = started(Overlay { placements: rows.concat(), ..Overlay::default() }, Vec::new());
    assert_eq!(
        [8, 9, 10, 11, 12].map(|actor| engine.stage().actor(actor).unwrap().drawn_as),
        [None, Some(8), Some(8), None, Some(11)]
    );
}

#[test]
fn a_region_takes_its_exit_on_any_cell_with_a_code() {
    let regions = halves(&[16, 0, 0, 48, 1, 16, 0x855, 3]);
    let mut engine = on_codes(
        Overlay { regions, exits: vec![0, 0x30_7002, 0x1FF], ..Overlay::default() },
        &[0, 0, 240],
    );
    let exit = Happening::Exit { scene: 2, entrance: 7 };
    assert!(!act(&mut engine, Input::Step(Direction::East)).contains(&exit));
    assert!(act(&mut engine, Input::Step(Direction::East)).contains(&exit));
}

#[test]
fn only_the_triggers_low_byte_is_compared_and_a_small_value_is_a_message() {
    let mut engine = with_events(&[
        event(0, 0x3108, 0x1855, 7),
        event(0, 0x3108, ALWAYS, 0xFFFF),
        event(6, 250, ALWAYS, 0x1_0001),
        event(2, 5, ALWAYS, 0),
        event(2, 5, ALWAYS, 9),
    ]);
    assert_eq!(messages(&act(&mut engine, Input::Talk(8))), [Some(0xFFFF)]);
    assert_eq!(logs(&act(&mut engine, Input::Raise(250))), [1]);
    assert_eq!(act(&mut engine, Input::Touch(5)), []);
}

#[test]
fn a_door_needs_a_push_and_a_facing_and_stairs_are_in_bits_4_and_5() {
    let rows = [
        event(0xC602, 1, ALWAYS, 1),
        event(0x4A02, 1, ALWAYS, 1),
        event(0x31, 1, ALWAYS, 4),
        event(7, 8, ALWAYS, 1),
    ];
    let found = golden_sun::events(&ended(&rows.concat())).unwrap();
    let qualifiers: Vec<_> = found.iter().map(|event| (event.push, event.facing)).collect();
    assert_eq!(qualifiers[..3], [(Some(12), Some(Facing(0xC000))), (Some(2), None), (None, None)]);
    assert_eq!(
        (found[2].response, found[3].trigger),
        (Response::Exit(4, Doorway::StairsDown), Trigger::TalkHalted(8))
    );
}

#[test]
fn items_and_psynergy_keep_their_qualifiers_in_the_trigger() {
    let mut engine = with_events(&[
        event(0x0714, 0x8808, ALWAYS, 0x0200_8001),
        event(0x0714, 0x0C08, ALWAYS, 0x0200_8002),
        event(0x0115, 8, ALWAYS, 0x0200_8003),
        event(0x5000_0185, 0, ALWAYS, 0x0200_8004),
        event(0x1000_0115, 8, ALWAYS, 0x0200_8005),
    ]);
    let used = act(&mut engine, Input::Use(7, None));
    assert_eq!(
        (logs(&used), messages(&used)),
        (vec![2], vec![]),
        "it faces east, and has no opening line"
    );
    assert_eq!(logs(&act(&mut engine, Input::Cast(1, None))), [5, 4, 3]);

    let rows = [2, 3, 4].map(|phase| event(phase << 28 | 0x9005, 6, ALWAYS, 1)).concat();
    let found: Vec<_> =
        golden_sun::events(&ended(&rows)).unwrap().iter().map(|event| event.trigger).collect();
    assert_eq!(
        found,
        [Phase::Ended, Phase::Ending, Phase::Fading].map(|phase| Trigger::Ability(
            0x90,
            phase,
            Aim::Cell(6)
        ))
    );
}

#[test]
fn a_searchs_value_says_what_is_found() {
    let search =
        |value| act(&mut with_events(&[event(0x1F3, 101, 0xF00, value)]), Input::Search(101));
    let found = Happening::Flag { flag: 0xF00, value: true };
    for value in [0x10_00B4, 0xB4, 0x70_00B4] {
        assert!(
            [Happening::Item { item: 0xB4, change: 1 }, found.clone()]
                .iter()
                .all(|own| search(value).contains(own))
        );
    }
    assert!(search(0x20_0009).contains(&Happening::Coins { change: 9, total: 9 }));
    assert!(search(0x30_0000).contains(&found));
    assert_eq!(messages(&search(0x40_1234)), [Some(0x947), Some(0x1234)]);
    assert!(search(0x50_0003).contains(&Happening::Battle(Battle {
        battle: 99,
        slot: 3,
        no_escape: true,
        flag: Some(0xF00)
    })));
    assert_eq!(logs(&search(0x0200_8007)), [7]);
    assert!(!search(0x11_00B4).contains(&found));
}

#[test]
fn codes_from_240_are_kinds_of_ground() {
    let events = [event(2, 240, ALWAYS, 5), event(2, 250, ALWAYS, 5)].concat();
    let mut engine = on_codes(
        Overlay { events, ..Overlay::default() },
        &[0, 240, 241, 250, 252, 0, 254, 0, 255],
    );
    let mut walk = |direction, steps| {
        let told: Vec<_> =
            (0..steps).flat_map(|_| act(&mut engine, Input::Step(direction))).collect();
        assert_eq!(messages(&told), []);
        let stage = engine.stage();
        (
            stage.actor(LEADER).unwrap().position.square().x,
            stage.story().wild_steps,
            stage.story().hazard_steps,
        )
    };
    assert_eq!(walk(Direction::East, 9), (7, 2, 1));
    assert_eq!(walk(Direction::West, 9).0, 5);

    let mut below = on_codes(Overlay::default(), &[0, 253]);
    act(&mut below, Input::Step(Direction::East));
    assert_eq!(
        below.stage().actor(LEADER).unwrap().position.square().x,
        0,
        "a ladder is not entered from its side"
    );

    // A jar, a barrel, a box, a grave, books and a well.
    for (code, target) in (242..).zip([2, 3, 13, 8, 30, 31]) {
        let told = act(&mut on_codes(Overlay::default(), &[0, code]), Input::Press);
        assert_eq!(messages(&told), [Some(0x928 + target), Some(0x948 + target)]);
    }
}

#[test]
fn a_table_without_its_last_row_is_a_fault() {
    let memory = [0; 100];
    let faults = [
        golden_sun::entrances(&memory).err(),
        golden_sun::exits(&memory, 7).err(),
        golden_sun::placements(&memory).err(),
        golden_sun::events(&memory).err(),
        golden_sun::regions(&memory).err(),
    ];
    assert!(faults.into_iter().all(|fault| fault.unwrap().cause.contains("without its last row")));
}
