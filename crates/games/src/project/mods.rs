//! Whether a mod fits the game that it is laid over.

use callsheet_findings::wording::{count, one_or_count};
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_mount::Folder;
use callsheet_runtime::Kind;

use super::content::Content;
use super::files::{DEF, Files};
use super::{Project, SOURCE_FOLDER};
use crate::family::Family;

pub(crate) static UNFIT_MOD: Code = Code {
    name: "unfit-mod",
    summary: "A mod has a file that the game never reads, or a table that is shorter than the game's.",
    explanation: "\
A mod holds files by the names that they have in the game's archives: catalogs, tables, and the `.code`
and `.map` files that `build` makes. Source and Tiled maps are not compiled from a mod. A table replaces
the game's whole, so a script that reads past its end stops the game.",
};

impl Project {
    pub(super) fn check_mods(&self, content: &Content) -> Vec<Finding> {
        let files = self.files();
        let folders = self
            .stack()
            .installation()
            .loose()
            .folders()
            .iter()
            .filter(|folder| **folder != self.root);
        let folders: Vec<Folder> = folders
            .flat_map(|folder| [Some(folder.clone()), folder.find(SOURCE_FOLDER.as_ref())])
            .flatten()
            .collect();
        let is_read = |name: &str| {
            let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
            name.starts_with('.')
                || matches!(&*extension, "po" | "mix" | "md")
                || files.copies(name).len() > 1
        };
        let unread = folders
            .iter()
            .flat_map(|folder| folder.files().unwrap_or_default())
            .filter(|file| !is_read(file.source.name()));
        let unread: Vec<String> = unread.map(|file| file.source.to_string()).collect();
        let unread = unread.first().map(|first| {
            let message = format!("the game never reads {}", one_or_count(&unread, "file"));
            let fix = Fix::new(
                "`callsheet ls` of the game's archives gives the names that a mod can replace",
            );
            Finding::new(&UNFIT_MOD, Severity::Warning, Place::file(first), message)
                .affects(&unread)
                .fix(fix)
        });
        unread.into_iter().chain(short_tables(content, &files)).collect()
    }
}

fn short_tables(content: &Content, files: &Files) -> Vec<Finding> {
    let short = |(table, values): (u32, &Vec<i32>)| {
        let (file, kind) = content
            .reader()
            .table_file(content.game.name(Kind::Table, table, 0)?)
            .ok()
            .filter(|_| files.copies(DEF).len() == 1)?;
        let (source, bytes) = files.copies(&file).pop()?;
        let own = crate::hcge::values(&source, &bytes.ok()?, kind).ok()?.len();
        let message = format!(
            "{} has {}, and the game's has {own}",
            files.source(&file),
            count(values.len(), "value")
        );
        let finding =
            Finding::new(&UNFIT_MOD, Severity::Warning, Place::file(files.source(&file)), message);
        (values.len() < own).then(|| finding.fix(Fix::new("start from a copy of the game's table")))
    };
    (0..).zip(&content.game.tables).filter_map(short).collect()
}
