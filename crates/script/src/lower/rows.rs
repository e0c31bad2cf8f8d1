//! Entrances, exits, regions and actors.

use callsheet_runtime::{
    Behaviour, Condition, Direction, Doorway, Event, FIRST_PLACED, Facing, Kind, Placement,
    Presence, Response, Trigger, Turning,
};

use super::declare::PERSON;
use super::gather::Line;
use super::{Lowering, SPOT};
use crate::Type;
use crate::ir::{Access, ActorRow, EntranceRow, Expr, Guard};
use crate::syntax::ast::{self, Declaration, Item, Keyword};

/// Both of two conditions, either of which may be absent.
pub(super) fn both(first: Option<Expr>, second: Option<Expr>) -> Option<Expr> {
    first.into_iter().chain(second).reduce(|first, second| Expr::And([first, second].into()))
}

impl Lowering<'_, '_> {
    pub(super) fn rows(&mut self, lines: &[Line]) {
        let (mut setup, mut doors) = (Vec::new(), Vec::new());
        for line in lines {
            let Item::Declaration(own) = line.item else { continue };
            self.here.is_in_part = line.is_in_part;
            self.begin(&self.diagnostics.files[own.span.file].text[own.span.start..own.span.end]);
            let asked = line.conditions.iter().fold(None, |all, &(condition, holds)| {
                let condition = self.typed(condition, Type::Condition);
                both(
                    all,
                    condition.map(
                        |condition| if holds { condition } else { Expr::Not(condition.into()) },
                    ),
                )
            });
            let live = own.guard.as_ref().and_then(|guard| self.typed(guard, Type::Condition));
            let guard = Guard { span: own.span, asked, live };
            let at_once =
                |guard: Guard| Guard { asked: both(guard.asked, guard.live), live: None, ..guard };
            match own.keyword {
                Keyword::Entrance => drop(self.entrance(own, at_once(guard))),
                Keyword::Exit | Keyword::Region => doors.extend(self.exit(own, at_once(guard))),
                Keyword::Actor => drop(self.actor(own, at_once(guard))),
                _ if own.response.is_some() => {
                    for (guard, owner) in self.for_each_scene(own, guard) {
                        match own.keyword {
                            Keyword::OnEnter => {
                                setup.push(self.on_enter(own, at_once(guard), &owner));
                            }
                            _ => drop(self.event(own, guard, &owner)),
                        }
                    }
                }
                _ => {}
            }
        }
        self.module().tables.entrances.extend(doors);
        self.setup(setup);
    }

    /// Where a row is: at the spot that it names, or else at the one of its own name.
    fn whereabouts(&mut self, own: &Declaration) -> Option<i32> {
        match own.value("at") {
            Some(at) => self.constant(at, SPOT),
            None => self.spot(&own.name).map(u32::cast_signed),
        }
    }

    pub(super) fn facing(&mut self, own: &Declaration) -> Option<Facing> {
        self.clause(own, "facing", Type::Facing)?.try_into().ok().map(Facing)
    }

    fn entrance(&mut self, own: &Declaration, guard: Guard) -> Option<()> {
        let (number, spot) = (self.find(Kind::Entrance, &own.name.text)?.1, self.whereabouts(own)?);
        let row = EntranceRow {
            number,
            spot,
            facing: self.facing(own),
            camera: self.clause(own, "camera", SPOT).map(u32::cast_signed),
        };
        self.module().tables.entrances.push((guard, row));
        Some(())
    }

