//! Searching, and what is found.

use crate::Condition;
use crate::job::Job;
use crate::{
    Argument, Battle, Engine, Event, Find, FlagId, Ground, LEADER, Response, Result, Stock, Story,
    Switch, Trigger,
};

impl Engine {
    /// A code's row. A container ahead that has none is as good as a row that has been emptied.
    pub(super) fn search_row(&mut self, code: u16) -> Result<Option<Event>> {
        let row = self.first_row(
            |event| matches!(event.trigger, Trigger::Search { code: own, .. } if own == code),
        )?;
        let empty = self.stage.cell_ahead().filter(|cell| cell.code == code).and_then(|cell| {
            match cell.ground {
                Ground::Container(container) => Some(Event {
                    condition: Condition::Never,
                    ..Event::new(Trigger::Search { code, container }, Response::Nothing)
                }),
                _ => None,
            }
        });
        Ok(row.or(empty))
    }

    pub(super) fn search(&mut self, code: u16) -> Result<()> {
        let Some(event @ Event { trigger: Trigger::Search { container, .. }, .. }) =
            self.search_row(code)?
        else {
            return Ok(());
        };
        let stage = &mut self.stage;
        let is_empty = !stage.holds(event.condition);
        if event.response == Response::Nothing && !is_empty {
            return Ok(());
        }
        if !event.quiet {
            stage.say_stock(Stock::Search(container), None);
        }
        stage.set_switch(
            Switch::NothingHappens,
            is_empty || matches!(event.response, Response::Function(_)),
        );
        if !is_empty {
            self.respond(&event, [LEADER, 0, 0])?;
        }
        self.stage.queued.push(Job::AfterSearch(container));
        Ok(())
    }

    pub(super) fn find(&mut self, find: Find, flag: Option<FlagId>) {
        let stage = &mut self.stage;
        let mut is_taken = false;
        match find {
            Find::Item(item) => is_taken = stage.give(item).is_some(),
            Find::Coins(coins) => {
                let coins = coins.min(i32::MAX.saturating_sub(stage.story().coins));
                stage.add_coins(coins);
                stage.say_stock(Stock::GotCoins, Some(Argument::Number(coins)));
                is_taken = true;
            }
            Find::Stone => {
                stage.set_power(Story::FULL_POWER);
                stage.say_stock(Stock::GotStone, None);
                is_taken = true;
            }
            Find::Message(id) => stage.say_aside(id, None),
            Find::Mimic(number) => {
                let (battle, slot) =
                    stage.game.rules.mimic_zone.map_or((number, 0), |zone| (zone, number));
                stage.say_stock(Stock::Mimic, None);
                stage.fight(Battle { battle, slot, no_escape: true, flag });
            }
            Find::Sealed => stage.say_stock(Stock::Sealed, None),
        }
        if let Some(flag) = flag.filter(|_| is_taken) {
            stage.set_flag(flag, true);
        }
    }
}
