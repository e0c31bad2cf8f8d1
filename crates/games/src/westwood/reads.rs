//! How the game asks for each file. That depends on the code that asks, so it is worked out from
//! the names that are written into the engine and those that the INI files give.

use callsheet_formats::westwood::ini::{self, Ini, Section};
use callsheet_mount::ReadMode;

use super::tables::{FixedNames, Theater};
use super::{Install, has_extension};

/// Why a file is read in the way that it is. Each names the INI section or key that shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis<'a> {
    /// The engine asks for it by a fixed name.
    Fixed(&'a FixedNames),
    /// It is the shape of a type.
    Shape { section: &'a str },
    /// A key names it. `is_sure` if the key is known to be read from the cache.
    Key { section: &'a str, key: &'a str, is_sure: bool },
    /// It is a sound effect. `is_sure` unless versions of the game differ.
    Sound { is_sure: bool },
    /// Nothing names it, but files with its extension are mostly read from the cache.
    Extension,
    /// A key makes the game open it by name.
    OnDemand { section: &'a str, key: &'a str },
    /// An INI file whose files are opened by name lists it.
    Listed { file: &'a str },
    /// Nothing suggests that it is read from the cache.
    Ordinary,
}

impl Basis<'_> {
    pub(super) fn mode(self) -> ReadMode {
        let is_cached = self.may_be_cached() && self != Self::Sound { is_sure: false };
        if is_cached { ReadMode::Cached } else { ReadMode::Open }
    }

    pub(super) fn may_be_cached(self) -> bool {
        !matches!(self, Self::OnDemand { .. } | Self::Listed { .. } | Self::Ordinary)
    }

    /// Whether it is known, not guessed, that the file is read only from the cache.
    pub(super) fn is_sure(self) -> bool {
        match self {
            Self::Fixed(_) | Self::Shape { .. } => true,
            Self::Key { is_sure, .. } | Self::Sound { is_sure } => is_sure,
            _ => false,
        }
    }

    /// The better of two claims on one name. Opening by name beats a type that shares the file,
    /// since a false alarm is the worse mistake.
    pub(super) fn or(self, other: Self) -> Self {
        let rank = |basis: Self| match basis {
            Self::Fixed(_) => 5,
            Self::OnDemand { .. } | Self::Listed { .. } => 4,
            Self::Ordinary => 0,
            Self::Extension => 1,
            _ => 2 + u8::from(basis.is_sure()),
        };
        if rank(other) > rank(self) { other } else { self }
    }

    /// What follows the name of a file that the game cannot get.
    pub(super) fn symptom(self, name: &str) -> String {
        let symptom = match self {
            Self::Fixed(fixed) => &fixed.symptom,
            Self::Sound { .. } => "will be silent in the game",
            _ if self.may_be_cached() && !has_extension(name, "FNT") => {
                "will be invisible in the game"
            }
            _ if ["VQA", "AUD"].iter().any(|extension| has_extension(name, extension)) => {
                "will not be found; the game skips music and movies that it cannot find"
            }
            _ => "will not be found by the game",
        };
        if self.may_be_cached() && !self.is_sure() {
            symptom.replacen("will", "will probably", 1)
        } else {
            symptom.to_owned()
        }
    }

    pub(super) fn explain(self, name: &str) -> String {
        const CACHED: &str = "read only from cached archives";
        match self {
            Self::Fixed(fixed) => format!("{name} is {}, so it is {CACHED}", fixed.what),
            Self::Shape { section } => {
                format!(
                    "{name} is the shape of [{section}], which has no DemandLoad=yes, so it is {CACHED}"
                )
            }
            Self::Key { section, key, is_sure } => {
                let very_likely = if is_sure { "" } else { "very likely " };
                format!("{name} is the {key}= of [{section}], so it is {very_likely}{CACHED}")
            }
            Self::Sound { is_sure: true } => format!("{name} is a sound effect, so it is {CACHED}"),
            Self::Sound { is_sure: false } => {
                format!("{name} is a sound effect, which in early versions of the game is {CACHED}")
            }
            Self::Extension => {
                format!("no INI file names {name}, but most files of its kind are {CACHED}")
            }
            Self::OnDemand { section, key } => {
                format!("[{section}] has {key}=yes, so {name} may be loose or in any archive")
            }
            Self::Listed { file } => {
                format!("{file} names {name}, so it may be loose or in any archive")
            }
            Self::Ordinary => {
                format!("{name} is opened by name, so it may be loose or in any archive")
            }
        }
    }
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
        art.sections().for_each(|section| self.claim_art(section, &mut namer));
        let values =
            |ini: &'a Ini, list: &str| ini.section(list).into_iter().flat_map(Section::assignments);
        for (_, id) in reads.shape_lists.iter().flat_map(|list| values(rules, list)) {
            let image = rules.get(id, "Image").unwrap_or(id);
            if art.section(image).is_none() {
                namer.plain(image, "SHP", Basis::Shape { section: id });
            }
        }
        for section in rules.sections() {
            for (key, value) in
                section.assignments().filter(|(key, _)| is_among(key, &reads.shape_keys))
            {
                namer.plain(
                    value,
                    "SHP",
                    Basis::Key { section: section.name(), key, is_sure: true },
                );
            }
        }
        for (_, sound) in values(&self.sounds().ini, "SoundList") {
            namer.plain(sound, "AUD", Basis::Sound { is_sure: reads.sounds_are_cached });
        }
    }

    fn claim_art<'a>(&'a self, art: Section<'a>, namer: &mut Namer<impl FnMut(&str, Basis<'a>)>) {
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

        let mut claim = |stem, basis, by_letter| match (by_suffix, by_letter) {
            (true, _) => namer.suffixed(stem, basis),
            (false, true) => namer.lettered(stem, basis),
            (false, false) => namer.plain(stem, "SHP", basis),
        };
        if on_demand {
            // The original game swaps the letter of some names without being asked to.
            claim(image.unwrap_or(section), Basis::OnDemand { section, key: "DemandLoad" }, true);
        } else if !is_voxel {
            claim(image.unwrap_or(section), Basis::Shape { section }, by_letter);
        }
        match buildup {
            Some(stem) if buildup_on_demand => {
                namer.lettered(stem, Basis::OnDemand { section, key: "DemandLoadBuildup" });
            }
            Some(stem) => claim(stem, Basis::Key { section, key: "Buildup", is_sure: true }, true),
            None => {}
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
