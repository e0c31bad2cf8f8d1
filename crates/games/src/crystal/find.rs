//! The levels that use a variable.

use std::collections::BTreeSet;

use callsheet_archive::{Archive, ErrorKind, Source};
use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_guest::crystal::{Image, Usage};
use callsheet_runtime::Kind;

use super::Running;
use super::checks::level_name;
use crate::Result;
use crate::answers::{Mention, Role};
use crate::mentions::Mentions;

struct Module {
    place: Place,
    level: String,
    saved: Vec<(String, u32)>,
    unsaved: Vec<(String, u32)>,
    in_code: Usage,
}

impl Module {
    fn of(source: &Source, level: &str, bytes: &[u8]) -> Option<Self> {
        let image = Image::parse(bytes).ok()?;
        let [saved, unsaved] = image.variables();
        Some(Self {
            place: Place::file(source),
            level: level.into(),
            saved,
            unsaved,
            in_code: image.usage(),
        })
    }
}

impl Running {
    /// `query` is a variable's name, with or without its level's before it, or a saved one's index.
    pub(super) fn mentions(&self, query: &str) -> Result<Vec<Mention>> {
        let (all, scripts) = (self.levels(), self.scripts());
        let mut levels = all.with_modules(|source, drm| {
            Module::of(
                &source,
                &drm.level()?.name,
                &drm.contents(drm.module()?).ok()?.into_bytes().ok()?,
            )
        });
        let lone = if scripts.is_none() { all.lone_modules() } else { Vec::new() };
        levels.extend(
            lone.iter().map(|(source, bytes)| Module::of(source, level_name(source), bytes)),
        );
        let levels: Vec<_> = levels.into_iter().flatten().collect();
        // Or a wrong folder would make every index look free.
        if levels.is_empty() && scripts.is_none() {
            let folder =
                self.stack.installation().loose().folders().last().map(|own| own.path.as_path());
            let nothing =
                ErrorKind::Unusable("there is no event module or script here to search".into());
            return Err(
                callsheet_archive::Error::at(folder.unwrap_or(".".as_ref()), nothing).into()
            );
        }
        let program = scripts.as_ref().map(super::Scripts::program).transpose()?;

        let query = query.strip_prefix("var:").unwrap_or(query);
        let (owner, name) =
            query.split_once('.').map_or((None, query), |(owner, name)| (Some(owner), name));
        let is_it = |own: &Module, known: &str| {
            known.eq_ignore_ascii_case(name)
                && owner.is_none_or(|owner| owner.eq_ignore_ascii_case(&own.level))
        };
        let mut indices =
            BTreeSet::from_iter(query.parse().ok().or(Id::parse(query).map(|id| id.0)));
        indices.extend(levels.iter().flat_map(|own| {
            own.saved.iter().filter(|(known, _)| is_it(own, known)).map(|(_, index)| *index)
        }));
        indices.extend(
            program
                .and_then(|program| program.header.game.number(Kind::Variable, name, 0))
                .filter(|_| owner.is_none()),
        );

        let mut found = Vec::new();
        if let Some((program, names)) = program.map(|program| (program, Mentions::of(program))) {
            let saved = program
                .mentions
                .iter()
                .filter(|own| own.kind == Kind::Variable && indices.contains(&own.number));
            found.extend(saved.map(|own| names.describe(own, &format!("at index {}", own.number))));
            if found.is_empty() {
                found = names.named(query);
            }
        }
        for own in &levels {
            let mention = |role, what: String| Mention {
                role,
                place: own.place.clone(),
                detail: format!("{} {what}", own.level),
            };
            for index in &indices {
                found.extend(match own.saved.iter().find(|(_, known)| known == index) {
                    Some((name, _)) => {
                        Some(mention(Role::Defines, format!("names saved variable {index} {name}")))
                    }
                    None if own.in_code.possible.contains(index) => Some(mention(Role::Uses, format!("may use saved variable {index}: it has that number, and works indices out as it runs"))),
                    None => own.in_code.certain.contains(index).then(|| {
                        mention(Role::Uses, format!("uses saved variable {index}, without a name"))
                    }),
                });
            }
            let unsaved = own.unsaved.iter().filter(|(known, _)| is_it(own, known));
            found.extend(unsaved.map(|(name, _)| {
                mention(Role::Defines, format!("has the unsaved variable {name}"))
            }));
        }
        Ok(found)
    }
}
