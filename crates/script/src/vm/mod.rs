//! A module's bytecode. It answers a scene's six questions, and runs its own or a level's blocks.

mod emit;
mod gate;
mod interpreter;
mod logic;
mod op;
mod perform;

use std::collections::BTreeMap;
use std::sync::Arc;

use callsheet_runtime::{
    Area, CELL, Call, Condition, Direction, Entrance, Event, Exit, Fixed, Flow, FunctionId, LEADER,
    LevelId, Map, Move, Placement, Position, Region, Resident, Result, SceneId, SceneModule,
    Service, Spot, Stage, Variable,
};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::ir::{ActorRow, Step, Tables};
use op::Op;

/// The compiled code of one or more scenes, or of a level.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Bytecode {
    /// The fingerprint of the game whose numbers it uses.
    pub game: u32,
    /// Its number, by which its blocks are known as a level.
    level: LevelId,
    scenes: Vec<SceneId>,
    memory: Vec<Variable>,
    /// A row's guard is a function.
    tables: Tables<Option<FunctionId>>,
    setup: Option<FunctionId>,
    /// Where each function starts.
    entries: BTreeMap<FunctionId, u32>,
    routines: BTreeMap<FunctionId, Vec<Step>>,
    logic: logic::Logic,
    services: Vec<Service>,
    texts: Vec<Arc<str>>,
    code: Vec<Op>,
    /// From which operation on each file and line is the source.
    lines: Vec<(u32, usize, u32)>,
    files: Vec<String>,
}

/// Where a spot is in the resident scene, if its map has it.
fn spot(stage: &Stage, spot: i32) -> Option<Spot> {
    usize::try_from(spot).map_or_else(
        |_| {
            let (x, z) = (spot >> 15 & 0x7FFF, spot & 0x7FFF);
            let area =
                Area { left: x & !15, top: z & !15, right: (x | 15) + 1, bottom: (z | 15) + 1 };
            Some(Spot { position: Position::pixels(x, z), area, code: 0 })
        },
        |index| *stage.map().spots.get(index)?,
    )
}

fn starting_point(stage: &Stage, row: &ActorRow) -> Option<Position> {
    row.spot.map_or_else(
        || stage.actor(LEADER).map(|leader| leader.position),
        |at| spot(stage, at).map(|at| at.position),
    )
}

/// The way into a scene from a door: the open side with the most room.
fn way_in(stage: &Stage, door: Spot) -> Direction {
    let room = |direction: Direction| {
        let squares = std::iter::successors(Some(door.position.square()), |square| {
            Some(square.next(direction))
        })
        .skip(1)
        .take(4);
        let open = squares
            .take_while(|&square| {
                stage.cell(square).ground.bears()
                    && (door.code == 0 || stage.cell(square).code != door.code)
            })
            .count();
        (
            open > 0
                && !stage.cell(door.position.square().next(direction.opposite())).ground.bears(),
            open,
        )
    };
    [Direction::West, Direction::East, Direction::North, Direction::South]
        .into_iter()
        .max_by_key(|&direction| room(direction))
        .unwrap_or(Direction::South)
}

impl Bytecode {
    /// A scene on a map, with its own blocks.
    pub fn resident(self, map: Map) -> Resident {
        let code = Arc::new(self);
        let events = (!code.logic.is_empty()).then(|| Arc::clone(&code) as _);
        Resident { module: code, events, map: Arc::new(map), fingerprint: 0 }
    }

    fn initial_memory(&self) -> Vec<i32> {
        self.memory.iter().map(|variable| variable.initial).collect()
    }

    fn condition(&self, guard: Option<FunctionId>, stage: &mut Stage) -> Result<Condition> {
        let flow = guard
            .map_or(Ok(Flow::Done(1)), |guard| self.run(&mut Call::new(guard, [0; 3]), stage))?;
        Ok(if flow == Flow::Done(0) { Condition::Never } else { Condition::Always })
    }

    /// One table. `make` is given each row and whether its guard holds, and may leave the row out.
    fn answer<R, T>(
        &self,
        rows: &[(Option<FunctionId>, R)],
        stage: &mut Stage,
        make: impl Fn(&R, Condition, &Stage) -> Option<T>,
    ) -> Result<Vec<T>> {
        // A loop that asks for a table must run out of steps as soon as any other. Its next step says so, with its line.
        _ = stage.spend(rows.len().try_into().unwrap_or(u32::MAX));
        rows.iter()
            .filter_map(|(guard, row)| {
                self.condition(*guard, stage)
                    .map(|condition| make(row, condition, stage))
                    .transpose()
            })
            .collect()
    }
}

