//! Which names the game asks for, and how. That depends on the code that asks, so it is worked out
//! from the names that are written into the engine and those that the INI files give.

use callsheet_formats::westwood::ini::{self, Ini, Section};
use foldhash::HashMap;

use super::reads::Basis;
use super::tables::Theater;
use super::{Install, has_extension};

/// What uses an art section.
#[derive(Clone, Copy, PartialEq, Eq)]
enum User {
    /// A building or an animation, whose file the section's `Image=` renames.
    Renamed,
    /// Any other type, whose file has the section's own name.
    Plain,
}

impl Install {
    /// How one file is read.
    pub(super) fn basis(&self, name: &str) -> Basis<'_> {
        let mut best = self.basis_by_extension(name);
        let mut weigh = |claimed: &str, basis| {
            if claimed.eq_ignore_ascii_case(name) {
                best = best.or(basis);
            }
        };
        self.visit_fixed_claims(&mut weigh);
        // Going through every type takes a while, and they name only these kinds of file.
        let suffixes = self.roster().theaters.iter().map(|theater| theater.suffix.as_str());
        if suffixes.chain(["SHP", "AUD"]).any(|extension| has_extension(name, extension)) {
            self.visit_type_claims(weigh);
        }
        best
    }

    pub(super) fn basis_by_extension(&self, name: &str) -> Basis<'_> {
        let mut extensions = self.tables.reads.likely_extensions.iter();
        if extensions.any(|extension| has_extension(name, extension)) {
            Basis::Extension
        } else {
            Basis::Ordinary
        }
    }

    /// Shows `visit` every name that the engine or an INI file gives, with how it is then read.
    pub(super) fn visit_claims<'a>(&'a self, mut visit: impl FnMut(&str, Basis<'a>)) {
        self.visit_fixed_claims(&mut visit);
        self.visit_type_claims(visit);
    }

    fn visit_fixed_claims<'a>(&'a self, mut visit: impl FnMut(&str, Basis<'a>)) {
        let (reads, theaters) = (&self.tables.reads, &self.roster().theaters);
        for variables in theaters.iter().map(Theater::variables) {
            for fixed in &reads.fixed {
                let names = fixed.names.iter().flat_map(|pattern| pattern.expand(&variables));
                names.for_each(|name| visit(&name, Basis::Fixed(fixed)));
            }
        }
        for file in &reads.opened_lists {
            let ini = Ini::parse(self.text(file).and_then(Result::ok).unwrap_or_default());
            let values = ini
                .sections()
                .flat_map(Section::assignments)
                .flat_map(|(_, value)| ini::list(value));
            values
                .filter(|value| value.contains('.'))
                .for_each(|name| visit(name, Basis::Listed { file }));
        }
    }

    fn visit_type_claims<'a>(&'a self, visit: impl FnMut(&str, Basis<'a>)) {
        let (reads, theaters) = (&self.tables.reads, &self.roster().theaters);
        let mut namer = Namer { theaters, visit, name: String::new() };
        let (rules, art) = (&self.rules().ini, &self.art().ini);
        let values =
            |ini: &'a Ini, list: &str| ini.section(list).into_iter().flat_map(Section::assignments);
        // By each section's own spelling of its name.
        let mut images: HashMap<&str, &str> = HashMap::default();
        for section in rules.sections() {
            for (key, value) in section.assignments() {
                if key.eq_ignore_ascii_case("Image") {
                    images.insert(section.name(), value);
                } else if is_among(key, &reads.shape_keys) {
                    namer.plain(
                        value,
                        "SHP",
                        Basis::Key { section: section.name(), key, is_sure: true },
                    );
                }
            }
        }

        let mut users: HashMap<&str, User> = HashMap::default();
        let mut has_lists = false;
        for list in &reads.shape_lists {
            let user =
                if is_among(list, &reads.renamed_lists) { User::Renamed } else { User::Plain };
            for (_, id) in values(rules, list) {
                has_lists = true;
                let image = rules.section(id).and_then(|own| images.get(own.name())).unwrap_or(&id);
                match art.section(image) {
                    Some(section) => drop(users.insert(section.name(), user)),
                    None => namer.plain(image, "SHP", Basis::Shape { section: id, is_sure: true }),
                }
            }
        }
        // Without the rules' lists, every section is taken to be there for a reason.
        let otherwise = (!has_lists).then_some(User::Renamed);
        for section in art.sections() {
            self.claim_art(section, users.get(section.name()).copied().or(otherwise), &mut namer);
        }
        for (_, sound) in values(&self.sounds().ini, "SoundList") {
            namer.plain(sound, "AUD", Basis::Sound { is_sure: reads.sounds_are_cached });
        }
    }

    fn claim_art<'a>(
        &'a self,
        art: Section<'a>,
        user: Option<User>,
        namer: &mut Namer<impl FnMut(&str, Basis<'a>)>,
    ) {
        const KEYS: [&str; 7] = [
            "Image",
            "Buildup",
            "Voxel",
            "Theater",
            "NewTheater",
            "DemandLoad",
            "DemandLoadBuildup",
        ];
        let (section, mut values) = (art.name(), [None; KEYS.len()]);
        for (key, value) in art.assignments() {
            if let Some(known) = KEYS.iter().position(|known| known.eq_ignore_ascii_case(key)) {
                values[known] = Some(value);
            } else if is_among(key, &self.tables.reads.likely_shape_keys) {
                namer.lettered(value, Basis::Key { section, key, is_sure: false });
            }
        }
        let [image, buildup, switches @ ..] = values;
        let [is_voxel, by_suffix, by_letter, on_demand, buildup_on_demand] =
            switches.map(|value| value.is_some_and(ini::is_yes));

        let (is_sure, own) =
            (user.is_some(), image.filter(|_| user != Some(User::Plain)).unwrap_or(section));
        let main = if on_demand {
            Basis::OnDemand { section, key: "DemandLoad" }
        } else {
            Basis::Shape { section, is_sure }
        };
        match (by_suffix, by_letter) {
            _ if is_voxel => {}
            (true, _) => namer.suffixed(own, main),
            (false, false) if !on_demand => namer.plain(own, "SHP", main),
            // The original game swaps the letter of some names without being asked to.
            (false, _) => namer.lettered(own, main),
        }
        if let Some(stem) = buildup {
            let cached = Basis::Key { section, key: "Buildup", is_sure };
            namer.lettered(
                stem,
                if buildup_on_demand {
                    Basis::OnDemand { section, key: "DemandLoadBuildup" }
                } else {
                    cached
                },
            );
            if by_suffix && !buildup_on_demand {
                namer.suffixed(stem, cached);
            }
        }
    }
}

