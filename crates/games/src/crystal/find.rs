//! The levels that use a variable.

use std::collections::BTreeSet;

use callsheet_archive::Archive;
use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_guest::crystal::Image;
use callsheet_runtime::Kind;

use super::Running;
use crate::Result;
use crate::answers::{Mention, Role};
use crate::mentions::Mentions;

struct Usage {
    place: Place,
    level: String,
    saved: Vec<(String, u32)>,
    unsaved: Vec<(String, u32)>,
    in_code: BTreeSet<u32>,
}

impl Running {
    /// `query` is a variable's name, with or without its level's before it, or a saved one's index.
    pub(super) fn mentions(&self, query: &str) -> Result<Vec<Mention>> {
        let levels = self.levels().with_modules(|source, drm| {
            let image = Image::parse(&drm.contents(drm.module()?).ok()?.into_bytes().ok()?).ok()?;
            let ([saved, unsaved], level) =
                (image.variables(), drm.level().map(|own| own.name.clone()).unwrap_or_default());
            Some(Usage {
                place: Place::file(source),
                level,
                saved,
                unsaved,
                in_code: image.used_indices(),
            })
        });
        let (levels, scripts) = (levels.into_iter().flatten().collect::<Vec<_>>(), self.scripts());
        let program = scripts.as_ref().map(super::Scripts::program).transpose()?;

        let query = query.strip_prefix("var:").unwrap_or(query);
        let (owner, name) =
            query.split_once('.').map_or((None, query), |(owner, name)| (Some(owner), name));
        let is_it = |own: &Usage, known: &str| {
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
                    None => own.in_code.contains(index).then(|| {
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
