//! Native modules, and the names that they give their variables.

use std::collections::BTreeMap;

use callsheet_archive::crystal::DrmArchive;
use callsheet_archive::{Archive, Blob, ErrorKind, Source};
use callsheet_findings::{Finding, Place};
use callsheet_formats::crystal::drm::Layout;
use callsheet_formats::crystal::level::Intro;
use callsheet_guest::crystal::{Image, Native, Symbols, is_module};
use callsheet_runtime::layout::SHARED_VARIABLES;
use callsheet_runtime::{Definition, EventModule, Kind, Level, Scope, Symbol, Variable};

use super::{LevelPlay, Playable};
use crate::Result;
use crate::crystal::Target;
use crate::crystal::checks::{Audit, Setting, level_name};

/// A level's x86 module.
#[derive(Debug)]
pub struct Original {
    name: String,
    /// A module on its own has no unit, and no intros.
    unit: Option<i32>,
    intros: Vec<Intro>,
    module: Native,
    findings: Vec<Finding>,
}

impl Original {
    /// Reads a level's DRM, or a module on its own.
    pub fn open(source: &Source, bytes: &Blob, target: &Target) -> Result<Self> {
        let refuse = |cause: String| {
            callsheet_archive::Error::new(Place::file(source), ErrorKind::Unusable(cause))
        };
        let (mut name, mut unit, mut setting) =
            (level_name(source).to_owned(), None, Setting::Alone);
        let mut intros = Vec::new();
        let bytes = if is_module(bytes.signature()?) {
            bytes.to_bytes()?
        } else {
            let drm = DrmArchive::open(source.clone(), bytes)?;
            if drm.table().layout == Layout::SoulReaver2 {
                return Err(refuse("the services of Soul Reaver 2 and Defiance are not known, so it cannot be played".into()).into());
            }
            let (level, position) = drm
                .level()
                .zip(drm.module())
                .ok_or_else(|| refuse("it has no event module".into()))?;
            (name, unit, setting) = (level.name.clone(), Some(level.unit), Setting::Level);
            intros.clone_from(&level.intros);
            drm.contents(position)?.into_bytes()?
        };
        let unplayable = |cause| {
            let other = Symbols::parse(&bytes).ok().filter(|own| own.format != "PE");
            let cause = other.map_or(format!("{cause}"), |own| {
                format!("it is {} for {}, and only a PE for x86 can be", own.format, own.machine)
            });
            refuse(format!("the event module cannot be played: {cause}"))
        };
        let image = Image::parse(&bytes).map_err(unplayable)?;
        // Where the game's version is not known, the module's own word is taken for it.
        let version =
            target.version.or_else(|| Native::demanded_version(&image)).unwrap_or_default();
        let module = Native::new(image, &target.services, version).map_err(unplayable)?;
        let findings = Audit::new(target).module(&Place::file(source), &name, &bytes, setting);
        Ok(Self { name, unit, intros, module, findings })
    }

    /// What the game would object to. It is played all the same.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl LevelPlay {
    /// Runs original modules, all loaded at once. The player is in the first one's unit.
    pub fn of_originals(originals: Vec<Original>, target: &Target) -> Result<Self> {
        let (mut symbols, mut variables) =
            (Vec::new(), vec![Variable::UNNAMED; SHARED_VARIABLES as usize]);
        let symbol =
            |kind, scope, name: &str, number| Symbol { kind, scope, name: name.into(), number };
        // Levels use one name for different indices, and it then needs its level's before it.
        let mut saved: BTreeMap<String, Vec<(&str, u32)>> = BTreeMap::new();
        for (level, original) in (0..).zip(&originals) {
            let debug = original.module.debug();
            symbols.push(symbol(Kind::Level, Scope::Game, &original.name, level));
            symbols.extend((0..).zip(&debug.unsaved_vars).map(|(index, (name, _))| {
                symbol(Kind::SceneVariable, Scope::Module(level), name, index)
            }));
            for (name, index) in
                debug.event_vars.into_iter().filter(|(_, index)| *index < SHARED_VARIABLES)
            {
                saved.entry(name).or_default().push((&original.name, index));
            }
        }
        for (name, owners) in &saved {
            let is_clear = owners.iter().all(|(_, index)| *index == owners[0].1);
            for &(level, index) in owners {
                let names =
                    is_clear.then(|| name.clone()).into_iter().chain([format!("{level}.{name}")]);
                let first = symbols.len();
                symbols.extend(names.map(|name| symbol(Kind::Variable, Scope::Game, &name, index)));
                if variables[index as usize].name.is_empty() {
                    variables[index as usize].name.clone_from(&symbols[first].name);
                }
            }
        }
        symbols.dedup();
        let game = Definition {
            variables,
            symbols: symbols.into_iter().collect(),
            ..Definition::default()
        };
        let intros: Vec<_> = originals.iter().flat_map(|own| own.intros.clone()).collect();
        let playable = |own: Original| Playable {
            takes_any_trigger: own.module.has_triggers(),
            level: Level::new(own.module),
            unit: own.unit,
            ranges: Vec::new(),
        };
        let mut play = Self::new(game, originals.into_iter().map(playable).collect(), target, &[])?;
        for intro in intros {
            play.host.place_intro(intro.id.cast_unsigned(), intro.position);
        }
        Ok(play)
    }
}
