use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use callsheet_archive::Source;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_guest::crystal::{Flaw, Image, Native, Symbols};

use crate::crystal::Target;

pub(super) static REFUSED_MODULE: Code = Code {
    name: "refused-module",
    summary: "The game's loader refuses a level's event module, or cannot run it.",
    explanation: "\
The game runs the module's bytes where they lie, and maps nothing. It takes only a 32-bit x86 PE that is
marked as both executable and a DLL. A section that is larger in memory than in the file, as zeroed
variables make it, is shown to the player as a relocation error. A call of an import ends the game.",
};

pub(super) static MISSING_EXPORT: Code = Code {
    name: "missing-export",
    summary: "An event module does not export `EventMain` or `EventRelocate`.",
    explanation: "\
The game finds both by name, with no underscore or `@` added. `EventDebug`, `CallTrigger` and
`IsTriggerActive` may be left out.",
};

pub(super) static UNUSUAL_MODULE: Code = Code {
    name: "unusual-module",
    summary: "An event module differs from the originals in a way that nobody is known to have tried.",
    explanation: "\
In the originals, each section is at the same offset in the file as in memory, there is no entry point,
and every relocation adds to a 32-bit address. A module for a console is not judged by the PC's rules.",
};

pub(super) static WRONG_EVENT_VERSION: Code = Code {
    name: "wrong-event-version",
    summary: "An event module demands another version than the game has.",
    explanation: "\
On each frame a module compares the version in `GlobalData` with its own, and does nothing if they differ.
Anniversary's is 4103, and Legend's is not known. The number is found by running the module's first frame.",
};

pub(super) static VARIABLE_CLASH: Code = Code {
    name: "variable-clash",
    summary: "Two levels give one saved variable different names.",
    explanation: "\
All levels share one array of saved variables, and know each by its index. Two names for one index
usually mean that each level takes it for its own, and that playing one changes the other. They may also
share it on purpose, so this is a warning.",
};

/// Checks modules, on any thread, and remembers their names for saved variables.
#[derive(Debug)]
pub(crate) struct Audit<'a> {
    target: &'a Target,
    names: Mutex<BTreeMap<u32, Vec<Naming>>>,
}

/// A level, its name for an index, and where that stands.
type Naming = (String, String, Place);

/// What a module's surroundings say of its platform.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// A little-endian level of Legend or Anniversary.
    Level,
    /// A file of its own.
    Alone,
    /// A level of another game or of a big-endian console, whose loader is not known.
    Unknown,
}

impl<'a> Audit<'a> {
    pub(crate) fn new(target: &'a Target) -> Self {
        Self { target, names: Mutex::default() }
    }

    pub(crate) fn note_name(&self, index: u32, level: &str, name: String, place: Place) {
        let mut names = self.names.lock().unwrap_or_else(PoisonError::into_inner);
        names.entry(index).or_default().push((level.to_lowercase(), name, place));
    }

    pub(crate) fn module(
        &self,
        place: &Place,
        level: &str,
        bytes: &[u8],
        setting: Setting,
    ) -> Vec<Finding> {
        let finding = |code, severity, what: &dyn std::fmt::Display, fix: &str| {
            let severity = if setting == Setting::Unknown { Severity::Warning } else { severity };
            let subject = if setting == Setting::Alone { "" } else { "the event module of " };
            Finding::new(code, severity, place.clone(), format!("{subject}{}: {what}", place.path))
                .fix(Fix::new(fix))
        };
        let image = match (Image::parse(bytes), Symbols::parse(bytes)) {
            (Ok(image), _) => image,
            (_, Ok(other)) if other.format != "PE" && setting != Setting::Level => {
                // Linked into a program, it has its level's name before it.
                let has_main = other
                    .exports
                    .iter()
                    .chain(&other.symbols)
                    .any(|name| name.contains("EventMain"));
                let missing = finding(
                    &MISSING_EXPORT,
                    Severity::Warning,
                    &Flaw::NoExport("EventMain"),
                    "export it",
                );
                return Vec::from_iter((!has_main).then_some(missing));
            }
            (Err(cause), other) => {
                let cause = other
                    .err()
                    .filter(|_| setting == Setting::Alone && !bytes.starts_with(b"MZ"))
                    .unwrap_or(cause);
                return vec![finding(
                    &REFUSED_MODULE,
                    Severity::Error,
                    &cause,
                    "build it as a 32-bit x86 DLL",
                )];
            }
        };
        let [saved, _] = image.variables();
        for (name, index) in saved {
            self.note_name(index, level, name, place.clone());
        }
        let is_for_pc = place.path.to_lowercase().contains("pc-w");
        if let Some(flaw) = image
            .flaws()
            .iter()
            .find(|flaw| matches!(flaw, &&Flaw::Machine(own) if is_console(own) && !is_for_pc))
        {
            return vec![finding(
                &UNUSUAL_MODULE,
                Severity::Warning,
                flaw,
                "nothing, if the level is for a console",
            )];
        }
        let of_flaw = |flaw: &Flaw| {
            let (code, severity, fix) = judge(flaw);
            finding(code, severity, flaw, fix)
        };
        let version = Native::demanded_version(&image)
            .filter(|_| setting != Setting::Unknown)
            .and_then(|own| self.wrong_version(own));
        let version = version
            .map(|(severity, what, fix)| finding(&WRONG_EVENT_VERSION, severity, &what, fix));
        image.flaws().iter().map(of_flaw).chain(version).collect()
    }

