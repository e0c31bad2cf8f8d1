use callsheet_findings::{Code, Command, Finding, Fix, Place, Severity};
use callsheet_mount::Mount;

use crate::westwood::Install;
use crate::westwood::survey::Survey;

pub(super) static NESTED_IN_CACHED: Code = Code {
    name: "nested-in-cached",
    summary: "An archive is mounted from inside a cached archive.",
    explanation: "\
The game reaches a nested archive through a window on its parent's file. A cached parent's members
come from memory, where the window appears to be ignored, so the nested archive's members would be
read from the wrong place. This is inferred from the engine's source and was not seen in a running
game. The stock games nest archives only in uncached ones.",
};

pub(super) fn check(_: &Install, survey: &Survey) -> Vec<Finding> {
    let warn = |mount: &Mount| {
        let parent = mount.parent().filter(|parent| parent.is_cached())?.source();
        let name = mount.source().name();
        let message = format!(
            "{name} is inside the cached {parent}, so the game may read wrong data from it"
        );
        let unpack = Command::new("callsheet extract").path(parent).arg(name).arg("-o").arg(".");
        let fix = Fix::new("make it a loose file, which the game then prefers").run(unpack);
        Some(
            Finding::new(
                &NESTED_IN_CACHED,
                Severity::Warning,
                Place::file(mount.source()),
                message,
            )
            .fix(fix),
        )
    };
    survey.mounts.iter().filter_map(|mount| warn(mount)).collect()
}
