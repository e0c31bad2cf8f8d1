//! Carrying out jobs, and serving requests when there are none.

use std::mem::take;

use crate::job::{Awaited, Job};
use crate::{
    Behaviour, Engine, Flow, Happening, LEADER, Prompt, Result, STEP_BUDGET, Stock, Switch,
};

impl Engine {
    /// Goes on until something must wait for a later frame, or there is nothing to do.
    pub(super) fn work(&mut self) -> Result<()> {
        loop {
            let stage = &mut self.stage;
            stage.state.agenda.extend(stage.queued.drain(..).rev());
            // A script is given the chance to run out first, since it can name its line.
            stage.steps_left -= 1;
            if stage.steps_left < -STEP_BUDGET {
                return Err("events keep starting each other without a frame passing".into());
            }
            if self.stage.state.agenda.last().is_some_and(|job| self.is_waiting(job)) {
                return Ok(());
            }
            match self.stage.state.agenda.pop() {
                Some(job) => self.carry_out(job)?,
                None if self.serve_request()? => {}
                None => return Ok(()),
            }
        }
    }

    fn is_waiting(&self, job: &Job) -> bool {
        let stage = &self.stage;
        let &Job::Awaiting { what, until } = job else { return matches!(job, Job::Prompt(_)) };
        until.is_none_or(|until| stage.frame() < until)
            && match what {
                Awaited::Time => true,
                Awaited::Arrival(actor) => {
                    stage.actor(actor).is_some_and(|own| own.target.is_some() && !own.paused)
                }
                Awaited::Routine(actor) => stage.actor(actor).is_some_and(|own| {
                    matches!(own.behaviour, Behaviour::Routine(_)) && !own.paused
                }),
                Awaited::Camera => stage.field().camera.target.is_some(),
                Awaited::Fade => stage.frame() < stage.field().fade.until,
            }
    }

    fn carry_out(&mut self, job: Job) -> Result<()> {
        let stage = &mut self.stage;
        match job {
            Job::Enter { place, kept, presets } => self.enter(place, &kept, &presets)?,
            Job::Arrive { is_saved } => self.arrive(is_saved)?,
            Job::Call(mut call) => {
                if self.resident.module.run(&mut call, stage)? == Flow::Wait {
                    stage.wait((!stage.must_wait()).into());
                    stage.queued.push(Job::Call(call));
                }
            }
            Job::Tell(happening) => stage.tell(happening),
            Job::Await { what, frames } => {
                let until = frames.map(|frames| stage.frame() + u64::from(frames));
                stage.queued.push(Job::Awaiting { what, until });
            }
            Job::Awaiting { .. } | Job::Prompt(_) => {}
            Job::Begin => stage.begin(),
            Job::End => stage.end(),
            Job::Answer(answer) => stage.state.field.answer = answer,
            Job::Reply { speaker, first } => {
                stage.say_aside(first.wrapping_add((stage.field().answer == 0).into()), speaker);
            }
            Job::Release { actor, facing, was_paused } => {
                stage.state.field.speaker = None;
                if let Some(facing) = facing {
                    stage.turn(actor, facing);
                }
                if let Some(own) = stage.actor_mut(actor) {
                    own.paused = was_paused;
                }
            }
            Job::Find(find, flag) => self.find(find, flag),
            Job::AfterSearch(container) => {
                if stage.take_switch(Switch::NothingHappens) {
                    stage.say_stock(Stock::Empty(container), None);
                }
            }
            Job::AfterUse(item) => {
                if stage.take_switch(Switch::NothingHappens) {
                    stage.say_stock(Stock::NothingHappens, None);
                }
                if let Some(item) = item.filter(|_| stage.take_switch(Switch::UseUp)) {
                    stage.take(item);
                }
            }
            Job::TakeEffect(effect) => stage.take_effect(effect),
            Job::EndEffect => stage.set_halted(None),
        }
        Ok(())
    }

    /// Serves the first request, and says whether there was one.
    fn serve_request(&mut self) -> Result<bool> {
        let field = &mut self.stage.state.field;
        let requests = &mut field.requests;
        field.window = None;
        if let Some(leaving) = requests.exit.take() {
            self.leave(leaving, None)?;
        } else if let Some(number) = requests.raised.take() {
            requests.raised = field.raised_later.pop_front();
            self.raise(number)?;
        } else if let Some(battle) = requests.battle.take() {
            self.stage.queued.extend([
                Job::Tell(Happening::Battle(battle)),
                Job::Prompt(Prompt::Battle(battle)),
            ]);
        } else if let Some(code) = requests.touch.take() {
            self.touch(code, false)?;
        } else if let Some(code) = requests.push.take() {
            self.touch(code, true)?;
        } else if let Some(square) = requests.hop.take() {
            let target = square.centre();
            if let Some(leader) = self.stage.actor_mut(LEADER) {
                leader.walk_to(target);
            }
            self.stage.tell(Happening::Hop { x: target.x.whole(), z: target.z.whole() });
        } else if take(&mut requests.press) {
            self.press()?;
        } else if take(&mut requests.menu) {
            self.open_menu(Happening::Menu);
        } else if let Some(actor) = requests.talk.take() {
            self.talk(actor)?;
        } else if let Some(code) = requests.search.take() {
            self.search(code)?;
        } else if let Some((ability, aim)) = requests.ability.take() {
            self.cast(ability, aim)?;
        } else if let Some((item, aim)) = requests.item.take() {
            self.use_item(item, aim)?;
        } else if take(&mut requests.pause) {
            self.open_menu(Happening::Pause);
        } else if field.lasting.is_some_and(|lasting| lasting.frames_left == 0) {
            self.expire()?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn open_menu(&mut self, happening: Happening) {
        let stage = &mut self.stage;
        if stage.switch(Switch::NoMenus) {
            stage.state.field.requests.raised = stage.game.rules.menu_event;
        } else {
            stage.queued.extend([Job::Tell(happening), Job::Prompt(Prompt::Menu)]);
        }
    }
}
