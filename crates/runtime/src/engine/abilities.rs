//! Using an ability on the field.

use std::sync::Arc;

use crate::job::Job;
use crate::state::Lasting;
use crate::{
    ActorId, Aim, Effect, Engine, Event, Happening, LEADER, Leaving, Phase, Result, Stage, Stock,
    Switch, Trigger,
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
        if stage.field().lasting.is_some() && ability.lasts.is_some() {
            // The old effect ends first, and the rows are chosen after that.
            stage.state.field.requests.ability = Some((number, aim));
            return self.expire();
        }
        let retreats = ability.effect == Effect::Retreat && !stage.switch(Switch::NoRetreat);
        if retreats && stage.game.rules.quirks.retreat_before_cost {
            stage.state.story.place = stage.story().retreat;
        }
        if stage.story().power < ability.cost {
            stage.say_stock(Stock::NoPower, None);
            return Ok(());
        }
        stage.set_power(stage.story().power.saturating_sub(ability.cost));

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
            let code = aims
                .iter()
                .find_map(|aim| if let Some(Aim::Cell(code)) = aim { Some(*code) } else { None });
            let spot = (0..)
                .zip(&self.stage.map.spots)
                .find(|(_, spot)| code.is_some() && spot.map(|spot| spot.code) == code);
            // The frame of the cast itself is not counted.
            let frames_left = ability.lasts.unwrap_or(0).saturating_add(1);
            let effect = Lasting {
                ability: number,
                actor,
                code,
                spot: spot.map(|(spot, _)| spot),
                frames_left,
            };
            self.stage.queued.push(Job::TakeEffect(effect));
            self.respond_to_cast(during, actor)?;
        }
        self.respond_to_cast(after, actor)?;
        self.stage.queued.push(Job::AfterUse(None));
        Ok(())
    }

    /// A timed effect's time is up.
    pub(super) fn expire(&mut self) -> Result<()> {
        let Some(Lasting { ability, actor, code, .. }) = self.stage.state.field.lasting.take()
        else {
            return Ok(());
        };
        let (aims, effect) = (
            [actor.map(Aim::Actor), code.map(Aim::Cell), Some(Aim::Anything)],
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
}

impl Stage {
    pub(super) fn take_effect(&mut self, effect: Lasting) {
        self.tell(Happening::Cast { ability: effect.ability, actor: effect.actor });
        let retreats = self
            .game
            .abilities
            .get(&effect.ability)
            .is_some_and(|own| own.effect == Effect::Retreat);
        if retreats && !self.switch(Switch::NoRetreat) {
            self.leave(Leaving::For(self.story().retreat));
        }
        self.sustain(effect);
    }

    /// The part of an effect that goes on.
    pub(super) fn sustain(&mut self, effect: Lasting) {
        let Some(&ability) = self.game.abilities.get(&effect.ability) else { return };
        if ability.effect == Effect::Halt {
            self.set_halted(effect.actor);
        }
        if ability.lasts.is_some() {
            self.state.field.lasting = Some(effect);
        }
    }

    pub(super) fn set_halted(&mut self, actor: Option<ActorId>) {
        let before = std::mem::replace(&mut self.state.field.halted, actor);
        for (actor, paused) in [(before, false), (actor, true)] {
            if let Some(own) = actor.and_then(|actor| self.actor_mut(actor)) {
                own.paused = paused;
            }
        }
    }
}
