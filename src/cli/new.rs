use std::path::PathBuf;

use anyhow::Result;
use callsheet::findings::Command;
use callsheet::games::project;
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
        project::create(&self.folder)?;
        context.answer(&json!({ "project": self.folder }), |output, _| {
            output.line(format!(
                "Made a project in {}, with the sample game in it. Try:",
                self.folder.display()
            ))?;
            output.line(format!("  {}", Command::new("callsheet play").path(self.folder.display())))
        })?;
        Ok(Status::Fine)
    }
}
