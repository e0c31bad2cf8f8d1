//! Where the leader can walk.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::{ActorId, Direction, Ground, LEADER, Square, Stage, Trigger};

/// How long a way round is better than stepping on a cell that may start an event.
const DETOUR: u32 = 1 << 12;

impl Stage {
    /// Where a step leads, if the ground allows it.
    pub fn landing(&self, from: Square, direction: Direction) -> Option<Square> {
        let next = from.next(direction);
        let is_upright = matches!(direction, Direction::North | Direction::South);
        let landing = match self.cell(next).ground {
            Ground::Gap => next.next(direction),
            Ground::Ledge(way) if way == direction => next.next(direction),
            Ground::Ladder if !is_upright => return None,
            _ => next,
        };
        self.cell(landing).ground.bears().then_some(landing)
    }

    /// Who keeps `mover` out of a cell.
    pub fn blocker(&self, square: Square, mover: ActorId) -> Option<ActorId> {
        self.actors()
            .find(|(number, actor)| actor.blocks(square) && *number != mover)
            .map(|(number, _)| number)
    }

    /// The first step of the best way to another cell that is a goal. It goes round actors and exits, and
    /// round cells with touch events if it can. A map with no cells has no ways.
    pub fn way_to(&self, is_goal: impl Fn(Square) -> bool) -> Option<Direction> {
        let start = self.actor(LEADER).filter(|_| !self.map.cells.is_empty())?.position.square();
        let has_row = |trigger| self.field().events.iter().any(|event| event.trigger == trigger);
        let mut seen = HashSet::default();
        let mut open = BinaryHeap::from([Reverse((0, start, None))]);
        while let Some(Reverse((cost, square, first))) = open.pop() {
            if first.is_some() && is_goal(square) {
                return first.map(|first: usize| Direction::ALL[first]);
            }
            let code = self.cell(square).code;
            let is_exit = code != 0
                && first.is_some()
                && has_row(Trigger::Exit(code))
                && code != self.cell(start).code;
            if is_exit || !seen.insert(square) {
                continue;
            }
            let cost = cost + if code != 0 && has_row(Trigger::Touch(code)) { DETOUR } else { 1 };
            for (index, direction) in Direction::ALL.into_iter().enumerate() {
                let next = self
                    .landing(square, direction)
                    .filter(|&next| !seen.contains(&next) && self.blocker(next, LEADER).is_none());
                open.extend(next.map(|next| Reverse((cost, next, first.or(Some(index))))));
            }
        }
        None
    }
}
