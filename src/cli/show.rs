use std::io;
use std::path::PathBuf;

use anyhow::Result;
use callsheet::games::File;
use callsheet::games::crystal::SOUL_REAVER_LEVEL;
use callsheet::games::hcge::TableFormat;
use serde_json::Value;

use super::output::{Output, STRONG};
use super::{Context, Status, events};

#[derive(clap::Args)]
pub(super) struct Args {
    /// An EDB, a Filelist, a hashcode header, a Table Def, a table, a bigfile, a DRM, an event module or a Soul Reaver level
    path: PathBuf,
    /// A table's type: 0 to 8, a name such as u16be, or csv [default: from its Table Def or name]
    #[arg(long = "type", value_name = "TYPE")]
    format: Option<TableFormat>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let location = context.locate(&self.path)?;
        let opener = context.opener(&location, &[])?;
        let shown = File::open(&location, &opener, context.labels())?
            .show(context.folder(), self.format)?;
        context.answer(&shown, |output, shown| {
            if shown["format"] == SOUL_REAVER_LEVEL {
                events::render(output, shown)
            } else {
                render(output, shown, "")
            }
        })?;
        Ok(Status::bad_if(shown["errors"].get(0).is_some()))
    }
}

/// Any decoded value: fields on lines of their own, and a list of flat things as a table.
fn render(output: &mut Output, value: &Value, indent: &str) -> io::Result<()> {
    let deeper = format!("{indent}  ");
    match value {
        Value::Object(fields) => fields.iter().try_for_each(|(name, value)| match inline(value) {
            Some(text) if text.is_empty() => Ok(()),
            Some(text) => output.led(STRONG, &format!("{indent}{name}: "), text),
            None => output
                .led(STRONG, &format!("{indent}{name}:"), "")
                .and_then(|()| render(output, value, &deeper)),
        }),
        Value::Array(items) => match items
            .iter()
            .map(cells)
            .collect::<Option<Vec<_>>>()
            .filter(|_| !items.iter().any(has_values))
        {
            Some(mut rows) => {
                if let Some(Value::Object(first)) = items.first() {
                    rows.insert(0, first.keys().cloned().collect());
                }
                table(output, &rows, indent)
            }
            None => items
                .iter()
                .try_for_each(|item| render(output, item, indent).and_then(|()| output.line(""))),
        },
        _ => output.line(inline(value).unwrap_or_default()),
    }
}

/// A table's own values are too many for a cell.
fn has_values(item: &Value) -> bool {
    item.get("type").is_some() && item.get("values").is_some()
}

fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Object(_) => None,
        Value::Array(items) => {
            let scalars = items.iter().map(|item| inline(item).filter(|_| !item.is_array()));
            Some(scalars.collect::<Option<Vec<_>>>()?.join(" "))
        }
        other => Some(other.to_string()),
    }
}

fn cells(row: &Value) -> Option<Vec<String>> {
    match row {
        Value::Object(fields) => fields.values().map(inline).collect(),
        Value::Array(items) => items.iter().map(inline).collect(),
        _ => None,
    }
}

fn table(output: &mut Output, rows: &[Vec<String>], indent: &str) -> io::Result<()> {
    const WIDEST: usize = 48;
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).map(|width| width.min(WIDEST)).collect();
    rows.iter().try_for_each(|row| {
        let padded: Vec<String> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        output.line(format!("{indent}{}", padded.join("  ").trim_end()))
    })
}
