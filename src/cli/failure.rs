//! How a command that could not run says so.

use std::io::{self, Write};

use callsheet::archive::{Error, ErrorKind};
use callsheet::findings::wording::printable;
use callsheet::formats::westwood::mix::IndexError;
use callsheet::games;

use super::Status;
use super::output::{BAD, STRONG, tell};

pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub(crate) fn report_failure(error: &anyhow::Error) {
    if let Some(games::Error::Source(findings)) = error.downcast_ref() {
        let _ = findings
            .iter()
            .try_for_each(|finding| writeln!(anstream::stderr(), "{}\n", finding.render(true)));
    }
    let message = format!("{error:#}");
    // Only a profile's error has lines of its own, which quote the source.
    if let Some(games::Error::BadProfile { .. }) = error.downcast_ref() {
        let mut lines = message.lines();
        tell(BAD, "error", lines.next().unwrap_or_default());
        let _ = lines.try_for_each(|line| writeln!(io::stderr(), "{}", printable(line)));
    } else {
        tell(BAD, "error", message);
    }
    if let Some(hint) = hint(error) {
        tell(STRONG, "hint", hint);
    }
}

/// The library does not know the names of options, so advice about them is added here.
fn hint(error: &anyhow::Error) -> Option<&'static str> {
    let error: &Error = match error.downcast_ref() {
        Some(games::Error::File(error)) => error,
        Some(games::Error::Undetected { .. }) => {
            return Some(
                "run this in the game's folder, or give --game or --profile, and a mod's folder as --mod; of other games, only single files can be checked",
            );
        }
        Some(games::Error::UnknownFormat(_)) => {
            return Some(
                "a table's type is given with --type, --from or --to; `callsheet ls` lists an archive",
            );
        }
        Some(games::Error::UnknownLabel(_)) => {
            return Some("--labels DIR reads the header files in a folder");
        }
        Some(games::Error::WhichSheet { choices, .. }) if !choices.is_empty() => {
            return Some("--sheet NUMBER chooses one");
        }
        _ => error.downcast_ref()?,
    };
    Some(match error.kind() {
        ErrorKind::Exists => "nothing was written; give --force to overwrite",
        ErrorKind::MixedHashes { .. } => {
            "nothing was changed; a member can go to another game only under its name"
        }
        ErrorKind::UnknownHash => "nothing was changed; name the game with --profile",
        ErrorKind::BadDigest => {
            "nothing was changed; the data may be damaged, and --force would hide that"
        }
        ErrorKind::OutsideData | ErrorKind::RepeatedId | ErrorKind::DataSize { .. } => {
            "nothing was changed; `callsheet check` it, and `callsheet repair` it first"
        }
        ErrorKind::Malformed(_) if error.place().path.to_lowercase().ends_with("filelist.bin") => {
            "for a mod, move the damaged list away, and `callsheet build` makes a new one"
        }
        ErrorKind::Index(IndexError::LfsPointer) => "fetch the real file with `git lfs pull`",
        _ => return None,
    })
}

/// Reports members that could not be read or written, which makes the answer a bad one.
pub(super) fn report_members(errors: &[Error]) -> Status {
    const SHOWN: usize = 20;
    for error in errors.iter().take(SHOWN) {
        tell(BAD, "error", error);
    }
    if errors.len() > SHOWN {
        tell(BAD, "error", format_args!("and {} more, which --json lists", errors.len() - SHOWN));
    }
    Status::bad_if(!errors.is_empty())
}
