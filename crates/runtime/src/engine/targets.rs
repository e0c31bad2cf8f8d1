//! What the leader is facing.

use crate::{Ability, Actor, ActorId, Aim, CELL, Cell, Facing, LEADER, Presence, Stage};

/// Closer than this, in pixels, it does not matter which way the leader faces.
const CLOSE: f64 = 11.0;

impl Stage {
    /// The cell 16 pixels ahead of the leader.
    pub fn cell_ahead(&self) -> Option<Cell> {
        let leader = self.actor(LEADER)?;
        Some(self.cell(leader.position.toward(leader.facing.direction(), CELL).square()))
    }

    /// The actor whom the button would reach.
    pub fn nearest_actor(&self) -> Option<ActorId> {
        let leader = self.actor(LEADER)?;
        self.nearest(leader.facing, |actor, distance, angle| {
            distance < 32.0
                && leader.position.height_to(actor.position) < 48.0
                && (distance <= CLOSE || angle <= 0x2FFF)
        })
    }

    /// The actor whom an ability would reach.
    pub fn target_of(&self, ability: &Ability) -> Option<ActorId> {
        let leader = self.actor(LEADER)?;
        self.nearest(leader.facing.direction().facing(), |actor, distance, angle| {
            let level = crate::Position { y: leader.position.y, ..actor.position };
            let distance = distance.min(leader.position.distance_to(level));
            let cone = ability.cone.unwrap_or(if distance > 19.0 { 0x1000 } else { 0x1800 });
            distance <= ability.reach.into()
                && leader.position.height_to(actor.position) <= ability.height.into()
                && (distance <= CLOSE || angle <= cone)
        })
    }

    /// `is_reached` is given each actor's distance, and its angle from `facing`.
    fn nearest(
        &self,
        facing: Facing,
        is_reached: impl Fn(&Actor, f64, u16) -> bool,
    ) -> Option<ActorId> {
        let from = self.actor(LEADER)?.position;
        let reached = self
            .actors()
            .filter(|(number, actor)| *number != LEADER && actor.presence != Presence::Mute)
            .filter_map(|(number, actor)| {
                let scale = if actor.presence == Presence::Large { 10.0 / 13.0 } else { 1.0 };
                let distance = from.distance_to(actor.position) * scale;
                let angle =
                    from.bearing_to(actor.position).map_or(0, |bearing| facing.angle_to(bearing));
                is_reached(actor, distance, angle).then_some((number, distance))
            });
        reached.min_by(|(_, one), (_, other)| one.total_cmp(other)).map(|(number, _)| number)
    }

    /// Everything that a row may be aimed at: what was given, or else what is ahead.
    pub(super) fn aims(&self, given: Option<Aim>, actor: Option<ActorId>) -> [Option<Aim>; 3] {
        let cell = self.cell_ahead().map(|cell| cell.code).filter(|&code| code != 0);
        match given {
            Some(aim) => [Some(aim), None, Some(Aim::Anything)],
            None => [actor.map(Aim::Actor), cell.map(Aim::Cell), Some(Aim::Anything)],
        }
    }
}
