use anyhow::{Context as _, Result};
use callsheet::findings::Code;
use callsheet::games::codes;
use serde::Serialize;

use super::output::STRONG;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A code from a finding, such as uncached-file
    code: Option<String>,
}

#[derive(Serialize)]
struct Explained {
    code: &'static str,
    summary: &'static str,
    explanation: &'static str,
}

impl From<&'static Code> for Explained {
    fn from(code: &'static Code) -> Self {
        Self { code: code.name, summary: code.summary, explanation: code.explanation }
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        if let Some(name) = self.code {
            let code = codes().find(|code| code.name.eq_ignore_ascii_case(&name));
            let code = code.with_context(|| {
                format!("there is no code {name}; `callsheet explain` lists them")
            })?;
            context.answer(&Explained::from(code), |output, code| {
                output.led(STRONG, code.code, format!(": {}", code.summary))?;
                [""].into_iter()
                    .chain(code.explanation.lines())
                    .try_for_each(|line| output.line(line))
            })?;
        } else {
            context.answer(&codes().map(Explained::from).collect::<Vec<_>>(), |output, all| {
                all.iter().try_for_each(|code| {
                    output.led(STRONG, &format!("{:22}", code.code), code.summary)
                })
            })?;
        }
        Ok(Status::Fine)
    }
}
