//! Using an ability on the field.

use std::sync::Arc;

use crate::job::Job;
use crate::state::Lasting;
use crate::{
    ActorId, Aim, Effect, Engine, Event, Happening, LEADER, Leaving, Phase, Result, Stock, Switch,
    Trigger,
};

impl Engine {
    fn phase_row(
        &mut self,
        ability: u32,
        phase: Phase,
        aims: [Option<Aim>; 3],
    ) -> Result<Option<Event>> {
        let game = Arc::clone(&self.stage.game);
        let kind = |ability| game.abilities.get(&ability).map(|own| own.kind);
        self.first_row(|event| {
            matches!(event.trigger, Trigger::Ability(own, at, aim) if at == phase && kind(own) == kind(ability) && aims.contains(&Some(aim)))
        })
    }

    fn respond_to_cast(&mut self, event: Option<Event>, actor: Option<ActorId>) -> Result<()> {
        event.map_or(Ok(()), |event| self.respond(&event, [LEADER, actor.unwrap_or(u32::MAX), 0]))
    }

    pub(super) fn cast(&mut self, number: u32, aim: Option<Aim>) -> Result<()> {
        let stage = &mut self.stage;
        let Some(&ability) = stage.game.abilities.get(&number).filter(|_| stage.knows(number))
        else {
            return Ok(());
        };
        let retreats = ability.effect == Effect::Retreat && !stage.switch(Switch::NoRetreat);
        if retreats && stage.game.rules.quirks.retreat_before_cost {
            stage.state.story.place = stage.story().retreat;
        }
        if stage.story().power < ability.cost {
            stage.say_stock(Stock::NoPower, None);
            return Ok(());
        }
        stage.set_power(stage.story().power.saturating_sub(ability.cost));
        if stage.field().lasting.is_some() && ability.lasts.is_some() {
            self.expire()?;
        }

        let aims = self.stage.aims(aim, self.stage.target_of(&ability));
        let actor = aims
            .iter()
            .find_map(|aim| if let Some(Aim::Actor(actor)) = aim { Some(*actor) } else { None });
        // All three rows are chosen before any of them runs.
        let before = self.phase_row(number, Phase::Before, aims)?;
        let during = self.phase_row(number, Phase::During, aims)?;
        let after = self.phase_row(number, Phase::After, aims)?;
        let acts = retreats
            || ability.lasts.is_some()
            || ability.effect == Effect::Halt && actor.is_some();
        self.stage
            .set_switch(Switch::NothingHappens, !acts && before.or(during).or(after).is_none());
        self.respond_to_cast(before, actor)?;
        if after.is_none_or(|event| !event.quiet) {
            self.stage.queued.push(Job::TakeEffect { ability: number, actor });
            self.respond_to_cast(during, actor)?;
        }
        self.respond_to_cast(after, actor)?;
        self.stage.queued.push(Job::AfterUse(None));
        Ok(())
    }

    pub(super) fn take_effect(&mut self, number: u32, actor: Option<ActorId>) {
        let Some(&ability) = self.stage.game.abilities.get(&number) else { return };
        self.stage.tell(Happening::Cast { ability: number, actor });
        match ability.effect {
            Effect::Halt => self.set_halted(actor),
            Effect::Retreat if !self.stage.switch(Switch::NoRetreat) => {
                self.stage.leave(Leaving::For(self.stage.story().retreat));
            }
            _ => {}
        }
        if let Some(frames) = ability.lasts {
            self.stage.state.field.lasting = Some(Lasting {
                ability: number,
                actor,
                until: self.stage.frame() + u64::from(frames),
            });
        }
    }

    /// A timed effect's time is up.
    pub(super) fn expire(&mut self) -> Result<()> {
        let Some(Lasting { ability, actor, .. }) = self.stage.state.field.lasting.take() else {
            return Ok(());
        };
        let (aims, effect) = (
            self.stage.aims(None, actor),
            self.stage.game.abilities.get(&ability).map(|own| own.effect),
        );
        let ending = self.phase_row(ability, Phase::Ending, aims)?;
        let fading = self
            .phase_row(ability, Phase::Fading, aims)?
            .filter(|_| effect == Some(Effect::Reveal));
        let ended = self.phase_row(ability, Phase::Ended, aims)?;
        self.respond_to_cast(ending, actor)?;
        self.respond_to_cast(fading, actor)?;
        self.stage.queued.extend((effect == Some(Effect::Halt)).then_some(Job::EndEffect));
        self.respond_to_cast(ended, actor)
    }

    pub(super) fn end_effect(&mut self) {
        self.set_halted(None);
    }

    fn set_halted(&mut self, actor: Option<ActorId>) {
        let before = std::mem::replace(&mut self.stage.state.field.halted, actor);
        for (actor, paused) in [(before, false), (actor, true)] {
            if let Some(own) = actor.and_then(|actor| self.stage.actor_mut(actor)) {
                own.paused = paused;
            }
        }
    }
}
