//! The part of a built game that is always in memory, and how each part is stored.

use std::collections::BTreeMap;

use callsheet_runtime::sealed::{Seal, Unusable};
use callsheet_runtime::{Definition, Kind, Look, Map, Stock};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Bytecode;

/// A game, less its scenes' code and maps.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Header {
    /// What the engine needs. Its tables are read from files of their own.
    pub game: Definition,
    /// Each module's name, which is that of its first scene.
    pub modules: Vec<String>,
    /// Each message's text in the source, if it has any, by its key in the catalogs.
    pub texts: BTreeMap<String, Option<String>>,
    /// The languages that it has a catalog for.
    pub languages: Vec<String>,
    /// How sprites and emotes are drawn as text.
    pub looks: BTreeMap<(Kind, u32), Look>,
}

/// The engine's own lines, and a host's: each one's key in the catalogs, and its text in the source.
pub(crate) const STOCK_LINES: [(Option<Stock>, &str, &str); 28] = [
    (Some(Stock::Empty(0)), "stock.NothingThere", "There is nothing there."),
    (Some(Stock::Sealed), "stock.Sealed", "It will not open."),
    (Some(Stock::GotItem), "stock.GotItem", "You got {color:yellow}{item}{reset}."),
    (Some(Stock::BagFull), "stock.BagFull", "You have no room for {item}."),
    (Some(Stock::GotCoins), "stock.GotCoins", "You found {number} coin{s}."),
    (Some(Stock::GotStone), "stock.GotStone", "A glowing stone restores your power."),
    (Some(Stock::Mimic), "stock.Mimic", "It has teeth!"),
    (Some(Stock::UseItem), "stock.UseItem", "You use {item}."),
    (Some(Stock::NothingHappens), "stock.NothingHappens", "Nothing happens."),
    (Some(Stock::NoPower), "stock.NoPower", "You are too tired."),
    (Some(Stock::Halted), "stock.Halted", "There is no answer."),
    (None, "stock.Yes", "Yes"),
    (None, "stock.No", "No"),
    (None, "stock.Look", "Look"),
    (None, "stock.Bag", "Bag"),
    (None, "stock.Close", "Close"),
    (None, "stock.Shop", "Shop"),
    (None, "stock.Buy", "Buy"),
    (None, "stock.Sell", "Sell"),
    (None, "stock.TooDear", "You have too few coins."),
    (None, "stock.Keys", "arrows move · enter act · i bag · k save · l load · r rewind · q quit"),
    (None, "stock.FewKeys", "enter · i bag · q quit"),
    (None, "stock.Inn", "Stay the night?"),
    (None, "stock.Battle", "Battle"),
    (None, "stock.Fight", "Fight, and win"),
    (None, "stock.Yield", "Yield"),
    (
        None,
        "stock.Defeat",
        "You were beaten, and come round somewhere safe. To try again, press r.",
    ),
    (None, "stock.TheEnd", "The End"),
];

impl Header {
    /// The key in the catalogs of one of the engine's lines.
    pub fn stock_key(game: &Definition, stock: Stock) -> Option<String> {
        let of = |container: u8, ending| {
            Some(format!("container.{}{ending}", game.name(Kind::Container, container.into(), 0)?))
        };
        match stock {
            Stock::Search(container) => of(container, ""),
            Stock::Empty(container @ 1..) => of(container, "+1"),
            _ => STOCK_LINES
                .iter()
                .find(|(own, ..)| *own == Some(stock))
                .map(|(_, key, _)| (*key).into()),
        }
    }
}

/// A part of a built game, as a file.
pub trait Stored: Serialize + DeserializeOwned {
    /// Its kind and version.
    const SEAL: Seal;

    /// Its file.
    fn to_bytes(&self) -> Vec<u8> {
        Self::SEAL.close(&postcard::to_allocvec(self).expect("plain data can always be written"))
    }

    /// Reads its file.
    fn parse(file: &[u8]) -> Result<Self, Unusable> {
        postcard::from_bytes(Self::SEAL.open(file)?).map_err(Unusable::damaged)
    }
}

impl Stored for Header {
    const SEAL: Seal = Seal { kind: "game", version: 1 };
}

impl Stored for Bytecode {
    const SEAL: Seal = Seal { kind: "module", version: 1 };
}

impl Stored for Map {
    const SEAL: Seal = Seal { kind: "map", version: 1 };
}
