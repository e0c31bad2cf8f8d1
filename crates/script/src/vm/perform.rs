//! Each command, as the engine's services.

use std::sync::Arc;

use callsheet_runtime::{
    Actor, Argument, Battle, Behaviour, Cell, FIRST_PLACED, Facing, Fixed, Happening, Kind,
    Leaving, Offer, Place, Placement, Position, Result, SceneModule, Spot, Stage, Story, Switch,
    Task,
};

use super::{Bytecode, spot, starting_point};
use crate::Command;

/// No shop has more, so a loop cannot pile them up.
const MOST_OFFERS: usize = 256;

fn needed_spot(stage: &Stage, number: i32) -> Result<Spot> {
    spot(stage, number).ok_or_else(|| {
        let scene = stage.story().place.scene;
        let [scene, spot] = [(Kind::Scene, scene), (Kind::Spot, number.cast_unsigned())]
            .map(|(kind, number)| stage.game().label(kind, number, scene));
        format!("the map of {scene} has no object {spot}").into()
    })
}

pub(super) fn at_least(least: i32, value: i32, what: &str) -> Result<i32> {
    if value < least {
        Err(format!("{what} is {value}, and must be at least {least}").into())
    } else {
        Ok(value)
    }
}

fn change(stage: &mut Stage, actor: u32, change: impl FnOnce(&mut Actor)) {
    stage.actor_mut(actor).map(change);
}

impl Bytecode {
    /// Carries a command out, and returns its result, or 0. `given` starts with its arguments.
    pub(super) fn perform(
        &self,
        command: Command,
        given: &[i32],
        stage: &mut Stage,
    ) -> Result<i32> {
        let arguments = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
        if let Some(result) = ask(command, arguments, stage)? {
            return Ok(result);
        }
        let [first, second, _] = arguments.map(i32::cast_unsigned);

        let place = Place { scene: first, entrance: second };
        match command {
            Command::Begin => stage.begin(),
            Command::End => stage.end(),
            Command::Log => stage.tell(Happening::Log { value: arguments[0] }),

            Command::Say | Command::Ask | Command::AskAndReply => speak(command, given, stage),
            Command::Cue => stage.field_mut().message = first,
            Command::Skip => {
                stage.field_mut().message = stage
                    .field()
                    .message
                    .checked_add_signed(arguments[0])
                    .ok_or("this skips past the first or last message")?;
            }

            Command::Camera => stage.follow(first),
            Command::Pan => {
                stage.field_mut().camera.speed =
                    Fixed::hundredths(at_least(1, arguments[1], "the speed")?);
                stage.pan(needed_spot(stage, arguments[0])?.position);
                stage.await_camera();
            }
            Command::FadeOut | Command::FadeIn => {
                stage.field_mut().fade.frames =
                    at_least(0, arguments[0], "the fade")?.cast_unsigned();
                stage.fade(command == Command::FadeIn);
                stage.await_fade();
            }
            Command::Sound => stage.tell(Happening::Sound { sound: first }),
            Command::Music => stage.play_music(first),
            Command::Paint => paint(stage, needed_spot(stage, arguments[0])?, second)?,

            Command::Earn if stage.add_coins(at_least(0, arguments[0], "the sum")?) => {}
            Command::Earn => return Err("the coins do not fit in 32 bits".into()),
            Command::SetPower if (0..=Story::FULL_POWER).contains(&arguments[0]) => {
                stage.set_power(arguments[0]);
            }
            Command::SetPower => {
                return Err(format!(
                    "the power would be {}, outside its range 0..{}",
                    arguments[0],
                    Story::FULL_POWER
                )
                .into());
            }
            Command::Charge if stage.add_coins(-at_least(0, arguments[0], "the sum")?) => {}
            Command::Charge => {
                return Err(format!(
                    "the party has too few coins to pay {0}; write `if pay {0} {{ … }}`",
                    arguments[0]
                )
                .into());
            }
            Command::Join | Command::Dismiss if first >= FIRST_PLACED => {
                return Err("only a `character` can be in the party".into());
            }
            Command::Learn => stage.learn(first),
            Command::Join | Command::Dismiss => stage.set_in_party(first, command == Command::Join),
            Command::Offer | Command::Bid => {
                let offer = Offer {
                    item: first,
                    price: at_least(0, arguments[1], "the price")?,
                    wanted: command == Command::Bid,
                };
                if stage.field().offers.len() == MOST_OFFERS {
                    return Err(format!("a shop may have at most {MOST_OFFERS} offers").into());
                }
                stage.field_mut().offers.push(offer);
            }
            Command::Shop => stage.shop(first),
            Command::Inn => stage.inn(at_least(0, arguments[0], "the price")?),
            Command::Battle => stage.fight(Battle {
                battle: first,
                flag: (arguments[1] >= 0).then_some(second),
                ..Battle::default()
            }),
            Command::AfterVictory => stage.story_mut().after_victory = Some(place),
            Command::AfterDefeat => stage.story_mut().after_defeat = Some(place),
            Command::Sanctum => stage.sanctum(),

            Command::Leave => stage.leave(Leaving::By(first)),
            Command::Goto => stage.leave(Leaving::For(place)),
            Command::Finish => stage.finish(first),
            Command::NoRetreat => stage.set_switch(Switch::NoRetreat, true),
            Command::Raise => stage.raise(first),
            Command::Refresh => stage.field_mut().events = Arc::new(self.events(stage)?),
            Command::Nothing | Command::Something => {
                stage.set_switch(Switch::NothingHappens, command == Command::Nothing);
            }
            Command::UseUp => stage.set_switch(Switch::UseUp, true),
            Command::Stop => stage.remove_task(first),
            Command::Suspend | Command::Resume => {
                _ = stage.task_mut(first).map(|task| task.suspended = command == Command::Suspend);
            }
            _ => self.direct(command, arguments, stage)?,
        }
        Ok(0)
    }

