//! Carrying out an order as a player must: by walking there first.

use callsheet_runtime::{
    Aim, Area, Direction, Event, Input, Kind, LEADER, Response, Square, Stage, Trigger,
};

use super::{number, order};

/// What to do next about an order.
pub(super) enum Progress {
    /// This input, and the order goes on.
    Toward(Input),
    /// This input, which is its last, and perhaps then a push for some frames.
    Last(Input, Option<(Direction, u32)>),
    /// There is no way, at least for now.
    Blocked,
}

pub(super) fn advance(
    stage: &Stage,
    verb: &str,
    name: &str,
    aim: Option<&str>,
) -> Result<Progress, String> {
    let scene = stage.field().scene.unwrap_or_default();
    let spot = |name: &str| {
        let spot = stage
            .map()
            .spots
            .get(number(stage.game(), Kind::Spot, name, scene)? as usize)
            .copied()
            .flatten();
        spot.map(|spot| spot.area).ok_or_else(|| format!("this scene's map has no {name}"))
    };
    // Where nobody drew a map, there is nothing to walk round.
    let is_drawn = !stage.map().tiles.is_empty();
    let door = match verb {
        "exit" => {
            let exit = number(stage.game(), Kind::Exit, name, scene)?;
            stage
                .field()
                .events
                .iter()
                .find(|event| matches!(event.response, Response::Exit(own, _) if own == exit))
                .copied()
        }
        _ => None,
    };
    let input = match (verb, door) {
        (_, Some(Event { trigger: Trigger::Exit(code), .. })) => Input::Touch(code),
        ("exit" | "go", _) => return Ok(onto(stage, spot(name)?, verb == "exit", None)),
        _ => order::resolve(stage, verb, name, aim)?,
    };

    let area_of = |code| {
        stage
            .map()
            .spots
            .iter()
            .flatten()
            .find(|spot| spot.code == code && code != 0)
            .map(|spot| spot.area)
    };
    let named_area =
        |code, name: Option<&str>| area_of(code).or_else(|| spot(name?).ok()).filter(|_| is_drawn);
    Ok(match input {
        Input::Use(item, _) if stage.count(item) == 0 => {
            return Err(format!("the party has no {name}"));
        }
        Input::Cast(ability, _) if !stage.knows(ability) => {
            return Err(format!("the party has not learned {name}"));
        }
        Input::Talk(actor)
        | Input::Use(_, Some(Aim::Actor(actor)))
        | Input::Cast(_, Some(Aim::Actor(actor))) => {
            let square = stage
                .actor(actor)
                .ok_or_else(|| format!("{} is not in the scene now", aim.unwrap_or(name)))?
                .position
                .square();
            if is_drawn {
                beside(stage, |own| own == square, input)
            } else {
                Progress::Last(input, None)
            }
        }
        Input::Search(code)
        | Input::Use(_, Some(Aim::Cell(code)))
        | Input::Cast(_, Some(Aim::Cell(code))) => named_area(code, aim.or(Some(name)))
            .map_or(Progress::Last(input, None), |area| beside(stage, |own| area.has(own), input)),
        Input::Touch(code) => named_area(code, Some(name))
            .map_or(Progress::Last(input, None), |area| onto(stage, area, true, door)),
        _ => Progress::Last(input, None),
    })
}

fn leader_square(stage: &Stage) -> Square {
    stage.actor(LEADER).map(|leader| leader.position).unwrap_or_default().square()
}

/// Walks up to something, faces it, and gives an input.
fn beside(stage: &Stage, is_it: impl Fn(Square) -> bool, input: Input) -> Progress {
    let side = |square: Square| {
        Direction::ALL.into_iter().find(|&direction| is_it(square.next(direction)))
    };
    let (here, facing) =
        (leader_square(stage), stage.actor(LEADER).map(|leader| leader.facing.direction()));
    if is_it(here) && side(here).is_none() && matches!(input, Input::Talk(_))
        || facing.is_some_and(|facing| is_it(here.next(facing)))
    {
        return Progress::Last(input, None);
    }
    let walk = || {
        stage
            .way_to(|square| side(square).is_some() && stage.cell(square).code == 0)
            .or_else(|| stage.way_to(|square| side(square).is_some()))
    };
    side(here)
        .map(Input::Face)
        .or_else(|| walk().map(Input::Step))
        .map_or(Progress::Blocked, Progress::Toward)
}

/// Walks onto an area. With `afresh`, a leader who is on it steps off first, so that its events start.
fn onto(stage: &Stage, area: Area, afresh: bool, door: Option<Event>) -> Progress {
    let here = leader_square(stage);
    if area.has(here) && !afresh {
        return Progress::Last(Input::Idle, None);
    }
    let Some(direction) = stage.way_to(|square| area.has(square) != area.has(here)) else {
        return Progress::Blocked;
    };
    if area.has(here) || !stage.landing(here, direction).is_some_and(|square| area.has(square)) {
        return Progress::Toward(Input::Step(direction));
    }
    let push = door.and_then(|door| {
        Some((door.facing.map_or(direction, callsheet_runtime::Facing::direction), door.push? + 1))
    });
    Progress::Last(Input::Step(direction), push)
}
