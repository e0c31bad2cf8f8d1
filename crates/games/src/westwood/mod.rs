//! Westwood's games: MIX archives in a search order, steered by INI files.

pub(crate) mod checks;
mod claims;
mod folders;
mod install;
mod misplaced;

mod outside;
mod reads;
mod remedy;
mod roster;
mod running;
mod scenario;
mod strays;
mod survey;
mod tables;
mod why;

use callsheet_archive::mix::MixArchive;
use callsheet_mount::Mount;
use install::Install;
pub(crate) use running::Running;
use scenario::Scenario;
pub(crate) use tables::Tables;

/// Whether a file name ends in an extension, in any letter case.
fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
}

fn as_mix(mount: &Mount) -> Option<&MixArchive> {
    mount.archive().as_mix()
}