    /// The commands that give an actor an order.
    fn direct(
        &self,
        command: Command,
        [actor, value, extra]: [i32; 3],
        stage: &mut Stage,
    ) -> Result<()> {
        let (actor, other) = (actor.cast_unsigned(), value.cast_unsigned());
        match command {
            Command::Walk | Command::Send => stage.send(actor, needed_spot(stage, value)?.position),
            Command::WalkBy => stage.send(
                actor,
                stage
                    .actor(actor)
                    .map(|own| own.position)
                    .unwrap_or_default()
                    .plus(Position::pixels(value, extra)),
            ),
            Command::Put => stage.put(actor, needed_spot(stage, value)?.position),
            Command::Appear => {
                stage.spend(self.tables.actors.len().try_into().unwrap_or(u32::MAX))?;
                let mut rows = self.tables.actors.iter().filter(|(_, row)| row.actor == actor);
                let row = rows.find_map(|(_, row)| {
                    Some(Placement { position: starting_point(stage, row)?, ..row.placement })
                });
                stage.place(actor, &row.ok_or("this scene has no row for that actor")?);
            }
            Command::Remove => stage.remove(actor),
            Command::Speed => {
                let (speed, gain) =
                    (at_least(1, value, "the speed")?, at_least(0, extra, "the gain")?);
                change(stage, actor, |own| {
                    (own.speed, own.acceleration) = (
                        Fixed::hundredths(speed),
                        Fixed::hundredths(if gain == 0 { speed } else { gain }),
                    );
                });
            }
            Command::Face => stage.face(actor, other),
            Command::Turn => stage.turn(actor, Facing(value.try_into().unwrap_or_default())),
            Command::Animate => stage.animate(actor, other),
            Command::Emote => stage.emote(actor, other),
            Command::Show | Command::Hide => {
                change(stage, actor, |own| own.hidden = command == Command::Hide);
            }
            Command::Stand => change(stage, actor, |own| {
                own.halt();
                own.behave(Behaviour::Stand);
            }),
            Command::Wander => {
                let radius = at_least(1, value, "the distance")?.try_into().unwrap_or(u16::MAX);
                change(stage, actor, |own| own.behave(Behaviour::Wander(radius)));
            }
            Command::Follow => change(stage, actor, |own| {
                own.linked = other;
                own.behave(Behaviour::Follow);
            }),
            Command::Watch => change(stage, actor, |own| own.behave(Behaviour::Watch)),
            Command::Perform => change(stage, actor, |own| {
                own.paused = false;
                own.behave(Behaviour::Routine(other));
            }),
            Command::AwaitRoutine => stage.await_routine(actor),
            Command::Hook | Command::Unhook => {
                change(stage, actor, |own| {
                    own.update = (command == Command::Hook).then_some(other);
                });
            }
            _ => {}
        }
        if matches!(command, Command::Walk | Command::WalkBy | Command::Await) {
            stage.await_arrival(actor);
        }
        Ok(())
    }
}