    fn wrong_version(&self, demanded: i32) -> Option<(Severity, String, &'static str)> {
        let Target { choice, is_assumed, version, .. } = self.target;
        let has = version.filter(|&own| own != demanded)?;
        let what = format!(
            "it demands version {demanded}, and {} has {has}, so it will never run",
            choice.name
        );
        Some(if *is_assumed {
            (
                Severity::Warning,
                what,
                "build it for this game; if it is Legend's, give --profile legend",
            )
        } else {
            (Severity::Error, what, "build it for this game")
        })
    }

    /// The indices that levels name differently. Two copies of one level do not clash.
    pub(crate) fn clashes(self) -> impl Iterator<Item = Finding> {
        let names = self.names.into_inner().unwrap_or_else(PoisonError::into_inner);
        names.into_iter().filter_map(|(index, mut names)| {
            names.sort_by_cached_key(|(level, name, place)| {
                (level.clone(), name.clone(), place.to_string())
            });
            names.dedup_by(|(level, name, _), (other, its_name, _)| {
                level == other && name == its_name
            });
            let (first_level, first_name, _) = names.first()?;
            if names.iter().all(|(level, ..)| level == first_level)
                || names.iter().all(|(_, name, _)| name.eq_ignore_ascii_case(first_name))
            {
                return None;
            }
            let clash = |(level, name, _): &Naming| {
                names
                    .iter()
                    .find(|(other, its, _)| other != level && !its.eq_ignore_ascii_case(name))
            };
            let ((level, name, _), (other, its_name, place)) =
                names.iter().find_map(|own| Some((own, clash(own)?)))?;
            let message = format!(
                "saved variable {index} is `{name}` in {level}, and `{its_name}` in {other}"
            );
            let all =
                names.iter().map(|(level, name, place)| format!("{level}.{name} ({})", place.path));
            let fix = Fix::new("give one of them an index that `callsheet find` finds nowhere");
            Some(
                Finding::new(&VARIABLE_CLASH, Severity::Warning, place.clone(), message)
                    .affects(all)
                    .fix(fix),
            )
        })
    }
}

/// MIPS and PowerPC.
fn is_console(machine: u16) -> bool {
    matches!(machine, 0x160..=0x169 | 0x266 | 0x366 | 0x466 | 0x1F0..=0x1F2)
}

fn judge(flaw: &Flaw) -> (&'static Code, Severity, &'static str) {
    let (refused, unusual) = (
        |fix| (&REFUSED_MODULE, Severity::Error, fix),
        |fix| (&UNUSUAL_MODULE, Severity::Warning, fix),
    );
    match flaw {
        Flaw::NoExport(_) => (
            &MISSING_EXPORT,
            Severity::Error,
            "export a cdecl function of just that name, with no `_` or `@`",
        ),
        Flaw::Machine(_) | Flaw::NotADll(_) => refused("build it as a 32-bit x86 DLL"),
        Flaw::Unfilled { .. } => refused(
            "keep zeroed variables in the file: -fno-zero-initialized-in-bss, or a value other than 0",
        ),
        Flaw::Imports(_) => {
            refused("link it with no libraries, and call the game through GlobalData")
        }
        Flaw::CutShort { .. } | Flaw::BadTable { .. } => {
            refused("put a sound copy back, or build it again")
        }
        Flaw::Misplaced { .. } => unusual("link it with a file alignment of 4096"),
        Flaw::EntryPoint => unusual("link it with no entry point, and set up in EventMain"),
        Flaw::Dumped => unusual("use the module from the level's own file"),
        _ => unusual("link it as an ordinary DLL, with its relocations"),
    }
}

/// What a module's own file calls its level.
pub(crate) fn level_name(file: &Source) -> &str {
    file.name().split('.').next().unwrap_or_default()
}
