//! How the game asks for a file, and how that is known.

use callsheet_mount::ReadMode;

use super::has_extension;
use super::tables::FixedNames;

/// Why a file is read in the way that it is. Each names the INI section or key that shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Basis<'a> {
    /// The engine asks for it by a fixed name.
    Fixed(&'a FixedNames),
    /// It is the shape of an art section. `is_sure` if the rules use that section.
    Shape { section: &'a str, is_sure: bool },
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
            Self::Fixed(_) => true,
            Self::Shape { is_sure, .. } | Self::Key { is_sure, .. } | Self::Sound { is_sure } => {
                is_sure
            }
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
            Self::Sound { is_sure: false } => {
                return "is silent in early versions of the game".into();
            }
            Self::Sound { is_sure: true } => "will be silent in the game",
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
            Self::Shape { section, is_sure: false } => {
                format!("{name} is the shape of [{section}], so it is {CACHED} if anything uses it")
            }
            Self::Shape { section, is_sure: true } => {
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
