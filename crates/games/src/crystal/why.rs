use callsheet_findings::Fix;
use callsheet_formats::crystal::hash;
use callsheet_mount::{Candidate, Holder, ReadMode, Reason};

use super::Running;
use crate::Choice;
use crate::answers::{Considered, Why};
use crate::family::Family;

const BASIS: &str = "a file is found by the hash of its whole path, such as pc-w\\pu10.drm; the first copy whose mask has every bit of the game's own is taken";

impl Running {
    pub(super) fn explain(&self, profile: &Choice, name: &str) -> Why {
        let resolution = self.stack.resolve(name, ReadMode::Open);
        let winner = resolution.winner();
        let used = Vec::from_iter(
            winner.map(|holder| Considered::new(holder.source().clone(), Reason::Used)),
        );
        let mut why = Why::plain(name, profile, self.describe(), BASIS, used);
        why.candidates =
            resolution.candidates.iter().map(|candidate| self.consider(candidate)).collect();
        why.notes.push(format!("its hash is {:#}", hash::crc(name)));

        let has = |reason| resolution.with(reason).next().is_some();
        match winner.map(Holder::contents) {
            Some(Err(error)) => {
                why.verdict = format!("{name} is listed, but cannot be read");
                why.notes.push(error.to_string());
                why.readable = false;
                why.fix = Fix::new("put a sound copy of the bigfile back");
            }
            None if has(Reason::OutOfOrder) => {
                why.fix = Fix::new("sort the index; `callsheet add` does so when it writes");
            }
            None if has(Reason::OtherLanguage) => {
                why.fix = Fix::new("add a copy for this language, or ask again with --language");
            }
            None if has(Reason::LooseIgnored) => {
                why.fix = Fix::new("put it in the bigfile with `callsheet add`");
            }
            None if self.stack.installation().is_partial() => {
                why.verdict =
                    format!("{name} is not in the mod, so it would come from the base game");
            }
            Some(Ok(_)) | None => {}
        }
        why.findings = self.mount_findings();
        why
    }

    fn consider(&self, Candidate { holder, reason }: &Candidate) -> Considered {
        let mut copy = Considered::new(holder.source().clone(), *reason);
        match holder {
            Holder::Member(mount, position) => {
                if let Some(mask) = mount.archive().mask(*position) {
                    copy.reason =
                        format!("{}; it is for {}", copy.reason, self.settings.describe(mask));
                }
            }
            Holder::Loose(_) if *reason == Reason::LooseIgnored => {
                copy.reason = "loose; the game reads only its bigfile".into();
            }
            Holder::Loose(_) => {}
        }
        copy
    }
}
