use std::path::PathBuf;

use anyhow::Result;
use callsheet::Profile;
use callsheet::findings::Command;
use callsheet::games::{crystal, project};
use serde_json::json;

use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The project's folder, which must be empty or not there yet
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let scripts_for = context.profile()?.filter(Profile::has_bigfiles);
        match &scripts_for {
            Some(profile) => crystal::create(&self.folder, &profile.name)?,
            None => project::create(&self.folder)?,
        }
        let (what, next) = if scripts_for.is_some() {
            ("an example level", "callsheet build")
        } else {
            ("the sample game", "callsheet play")
        };
        context.answer(&json!({ "project": self.folder }), |output, _| {
            output.line(format!(
                "Made a project in {}, with {what} in it. Try:",
                self.folder.display()
            ))?;
            output.line(format!("  {}", Command::new(next).path(self.folder.display())))
        })?;
        Ok(Status::Fine)
    }
}
