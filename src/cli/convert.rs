use std::path::PathBuf;

use anyhow::Result;
use callsheet::findings::wording::count;
use callsheet::games::hcge::TableFormat;
use callsheet::games::{ConvertOptions, File};
use serde_json::json;

use super::context::output_file;
use super::progress::Bar;
use super::{Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// An HCGE table, a CSV file, or an EDB with a spreadsheet
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The table's type: 0 to 8, a name such as u16be, or csv [default: from its Table Def or name]
    #[arg(long, value_name = "TYPE")]
    from: Option<TableFormat>,
    /// The type to write [default: likewise]
    #[arg(long, value_name = "TYPE")]
    to: Option<TableFormat>,
    /// Which of an EDB's sheets, from 0
    #[arg(long, value_name = "NUMBER")]
    sheet: Option<usize>,
    /// Overwrite the output if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (location, path) = (context.locate(&self.input)?, output_file(&self.output)?);
        let opener = context.opener(&location, &[])?;
        let options = ConvertOptions {
            from: self.from,
            to: self.to,
            sheet: self.sheet,
            overwrite: self.force,
        };
        let rows = File::open(&location, &opener, context.labels())?.convert(
            &path,
            options,
            &Bar::new("Converting"),
        )?;
        context.answer(&json!({ "output": path, "rows": rows }), |output, _| {
            output.line(format!("Wrote {} to {}", count(rows, "row"), path.display()))
        })?;
        Ok(Status::Fine)
    }
}
