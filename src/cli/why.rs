use std::io;
use std::path::Path;

use anyhow::Result;
use callsheet::games::answers::Why;
use callsheet::mount::{ReadMode, Reason};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::{BAD, GOOD, Output, STRONG};
use super::situation::GameArgs;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The file's name, exactly as the game asks for it
    name: String,
    /// How the game reads it: opened by name, or only from cached archives [default: worked out]
    #[arg(long, value_parser = PossibleValuesParser::new(["open", "cached"]).map(|mode| read_mode(&mode)))]
    read: Option<ReadMode>,
    #[command(flatten)]
    game: GameArgs,
}

fn read_mode(name: &str) -> ReadMode {
    if name == "open" { ReadMode::Open } else { ReadMode::Cached }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let why = self.game.open(context, context.folder())?.why(&self.name, self.read);
        context.answer(&why, |output, why| render(output, why, context.folder()))?;
        Ok(Status::bad_if(!why.readable))
    }
}

fn render(output: &mut Output, why: &Why, folder: &Path) -> io::Result<()> {
    output.led(
        if why.readable { GOOD } else { BAD },
        &why.verdict,
        format!(" ({})", why.profile),
    )?;
    output.line("")?;

    let mut rank = 0;
    let mut rows = Vec::new();
    for copy in &why.candidates {
        let is_searched = !matches!(
            copy.outcome,
            Reason::LooseIgnored | Reason::OutOfOrder | Reason::OtherLanguage
        );
        rank += usize::from(is_searched);
        rows.push((
            if is_searched { rank.to_string() } else { "-".into() },
            &copy.source,
            &copy.reason,
        ));
    }
    rows.extend(why.unmounted.iter().map(|copy| ("-".into(), &copy.source, &copy.reason)));
    let width =
        rows.iter().map(|(_, source, _)| source.as_str().chars().count()).max().unwrap_or(0);
    for (rank, source, reason) in &rows {
        output.line(format!("{rank:>3}  {source:width$}   {reason}"))?;
    }
    if !rows.is_empty() {
        output.line("")?;
    }

    output.led(STRONG, "when: ", &why.situation)?;
    [&why.basis]
        .into_iter()
        .chain(&why.notes)
        .try_for_each(|note| output.led(STRONG, "note: ", note))?;
    output.labelled("fix:  ", &why.fix.to_string())?;
    if !why.fix.commands().is_empty() {
        output.where_to_run(folder)?;
    }
    output.asides(&why.findings)
}
