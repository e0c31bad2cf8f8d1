//! Scene modules written in Rust, as an embedder writes them.

mod engine_rules;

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
