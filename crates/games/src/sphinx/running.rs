use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use callsheet_archive::filelist::Filelists;
use callsheet_archive::{Archive, Progress};
use callsheet_findings::Finding;
use callsheet_formats::Id;
use callsheet_load::{Plan, Request};
use callsheet_mount::{Folder, Installation, Loose, ReadMode, Rules, Stack, Variables};

use super::files::{Listed, lists};
use super::{Hashcodes, Settings, checks};
use crate::answers::{Mention, Why};
use crate::family::{Family, Loaded};
use crate::{Choice, Error, Options, Profile, Result, Situation};

/// A Sphinx game or mod in one situation.
#[derive(Debug)]
pub(crate) struct Running {
    pub(super) hashcodes: Arc<Hashcodes>,
    pub(super) plans: BTreeMap<String, Plan>,
    pub(super) stack: Stack,
    /// Whether the first list is a mod's, over the game's.
    pub(super) has_mod: bool,
    pub(super) situation: Situation,
    pub(super) variables: Variables,
    pub(super) level: Option<Id>,
    declared: Variables,
}

impl Running {
    pub(crate) fn open(
        folder: &Path,
        rules: Rules,
        settings: Settings,
        profile: Profile,
        options: Options,
    ) -> Result<Self> {
        let root = Folder::root(folder);
        let overlay = options.mod_folder.as_deref().map(|path| Folder::beside(folder, path));
        // The platform's own folder comes first, but any of them will do for any platform.
        let platform = chosen(&settings, &profile.variables, &options.situation)?;
        let platforms = settings.choices.get("platform").into_iter().flat_map(BTreeMap::values);
        let binaries = [&platform]
            .into_iter()
            .chain(platforms)
            .find_map(|choice| root.find(choice.get("folder")?.as_ref()));
        let folders = overlay.iter().chain([&root]).chain(&binaries).cloned().collect();
        let installation =
            Installation::new(rules, Filelists, Loose::scan(folders)?).partial(options.mod_only);
        let stack = Stack::start(installation, Variables::default());

        let mut hashcodes = Hashcodes::new(settings);
        let roots = overlay.iter().chain([&root]).cloned().chain(root.find("..".as_ref()));
        hashcodes.read_folders(options.labels.as_deref(), roots)?;
        for listed in
            lists(&stack).flat_map(Listed::all_of).filter(|listed| listed.entry().version == 0)
        {
            if let Ok(bytes) = listed.contents() {
                hashcodes.read(listed.source(), || Ok(bytes));
            }
        }

        let (hashcodes, has_mod) = (Arc::new(hashcodes), overlay.is_some());
        let (plans, declared, (situation, variables, level)) =
            (profile.plans, profile.variables, Default::default());
        let mut game =
            Self { hashcodes, plans, stack, has_mod, situation, variables, level, declared };
        game.set_situation(options.situation).map(|()| game)
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.hashcodes.settings
    }

    /// A file by label, number or name.
    pub(super) fn file_id(&self, name: &str) -> Option<Id> {
        let by_path = |name: &str| lists(&self.stack).find_map(|list| list.held_id(name));
        self.hashcodes
            .id(name)
            .or_else(|| by_path(name))
            .or_else(|| by_path(&format!("{name}.edb")))
    }

    /// A plan's requests, with each file and section under its one label.
    pub(super) fn requests(&self, plan: &str, variables: &Variables) -> Vec<Request> {
        let mut requests =
            self.plans.get(plan).map(|steps| steps.requests(plan, variables)).unwrap_or_default();
        for part in requests
            .iter_mut()
            .flat_map(|request| request.file.iter_mut().chain(&mut request.section))
        {
            if let Some(id) = self.hashcodes.id(part) {
                *part = self.hashcodes.key(id);
            }
        }
        requests
    }

    /// A file for a message: its name on disk if it is listed, and its label with its number.
    pub(super) fn describe_file(&self, id: Id) -> String {
        let label = self
            .hashcodes
            .labels
            .name_in("", id)
            .map_or_else(|| format!("{id:#}"), |name| format!("{name}, {id:#}"));
        Listed::find(&self.stack, id).map_or_else(
            || self.hashcodes.full_name(id),
            |listed| format!("{} ({label})", listed.source().name()),
        )
    }
}

/// The variables that a situation's language, platform and player set.
fn chosen(settings: &Settings, declared: &Variables, situation: &Situation) -> Result<Variables> {
    situation.require_known(declared)?;
    let mut variables = settings.defaults.under(declared).under(&situation.over(declared)?);
    for (setting, choices) in &settings.choices {
        let value = variables.get(setting).unwrap_or_default().to_lowercase();
        variables = variables.under(
            choices.get(&value).ok_or_else(|| Error::unknown(setting, &value, choices.keys()))?,
        );
    }
    Ok(variables)
}

impl Family for Running {
    fn stack(&self) -> &Stack {
        &self.stack
    }

    fn set_situation(&mut self, situation: Situation) -> Result<()> {
        let level = situation
            .get("level")
            .map(|name| self.file_id(name).ok_or_else(|| Error::UnknownLabel(name.into())));
        (self.level, self.variables) = (level.transpose()?, self.variables(&situation)?);
        self.situation = situation;
        Ok(())
    }

    fn variables(&self, situation: &Situation) -> Result<Variables> {
        let variables = chosen(self.settings(), &self.declared, situation)?;
        if let Some(bank) =
            variables.get("soundbank").filter(|bank| !self.hashcodes.may_be_soundbank(bank))
        {
            return Err(Error::UnknownLabel(bank.into()));
        }
        let listed = |name| {
            variables.get(name).filter(|file| {
                self.hashcodes.id(file).is_some_and(|id| self.stack.find_id(id).is_some())
            })
        };
        let Some((pickups, front_end)) = listed("extra-pickups").zip(listed("extra-front-end"))
        else {
            return Ok(variables);
        };
        Ok(variables.clone().with("pickups", pickups).with("front-end", front_end))
    }

    fn describe(&self) -> String {
        let [player, platform, language] = ["player", "platform", "language"]
            .map(|name| self.variables.get(name).unwrap_or_default());
        let what = self.level.map_or_else(
            || "booting".into(),
            |level| format!("entering {} as {player}", self.describe_file(level)),
        );
        format!("{what}, on {platform}, in {language}")
    }

    fn mount_findings(&self) -> Vec<Finding> {
        checks::while_mounting(self)
    }

    fn why(&self, profile: &Choice, name: &str, _: Option<ReadMode>) -> Why {
        self.explain(profile, name)
    }

    fn check(&self, _: &dyn Progress) -> (String, Vec<Finding>) {
        checks::check_game(self)
    }

    fn load(&self, progress: &dyn Progress) -> Result<Loaded> {
        Ok(self.run_load(progress))
    }

    fn find(&self, query: &str) -> Result<Vec<Mention>> {
        Ok(self.mentions(self.file_id(query).ok_or_else(|| Error::UnknownLabel(query.into()))?))
    }
}
