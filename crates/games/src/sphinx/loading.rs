//! The boot and a level's load, carried out by the general loader.

use std::sync::Arc;

use callsheet_archive::Progress;
use callsheet_findings::wording::count;
use callsheet_formats::Id;

use callsheet_load::{Action, Loader, Request};
use callsheet_mount::Variables;
use foldhash::{HashMap, HashSet};

use super::boot_chain::BootChain;
use super::files::Listed;
use super::level_data::LevelData;
use super::scan::Scan;
use super::settings::Cell;
use super::store::Files;
use super::{Running, checks};
use crate::common_codes::malformed;
use crate::family::{Family, Loaded};

/// One load, under way.
struct Loading<'a> {
    game: &'a Running,
    loader: Loader,
    progress: &'a dyn Progress,
    outcome: Loaded,
}

impl Loading<'_> {
    fn run_plan(&self, plan: &str, variables: &Variables) {
        self.loader.run(self.game.requests(plan, variables), self.progress);
    }

    fn tell(&self, phase: &str, notes: impl IntoIterator<Item = impl ToString>) {
        let notes = notes.into_iter().map(|note| Request::remark(phase, note.to_string()));
        self.loader.run(notes, self.progress);
    }

    fn boot(&mut self) {
        let game = self.game;
        self.run_plan("boot", &game.variables);
        if let Some(chain) = BootChain::run(game) {
            self.tell("boot-chain", &chain.events);
            if let Some(stuck) = checks::boot::describe(&chain) {
                return self.outcome.findings.push(stuck);
            }
        }
        self.run_plan("static-data", &game.variables);

        // A front end is an ordinary map of the mummy's.
        let as_mummy = Family::variables(game, &game.situation.clone().with("player", "mummy"));
        let variables = as_mummy.as_ref().unwrap_or(&game.variables);
        let requests = game.requests("front-end", variables).into_iter();
        for level in requests.filter_map(|request| game.hashcodes.id(&request.file?)) {
            self.enter(level, variables);
        }
    }

    fn enter(&mut self, asked: Id, chosen: &Variables) {
        let game = self.game;
        let data = LevelData::read(game).transpose().unwrap_or_else(|error| {
            self.outcome.findings.push(malformed(&error));
            None
        });
        let (level, variables) = game.level_variables(asked, chosen, data.as_ref());
        self.run_plan("level", &variables);
        self.outcome.rules = game.hashcodes.rules_in(level, &variables);
        self.tell("rules", &self.outcome.rules);

        let Some(scan) =
            Listed::find(&game.stack, level).and_then(|listed| listed.scan(&game.hashcodes))
        else {
            return self.outcome.findings.extend(checks::levels::absent(game, level));
        };
        if scan.objects.is_some() && scan.error.is_none() && scan.maps.is_empty() {
            self.tell(
                "play",
                [format!("{} has no map, so it is no level", game.describe_file(level))],
            );
        }
        self.play(&scan);
        let findings = &mut self.outcome.findings;
        // A file that cannot be opened at all has already failed its step.
        findings.extend(scan.error.iter().filter(|_| scan.objects.is_some()).map(malformed));
        findings.extend(
            data.iter()
                .filter(|_| !scan.maps.is_empty())
                .flat_map(|data| checks::levels::check_level(game, data, level, &scan)),
        );
    }

    /// Asks the loader for each file that a level uses, and for each section that holds such an object.
    fn play(&self, level: &Scan) {
        let (game, hashcodes) = (self.game, &self.game.hashcodes);
        for (file, uses) in level.needs(None) {
            let note =
                format!("the level uses {} in {}", game.describe_file(file), count(uses, "place"));
            self.loader
                .need(Request::new("play", Action::PanicLoad, &hashcodes.key(file)).note(note));
        }
        for (file, section, object) in game.sections_needed(level) {
            let request = Request::new("play", Action::PanicLoad, &hashcodes.key(file));
            let request = Request { section: Some(hashcodes.key(section)), ..request };
            self.loader.need(request.note(format!("for {}", hashcodes.name(object))));
        }
    }
}

impl Running {
    pub(super) fn run_load(&self, progress: &dyn Progress) -> Loaded {
        let text_language =
            self.variables.get("text-language").and_then(|number| number.parse().ok()).unwrap_or(0);
        let (stack, hashcodes) = (self.stack.clone(), Arc::clone(&self.hashcodes));
        let loader = Loader::new(Files { stack, hashcodes, text_language });
        let outcome = Loaded { findings: checks::while_mounting(self), ..Loaded::default() };
        let mut loading = Loading { game: self, loader, progress, outcome };
        match self.level {
            None => loading.boot(),
            Some(level) => loading.enter(level, &self.variables),
        }
        let mut outcome = Loaded { trace: loading.loader.trace(progress), ..loading.outcome };
        outcome.trace.relabel(|key| self.hashcodes.id(key).map(|id| self.hashcodes.name(id)));
        outcome.findings.extend(checks::of_trace(self, &outcome.trace));
        outcome
    }

    /// The file and section of what a level uses outside other files' base sections, each with the first
    /// such object. The level's own sections are streamed with its submaps.
    pub(super) fn sections_needed(&self, level: &Scan) -> Vec<(Id, Id, Id)> {
        let directory = |(file, _)| {
            Some((file, Listed::find(&self.stack, file)?.edb().ok()?.object_sections()))
        };
        let directories: HashMap<_, _> =
            level.needs(None).into_iter().filter_map(directory).collect();
        let mut seen = HashSet::default();
        let needed = level.uses.iter().filter_map(|used| {
            let (file, object) = (used.reference.file?, used.reference.object);
            let section = *directories.get(&file)?.get(&object)?;
            seen.insert((file, section)).then_some((file, section, object))
        });
        needed.collect()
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
        let is_diverted = hashcodes.is_diverted(asked, &variables);

        let row = data.and_then(|data| Some((data, data.row(level)?)));
        let value = |column: &str| row.and_then(|(data, row)| data.value(row, column));
        let hashcode = |column: &str| row.and_then(|(data, row)| data.hashcode(row, column));
        let flags = value("anim-flags").unwrap_or(0);
        let mut switches = vec![("is-front-end", is_front_end), ("is-diverted", is_diverted)];
        switches.extend(
            self.settings().anim_flags.iter().map(|(name, bit)| (name.as_str(), flags & bit != 0)),
        );
        for (name, is_on) in switches {
            variables.set(name, if is_on { "yes" } else { "no" });
        }

        for column in ["io-file", "cs-file", "text-section"] {
            variables.set(column, hashcode(column).map(|id| hashcodes.key(id)).unwrap_or_default());
        }
        for (number, fallback) in (1..).zip(&self.settings().combat_music) {
            let column = format!("combat-{number}");
            variables.set(
                &column,
                hashcode(&column).map_or_else(|| fallback.clone(), |id| hashcodes.name(id)),
            );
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
        (level, variables.with("level", hashcodes.key(level)).with("anim-flags", flags.to_string()))
    }
}
