//! What a Table Def holds, and what is wrong with it.

use std::path::Path;

use callsheet_archive::{Blob, ErrorKind, Location, Source};
use callsheet_findings::wording::count;
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_formats::hcge::Listed;
use serde_json::{Value, json};

use super::TableFormat;
use super::convert::Values;
use super::def_file::DefFile;
use crate::Result;
use crate::common_codes::malformed;

static MISSING_TABLE: Code = Code {
    name: "missing-table",
    summary: "A Table Def names a file that is not there.",
    explanation: "\
A table's name is a path from the folder of its Table Def, not from the engine's root. Either slash
and any letter case will do, and `..` may lead anywhere inside the game's folder.",
};

static DOUBTFUL_DEF: Code = Code {
    name: "doubtful-def",
    summary: "A Table Def can be read, but probably does not say what was meant.",
    explanation: "\
The engine appears to read a Def's values by position and to ignore their labels. So a table whose
label has another number than its position gets the number of its position, and tables beyond the
stated number are not loaded.",
};

pub(crate) static CODES: [&Code; 2] = [&MISSING_TABLE, &DOUBTFUL_DEF];

pub(crate) fn check_def(root: &Path, location: &Location) -> (String, Vec<Finding>) {
    let (tables, findings) = findings(DefFile::open_alone(&location.path, root));
    (count(tables, "table"), findings)
}

/// How many tables a Def has, and what is wrong.
pub(super) fn findings(def: callsheet_archive::Result<DefFile>) -> (usize, Vec<Finding>) {
    let file = match def {
        Ok(file) => file,
        Err(error) => return (0, vec![malformed(&error)]),
    };
    let of_table = |(number, table): (usize, &Listed)| {
        let opened = file.open_table(table);
        let error = opened
            .and_then(|(source, bytes)| {
                Values::read(&source, &bytes, TableFormat::Table(table.kind)).map(drop)
            })
            .err()?;
        Some(match error.kind() {
            ErrorKind::NotFound | ErrorKind::BadName(_) => {
                let message = format!("table {number}, {}: {}", table.path, error.kind());
                let fix = Fix::new("give the path from the folder of this Table Def");
                Finding::new(&MISSING_TABLE, Severity::Error, file.place(table), message).fix(fix)
            }
            _ => malformed(&error).note(format!(
                "{} makes it table {number}, of type {}",
                file.place(table),
                table.kind.number()
            )),
        })
    };
    let doubts = file.def.doubts.iter().map(|doubt| {
        let finding = Finding::new(
            &DOUBTFUL_DEF,
            Severity::Warning,
            Place::file(&file.source).line(doubt.line),
            &doubt.cause,
        );
        finding.fix(Fix::new("make the count, the labels and the order agree"))
    });
    (
        file.def.tables.len(),
        file.def.tables.iter().enumerate().filter_map(of_table).chain(doubts).collect(),
    )
}

pub(crate) fn show_def(root: &Path, location: &Location) -> Result<Value> {
    let file = DefFile::open_alone(&location.path, root)?;
    let show = |(number, table): (usize, &Listed)| {
        let mut shown = json!({ "table": number, "path": table.path, "type": table.kind.number() });
        let read = file.open_table(table).map_err(crate::Error::from);
        match read
            .and_then(|(source, bytes)| show_table(&source, &bytes, TableFormat::Table(table.kind)))
        {
            Ok(Value::Object(fields)) => {
                fields.into_iter().for_each(|(name, value)| shown[name] = value);
            }
            Ok(_) => {}
            Err(error) => {
                (shown["values"], shown["error"]) = (Value::Null, error.to_string().into());
            }
        }
        shown
    };
    Ok(
        json!({ "format": "HCGE Table Def", "tables": file.def.tables.iter().enumerate().map(show).collect::<Vec<_>>() }),
    )
}

pub(crate) fn show_table(source: &Source, bytes: &Blob, format: TableFormat) -> Result<Value> {
    let read = Values::read(source, bytes, format)?;
    let mut shown = match format {
        TableFormat::Table(kind) => json!({ "type": kind.number(), "element": kind.to_string() }),
        TableFormat::Csv => json!({ "element": "csv" }),
    };
    if let Values::Written(Some(shape), _) = read {
        shown["shape"] = json!(shape);
    }
    shown["values"] = read.to_vec()?.into();
    Ok(shown)
}

pub(crate) fn check_table(source: &Source, bytes: &Blob, format: TableFormat) -> Vec<Finding> {
    Values::read(source, bytes, format).err().iter().map(malformed).collect()
}
