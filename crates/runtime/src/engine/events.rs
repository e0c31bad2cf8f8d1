//! Finding the row for what the player did, and starting what it says.

use std::sync::Arc;

use crate::job::Job;
use crate::{
    ActorId, Aim, Argument, Behaviour, Call, Condition, Engine, Event, ItemId, LEADER, Leaving,
    Response, Result, Stock, Switch, Trigger, Turning,
};

/// How far from a row's facing the leader's may be. Items and abilities need a truer aim.
const FACING_SLACK: u16 = 0x1FFF;
const AIMING_SLACK: u16 = 0x17FF;

impl Engine {
    /// The first row with such a trigger whose condition and qualifiers hold.
    pub(super) fn first_row(&mut self, is_it: impl Fn(&Event) -> bool) -> Result<Option<Event>> {
        let (events, facing) = (
            Arc::clone(&self.stage.field().events),
            self.stage.actor(LEADER).map(|leader| leader.facing),
        );
        for event in events.iter().filter(|event| is_it(event)) {
            let is_aimed = matches!(event.trigger, Trigger::Item(..) | Trigger::Ability(..));
            let slack = if is_aimed { AIMING_SLACK } else { FACING_SLACK };
            let fits = (event.outlasts_condition() || self.stage.holds(event.condition))
                && event
                    .facing
                    .zip(facing)
                    .is_none_or(|(wanted, own)| wanted.angle_to(own) <= slack)
                && event.push.is_none_or(|frames| self.stage.field().pushed > frames);
            if fits && event.test.map_or(Ok(1), |test| self.call_through(test, 0))? != 0 {
                return Ok(Some(*event));
            }
        }
        Ok(None)
    }

    pub(super) fn row_for(&mut self, trigger: Trigger) -> Result<Option<Event>> {
        self.first_row(|event| event.trigger == trigger)
    }

    pub(super) fn respond(&mut self, event: &Event, arguments: [u32; 3]) -> Result<()> {
        let stage = &mut self.stage;
        match event.response {
            Response::Nothing => {}
            Response::Message(id) => {
                stage.queued.push(Job::Begin);
                stage.say_aside(id, stage.field().speaker);
                stage.queued.push(Job::End);
            }
            Response::Function(function) => {
                stage.queued.push(Job::Call(Call::new(function, arguments.map(u32::cast_signed))));
            }
            Response::Exit(number, doorway) => {
                self.leave(Leaving::By(number), Some(doorway))?;
            }
            Response::Find(find) => {
                let flag =
                    if let Condition::Clear(flag) = event.condition { Some(flag) } else { None };
                stage.queued.push(Job::Find(find, flag));
            }
        }
        Ok(())
    }

    pub(super) fn raise(&mut self, number: u32) -> Result<()> {
        self.row_for(Trigger::Raised(number))?
            .map_or(Ok(()), |event| self.respond(&event, [number, 0, 0]))
    }

    pub(super) fn touch(&mut self, code: u16, only_pushed: bool) -> Result<()> {
        let of = |trigger| {
            move |event: &Event| event.trigger == trigger && (event.push.is_some() || !only_pushed)
        };
        let touch = self
            .first_row(of(Trigger::Touch(code)))?
            .filter(|event| event.response != Response::Nothing);
        let Some(event) = touch
            .map_or_else(|| self.first_row(of(Trigger::Exit(code))), |event| Ok(Some(event)))?
        else {
            return Ok(());
        };
        if event.push.is_some() {
            self.stage.state.field.pushed = 0;
        }
        self.respond(&event, [code.into(), 0, 0])
    }

    /// What the button would act on now: an actor, or a cell to search.
    pub fn within_reach(&self) -> Option<Aim> {
        // Guards only ask, but running one takes a stage to change.
        self.clone().target_of_press().ok()?
    }

    fn target_of_press(&mut self) -> Result<Option<Aim>> {
        if let Some(actor) = self.stage.nearest_actor()
            && self.talk_row(actor)?.is_some()
        {
            return Ok(Some(Aim::Actor(actor)));
        }
        let Some(cell) = self.stage.cell_ahead() else { return Ok(None) };
        Ok(self.search_row(cell.code)?.map(|_| Aim::Cell(cell.code)))
    }

    /// The button: the nearest actor, or else the cell ahead, or else the menu.
    pub(super) fn press(&mut self) -> Result<()> {
        let (target, requests) = (self.target_of_press()?, &mut self.stage.state.field.requests);
        match target {
            Some(Aim::Actor(actor)) => requests.talk = Some(actor),
            Some(Aim::Cell(code)) => requests.search = Some(code),
            _ => requests.menu |= self.stage.game.rules.quirks.press_opens_menu,
        }
        Ok(())
    }

    fn talk_row(&mut self, actor: ActorId) -> Result<Option<Event>> {
        let is_halted = self.stage.field().halted == Some(actor);
        let halted =
            self.first_row(|event| is_halted && event.trigger == Trigger::TalkHalted(actor))?;
        halted.map_or_else(|| self.row_for(Trigger::Talk(actor)), |event| Ok(Some(event)))
    }

    pub(super) fn talk(&mut self, actor: ActorId) -> Result<()> {
        let Some(event) = self.talk_row(actor)?.filter(|event| event.response != Response::Nothing)
        else {
            return Ok(());
        };
        let stage = &mut self.stage;
        let is_halted = stage.field().halted == Some(actor);
        let before = stage.actor(actor).copied().unwrap_or_default();
        let turning = if is_halted { Turning::Stay } else { before.turning };
        if turning != Turning::Stay {
            stage.face(actor, LEADER);
        }
        if let Some(own) = stage.actor_mut(actor) {
            own.paused = true;
            if turning == Turning::Watch {
                own.behave(Behaviour::Watch);
            }
        }
        stage.state.field.speaker = Some(actor);
        match event {
            Event { trigger: Trigger::Talk(_), response: Response::Function(_), .. }
                if is_halted =>
            {
                stage.say_stock(Stock::Halted, None);
            }
            _ => self.respond(&event, [actor, 0, 0])?,
        }
        let facing = (turning == Turning::TurnBack).then_some(before.facing);
        self.stage.queued.push(Job::Release { actor, facing, was_paused: before.paused });
        Ok(())
    }

    pub(super) fn use_item(&mut self, item: ItemId, aim: Option<Aim>) -> Result<()> {
        let Some(place) = self.stage.story().bag.iter().position(|&own| own == item) else {
            return Ok(());
        };
        let aims = self.stage.aims(aim, self.stage.nearest_actor());
        let event = self.first_row(|event| matches!(event.trigger, Trigger::Item(own, aim) if own == item && aims.contains(&Some(aim))))?;
        if event.is_none_or(|event| !event.quiet) {
            self.stage.say_stock(Stock::UseItem, Some(Argument::Item(item)));
        }
        self.stage.set_switch(Switch::NothingHappens, event.is_none());
        self.stage.set_switch(Switch::UseUp, false);
        if let Some(event) = event {
            self.respond(&event, [item, LEADER, place.try_into().unwrap_or(u32::MAX)])?;
        }
        self.stage.queued.push(Job::AfterUse(Some(item)));
        Ok(())
    }
}