    /// Returns the entrance that an exit's spot also is, for the way back.
    fn exit(&mut self, own: &Declaration, guard: Guard) -> Option<(Guard, EntranceRow)> {
        let to = own
            .value("to")
            .or_else(|| self.wrong(own.span, "this leads nowhere", "add `to Scene.Entrance`"))?;
        let (number, place) = (self.find(Kind::Exit, &own.name.text)?.1, self.place(to));
        let unguarded = Guard { span: own.span, ..Guard::default() };
        if own.keyword == Keyword::Region {
            let spot = self.whereabouts(own)?;
            self.module().tables.regions.push((guard.clone(), (spot, number)));
        }
        // Several exits may share a spot, and the first that is open is taken.
        let door =
            Guard { live: guard.asked.clone().filter(|_| own.has("at")), ..unguarded.clone() };
        self.module().tables.exits.extend(place.map(|place| (guard, (number, place))));
        if own.keyword == Keyword::Region || own.has("scripted") {
            return None;
        }

        let at = own.value("at").map_or(Some(own.name.clone()), ast::Expr::as_name);
        let at = at.or_else(|| {
            self.wrong(own.span, "an exit's place must have a name", "declare a `spot` there")
        })?;
        let doorway = own.choice(&[
            ("silent", Doorway::Silent),
            ("stairs_up", Doorway::StairsUp),
            ("stairs_down", Doorway::StairsDown),
        ]);
        let event = Event::new(
            Trigger::Exit(self.code(&at)?),
            Response::Exit(number, doorway.unwrap_or_default()),
        );
        let event = Event { facing: self.facing(own), push: self.push(own), ..event };
        let events = &mut self.module().tables.events;
        if !events.iter().any(|(guard, earlier)| *earlier == event && guard.live.is_none()) {
            events.push((door, event));
        }
        let (number, spot) = (
            self.find(Kind::Entrance, &own.name.text)?.1,
            self.find(Kind::Spot, &at.text)?.1.cast_signed(),
        );
        Some((unguarded, EntranceRow { number, spot, facing: None, camera: None }))
    }

    pub(super) fn push(&mut self, own: &Declaration) -> Option<u32> {
        const USUAL_FRAMES: u32 = 12;
        own.has("push").then(|| self.amount(own, "push").unwrap_or(USUAL_FRAMES))
    }

    fn actor(&mut self, own: &Declaration, guard: Guard) -> Option<()> {
        let is_with_leader = own.has("follows") && !own.has("at");
        let (actor, spot) = (
            self.find(Kind::Actor, &own.name.text)?.1,
            if is_with_leader { Some(None) } else { self.whereabouts(own).map(Some) },
        );
        let sprite = match own.value("sprite") {
            _ if actor < FIRST_PLACED => self.resolve(Kind::Actor, &own.name, Access::Used)?,
            Some(sprite) => self.constant(sprite, Type::Named(Kind::Sprite))?.cast_unsigned(),
            None => self.find(Kind::Sprite, &own.name.text).or(self.find(Kind::Sprite, PERSON))?.1,
        };
        if actor >= FIRST_PLACED && sprite < FIRST_PLACED {
            return self.wrong(
                own.span,
                "a character's sprite is the character's alone",
                "name the actor after the character",
            );
        }
        let wanders = Behaviour::Wander(self.amount(own, "wander").unwrap_or(16));
        let routine = self.clause(own, "does", Type::Named(Kind::Routine)).map(Behaviour::Routine);
        let behaviour = own.choice(&[
            ("wander", wanders),
            ("follows", Behaviour::Follow),
            ("watches", Behaviour::Watch),
            ("scenery", Behaviour::Scenery),
        ]);
        let turning = own.choice(&[
            ("turns_back", Turning::TurnBack),
            ("never_turns", Turning::Stay),
            ("keeps_watching", Turning::Watch),
        ]);
        let placement = Placement {
            sprite,
            condition: own
                .choice(&[("later", Condition::Never), ("in_view", Condition::InView)])
                .unwrap_or_default(),
            behaviour: routine.or(behaviour).unwrap_or_default(),
            facing: self.facing(own).unwrap_or(Direction::South.facing()),
            turning: turning.unwrap_or_default(),
            presence: own
                .choice(&[
                    ("large", Presence::Large),
                    ("mute", Presence::Mute),
                    ("scenery", Presence::Passable),
                ])
                .unwrap_or_default(),
            update: self.clause(own, "update", Type::Named(Kind::Procedure)),
            ..Placement::default()
        };
        let row = ActorRow { actor, spot: spot?, placement };
        self.module().tables.actors.push((guard, row));
        Some(())
    }
}
