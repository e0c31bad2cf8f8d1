//! Everything that is wrong with a project, a built game, or the mods over either.

use std::collections::{BTreeMap, BTreeSet};

use callsheet_archive::Source;
use callsheet_findings::wording::count;
use callsheet_findings::{Finding, Fix, Place, Severity};
use callsheet_script::catalog::{self, Catalog};
use foldhash::HashSet;

use super::Project;
use crate::Error;
use crate::common_codes::{MALFORMED_FILE, malformed};
use crate::family::Family;

/// One language. The game's own catalog is the last of its copies.
fn check_language(
    copies: &[(Source, Catalog)],
    texts: &BTreeMap<String, Option<String>>,
    is_own: bool,
) -> Vec<Finding> {
    let Some((own, _)) = copies.last() else { return Vec::new() };
    let present: HashSet<&str> =
        copies.iter().flat_map(|(_, catalog)| catalog.texts()).map(|(key, _)| key).collect();
    let faults = copies
        .iter()
        .flat_map(|(source, catalog)| catalog.check(source.as_str(), texts, source != own));
    faults
        .chain(catalog::missing(own.as_str(), texts, is_own, |key| present.contains(key)))
        .collect()
}

impl Project {
    pub(super) fn check_all(&self) -> (String, Vec<Finding>) {
        let mut findings = self.mount_findings();
        let compilation = self.compilation();
        let has_other_files = self.stack().mounts().next().is_some()
            || self.stack().installation().loose().folders().len() > 1;
        findings.extend(compilation.iter().flat_map(|own| own.findings.clone()));
        let (mut scenes, mut languages) = (0, 0);
        if let Some((compilation, program)) =
            compilation.and_then(|own| Some((own, own.program.as_ref()?)))
        {
            (scenes, languages) = (program.header.game.scenes.len(), compilation.catalogs.len());
            for (language, own) in &compilation.catalogs {
                findings.extend(check_language(
                    std::slice::from_ref(own),
                    &program.header.texts,
                    *language == self.own_language(),
                ));
            }
        }
        if (compilation.is_none() || has_other_files)
            && findings.iter().all(|finding| finding.severity != Severity::Error)
        {
            match self.check_loading(&mut findings) {
                Ok(counts) => (scenes, languages) = counts,
                Err(Error::File(error)) => findings.push(malformed(&error)),
                Err(other) => findings.push(
                    Finding::new(
                        &MALFORMED_FILE,
                        Severity::Error,
                        Place::file(super::MANIFEST),
                        other.to_string(),
                    )
                    .fix(Fix::default()),
                ),
            }
        }
        let mut seen = HashSet::default();
        findings
            .retain(|finding| seen.insert((finding.place.to_string(), finding.message.clone())));
        let checked = if scenes == 0 {
            "the game's files".into()
        } else {
            format!("{} in {}", count(scenes, "scene"), count(languages, "language"))
        };
        (checked, findings)
    }

    /// Boots as the game does, and loads every scene and language. Returns how many of each there are.
    fn check_loading(&self, findings: &mut Vec<Finding>) -> crate::Result<(usize, usize)> {
        let content = self.boot()?;
        findings.extend(
            content
                .game
                .scenes
                .keys()
                .filter_map(|&scene| content.enter(scene).err())
                .map(|error| malformed(&error)),
        );
        findings.extend(self.check_mods(&content));
        let (header, loose) = (&content.words.header, self.stack().installation().loose().all());
        let added = loose.iter().filter_map(|copies| {
            Some(copies[0].source.name().to_lowercase().strip_suffix(".po")?.to_owned())
        });
        let languages: BTreeSet<String> = header.languages.iter().cloned().chain(added).collect();
        for language in &languages {
            match content.reader().catalogs(language) {
                Ok(copies) => findings.extend(check_language(
                    &copies,
                    &header.texts,
                    *language == self.own_language(),
                )),
                Err(error) => findings.push(malformed(&error)),
            }
        }
        Ok((content.game.scenes.len(), languages.len()))
    }
}
