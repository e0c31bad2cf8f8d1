use std::fmt::Write;
use std::io;
use std::path::PathBuf;

use anyhow::Result;
use callsheet::archive::mix::{MixArchive, NameHash};
use callsheet::archive::{Error, ErrorKind, ListedMember, Source, list};
use callsheet::findings::wording::count;
use callsheet::formats::crystal::{ENGLISH, EVERY_LANGUAGE};
use serde::Serialize;

use super::failure::report_members;
use super::output::{Output, STRONG};
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The archive, which may be inside others
    archive: PathBuf,
}

#[derive(Serialize)]
struct Listing<'a> {
    archive: &'a Source,
    format: &'static str,
    #[serde(flatten)]
    mix: Option<MixTraits>,
    members: Vec<ListedMember<'a>>,
}

#[derive(Serialize)]
struct MixTraits {
    header: &'static str,
    encrypted: bool,
    digest: bool,
    hash: Option<NameHash>,
}

impl MixTraits {
    fn of(archive: &MixArchive) -> Self {
        let header = archive.index().header();
        Self {
            header: if header.flags().is_some() { "new" } else { "old" },
            encrypted: header.key().is_some(),
            digest: header.has_digest(),
            hash: archive.hash(),
        }
    }

    fn describe(&self) -> String {
        let mut traits = vec![format!("{} header", self.header)];
        traits.extend(self.encrypted.then(|| "encrypted".into()));
        traits.extend(self.digest.then(|| "digest".into()));
        traits.push(
            self.hash
                .map_or_else(|| "unknown name hash".into(), |hash| format!("{hash} name hash")),
        );
        traits.join(", ")
    }
}

/// A loose list's file may be elsewhere, which is no damage to the list.
fn is_absent(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound)
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let location = context.locate(&self.archive)?;
        let opener = context.opener(&location, &[])?;
        let archive = opener.archive(&location)?;
        let names = archive.names(&opener.known)?;
        let mix = archive.as_mix().map(MixTraits::of);
        let format = archive.format_name();
        let listing =
            Listing { archive: archive.source(), format, mix, members: list(&*archive, &names) };
        context.answer(&listing, render)?;

        let errors: Vec<_> = listing
            .members
            .iter()
            .filter_map(|member| member.error.clone())
            .filter(|error| !is_absent(error))
            .collect();
        Ok(report_members(&errors))
    }
}

fn render(output: &mut Output, listing: &Listing) -> io::Result<()> {
    output.led(STRONG, "id              size  name", "")?;
    let mut line = String::new();
    for member in &listing.members {
        let remark = match (&member.error, member.reachable) {
            (Some(error), _) if is_absent(error) => "  (absent)",
            (Some(_), _) => "  (damaged)",
            (None, false) if member.mask.is_some_and(|mask| mask.0 & ENGLISH == 0) => {
                "  (not for English)"
            }
            (None, false) => "  (the game cannot find it)",
            (None, true) => "",
        };
        line.clear();
        let _ = write!(line, "{}", member.id);
        let mut digits = itoa::Buffer::new();
        let size = digits.format(member.size);
        line.extend([&"            "[size.len()..], size, "  ", member.name.unwrap_or("?")]);
        if let Some(mask) = member.mask.filter(|mask| mask.0 != EVERY_LANGUAGE) {
            let _ = write!(line, "  mask {mask}");
        }
        line.push_str(remark);
        output.line(&line)?;
    }

    let size: i64 = listing.members.iter().map(|member| member.size).sum();
    let traits = listing.mix.as_ref().map_or_else(|| listing.format.into(), MixTraits::describe);
    output.line(format!(
        "{}, {}; {}",
        count(listing.members.len(), "member"),
        count(size, "byte"),
        traits
    ))?;
    match listing.members.iter().filter(|member| member.name.is_none()).count() {
        0 => Ok(()),
        unnamed => output.line(format!(
            "No name is known for {}; --names FILE adds a database or list.",
            count(unnamed, "member")
        )),
    }
}