impl SceneModule for Bytecode {
    fn memory(&self) -> Vec<i32> {
        self.initial_memory()
    }

    fn events(&self, stage: &mut Stage) -> Result<Vec<Event>> {
        self.answer(&self.tables.events, stage, |event, condition, _| {
            (condition == Condition::Always).then_some(*event)
        })
    }

    fn entrances(&self, stage: &mut Stage) -> Result<Vec<Entrance>> {
        let mut entrances =
            self.answer(&self.tables.entrances, stage, |row, condition, stage| {
                let (at, limits) =
                    (spot(stage, row.spot)?, row.camera.and_then(|camera| spot(stage, camera)));
                let camera = limits.map_or([None; 4], |Spot { area, .. }| {
                    [area.left, area.top, area.right, area.bottom].map(Some)
                });
                let facing = row.facing.unwrap_or_else(|| way_in(stage, at).facing());
                // Where a touch is raised on every frame, someone who stood in a door would leave again at once.
                let steps_in = stage.game().rules.quirks.touch_every_frame
                    && row.facing.is_none()
                    && at.code != 0;
                let position =
                    at.position.toward(facing.direction(), if steps_in { CELL } else { 0 });
                Some(Entrance { number: row.number, condition, position, facing, camera })
            })?;
        if entrances.is_empty() {
            let mut squares = stage.map().area().squares();
            let open = squares
                .find(|&square| stage.cell(square).ground.bears() && stage.cell(square).code == 0);
            entrances.extend(open.map(|square| Entrance {
                position: square.centre(),
                facing: Direction::South.facing(),
                ..Entrance::default()
            }));
        }
        Ok(entrances)
    }

    fn placements(&self, stage: &mut Stage) -> Result<Vec<Placement>> {
        let all = self.answer(&self.tables.actors, stage, |row, condition, stage| {
            let position = starting_point(stage, row).filter(|_| condition == Condition::Always);
            let absent = Placement { condition: Condition::Never, ..row.placement };
            Some((
                row.actor,
                position.map_or(absent, |position| Placement { position, ..row.placement }),
            ))
        })?;
        // An actor has one number, and so one placement: the first of its rows that holds.
        let (mut rows, mut positions) = (Vec::<Placement>::new(), HashMap::default());
        for (actor, row) in all {
            let position = *positions.entry(actor).or_insert(rows.len());
            match rows.get_mut(position) {
                Some(chosen) if chosen.condition == Condition::Never => *chosen = row,
                Some(_) => {}
                None => rows.push(row),
            }
        }
        if rows.iter().any(|row| row.condition == Condition::InView) {
            stage.assign_view(&mut rows);
        }
        Ok(rows)
    }

    fn initialize(&self, _: &Stage) -> Option<FunctionId> {
        self.setup
    }

    fn exits(&self, stage: &mut Stage) -> Result<Vec<Exit>> {
        let is_own = self.scenes.contains(&stage.story().place.scene);
        self.answer(&self.tables.exits, stage, |&(number, to), condition, _| {
            is_own.then_some(Exit { number: Some(number), condition, to })
        })
    }

    fn regions(&self, stage: &mut Stage) -> Result<Vec<Region>> {
        self.answer(&self.tables.regions, stage, |&(at, exit), condition, stage| {
            let area = spot(stage, at)?.area;
            let from = Position { y: Fixed(i32::MIN), ..Position::pixels(area.left, area.top) };
            Some(Region {
                from,
                to: Position { y: Fixed(i32::MAX), ..Position::pixels(area.right, area.bottom) },
                condition,
                exit,
            })
        })
    }

    fn run(&self, call: &mut Call, stage: &mut Stage) -> Result<Flow> {
        self.interpret(call, stage, None)
    }

    fn routine(&self, routine: u32, cursor: u32, stage: &Stage) -> Option<(Move, u32)> {
        let step = match *self.routines.get(&routine)?.get(cursor as usize)? {
            Step::Move(step) => step,
            Step::Walk(at) => Move::WalkTo(spot(stage, at)?.position),
            Step::Put(at) => Move::Put(spot(stage, at)?.position),
        };
        Some((step, cursor + 1))
    }
}
