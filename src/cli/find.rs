use anyhow::Result;
use callsheet::games::answers::Role;

use super::output::STRONG;
use super::situation::GameArgs;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name or a few words of dialogue; for Sphinx, a label, a hashcode or a listed file; for Tomb Raider, a variable or its index
    query: String,
    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let found = self.game.open(context, context.folder())?.find(&self.query)?;
        context.answer(&found, |output, found| {
            if found.mentions.is_empty() {
                return output
                    .line(format!("Nothing defines or uses {} ({})", found.query, found.profile));
            }
            found.mentions.iter().try_for_each(|mention| match mention.role {
                Role::Defines => output.led(
                    STRONG,
                    "defined  ",
                    format!("{}: {}", mention.place, mention.detail),
                ),
                Role::Uses => output.led(
                    STRONG,
                    "used     ",
                    format!("{}: {}", mention.place, mention.detail),
                ),
                Role::Hardcoded => output.led(STRONG, "fixed    ", &mention.detail),
            })
        })?;
        Ok(Status::bad_if(found.mentions.is_empty()))
    }
}
