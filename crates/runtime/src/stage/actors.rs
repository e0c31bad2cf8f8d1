//! Placing and directing actors. An order to one who is absent is ignored.

use crate::job::{Awaited, Job};
use crate::{
    Actor, ActorId, Condition, FIRST_PLACED, Facing, Happening, Placement, Position, Stage, Switch,
    Turning,
};

/// No scene has more, so a wild number cannot take the memory.
const MOST_ACTORS: ActorId = 1 << 16;

impl Stage {
    /// An actor, if it is there.
    pub fn actor(&self, actor: ActorId) -> Option<&Actor> {
        self.state.field.actors.get(actor as usize)?.as_ref()
    }

    /// The same, to change with no happening.
    pub fn actor_mut(&mut self, actor: ActorId) -> Option<&mut Actor> {
        self.state.field.actors.get_mut(actor as usize)?.as_mut()
    }

    /// Everyone who is there.
    pub fn actors(&self) -> impl Iterator<Item = (ActorId, &Actor)> {
        (0..)
            .zip(&self.state.field.actors)
            .filter_map(|(number, slot)| Some((number, slot.as_ref()?)))
    }

    /// Decides each [`Condition::InView`] by whether its row is within the camera's limits.
    pub fn assign_view(&mut self, rows: &mut [Placement]) {
        let (inside, outside) = match self.game.rules.flags.view {
            Some([inside, outside]) => {
                self.mark(inside, false);
                self.mark(outside, true);
                (Condition::Clear(inside), Condition::Clear(outside))
            }
            None => (Condition::Always, Condition::Never),
        };
        for row in rows.iter_mut().filter(|row| row.condition == Condition::InView) {
            row.condition =
                if self.field().camera.limits.touches(row.position) { inside } else { outside };
        }
    }

    /// Creates a table's actors, numbered from after the highest that is there.
    pub fn add_placements(&mut self, rows: &[Placement]) {
        let limits = &self.game.rules.limits;
        let slots = limits.actors.unwrap_or(MOST_ACTORS);
        let is_remembered =
            limits.placement_tables.is_none_or(|most| self.field().placement_tables < most);
        self.state.field.placement_tables += 1;
        let mut next = self.actors().last().map_or(0, |(number, _)| number + 1).max(FIRST_PLACED);
        for row in rows {
            if next >= slots {
                break;
            }
            let number = if row.sprite < FIRST_PLACED { row.sprite } else { next };
            next += u32::from(number == next);
            if self.is_placed(row.condition) {
                self.place(
                    number,
                    &Placement {
                        turning: if is_remembered { row.turning } else { Turning::default() },
                        ..*row
                    },
                );
            }
        }
    }

    fn is_placed(&self, condition: Condition) -> bool {
        let is_hiding = match (&self.game.rules.flags.hiding, condition) {
            (Some(hiding), Condition::Clear(flag)) => {
                (hiding.flags[0]..=hiding.flags[1]).contains(&flag)
                    && self.story().place.scene != hiding.except_in
                    && self.flag(flag.saturating_add(hiding.offset))
            }
            _ => false,
        };
        self.holds(condition) && !is_hiding
    }

    /// Creates one actor, whatever its row's condition. One who is there is moved, except on a return.
    pub fn place(&mut self, actor: ActorId, row: &Placement) {
        if self.actor(actor).is_some() {
            if !self.switch(Switch::Returning) {
                self.put(actor, row.position);
                if let Some(own) = self.actor_mut(actor) {
                    own.facing = row.facing;
                }
            }
        } else if actor < self.game.rules.limits.actors.unwrap_or(MOST_ACTORS) {
            let previous = actor.checked_sub(1).filter(|_| row.shares_graphics);
            let drawn_as =
                previous.and_then(|number| Some(self.actor(number)?.drawn_as.unwrap_or(number)));
            let actors = &mut self.state.field.actors;
            actors.resize(actors.len().max(actor as usize + 1), None);
            actors[actor as usize] = Some(Actor { drawn_as, ..Actor::new(row) });
            self.tell(Happening::Appear {
                actor,
                x: row.position.x.whole(),
                z: row.position.z.whole(),
            });
        }
    }

    /// Removes an actor.
    pub fn remove(&mut self, actor: ActorId) {
        if self.state.field.actors.get_mut(actor as usize).and_then(Option::take).is_some() {
            self.tell(Happening::Remove { actor });
        }
    }

    fn direct(&mut self, actor: ActorId, order: impl FnOnce(&mut Actor) -> Happening) {
        if let Some(happening) = self.actor_mut(actor).map(order) {
            self.tell(happening);
        }
    }

    /// Puts an actor somewhere at once, and makes that its home.
    pub fn put(&mut self, actor: ActorId, position: Position) {
        self.direct(actor, |own| {
            own.halt();
            (own.position, own.home) = (position, position);
            Happening::Put { actor, x: position.x.whole(), z: position.z.whole() }
        });
    }

    /// Sends an actor to a point in a straight line, through whatever is in the way. It does not wait.
    pub fn send(&mut self, actor: ActorId, target: Position) {
        self.direct(actor, |own| {
            own.walk_to(target);
            own.paused = false;
            Happening::Walk { actor, x: target.x.whole(), z: target.z.whole() }
        });
    }

    /// Waits until an actor has arrived.
    pub fn await_arrival(&mut self, actor: ActorId) {
        self.queued.push(Job::Await {
            what: Awaited::Arrival(actor),
            frames: self.game.rules.limits.arrival_frames,
        });
    }

    /// Waits until an actor's routine has ended.
    pub fn await_routine(&mut self, actor: ActorId) {
        self.queued.push(Job::Await {
            what: Awaited::Routine(actor),
            frames: self.game.rules.limits.routine_frames,
        });
    }

    /// Turns an actor to another at once.
    pub fn face(&mut self, actor: ActorId, other: ActorId) {
        let Some(point) = self.actor(other).map(|other| other.position) else { return };
        self.direct(actor, |own| {
            own.face(point);
            Happening::Face { actor, facing: own.facing }
        });
    }

    /// Turns an actor gradually.
    pub fn turn(&mut self, actor: ActorId, facing: Facing) {
        self.direct(actor, |own| {
            (own.turning_to, own.paused) = (Some(facing), false);
            Happening::Face { actor, facing }
        });
    }

    /// Starts an animation.
    pub fn animate(&mut self, actor: ActorId, animation: u32) {
        self.direct(actor, |own| {
            own.animation = animation;
            Happening::Animate { actor, animation }
        });
    }

    /// Shows an emote above an actor, for a second.
    pub fn emote(&mut self, actor: ActorId, emote: u32) {
        let until = self.frame() + 60;
        self.direct(actor, |own| {
            own.emote = Some((emote, until));
            Happening::Emote { actor, emote }
        });
    }
}
