//! Taking the player's input, and noticing what the leader stands on.

use std::sync::Arc;

use crate::state::Progress;
use crate::{
    ActorId, Direction, Engine, Ground, Happening, Input, LEADER, Leaving, Move, Offer, Prompt,
    Result, Square, Stage, Story,
};

impl Engine {
    /// Whether an input fits the moment. One that does not is the same as none.
    pub fn takes(&self, input: Input) -> bool {
        match (self.prompt(), input) {
            (Some(prompt), _) => matches!(
                (prompt, input),
                (Prompt::Message, Input::Press)
                    | (Prompt::Question | Prompt::Inn(_), Input::Answer(_))
                    | (Prompt::Battle(_), Input::Outcome(_))
                    | (Prompt::Menu, Input::Close | Input::Use(..) | Input::Cast(..))
                    | (Prompt::Minigame, Input::Close)
                    | (Prompt::Shop(_), Input::Close | Input::Buy(_) | Input::Sell(_))
            ),
            (
                None,
                Input::Idle
                | Input::Close
                | Input::Answer(_)
                | Input::Outcome(_)
                | Input::Buy(_)
                | Input::Sell(_),
            ) => false,
            (None, Input::Step(_) | Input::Press | Input::Menu | Input::Pause)
                if self.stage.field().is_steered =>
            {
                true
            }
            (None, _) => self.has_control(),
        }
    }

    pub(super) fn accept(&mut self, input: Input) {
        let input = if self.takes(input) { input } else { Input::Idle };
        if !matches!(input, Input::Step(_)) {
            self.stage.state.field.pushed = 0;
        }
        self.stage.steering = Input::Idle;
        if input == Input::Idle {
            return;
        }
        if let Some(prompt) = self.prompt().cloned() {
            if self.reply(&prompt, input) {
                self.stage.state.agenda.pop();
                self.stage.state.field.window = None;
            }
        } else if !self.has_control()
            || self.stage.field().is_steered && matches!(input, Input::Step(_))
        {
            self.stage.steering = input;
        } else {
            self.mark_save_point();
            self.act(input);
        }
    }

    pub(super) fn mark_save_point(&mut self) {
        self.stage.state.save_point = Some(Arc::new(self.progress()));
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress { story: self.stage.story().clone(), kept: self.stage.kept(true) }
    }

    /// Says whether the prompt is over.
    fn reply(&mut self, prompt: &Prompt, input: Input) -> bool {
        let stage = &mut self.stage;
        match (prompt, input) {
            (Prompt::Message, Input::Press) | (Prompt::Menu | Prompt::Shop(_), Input::Close) => {}
            (Prompt::Minigame, Input::Close) => stage.come_back(true),
            (Prompt::Menu, Input::Use(..) | Input::Cast(..)) => self.act(input),
            (Prompt::Question, Input::Answer(yes)) => {
                stage.tell(Happening::Answer { yes });
                stage.state.field.answer = yes.into();
            }
            (&Prompt::Inn(price), Input::Answer(yes)) => {
                stage.tell(Happening::Answer { yes });
                let stays = yes && stage.add_coins(price.saturating_neg());
                stage.state.field.answer = stays.into();
                if stays {
                    stage.set_power(Story::FULL_POWER);
                }
            }
            (&Prompt::Battle(battle), Input::Outcome(won)) => self.end_battle(battle, won),
            (Prompt::Shop(offers), Input::Buy(item) | Input::Sell(item)) => {
                let is_sale = matches!(input, Input::Sell(_));
                if let Some(&offer) =
                    offers.iter().find(|offer| offer.item == item && offer.wanted == is_sale)
                {
                    stage.trade(offer);
                }
                return false;
            }
            _ => return false,
        }
        true
    }

    fn act(&mut self, input: Input) {
        let requests = &mut self.stage.state.field.requests;
        match input {
            Input::Step(direction) => self.stage.step(direction),
            Input::Face(direction) => {
                if let Some(leader) = self.stage.actor_mut(LEADER) {
                    leader.facing = direction.facing();
                }
            }
            Input::Press => requests.press = true,
            Input::Menu => requests.menu = true,
            Input::Pause => requests.pause = true,
            Input::Use(item, aim) => requests.item = Some((item, aim)),
            Input::Cast(ability, aim) => requests.ability = Some((ability, aim)),
            Input::Talk(actor) => requests.talk = Some(actor),
            Input::Touch(code) => requests.touch = Some(code),
            Input::Search(code) => requests.search = Some(code),
            Input::Raise(number) => requests.raised = Some(number),
            Input::Idle
            | Input::Close
            | Input::Answer(_)
            | Input::Outcome(_)
            | Input::Buy(_)
            | Input::Sell(_) => {}
        }
    }