/// The commands whose result is known at once. `None` for the others.
fn ask(
    command: Command,
    [value, second, third]: [i32; 3],
    stage: &mut Stage,
) -> Result<Option<i32>> {
    let first = value.cast_unsigned();
    let of_actor = |read: fn(&Actor) -> i32| stage.actor(first).map_or(0, read);
    Ok(Some(match command {
        Command::Random if value > 0x1_0000 => {
            return Err(format!("the bound is {value}, and may be at most 65536").into());
        }
        Command::Random => ((stage.random() * at_least(1, value, "the bound")?.cast_unsigned())
            >> 16)
            .cast_signed(),
        Command::Speaker => stage.field().speaker.map_or(-1, u32::cast_signed),
        Command::Present => stage.actor(first).is_some().into(),
        Command::At => {
            let (area, square) = (
                needed_spot(stage, second)?.area,
                stage.actor(first).map(|own| own.position.square()),
            );
            square.is_some_and(|square| area.has(square)).into()
        }
        Command::X => of_actor(|own| own.position.x.whole()),
        Command::Z => of_actor(|own| own.position.z.whole()),
        Command::FacingOf => of_actor(|own| own.facing.direction().facing().0.into()),
        Command::Give => stage.give(first).is_some().into(),
        Command::Take => stage.take(first).into(),
        Command::Has => (stage.count(first) > 0).into(),
        Command::Count => stage.count(first).try_into().unwrap_or(i32::MAX),
        Command::Pay => stage.add_coins(-at_least(0, value, "the sum")?).into(),
        Command::Coins => stage.story().coins,
        Command::Power => stage.story().power,
        Command::Knows => stage.knows(first).into(),
        Command::InParty => stage.is_in_party(first).into(),
        Command::Here => stage.story().place.scene.cast_signed(),
        Command::Entered => (stage.story().place.entrance == first).into(),
        Command::Returning => stage.switch(Switch::Returning).into(),
        Command::Start => stage
            .add_task(Task {
                in_menus: third != 0,
                ..Task::new(first, at_least(0, second, "the priority")?.cast_unsigned())
            })
            .into(),
        _ => return Ok(None),
    }))
}

fn speak(command: Command, given: &[i32], stage: &mut Stage) {
    let &[speaker, message, kinds, ref values @ ..] = given else { return };
    let (speaker, field) = (u32::try_from(speaker).ok(), stage.field_mut());
    field.message = u32::try_from(message).unwrap_or(field.message);
    let argument = |(bit, &value): (u32, &i32)| {
        if kinds >> bit & 1 == 1 {
            Argument::Item(value.cast_unsigned())
        } else {
            Argument::Number(value)
        }
    };
    field.arguments = (0..kinds.checked_ilog2().unwrap_or(0)).zip(values).map(argument).collect();
    match command {
        Command::Say => stage.say(speaker),
        Command::AskAndReply => stage.ask_and_reply(speaker),
        _ => {
            stage.open_message(speaker);
            stage.choose();
        }
    }
}

fn paint(stage: &mut Stage, spot: Spot, tile: u32) -> Result<()> {
    let name = stage.game().label(Kind::Tile, tile, 0);
    let found = (0..)
        .zip(&stage.map().tiles)
        .find(|(_, own)| own.name == name)
        .map(|(tile, own)| (tile, own.ground));
    let (tile, ground) = found.ok_or_else(|| format!("this map's tilesets have no tile {name}"))?;
    for square in spot.area.within(stage.map().area()).squares() {
        stage.spend(1)?;
        stage.set_cell(square, Cell { tile, ground, ..stage.cell(square) });
    }
    Ok(())
}
