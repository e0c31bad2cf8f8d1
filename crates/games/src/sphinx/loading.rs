//! The boot and a level's load, carried out by the general loader.

use std::sync::Arc;

use bytes::Bytes;
use callsheet_archive::{Blob, Error, Progress, Result};
use callsheet_findings::Finding;
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::{Class, Edb, Header};
use callsheet_load::{Action, Loader, Located, Request, Store, Trace};
use callsheet_mount::{Stack, Variables};

use super::boot_chain::BootChain;
use super::files::Listed;
use super::level_data::LevelData;
use super::scan::Scan;
use super::settings::Cell;
use super::sheets::LANGUAGE_SHIFT;
use super::{Hashcodes, Running, checks};
use crate::common_codes::malformed;
use crate::family::Family;

/// Finds files through the Filelists, and sections through each file's directory.
struct Files {
    stack: Stack,
    hashcodes: Arc<Hashcodes>,
    text_language: u32,
}

impl Store for Files {
    fn locate(&self, file: &str, section: Option<&str>) -> Result<Located> {
        let listed = self.hashcodes.id(file).and_then(|id| Listed::find(&self.stack, id));
        let Some((listed, bytes)) =
            listed.and_then(|listed| Some((listed, checks::if_present(listed.contents())?)))
        else {
            return Ok(Located::NoFile);
        };
        let (bytes, malformed) = (bytes?, |cause| Error::malformed(&listed.source(), cause));
        let header = Header::read(&bytes).map_err(malformed)?;
        header.check_size(bytes.size()).map_err(malformed)?;
        let Some(section) = section else {
            return Ok(Located::Found(bytes.slice(0..header.base_size.into())));
        };

        let edb = Edb::open(bytes.clone()).map_err(malformed)?;
        let language = if section.starts_with("HT_TextSection") {
            self.text_language << LANGUAGE_SHIFT
        } else {
            0
        };
        let found = self
            .hashcodes
            .id(section)
            .and_then(|id| edb.section(Id(id.0 | language)).or(edb.section(id)));
        Ok(found
            .map_or(Located::NoSection, |section| Located::Found(bytes.slice(section.resident()))))
    }

    /// Reads the spreadsheets of the base section, which is all that has been loaded.
    fn import(&mut self, file: &str, bytes: &Bytes) -> Result<()> {
        let base = Blob::from(bytes.clone());
        let listed = self.hashcodes.id(file).and_then(|id| Listed::find(&self.stack, id));
        let malformed =
            |cause| Error::malformed(&listed.map_or_else(|| file.into(), Listed::source), cause);
        if Header::read(&base).map_err(malformed)?.why_unread().is_some() {
            return Ok(());
        }
        let edb = Edb::open(base).map_err(malformed)?;
        let mut loaded =
            edb.of(Class::Spreadsheet).iter().filter(|sheet| sheet.address < edb.header.base_size);
        loaded.try_for_each(|sheet| edb.spreadsheet(sheet).map(drop)).map_err(malformed)
    }
}

impl Running {
    pub(super) fn run_load(&self, progress: &dyn Progress) -> (Trace, Vec<Finding>) {
        let text_language =
            self.variables.get("text-language").and_then(|number| number.parse().ok()).unwrap_or(0);
        let loader = Loader::new(Files {
            stack: self.stack.clone(),
            hashcodes: Arc::clone(&self.hashcodes),
            text_language,
        });
        let mut findings = checks::while_mounting(self);
        findings.extend(match self.level {
            None => self.boot(&loader, progress),
            Some(level) => self.enter(level, &self.variables, &loader, progress),
        });
        let trace = loader.trace(progress);
        findings.extend(checks::of_trace(self, &trace));
        (trace, findings)
    }

    fn boot(&self, loader: &Loader, progress: &dyn Progress) -> Vec<Finding> {
        loader.run(self.requests("boot", &self.variables), progress);
        if let Some(chain) = BootChain::run(self) {
            let note = |event: &String| {
                Request { phase: "boot-chain".into(), action: Action::Note, ..Request::default() }
                    .note(event)
            };
            loader.run(chain.events.iter().map(note), progress);
            if let Some(stuck) = checks::boot::describe(&chain) {
                return vec![stuck];
            }
        }
        loader.run(self.requests("static-data", &self.variables), progress);

        // A front end is an ordinary map of the mummy's.
        let as_mummy = Family::variables(self, &self.situation.clone().with("player", "mummy"));
        let variables = as_mummy.as_ref().unwrap_or(&self.variables);
        let requests = self.requests("front-end", variables).into_iter();
        let levels = requests.filter_map(|request| self.hashcodes.id(&request.file?));
        levels.flat_map(|level| self.enter(level, variables, loader, progress)).collect()
    }

