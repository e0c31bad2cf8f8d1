//! What actors and the camera do by themselves each frame.

use crate::state::draw;
use crate::{
    Actor, ActorId, Behaviour, CELL, Direction, Engine, FlagId, Ground, Happening, LEADER, Move,
    Result, Stage,
};

impl Engine {
    pub(super) fn move_everyone(&mut self) -> Result<()> {
        let frame = self.stage.frame();
        self.stage.state.field.is_steered = false;
        // A hook may add actors, so the count is read afresh.
        let mut number = 0;
        while let Some(slot) = self.stage.state.field.actors.get_mut(number as usize) {
            if let Some(actor) = slot {
                actor.emote.take_if(|(_, until)| frame >= *until);
                let is_on_its_way = actor.target.is_some() && actor.mind.awaits_arrival;
                let only_moves = actor.update.is_none()
                    && (is_on_its_way || actor.behaviour == Behaviour::Stand);
                match (actor.paused, only_moves) {
                    (true, _) => {}
                    (false, true) => actor.advance(),
                    (false, false) => self.think(number)?,
                }
            }
            number += 1;
        }

        let stage = &mut self.stage;
        if let Some(lasting) = &mut stage.state.field.lasting {
            lasting.frames_left = lasting.frames_left.saturating_sub(1);
        }
        let followed = stage
            .field()
            .camera
            .follows
            .and_then(|actor| stage.actor(actor))
            .map(|actor| actor.position);
        let camera = &mut stage.state.field.camera;
        camera.position = camera
            .target
            .map(|target| camera.position.advanced(target, camera.speed))
            .or(followed)
            .unwrap_or(camera.position);
        camera.target.take_if(|target| *target == camera.position);
        Ok(())
    }

    /// One actor's frame: its behaviour, its movement, and then its hook.
    fn think(&mut self, number: ActorId) -> Result<()> {
        let Some(actor) = self.stage.actor_mut(number) else { return Ok(()) };
        let is_still = actor.target.is_none();
        actor.mind.awaits_arrival &= !is_still;
        if actor.mind.delay > 0 {
            actor.mind.delay -=
                u32::from(is_still || !matches!(actor.behaviour, Behaviour::Wander(_)));
        } else {
            match actor.behaviour {
                Behaviour::Wander(radius) if is_still => {
                    self.stage.wander(number, Some(radius), true);
                }
                Behaviour::Stand | Behaviour::Scenery | Behaviour::Wander(_) => {}
                Behaviour::Follow => self.stage.trail_linked(number),
                Behaviour::Watch => {
                    let leader = self.stage.actor(LEADER).map(|leader| leader.position);
                    if let Some((point, own)) = leader.zip(self.stage.actor_mut(number)) {
                        own.face(point);
                    }
                }
                Behaviour::Routine(_) => while self.take_move(number)? {},
            }
        }
        let hook = self.stage.actor_mut(number).and_then(|actor| {
            actor.advance();
            actor.update
        });
        hook.map_or(Ok(()), |hook| self.call_through(hook, number).map(drop))
    }

