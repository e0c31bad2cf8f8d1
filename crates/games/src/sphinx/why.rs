use callsheet_archive::Archive;
use callsheet_findings::Fix;
use callsheet_mount::Reason;

use super::files::{Listed, lists};
use super::scan::Scan;
use super::{Running, checks};
use crate::Choice;
use crate::answers::{Considered, Why};
use crate::family::Family;

const BASIS: &str = "a file is loaded by hashcode, from the first Filelist that has it";

impl Running {
    pub(super) fn explain(&self, profile: &Choice, name: &str) -> Why {
        let id = self.file_id(name);
        // A file that is no EDB has a different made-up hashcode in each list, so its path decides.
        let is_plain = id
            .and_then(|id| Listed::find(&self.stack, id))
            .is_some_and(|listed| listed.entry().version == 0);
        let copies: Vec<Listed> = lists(&self.stack)
            .filter_map(|list| {
                let position = if is_plain && self.hashcodes.id(name).is_none() {
                    list.find_name(name)
                } else {
                    list.find(id?)
                };
                Some(Listed { list, position: position? })
            })
            .collect();
        let considered = |(position, listed): (usize, &Listed)| {
            Considered::new(
                listed.source(),
                if position == 0 { Reason::Used } else { Reason::Overridden },
            )
        };
        let mut why = Why::plain(
            name,
            profile,
            self.describe(),
            BASIS,
            copies.iter().enumerate().map(considered).collect(),
        );

        let fault = |listed: &Listed| match listed.contents() {
            Ok(bytes) if listed.entry().version != 0 => Scan::new(listed.source(), &bytes).error,
            other => other.err(),
        };
        if copies.is_empty() && id.is_some() && self.stack.installation().is_partial() {
            why.verdict = format!("{name} is not in the mod, so it would come from the base game");
        }
        if let Some(error) = copies.first().and_then(fault) {
            why.verdict =
                format!("{name} is listed in {}, but cannot be read", copies[0].list.source());
            (why.readable, why.source) = (false, None);
            why.notes.push(error.to_string());
            why.fix = Fix::new(
                "put a sound copy of the file back, or drop its entry with `callsheet build --prune`",
            );
        }
        match id {
            Some(id) => {
                why.notes.extend(self.hardcoded(id).into_iter().map(|mention| mention.detail));
            }
            None => why.notes.push(
                "it is no listed path, and no label that is known; --labels adds header files"
                    .into(),
            ),
        }
        why.findings = checks::while_mounting(self);
        why
    }
}