fn is_among(key: &str, keys: &[String]) -> bool {
    keys.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// Spells out the file names that a stem has across the theaters.
struct Namer<'t, F> {
    theaters: &'t [Theater],
    visit: F,
    name: String,
}

impl<'a, F: FnMut(&str, Basis<'a>)> Namer<'_, F> {
    fn plain(&mut self, stem: &str, extension: &str, basis: Basis<'a>) {
        self.spell([stem, ".", extension], basis);
    }

    /// With each theater's extension.
    fn suffixed(&mut self, stem: &str, basis: Basis<'a>) {
        for theater in self.theaters {
            self.plain(stem, &theater.suffix, basis);
        }
    }

    /// With each theater's letter in second place, if one of them is there already.
    fn lettered(&mut self, stem: &str, basis: Basis<'a>) {
        let letters = || self.theaters.iter().filter_map(|theater| theater.letter);
        let is_letter = |second: char| letters().any(|letter| letter.eq_ignore_ascii_case(&second));
        let parts = stem
            .split_at_checked(1)
            .and_then(|(first, rest)| Some((first, rest.strip_prefix(is_letter)?)));
        let Some((first, rest)) = parts else { return self.plain(stem, "SHP", basis) };
        for letter in self.theaters.iter().filter_map(|theater| theater.letter) {
            self.spell([first, letter.encode_utf8(&mut [0; 4]), rest, ".SHP"], basis);
        }
    }

    fn spell<const N: usize>(&mut self, parts: [&str; N], basis: Basis<'a>) {
        self.name.clear();
        self.name.extend(parts);
        (self.visit)(&self.name, basis);
    }
}
