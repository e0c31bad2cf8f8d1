use std::path::Path;

use callsheet_archive::crystal::Bigfiles;
use callsheet_archive::{NameList, Progress};
use callsheet_findings::Finding;
use callsheet_mount::{Folder, Installation, Loose, ReadMode, Rules, Stack, Variables};

use super::{Levels, Scripts, Settings, Target, checks};
use crate::answers::{Mention, Why};
use crate::family::Family;
use crate::{Choice, Error, Options, Profile, Result, Situation};

/// Legend or Anniversary, in one language.
#[derive(Debug)]
pub(crate) struct Running {
    pub(super) settings: Settings,
    pub(super) target: Target,
    pub(super) stack: Stack,
    pub(super) known: NameList,
    /// The game's specialisation mask.
    pub(super) mask: u32,
    declared: Variables,
}

impl Running {
    pub(crate) fn open(
        folder: &Path,
        rules: Rules,
        profile: Profile,
        choice: &Choice,
        options: Options,
    ) -> Result<Self> {
        let target =
            Target::of(&profile, &choice.reason).ok_or(Error::NotForThisGame("a bigfile"))?;
        let (settings, declared) = (profile.crystal.unwrap_or_default(), profile.variables);
        let overlay = options.mod_folder.as_deref().map(|path| Folder::beside(folder, path));
        let folders = overlay.into_iter().chain([Folder::root(folder)]).collect();
        let variables = chosen(&declared, &options.situation)?;
        let mask = settings.mask(&variables)?;
        let installation = Installation::new(rules, Bigfiles(mask), Loose::scan(folders)?)
            .partial(options.mod_only);
        Ok(Self {
            settings,
            target,
            stack: Stack::start(installation, variables),
            known: options.names,
            mask,
            declared,
        })
    }

    /// The event scripts in the mod's folder, or else the game's.
    pub(super) fn scripts(&self) -> Option<Scripts> {
        self.stack
            .installation()
            .loose()
            .folders()
            .iter()
            .find_map(|folder| Scripts::in_folder(folder, &self.target))
    }

    /// The levels in what is mounted, and those that lie loose in the folders.
    pub(super) fn levels(&self) -> Levels<'_> {
        let archives = self.stack.mounts().map(|mount| mount.archive().clone()).collect();
        Levels::new(archives, self.stack.installation().loose().folders(), &self.known)
    }
}

fn chosen(declared: &Variables, situation: &Situation) -> Result<Variables> {
    situation.require_known(declared)?;
    Ok(declared.under(&situation.over(declared)?))
}

impl Family for Running {
    fn stack(&self) -> &Stack {
        &self.stack
    }

    /// The mask decides what an archive finds, so the game is mounted anew.
    fn set_situation(&mut self, situation: Situation) -> Result<()> {
        let (variables, old) = (self.variables(&situation)?, self.stack.installation());
        let loose = Loose::scan(old.loose().folders().to_vec())?;
        self.mask = self.settings.mask(&variables)?;
        let installation = Installation::new(old.rules().clone(), Bigfiles(self.mask), loose)
            .partial(old.is_partial());
        self.stack = Stack::start(installation, variables);
        Ok(())
    }

    fn variables(&self, situation: &Situation) -> Result<Variables> {
        chosen(&self.declared, situation)
    }

    fn describe(&self) -> String {
        format!("in {}", self.settings.describe(self.mask))
    }

    fn mount_findings(&self) -> Vec<Finding> {
        checks::while_mounting(&self.stack, true)
    }

    fn why(&self, profile: &Choice, name: &str, _: Option<ReadMode>) -> Why {
        self.explain(profile, name)
    }

    fn check(&self, progress: &dyn Progress) -> (String, Vec<Finding>) {
        checks::check_game(self, progress)
    }

    fn find(&self, query: &str) -> Result<Vec<Mention>> {
        self.mentions(query)
    }
}
