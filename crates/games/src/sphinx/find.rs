//! Who defines a hashcode, and who uses it.

use callsheet_archive::Archive;
use callsheet_findings::Place;
use callsheet_formats::Id;

use super::files::{Listed, lists};
use super::level_data::LevelData;
use super::{Running, checks};
use crate::answers::{Mention, Role};

impl Running {
    pub(super) fn mentions(&self, id: Id) -> Vec<Mention> {
        let mut mentions = Vec::new();
        let mut add = |role, place, detail: String| mentions.push(Mention { role, place, detail });
        for (source, header) in &self.hashcodes.headers {
            for define in header.defines.iter().filter(|define| define.value == id.0) {
                add(
                    Role::Defines,
                    Place::file(source).line(define.line),
                    format!("names {id:#} {}", define.name),
                );
            }
        }
        for list in lists(&self.stack) {
            if let Some(listed) = list.find(id).map(|position| Listed { list, position }) {
                add(
                    Role::Defines,
                    Place::file(list.source()),
                    format!("lists {}", listed.entry().path),
                );
            }
        }
        for (_, scan) in checks::scan_all(self) {
            if scan.objects.as_ref().is_some_and(|objects| objects.contains(&id))
                || scan.sections.contains(&id)
            {
                add(
                    Role::Defines,
                    Place::file(&scan.source),
                    format!("holds {}", self.hashcodes.name(id)),
                );
            }
            let uses: Vec<_> = scan
                .uses
                .iter()
                .filter(|used| used.reference.object == id || used.reference.file == Some(id))
                .collect();
            for uses in uses.chunk_by(|used, next| used.by == next.by) {
                let (by, place) =
                    (uses[0].by, Place::file(&scan.source).offset(uses[0].reference.offset));
                add(
                    Role::Uses,
                    place,
                    format!("{:?} {} ({}×)", by.class, self.hashcodes.label(by.id), uses.len()),
                );
            }
        }
        if let Some(Ok(data)) = LevelData::read(self) {
            for row in &data.rows {
                let level = data
                    .hashcode(row, "level")
                    .map(|level| self.describe_file(level))
                    .unwrap_or_default();
                for (_, column) in row.iter().zip(data.columns).filter(|(value, _)| **value == id.0)
                {
                    add(
                        Role::Uses,
                        Place::file(&data.source),
                        format!("the {} in the row of {level}", column.name),
                    );
                }
            }
        }
        mentions.extend(self.hardcoded(id));
        mentions
    }

    /// What the game's own code does with a hashcode, in any situation.
    pub(super) fn hardcoded(&self, id: Id) -> Vec<Mention> {
        let is_it = |label: &str| self.hashcodes.id(label) == Some(id);
        let mut details = Vec::new();
        for variables in self.every_choice() {
            for (name, plan) in &self.plans {
                for step in &plan.steps {
                    let texts = |pattern: &Option<callsheet_mount::Pattern>| {
                        pattern
                            .iter()
                            .flat_map(|pattern| pattern.expand(&variables))
                            .collect::<Vec<_>>()
                    };
                    if texts(&step.file)
                        .iter()
                        .chain(&texts(&step.section))
                        .any(|label| is_it(label))
                    {
                        details.push(format!("the game loads it in its {name} phase"));
                    }
                }
            }
            details.extend(self.hashcodes.rules_about(id, &variables));
            for (file, _) in
                self.required_objects(&variables).into_iter().filter(|(_, object)| *object == id)
            {
                details.push(format!("the game asks {} for it", self.hashcodes.name(file)));
            }
        }
        if self.settings().combat_music.iter().any(|music| is_it(music)) {
            details.push("it is the combat music where LevelData gives none".into());
        }
        details.sort_unstable();
        details.dedup();
        details
            .into_iter()
            .map(|detail| Mention {
                role: Role::Hardcoded,
                place: Place::file("the game's code"),
                detail,
            })
            .collect()
    }
}
