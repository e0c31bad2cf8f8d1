//! Writing a project's catalogs and archives.

use std::path::Path;

use callsheet_archive::disk::Replacement;
use callsheet_archive::mix::{Draft, Style};
use callsheet_archive::{Blob, Location, Source};
use callsheet_findings::{Finding, Severity, sort_worst_first};
use serde::Serialize;

use super::{MANIFEST, OUTPUT_FOLDER, Project};
use crate::{Error, Result};

/// What came of a build.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Built {
    /// The folder that holds the game, unless an error stopped the build.
    pub output: Option<Source>,
    /// The archives in it.
    pub archives: Vec<Source>,
    /// The catalogs that were changed.
    pub catalogs: Vec<Source>,
    /// Everything that is wrong, worst first.
    pub findings: Vec<Finding>,
}

fn archive_of(name: &str) -> &'static str {
    match name.rsplit_once('.') {
        Some((_, "po")) => "TEXT.MIX",
        Some((_, "code" | "map")) => "SCENES.MIX",
        _ => "GAME.MIX",
    }
}

/// A file that is ready to take its target's place.
fn prepare(path: &Path, bytes: &[u8]) -> callsheet_archive::Result<Replacement> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)
            .map_err(|cause| callsheet_archive::Error::at(folder, cause))?;
    }
    Replacement::holding(path, bytes, true)
}

impl Project {
    /// Adds new messages to every catalog, and packs the game into the folder `build`.
    pub fn build(&self) -> Result<Built> {
        let compilation = self.compilation().ok_or(Error::NeedsSource("build"))?;
        let (_, mut findings) = self.check_all();
        sort_worst_first(&mut findings);
        let mut built =
            Built { output: None, archives: Vec::new(), catalogs: Vec::new(), findings };
        if compilation.sound_program().is_none() {
            return Ok(built);
        }
        // A message that has no text yet is an error, and its entry is what the author needs to fix that.
        for (source, catalog) in compilation.catalogs.values() {
            let path = self.root.path.join(source.as_str());
            let old = std::fs::read(&path).unwrap_or_default();
            let text = if old.ends_with(b"\r\n") {
                catalog.to_text().replace('\n', "\r\n")
            } else {
                catalog.to_text()
            };
            if text.as_bytes() != old {
                prepare(&path, text.as_bytes())?.commit_durably()?;
                built.catalogs.push(source.clone());
            }
        }
        if built.findings.iter().any(|finding| finding.severity == Severity::Error) {
            return Ok(built);
        }

        let (output, outputs) = (
            Location::find_or_place(&self.root.path, OUTPUT_FOLDER.as_ref())?,
            self.files().outputs,
        );
        let mut ready = Vec::new();
        for archive in ["GAME.MIX", "SCENES.MIX", "TEXT.MIX"] {
            let source = output.source.join(archive);
            let mut draft = Draft::new(source.clone(), Style::default());
            for (name, file) in outputs.iter().filter(|(name, _)| archive_of(name) == archive) {
                draft.insert(name, Blob::from(file.bytes.clone()))?;
            }
            ready.push(prepare(&output.path.join(archive), &draft.to_bytes()?)?);
            built.archives.push(source);
        }
        let manifest = match self.root.find_file(MANIFEST) {
            Some(file) => file.open()?.into_bytes()?.to_vec(),
            None => super::sample::manifest(self.name(), self.title()).into_bytes(),
        };
        ready.push(prepare(&output.path.join(MANIFEST), &manifest)?);
        Replacement::sweep(&output.path.join(MANIFEST));
        ready.into_iter().try_for_each(Replacement::commit)?;
        Ok(Built { output: Some(output.source), ..built })
    }
}
