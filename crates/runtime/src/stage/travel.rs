//! Leaving a scene. An exit or a battle happens only once the function that asks for it has returned.

use crate::job::Job;
use crate::state::Pose;
use crate::{Battle, Happening, Leaving, Prompt, Stage};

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

    /// Where everyone stands, to be put back on a return.
    pub(crate) fn poses(&self) -> Vec<Pose> {
        let poses = self.actors().map(|(actor, own)| Pose {
            actor,
            position: own.position,
            facing: own.facing,
        });
        poses.take(self.game.rules.limits.restored_actors.unwrap_or(usize::MAX)).collect()
    }
}