    /// Raises the touch of the leader's cell, and takes the exit of its region.
    pub(super) fn feel_ground(&mut self) -> Result<()> {
        let stage = &mut self.stage;
        let Some(&leader) = stage.actor(LEADER) else { return Ok(()) };
        let (square, quirks) = (leader.position.square(), &stage.game.rules.quirks);
        let (cell, needs_code, every_frame) =
            (stage.cell(square), quirks.regions_need_code, quirks.touch_every_frame);
        let before = stage.field().stood.map(|stood| stage.cell(stood).code);
        let has_stepped = leader.target.is_none() && stage.field().stood != Some(square);

        let (field, story) = (&mut stage.state.field, &mut stage.state.story);
        if has_stepped {
            field.stood = Some(square);
            field.way_back.take_if(|_| before != Some(cell.code));
            story.wild_steps =
                story.wild_steps.saturating_add((cell.ground == Ground::Wild).into());
            story.hazard_steps =
                story.hazard_steps.saturating_add((cell.ground == Ground::Hazard).into());
        }
        // Someone who came in at a door can turn round and go out again without stepping off it.
        let turns_back = field
            .way_back
            .take_if(|way| field.pushed > 0 && *way == leader.facing.direction())
            .is_some();
        if cell.code != 0 {
            if every_frame || turns_back || has_stepped && before != Some(cell.code) {
                field.requests.touch = Some(cell.code);
            } else if field.pushed > 0 {
                field.requests.push = Some(cell.code);
            }
        }
        if if needs_code { cell.code != 0 } else { has_stepped || turns_back } {
            let regions = self.resident.module.regions(stage)?;
            if let Some(region) = regions
                .iter()
                .find(|region| region.contains(leader.position) && stage.holds(region.condition))
            {
                stage.leave(Leaving::By(region.exit));
            }
        }
        Ok(())
    }
}

impl Stage {
    /// Hands this frame's input to a routine's [`Move::Steer`] or [`Move::ReadButtons`].
    pub(super) fn obey_player(&mut self, number: ActorId, step: Move) {
        let field = &mut self.state.field;
        field.is_steered = true;
        match (step, self.steering) {
            (Move::ReadButtons, Input::Press) => field.requests.press = true,
            (Move::ReadButtons, Input::Menu) => field.requests.menu = true,
            (Move::ReadButtons, Input::Pause) => field.requests.pause = true,
            (Move::Steer, Input::Step(direction)) => {
                let Some(&own) = self.actor(number).filter(|own| own.target.is_none()) else {
                    return;
                };
                let landing = self.free_landing(number, own.position.square(), direction);
                if let Some(own) = self.actor_mut(number) {
                    landing.inspect(|square| own.walk_to(square.centre()));
                    own.facing = direction.facing();
                }
            }
            _ => {}
        }
    }

    fn free_landing(&self, actor: ActorId, from: Square, direction: Direction) -> Option<Square> {
        self.landing(from, direction).filter(|&square| self.blocker(square, actor).is_none())
    }

    fn step(&mut self, direction: Direction) {
        let Some(&leader) = self.actor(LEADER) else { return };
        let from = leader.position.square();
        let landing = self.free_landing(LEADER, from, direction);
        let field = &mut self.state.field;
        let has_turned = leader.facing != direction.facing();
        field.pushed = if landing.is_some() {
            0
        } else if has_turned {
            1
        } else {
            field.pushed.saturating_add(1)
        };
        field.requests.hop = landing.filter(|&square| square != from.next(direction));
        let is_hop = field.requests.hop.is_some();
        if let Some(leader) = self.actor_mut(LEADER) {
            if let Some(square) = landing.filter(|_| !is_hop) {
                leader.walk_to(square.centre());
            }
            (leader.facing, leader.turning_to) = (direction.facing(), None);
        }
    }

    fn trade(&mut self, Offer { item, price, wanted }: Offer) {
        if wanted {
            if self.count(item) > 0 && self.add_coins(price) {
                self.take(item);
            }
        } else if self.story().coins >= price && self.stow(item).is_some() {
            self.add_coins(price.saturating_neg());
        }
    }
}
