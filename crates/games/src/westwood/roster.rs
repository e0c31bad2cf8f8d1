//! The sides and theaters that the rules declare.

use callsheet_formats::westwood::ini::{self, Ini};
use foldhash::HashSet;

use super::Tables;
use super::tables::{Side, Theater};

/// The most sides and theaters that are read. Archive names have two digits for a side.
pub(super) const MAX_LISTED: usize = 99;

#[derive(Debug)]
pub(super) struct Roster {
    pub(super) sides: Vec<Side>,
    pub(super) theaters: Vec<Theater>,
    /// The lists that are longer than the limit, with their lengths.
    pub(super) too_long: Vec<(&'static str, usize)>,
}

impl Roster {
    /// A list in the rules replaces the stock one.
    pub(super) fn read(rules: &Ini, stock: &Tables) -> Self {
        let mut too_long = Vec::new();
        let mut entries = |list| {
            let mut entries = rules.section(list).map(ini::Section::entries).unwrap_or_default();
            too_long.extend((entries.len() > MAX_LISTED).then_some((list, entries.len())));
            entries.truncate(MAX_LISTED);
            entries
        };
        let sides = sides(rules, &entries("Sides"), &stock.sides);
        let theaters = theaters(rules, &entries("Theaters"), &stock.theaters);
        Self { sides, theaters, too_long }
    }
}

/// A side is playable if one of its houses has `Multiplay=yes`, or if the stock game's side in its
/// position is: the campaigns play those whatever the houses say.
fn sides(rules: &Ini, listed: &[(&str, &str)], stock: &[Side]) -> Vec<Side> {
    if listed.is_empty() {
        return stock.to_vec();
    }
    let is_multiplayer = |house: &&str| rules.get(house, "Multiplay").is_some_and(ini::is_yes);
    let houses = rules.section("Houses").into_iter().flat_map(ini::Section::assignments);
    let joined: HashSet<String> = houses
        .map(|(_, house)| house)
        .filter(is_multiplayer)
        .filter_map(|house| Some(rules.get(house, "Side")?.to_ascii_uppercase()))
        .collect();
    let side = |(position, &(name, houses)): (usize, &(&str, &str))| Side {
        name: name.to_owned(),
        playable: stock.get(position).is_some_and(|side| side.playable)
            || joined.contains(&name.to_ascii_uppercase())
            || ini::list(houses).any(|house| is_multiplayer(&house)),
    };
    listed.iter().enumerate().map(side).collect()
}

/// A theater starts from the stock one of its name, or else from its name alone.
fn theaters(rules: &Ini, listed: &[(&str, &str)], stock: &[Theater]) -> Vec<Theater> {
    if listed.is_empty() {
        return stock.to_vec();
    }
    let mut theaters: Vec<Theater> = Vec::new();
    for &(_, name) in listed {
        let is_it = |theater: &&Theater| theater.name.eq_ignore_ascii_case(name);
        if theaters.iter().any(|theater| is_it(&theater)) {
            continue;
        }
        let stock = stock.iter().find(is_it);
        let key = |key, stock: Option<&String>, default| {
            rules.get(name, key).or(stock.map(String::as_str)).unwrap_or(default).to_owned()
        };
        let letter = rules.get(name, "ImageLetter").and_then(|value| value.chars().next());
        theaters.push(Theater {
            name: name.to_owned(),
            root: key("Root", stock.map(|stock| &stock.root), name),
            iso_root: key("IsoRoot", stock.map(|stock| &stock.iso_root), name),
            suffix: key("Suffix", stock.map(|stock| &stock.suffix), ""),
            letter: letter.or(stock.and_then(|stock| stock.letter)),
        });
    }
    theaters
}
