use anyhow::Result;
use callsheet::Profile;
use serde::Serialize;

use super::output::STRONG;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The profile to print, as a start for your own
    name: Option<String>,
}

#[derive(Serialize)]
struct Described {
    name: String,
    title: String,
    has_search_order: bool,
    text: &'static str,
}

fn describe(name: &str) -> Result<Described> {
    let (text, profile) = (Profile::text(name)?, Profile::load(name)?);
    Ok(Described {
        name: profile.name,
        title: profile.title,
        has_search_order: profile.mount.is_some(),
        text,
    })
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        if let Some(name) = self.name {
            context.answer(&describe(&name)?, |output, profile| {
                profile.text.lines().try_for_each(|line| output.line(line))
            })?;
        } else {
            context.answer(
                &Profile::names().map(describe).collect::<Result<Vec<_>>>()?,
                |output, all| {
                    all.iter().try_for_each(|profile| {
                        let scope = if profile.has_search_order { "" } else { " (archives only)" };
                        output.led(
                            STRONG,
                            &format!("{:8}", profile.name),
                            format!("{}{scope}", profile.title),
                        )
                    })
                },
            )?;
        }
        Ok(Status::Fine)
    }
}
