use callsheet_archive::Archive;
use callsheet_findings::Fix;
use callsheet_mount::Reason;

use super::files::{Listed, lists};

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

        let scan = copies
            .first()
            .filter(|listed| listed.entry().version != 0)
            .and_then(|listed| listed.scan(&self.hashcodes));
        why.notes.extend(
            copies
                .first()
                .zip(scan.as_ref())
                .and_then(|(listed, scan)| checks::stale(*listed, scan))
                .map(|stale| stale.message),
        );
        let fault = scan.and_then(|scan| scan.error).or_else(|| copies.first()?.contents().err());
        if copies.is_empty() && id.is_some() && self.stack.installation().is_partial() {
            why.verdict = format!("{name} is not in the mod, so it would come from the base game");
        }
        if let Some(error) = fault {
            why.candidates[0].reason = "the game asks for this copy, and for no other".into();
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
