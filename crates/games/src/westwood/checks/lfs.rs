use callsheet_archive::Source;
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Command, Finding, Fix, Place, Severity};
use callsheet_formats::westwood::mix::is_lfs_pointer;
use callsheet_mount::LooseFile;

use crate::westwood::Install;

pub(super) static LFS_POINTER: Code = Code {
    name: "lfs-pointer",
    summary: "A file is a Git LFS pointer, not the file that it stands for.",
    explanation: "\
A repository that keeps large files in Git LFS holds a few lines of text in place of each. Those
are what you get from a clone without Git LFS, and often from a ZIP download. The game takes the
text for an archive of 25,974 members. It is an error if the game mounts one of the files.",
};

pub(super) fn loose_pointers(install: &Install) -> Vec<Source> {
    // The format allows no pointer of 1,024 bytes or more.
    let is_pointer = |file: &LooseFile| {
        file.path.metadata().is_ok_and(|found| found.len() < 1024)
            && file
                .open()
                .and_then(|blob| blob.to_bytes())
                .is_ok_and(|bytes| is_lfs_pointer(&bytes))
    };
    let files = install.menus.installation().loose().all().into_iter().flatten();
    files.filter(is_pointer).map(|file| file.source).collect()
}

/// However many pointers there are, they have one cause.
pub(super) fn finding(mut pointers: Vec<Source>, mut others: Vec<Source>) -> Option<Finding> {
    let severity = if pointers.is_empty() { Severity::Warning } else { Severity::Error };
    others.retain(|other| !pointers.contains(other));
    pointers.extend(others);
    let first = pointers.first()?;
    let message = match pointers.len() - 1 {
        0 => format!("{first} is a Git LFS pointer, not the file itself"),
        more => format!(
            "{first} and {} are Git LFS pointers, not the files themselves",
            count(more, "other file")
        ),
    };
    let finding = Finding::new(&LFS_POINTER, severity, Place::file(first), message);
    let fix = Fix::new("fetch the real files").run(Command::new("git lfs pull"));
    Some(finding.affects(pointers.iter().map(Source::as_str)).fix(fix))
}