    /// Takes one step of an actor's routine, and says whether the next may follow in this frame.
    fn take_move(&mut self, number: ActorId) -> Result<bool> {
        let Some(&before @ Actor { behaviour: Behaviour::Routine(routine), .. }) =
            self.stage.actor(number)
        else {
            return Ok(false);
        };
        let (step, next) = self
            .resident
            .module
            .routine(routine, before.mind.cursor, &self.stage)
            .unwrap_or((Move::End, 0));
        self.stage
            .spend(10)
            .map_err(|_| format!("the routine of actor {number} loops without waiting"))?;
        let is_held = if let Move::Call(function) = step {
            self.call_through(function, number)? != 0
        } else {
            false
        };
        let stage = &mut self.stage;
        let linked = stage.actor(before.linked).map(|linked| linked.position);
        // The function may have given the actor something else to do.
        let Some(actor) =
            stage.actor_mut(number).filter(|own| !is_held && own.behaviour == before.behaviour)
        else {
            return Ok(false);
        };
        actor.mind.awaits_arrival = step == Move::AwaitArrival && actor.target.is_some();
        if actor.mind.awaits_arrival {
            return Ok(false);
        }
        actor.mind.cursor = next;
        match step {
            Move::AwaitArrival | Move::Call(_) | Move::Pass => {}
            Move::Steer | Move::ReadButtons => stage.obey_player(number, step),
            Move::Wait(frames) => {
                actor.mind.delay = frames.saturating_sub(1);
                return Ok(frames == 0);
            }
            Move::Put(position) => stage.put(number, position),
            Move::WalkTo(target) => actor.walk_to(target),
            Move::WalkBy(offset) => actor.walk_to(actor.position.plus(offset)),
            Move::FaceLinked => {
                if let Some(point) = linked {
                    actor.face(point);
                }
            }
            Move::GoToLinked => {
                if let Some(point) = linked {
                    actor.walk_to(point);
                }
            }
            Move::ApproachLinked => stage.approach_linked(number),
            Move::Wander(radius) => {
                stage.wander(number, radius, false);
                return Ok(false);
            }
            Move::TakeCamera => stage.follow(number),
            Move::Repeat { times, cursor } if actor.mind.laps + 1 < times => {
                (actor.mind.laps, actor.mind.cursor) = (actor.mind.laps + 1, cursor);
            }
            Move::Repeat { .. } => actor.mind.laps = 0,
            Move::Jump(cursor) => actor.mind.cursor = cursor,
            Move::JumpIf(wanted, cursor) => {
                actor.mind.cursor = if actor.mind.test == wanted { cursor } else { next }
            }
            Move::TestFlag(flag) => stage.test_flag(number, flag, |is_set| is_set),
            Move::SetFlag(flag, value) => stage.test_flag(number, flag, |_| value),
            Move::FlipFlag(flag) => stage.test_flag(number, flag, |is_set| !is_set),
            Move::Set(attribute, value) => attribute.set(actor, value),
            Move::Add(attribute, value) => {
                attribute.set(actor, attribute.of(actor).wrapping_add(value));
            }
            Move::Compare(attribute, value) => actor.mind.test = attribute.of(actor) == value,
            Move::Sound(sound) => stage.tell(Happening::Sound { sound }),
            Move::Show(is_shown) => actor.hidden = !is_shown,
            Move::Remove => stage.remove(number),
            Move::End => actor.behave(Behaviour::Stand),
        }
        Ok(true)
    }
}

impl Stage {
    /// Makes a flag's value an actor's test, and then changes it.
    fn test_flag(&mut self, number: ActorId, flag: FlagId, change: impl FnOnce(bool) -> bool) {
        let is_set = self.flag(flag);
        if let Some(actor) = self.actor_mut(number) {
            actor.mind.test = is_set;
        }
        self.set_flag(flag, change(is_set));
    }

    /// Sets off one step at random, if that is onto plain ground where nobody is.
    fn wander(&mut self, number: ActorId, radius: Option<u16>, rests: bool) {
        let whim = draw(&mut self.state.field.whim) >> 8;
        let Some(actor) = self.actor(number) else { return };
        let direction = Direction::ALL[whim as usize >> 6];
        let target =
            actor.position.toward(direction, radius.map_or(CELL, |radius| CELL.min(radius.into())));
        let cell = self.cell(target.square());
        let is_free = matches!(cell.ground, Ground::Open | Ground::Wild)
            && cell.code == 0
            && radius.is_none_or(|radius| actor.home.distance_to(target) <= radius.into())
            && self.blocker(target.square(), number).is_none();
        let Some(actor) = self.actor_mut(number) else { return };
        if is_free {
            (actor.target, actor.facing, actor.animation) =
                (Some(target), direction.facing(), Actor::WALK);
        }
        actor.mind.awaits_arrival = rests;
        actor.mind.delay = if rests { 20 + (whim & 63) } else { 0 };
    }

    /// Takes each cell that the linked actor leaves, and so cuts no corners.
    fn trail_linked(&mut self, number: ActorId) {
        let Some((&own, &linked)) =
            self.actor(number).and_then(|own| Some((own, self.actor(own.linked)?)))
        else {
            return;
        };
        let square = linked.position.square();
        let is_leaving = linked.target.is_some_and(|target| target.square() != square);
        if let Some(actor) = self.actor_mut(number).filter(|_| is_leaving) {
            (actor.speed, actor.acceleration) =
                (own.speed.max(linked.speed), own.acceleration.max(linked.acceleration));
            actor.walk_to(square.centre());
        } else if own.target.is_none()
            && own.position.distance_to(linked.position) > f64::from(2 * CELL)
        {
            self.approach_linked(number);
        }
    }

    fn approach_linked(&mut self, number: ActorId) {
        let linked = self
            .actor(number)
            .and_then(|actor| self.actor(actor.linked))
            .map(|linked| linked.position);
        if let Some((point, actor)) = linked.zip(self.actor_mut(number))
            && actor.position.distance_to(point) > CELL.into()
        {
            actor.walk_to(point.advanced(actor.position, crate::Fixed::pixels(CELL)));
        }
    }
}
