//! Leaving a scene. An exit or a battle happens only once the function that asks for it has returned.

use crate::job::Job;
use crate::state::{Kept, Pose};
use crate::{Actor, ActorId, Battle, Behaviour, Happening, LEADER, Leaving, Prompt, Stage};

impl Stage {
    /// Asks to leave.
    pub fn leave(&mut self, leaving: Leaving) {
        self.state.field.requests.exit = Some(leaving);
    }

    /// Asks for a battle.
    pub fn fight(&mut self, battle: Battle) {
        self.state.field.requests.battle = Some(battle);
    }

    /// Makes this scene's entrance the place where the party wakes after a defeat.
    pub fn sanctum(&mut self) {
        self.state.story.sanctum = self.story().place;
        self.tell(Happening::Sanctum);
    }

    /// Ends the game.
    pub fn finish(&mut self, ending: u32) {
        self.queued.extend([
            Job::Tell(Happening::Ending { ending }),
            Job::Prompt(Prompt::Over(Some(ending))),
        ]);
    }

    /// What a return puts back. A save leaves out whoever is still at home, whom the author may yet move.
    pub(crate) fn kept(&self, is_saved: bool) -> Kept {
        let rules = &self.game.rules;
        let is_kept = |(number, actor): &(ActorId, &Actor)| match actor.behaviour {
            // A routine starts again, so its actor must too.
            Behaviour::Routine(_) => rules.quirks.routines_keep_position,
            Behaviour::Wander(_) => !is_saved || actor.home != actor.placed,
            _ => !is_saved || *number == LEADER || actor.position != actor.placed,
        };
        let actors =
            self.actors().take(rules.limits.restored_actors.unwrap_or(usize::MAX)).filter(is_kept);
        let poses = actors.map(|(actor, own)| Pose {
            actor,
            position: own.position,
            facing: own.facing,
            home: own.home,
        });
        Kept { poses: poses.collect(), lasting: self.field().lasting, is_saved }
    }
}
