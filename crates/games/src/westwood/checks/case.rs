use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_mount::LooseFile;

use crate::westwood::Install;
use crate::westwood::survey::Survey;

pub(super) static CASE_COLLISION: Code = Code {
    name: "case-collision",
    summary: "Files in one folder differ only in letter case.",
    explanation: "\
The game matches names in any letter case, so to it they are one file. On Windows only one of them
can exist, and which one depends on how the folder is copied. Callsheet uses the one whose name
sorts first, which puts capitals before small letters.",
};

pub(super) fn check(install: &Install, _: &Survey) -> Vec<Finding> {
    let warn = |twins: &[LooseFile]| {
        let names: Vec<&str> = twins.iter().map(|file| file.source.as_str()).collect();
        let message = format!("{} differ only in letter case", names.join(" and "));
        Finding::new(&CASE_COLLISION, Severity::Warning, Place::file(names[1]), message)
            .note(format!("the game may get either; this answer uses {}", names[0]))
            .fix(Fix::new("delete all but one"))
    };
    let all = install.menus.installation().loose().all();
    let by_folder = all
        .iter()
        .flat_map(|copies| copies.chunk_by(|file, next| file.path.parent() == next.path.parent()));
    by_folder.filter(|twins| twins.len() > 1).map(warn).collect()
}
