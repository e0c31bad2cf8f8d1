use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use callsheet::archive::Location;
use callsheet::findings::Severity;
use callsheet::findings::wording::count;
use callsheet::games::answers::Report;
use callsheet::games::crystal::Scripts;
use callsheet::games::{File, project};

use super::output::{BAD, CAUTION, GOOD, Output};
use super::progress::Bar;
use super::situation::GameArgs;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A game's folder, or one file [default: the game's folder]
    path: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let location = self.path.map(|path| context.locate(&path)).transpose()?;
        let progress = Bar::new("Checking");
        // A project's own folder is checked as a game, which may have levels beside the scripts.
        let is_part = |own: &&Location| {
            own.path.is_file()
                || own.path.iter().any(|name| name.eq_ignore_ascii_case("levels"))
                    && !own.path.join("levels").exists()
        };
        let (profile, file) = (context.profile()?, location.as_ref().filter(is_part));
        let scripts =
            file.map(|own| Scripts::at(&own.path, profile.as_ref())).transpose()?.flatten();
        let (report, folder) = match (&location, scripts) {
            (_, Some(scripts)) => (scripts.check(), context.folder()),
            (Some(file), _) if !file.path.is_dir() && project::around(&file.path).is_none() => {
                let opener = context.opener(file, &[])?;
                (
                    File::open(file, &opener, context.labels())?.check(
                        context.folder(),
                        profile.as_ref(),
                        &progress,
                    )?,
                    context.folder(),
                )
            }
            _ => {
                let folder = location.as_ref().map_or(context.folder(), |found| &found.path);
                (self.game.open(context, folder)?.check(&progress), folder)
            }
        };
        drop(progress);
        context.answer(&report, |output, report| render(output, report, folder))?;
        Ok(Status::bad_if(report.count(Severity::Error) > 0))
    }
}

fn render(output: &mut Output, report: &Report, folder: &Path) -> io::Result<()> {
    report.findings.iter().try_for_each(|finding| output.finding(finding))?;
    let kinds = [
        (Severity::Error, "error", BAD),
        (Severity::Warning, "warning", CAUTION),
        (Severity::Note, "note", GOOD),
    ];
    let found: Vec<_> =
        kinds.into_iter().filter(|(severity, ..)| report.count(*severity) > 0).collect();
    let counts: Vec<_> =
        found.iter().map(|(severity, noun, _)| count(report.count(*severity), noun)).collect();
    let (style, total) = found
        .first()
        .map_or((GOOD, "No findings".into()), |(.., style)| (*style, counts.join(", ")));
    let profile =
        report.profile.as_ref().map(|profile| format!(" ({profile})")).unwrap_or_default();
    output.led(style, &total, format!(": checked {}{profile}.", report.checked))?;

    if report.findings.iter().any(|finding| !finding.fix.commands().is_empty()) {
        output.where_to_run(folder)?;
    }
    let worst = report.findings.first();
    worst.map_or(Ok(()), |worst| {
        output.line(format!("For more, try `callsheet explain {}`.", worst.code.name))
    })
}