    fn enter(
        &self,
        asked: Id,
        chosen: &Variables,
        loader: &Loader,
        progress: &dyn Progress,
    ) -> Vec<Finding> {
        let (data, mut findings) = match LevelData::read(self).transpose() {
            Ok(data) => (data, Vec::new()),
            Err(error) => (None, vec![malformed(&error)]),
        };
        let (level, variables) = self.level_variables(asked, chosen, data.as_ref());
        loader.run(
            ["level", "rules"].iter().flat_map(|plan| self.requests(plan, &variables)),
            progress,
        );

        let listed = Listed::find(&self.stack, level);
        let Some(scan) =
            listed.and_then(|listed| Some(Scan::new(listed.source(), &listed.contents().ok()?)))
        else {
            return findings;
        };
        // A file that cannot be opened at all has already failed its step.
        findings.extend(scan.error.iter().filter(|_| scan.objects.is_some()).map(malformed));
        if scan.objects.is_some() && scan.error.is_none() && scan.maps.is_empty() {
            let note = format!("{} has no map, so it is no level", self.describe_file(level));
            loader.run(
                [Request { phase: "play".into(), action: Action::Note, ..Request::default() }
                    .note(note)],
                progress,
            );
        }
        let planned: Vec<String> = loader
            .trace(progress)
            .steps
            .into_iter()
            .filter(|step| !step.request.is_skipped)
            .filter_map(|step| step.request.file)
            .collect();
        for (file, uses) in scan.needs(None) {
            let label = self.hashcodes.name(file);
            if !planned.contains(&label) {
                let note = format!("the level uses {} {uses} times", self.describe_file(file))
                    .replace(" 1 times", " once");
                loader.run([Request::new("play", Action::PanicLoad, &label).note(note)], progress);
            }
        }
        findings.extend(
            data.iter().flat_map(|data| checks::levels::check_level(self, data, level, &scan)),
        );
        findings
    }

    /// The level that is really entered, and the variables that its row of LevelData sets.
    pub(super) fn level_variables(
        &self,
        asked: Id,
        chosen: &Variables,
        data: Option<&LevelData>,
    ) -> (Id, Variables) {
        let (hashcodes, mut variables) = (&self.hashcodes, chosen.clone());
        let front_end = |choice: &Variables| hashcodes.id(choice.get("front-end")?);
        let to_front_end = front_end(&self.settings().defaults) == Some(asked);
        let level = front_end(&variables).filter(|_| to_front_end).unwrap_or(asked);
        let languages = self
            .settings()
            .choices
            .get("language")
            .into_iter()
            .flat_map(|choices| choices.values());
        let is_front_end = to_front_end
            || languages.chain([&variables]).any(|choice| front_end(choice) == Some(level));
        let to_credits = to_front_end && variables.is_on("ht_objective_urk_setdead");

        let row = data.and_then(|data| Some((data, data.row(level)?)));
        let value = |column: &str| row.and_then(|(data, row)| data.value(row, column));
        let label = |column: &str| {
            row.and_then(|(data, row)| data.hashcode(row, column)).map(|id| hashcodes.name(id))
        };
        let flags = value("anim-flags").unwrap_or(0);
        let mut switches = vec![
            ("to-front-end", to_front_end),
            ("is-front-end", is_front_end),
            ("to-credits", to_credits),
        ];
        switches.extend(
            self.settings().anim_flags.iter().map(|(name, bit)| (name.as_str(), flags & bit != 0)),
        );
        let is_among =
            |levels: &Vec<String>| levels.iter().any(|label| hashcodes.id(label) == Some(level));
        switches.extend(
            self.settings().levels.iter().map(|(name, levels)| (name.as_str(), is_among(levels))),
        );
        for (name, is_on) in switches {
            variables.set(name, if is_on { "yes" } else { "no" });
        }

        for column in ["io-file", "cs-file", "text-section"] {
            variables.set(column, label(column).unwrap_or_default());
        }
        for (number, fallback) in (1..).zip(&self.settings().combat_music) {
            let column = format!("combat-{number}");
            variables.set(&column, label(&column).unwrap_or_else(|| fallback.clone()));
        }
        // The trigger that loads a level may name a soundbank in place of the level's own.
        if variables.get("soundbank").is_none() {
            variables.set(
                "soundbank",
                value("soundbank")
                    .map(|bank| hashcodes.cell(Cell::Soundbank, bank))
                    .unwrap_or_default(),
            );
        }
        (
            level,
            variables.with("level", hashcodes.name(level)).with("anim-flags", flags.to_string()),
        )
    }
}
