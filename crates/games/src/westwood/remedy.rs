//! How to get a file or an archive to where the game will find it.

use callsheet_archive::{Archive, Selection, Source};
use callsheet_findings::{Command, Fix};
use callsheet_formats::Id;
use callsheet_mount::{Mount, ReadMode, Step};
use foldhash::HashSet;

use super::Install;
use super::strays::{Never, Present};

/// A file in the wrong place.
#[derive(Clone, Copy)]
pub(super) struct Misplaced<'a> {
    pub(super) name: &'a str,
    /// The first cached archive that holds it too.
    pub(super) cached_copy: Option<&'a Mount>,
    /// Whether an even earlier uncached archive has the copy that is worth keeping.
    pub(super) is_spare: bool,
}

impl<'a> Misplaced<'a> {
    /// A mod's own cached copy, which the misplaced one only duplicates.
    fn mod_copy(self) -> Option<&'a Mount> {
        self.cached_copy.filter(|mount| mount.group().for_mods)
    }
}

impl Install {
    /// For members of an uncached archive.
    pub(super) fn remedy_uncached(&self, culprit: &Mount, files: &[Misplaced]) -> Fix {
        let them = if files.len() == 1 { "it" } else { "them" };
        let target = self.cached_archive_in(&culprit.source().parent());
        let (true, Some(target)) = (culprit.group().for_mods, &target) else {
            let example =
                target.map(|target| format!(", such as {}", target.name())).unwrap_or_default();
            return Fix::new(format!("move {them} to a cached archive{example}"));
        };
        let (spare, wanted): (Vec<Misplaced>, Vec<_>) =
            files.iter().partition(|file| file.is_spare || file.mod_copy().is_some());
        let mut fix = Fix::new(match (wanted.is_empty(), spare.is_empty()) {
            (false, true) => format!("move {them} to a cached archive"),
            (true, _) => format!(
                "remove {them} from the uncached archive (if that copy is the one to keep, `mv` it instead)"
            ),
            (false, false) => {
                "move to a cached archive what the mod has no other copy of, and remove the rest"
                    .into()
            }
        });
        let select = |words, files: &[Misplaced]| {
            let command = Command::new(words).path(culprit.source());
            self.requests(&**culprit.archive(), files).into_iter().fold(command, Command::arg)
        };
        if !wanted.is_empty() {
            fix = fix.run(select("callsheet mv", &wanted).arg("--to").path(target));
        }
        if !spare.is_empty() {
            fix = fix.run(select("callsheet rm", &spare));
        }
        fix
    }

    /// For loose files in one folder.
    pub(super) fn remedy_loose(&self, folder: &Source, files: &[Misplaced]) -> Fix {
        let them = if files.len() == 1 { "it" } else { "them" };
        let default = self.cached_archive_in(folder);
        let mut commands: Vec<(&Source, Command)> = Vec::new();
        for file in files {
            let Some(target) = file.mod_copy().map(Mount::source).or(default.as_ref()) else {
                continue;
            };
            let position = commands.iter().position(|(own, _)| *own == target);
            let command = position.map_or_else(
                || Command::new("callsheet add").path(target),
                |at| commands.remove(at).1,
            );
            commands.push((target, command.path(folder.join(file.name))));
        }
        let fix = Fix::new(format!(
            "put {them} in a cached archive, or delete {them} if that is not the copy to use"
        ));
        commands.into_iter().map(|(_, command)| command).fold(fix, Fix::run)
    }

    /// For an archive that the game never mounts.
    pub(super) fn remedy_unmounted(&self, archive: &Present, never: &Never) -> Fix {
        let name = archive.source.name();
        match (never, archive.holder.mount()) {
            (Never::OnlyLoose | Never::ParentTooLate, Some(parent)) => {
                Fix::new("make it a loose file").run(
                    Command::new("callsheet extract")
                        .path(parent.source())
                        .arg(name)
                        .arg("-o")
                        .arg("."),
                )
            }
            (Never::NoExpansion, _) => Fix::new("install the expansion, or delete the archive"),
            (Never::NoSuchSide, _) => Fix::new(
                "add the side to [Sides], or give the archive the number of a side that is there",
            ),
            (Never::GroupFallsBack(missing), _) => {
                Fix::new(format!("add {missing}; an empty archive will do"))
            }
            _ => Fix::new(match self.better_name(name) {
                Some(better) => format!("give it a name that the game mounts, such as {better}"),
                None => "give it a name that the game mounts".into(),
            }),
        }
    }

    /// A free name among the mods' archives: of the same family if there is one, else of the last.
    fn better_name(&self, name: &str) -> Option<String> {
        let free: Vec<String> = self.mod_steps().filter_map(|step| self.free_name(step)).collect();
        let family = |name: &str| {
            name.chars().take_while(char::is_ascii_alphabetic).collect::<String>().to_uppercase()
        };
        free.iter().find(|free| family(free) == family(name)).or(free.last()).cloned()
    }

    /// A mod's cached archive in a folder: the first that is there, or else a free name.
    fn cached_archive_in(&self, folder: &Source) -> Option<Source> {
        let variables = self.menus.variables();
        let step = self.mod_steps().filter(|step| step.cached.holds(variables)).last()?;
        let is_of_step = step.archive.matcher(variables);
        let mut present = self.menus.mounts().filter(|mount| mount.source().parent() == *folder);
        let found = present.find(|mount| is_of_step(mount.source().name()) && mount.is_cached());
        found
            .map(|mount| mount.source().clone())
            .or_else(|| Some(folder.join(self.free_name(step)?)))
    }

    /// The steps under which mods' archives are mounted.
    fn mod_steps(&self) -> impl Iterator<Item = &Step> {
        let groups = self.menus.installation().rules().groups.iter();
        groups.filter(|group| group.for_mods).flat_map(|group| &group.steps)
    }

    /// A name of the step that no archive has. Reusing one would hide that archive whole.
    fn free_name(&self, step: &Step) -> Option<String> {
        let mut names = step.archive.expand(self.menus.variables()).into_iter();
        names.find(|name| self.menus.locate(name, ReadMode::Open).is_none())
    }

    /// What to type to select the files: globs if those match exactly them, else each one.
    fn requests(&self, archive: &dyn Archive, files: &[Misplaced]) -> Vec<String> {
        const WORTH_A_GLOB: usize = 5;
        let ids: HashSet<Id> = files.iter().map(|file| self.hash.id(file.name)).collect();
        let mut globs: Vec<String> = files
            .iter()
            .filter_map(|file| Some(format!("*.{}", file.name.rsplit_once('.')?.1.to_lowercase())))
            .collect();
        globs.sort_unstable();
        globs.dedup();
        let are_exact = || {
            let names = archive.names(&self.known).unwrap_or_default();
            let selected = Selection::of(archive, &names, &globs).positions;
            selected.len() == ids.len()
                && selected.into_iter().all(|at| ids.contains(&archive.member(at).id))
        };
        if files.len() >= WORTH_A_GLOB && are_exact() {
            return globs;
        }
        let request = |file: &Misplaced| {
            let is_plain = file.name.is_ascii()
                && file.name.starts_with(|first: char| first.is_alphanumeric());
            if is_plain { file.name.to_owned() } else { format!("{:#}", self.hash.id(file.name)) }
        };
        files.iter().map(request).collect()
    }
}
