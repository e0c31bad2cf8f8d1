//! How to get a file or an archive to where the game will find it.
//! No fix loses a copy: one that would be removed or replaced is extracted first.

use callsheet_archive::{Archive, NameList, Selection, Source};
use callsheet_findings::{Command, Fix};
use callsheet_formats::Id;
use callsheet_mount::{Holder, Mount, ReadMode, Step};
use foldhash::HashSet;

use super::misplaced::Misplaced;
use super::strays::{Fates, Never, Present};
use super::{Install, as_mix};

impl Install {
    /// For members of one uncached archive.
    pub(super) fn remedy_uncached(&self, culprit: &Mount, files: &[&Misplaced]) -> Fix {
        let them = if files.len() == 1 { "it" } else { "them" };
        let (spare, wanted): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| file.is_spare || self.own_cached_copy(file).is_some());
        let target = self.cached_archive_in(&culprit.source().parent(), &wanted);
        let Some(target) = target.filter(|_| culprit.group().for_mods) else {
            return Fix::new(format!("move {them} to a cached archive"));
        };
        let different: Vec<_> =
            spare.iter().copied().filter(|file| !file.equals_cached_copy()).collect();
        let mut fix = Fix::new(match (wanted.is_empty(), spare.is_empty(), different.is_empty()) {
            (false, true, _) => format!("move {them} to a cached archive"),
            (true, _, true) => format!("remove {them} from the uncached archive"),
            (true, _, false) => format!(
                "remove {them} from the uncached archive, after saving what differs from the mod's other copy"
            ),
            (false, false, _) => {
                "move to a cached archive what the mod has no other copy of, and remove the rest"
                    .into()
            }
        });
        if !wanted.is_empty() {
            fix = fix.run(self.select("callsheet mv", culprit, &wanted).arg("--to").path(target));
        }
        if !different.is_empty() {
            fix = fix.run(self.save(culprit, &different));
        }
        if !spare.is_empty() {
            fix = fix.run(self.select("callsheet rm", culprit, &spare));
        }
        fix
    }

    /// For loose files in one folder.
    pub(super) fn remedy_loose(&self, folder: &Source, files: &[&Misplaced]) -> Fix {
        let them = if files.len() == 1 { "it" } else { "them" };
        let mut fix = Fix::new(format!(
            "put {them} in a cached archive, or delete {them} if that is not the copy to use"
        ));
        let add = |target: &Source, files: &[&Misplaced]| {
            files
                .iter()
                .map(|file| file.copy.source())
                .fold(Command::new("callsheet add").path(target), Command::path)
        };
        let mut files = files.to_vec();
        files.sort_by_key(|file| self.own_cached_copy(file).map(Mount::source));
        let holder =
            |file: &Misplaced| self.own_cached_copy(file).map(|mount| mount.source().clone());
        for files in files.chunk_by(|file, next| holder(file) == holder(next)) {
            if let Some(holder) = self.own_cached_copy(files[0]) {
                fix = fix.run(self.save(holder, files)).run(add(holder.source(), files));
            } else if let Some(target) = self.cached_archive_in(folder, files) {
                fix = fix.run(add(&target, files));
            }
        }
        fix
    }

    /// The mod's own cached archive that has the file already. With a mod in a folder of its own,
    /// whatever is in the game's folder is the base game.
    fn own_cached_copy<'a>(&self, file: &'a Misplaced) -> Option<&'a Mount> {
        let is_in_mod = |source: &Source| {
            self.mod_folder
                .as_ref()
                .is_some_and(|folder| source.as_str().starts_with(folder.join("").as_str()))
        };
        let cached = file.cached_copy.as_ref()?.mount()?;
        (cached.group().for_mods && is_in_mod(cached.source()) == is_in_mod(file.copy.source()))
            .then_some(cached)
    }

    fn save(&self, archive: &Mount, files: &[&Misplaced]) -> Command {
        let folder = format!("{}.old", archive.source().name());
        self.select("callsheet extract", archive, files).arg("-o").path(folder)
    }

    fn select(&self, words: &'static str, archive: &Mount, files: &[&Misplaced]) -> Command {
        let command = Command::new(words).path(archive.source());
        self.requests(&**archive.archive(), files).into_iter().fold(command, Command::arg)
    }

    /// For an archive that the game never mounts.
    pub(super) fn remedy_unmounted(&self, fates: &Fates, archive: &Present, never: &Never) -> Fix {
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
            _ => Fix::new(self.renaming(fates, name)),
        }
    }

    /// The name that was probably meant, or else a free one among the mods' archives.
    fn renaming(&self, fates: &Fates, name: &str) -> String {
        let split = |name: &str| {
            let stem = name.split('.').next().unwrap_or(name).to_uppercase();
            let family = stem.trim_end_matches(|last: char| last.is_ascii_digit());
            (family.trim_end_matches("MD").to_owned(), stem[family.len()..].parse::<u32>().ok())
        };
        let (family, number) = split(name);
        let meant = number
            .map_or_else(|| format!("{family}.MIX"), |number| format!("{family}{number:02}.MIX"));
        let free: Vec<String> = self.mod_steps().filter_map(|step| self.free_name(step)).collect();
        let is_meant =
            fates.may_nest(&meant).is_some() && self.menus.locate(&meant, ReadMode::Open).is_none();
        match (
            is_meant.then_some(&meant).or(free.iter().find(|free| split(free).0 == family)),
            free.last(),
        ) {
            (Some(better), _) => format!("give it a name that the game mounts, such as {better}"),
            (None, Some(any)) => format!(
                "list its theater in [Theaters] if it has one; otherwise give it a name that the game mounts, such as {any}"
            ),
            (None, None) => "give it a name that the game mounts".into(),
        }
    }

    /// A mod's cached archive in a folder, for files that are to win over their cached copies: a
    /// sound one that is there and is searched before those, or else a free name.
    fn cached_archive_in(&self, folder: &Source, files: &[&Misplaced]) -> Option<Source> {
        let variables = self.menus.variables();
        let step = self.mod_steps().filter(|step| step.cached.holds(variables)).last()?;
        let is_of_step = step.archive.matcher(variables);
        let rivals: HashSet<&Source> =
            files.iter().filter_map(|file| file.cached_copy.as_ref()).map(Holder::source).collect();
        let is_sound = |mount: &Mount| {
            let hash =
                as_mix(mount).and_then(|archive| archive.detect_hash(&NameList::default()).ok()?);
            mount.is_cached() && hash == Some(self.hash)
        };
        let mut earlier = self.menus.mounts().take_while(|mount| !rivals.contains(mount.source()));
        let found = earlier.find(|mount| {
            mount.source().parent() == *folder
                && is_of_step(mount.source().name())
                && is_sound(mount)
        });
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
    fn requests(&self, archive: &dyn Archive, files: &[&Misplaced]) -> Vec<String> {
        const WORTH_A_GLOB: usize = 5;
        let ids: HashSet<Id> = files.iter().map(|file| self.hash.id(&file.name)).collect();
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
        let request = |file: &&Misplaced| {
            let is_plain = file.name.is_ascii()
                && file.name.starts_with(|first: char| first.is_alphanumeric());
            if is_plain { file.name.clone() } else { format!("{:#}", self.hash.id(&file.name)) }
        };
        files.iter().map(request).collect()
    }
}
