use std::io;

use anyhow::Result;
use callsheet::archive::Source;
use callsheet::findings::wording::count;
use callsheet::games::answers::Mounts;

use super::output::{Output, STRONG};
use super::situation::GameArgs;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        context.answer(&self.game.open(context, context.folder())?.mounts(), render)?;
        Ok(Status::Fine)
    }
}

fn render(output: &mut Output, answer: &Mounts) -> io::Result<()> {
    output.led(
        STRONG,
        &format!("The search order {}", answer.situation),
        format!(" ({})", answer.profile),
    )?;
    output.line("")?;
    let folders: Vec<&str> = answer.folders.iter().map(Source::as_str).collect();
    if !folders.is_empty() {
        output.line(format!("  -  loose files in {}", folders.join(", ")))?;
    }
    let width =
        answer.mounts.iter().map(|mount| mount.source.as_str().chars().count()).max().unwrap_or(0);
    for (rank, mount) in (1..).zip(&answer.mounts) {
        let cached = if mount.cached { "cached" } else { "" };
        let members = count(mount.members, "member");
        output.line(format!(
            "{rank:>3}  {:width$}   {:8} {cached:6} {members:>14}",
            mount.source, mount.group
        ))?;
    }
    output.asides(&answer.findings)
}
