//! The party, and what it has.

use crate::job::Job;
use crate::{ActorId, Argument, FIRST_PLACED, Happening, ItemId, Prompt, Stage, Stock, Story};

impl Stage {
    /// Whether a character is in the party.
    pub fn is_in_party(&self, actor: ActorId) -> bool {
        actor < FIRST_PLACED
            && match self.game.rules.flags.party {
                Some(first) => self.flag(first.saturating_add(actor)),
                None => self.story().party >> actor & 1 == 1,
            }
    }

    /// The characters who are in the party.
    pub fn party(&self) -> impl Iterator<Item = ActorId> {
        (0..FIRST_PLACED).filter(|&actor| self.is_in_party(actor))
    }

    /// Has a character join or leave.
    pub fn set_in_party(&mut self, actor: ActorId, joined: bool) {
        if actor >= FIRST_PLACED || self.is_in_party(actor) == joined {
            return;
        }
        match self.game.rules.flags.party {
            Some(first) => self.mark(first.saturating_add(actor), joined),
            None => self.state.story.party ^= 1 << actor,
        }
        self.tell(Happening::Party { actor, joined });
    }

    /// How many of an item the party has.
    pub fn count(&self, item: ItemId) -> usize {
        self.story().bag.iter().filter(|&&own| own == item).count()
    }

    /// Who would carry the next item, if anyone has room.
    fn carrier(&self) -> Option<ActorId> {
        let full = self
            .game
            .rules
            .limits
            .bag
            .map_or(Some(0), |each| self.story().bag.len().checked_div(each));
        self.party().nth(full?)
    }

    /// Puts an item in the bag with no word, and says who carries it.
    pub fn stow(&mut self, item: ItemId) -> Option<ActorId> {
        let carrier = self.carrier()?;
        self.state.story.bag.push(item);
        self.tell(Happening::Item { item, change: 1 });
        Some(carrier)
    }

    /// The same, and says so. [`Field::answer`](crate::Field::answer) is then who carries it, or -1.
    pub fn give(&mut self, item: ItemId) -> Option<ActorId> {
        let carrier = self.stow(item);
        self.say_stock(
            if carrier.is_some() { Stock::GotItem } else { Stock::BagFull },
            Some(Argument::Item(item)),
        );
        self.queued.push(Job::Answer(carrier.map_or(-1, u32::cast_signed)));
        carrier
    }

    /// Takes one of an item, and says whether there was one.
    pub fn take(&mut self, item: ItemId) -> bool {
        let Some(place) = self.story().bag.iter().position(|&own| own == item) else {
            return false;
        };
        self.state.story.bag.remove(place);
        self.tell(Happening::Item { item, change: -1 });
        true
    }

    /// Adds coins or takes them, and says whether that could be done.
    pub fn add_coins(&mut self, change: i32) -> bool {
        let Some(total) = self.story().coins.checked_add(change).filter(|&total| total >= 0) else {
            return false;
        };
        if std::mem::replace(&mut self.state.story.coins, total) != total {
            self.tell(Happening::Coins { change, total });
        }
        true
    }

    /// Sets the party's power, to at most [`Story::FULL_POWER`].
    pub fn set_power(&mut self, power: i32) {
        let total = power.clamp(0, Story::FULL_POWER);
        if std::mem::replace(&mut self.state.story.power, total) != total {
            self.tell(Happening::Power { total });
        }
    }

    /// Whether the party can use an ability.
    pub fn knows(&self, ability: u32) -> bool {
        self.game
            .abilities
            .get(&ability)
            .is_some_and(|own| !own.needs_learning || self.story().learned.contains(&ability))
    }

    /// Teaches the party an ability.
    pub fn learn(&mut self, ability: u32) {
        if !self.knows(ability) {
            self.state.story.learned.push(ability);
            self.tell(Happening::Learn { ability });
        }
    }

    /// Asks the host for a shop with [`Field::offers`](crate::Field::offers), and waits until it is left.
    pub fn shop(&mut self, shop: u32) {
        let offers = std::mem::take(&mut self.state.field.offers);
        self.queued.extend([
            Job::Tell(Happening::Shop { shop, offers: offers.clone() }),
            Job::Prompt(Prompt::Shop(offers)),
        ]);
    }

    /// Asks the host for an inn. [`Field::answer`](crate::Field::answer) is then 1 if the party paid and rested.
    pub fn inn(&mut self, price: i32) {
        self.queued.extend([Job::Tell(Happening::Inn { price }), Job::Prompt(Prompt::Inn(price))]);
    }
}
