//! EngineX files as plain values.

use callsheet_archive::filelist::FilelistArchive;
use callsheet_archive::{Blob, Error, Source};
use callsheet_formats::enginex::defines;
use callsheet_formats::enginex::edb::{Action, Class, Command, Edb, Header, Object, Reference};
use callsheet_formats::text::WINDOWS_1252;
use callsheet_formats::{Id, Malformed};
use serde_json::{Value, json};

use super::Hashcodes;
use super::budget::Budget;
use crate::Result;

pub(crate) fn edb(hashcodes: &Hashcodes, source: &Source, bytes: &Blob) -> Result<Value> {
    let read = || {
        let header = Header::read(bytes)?;
        let mut shown = json!({
            "format": "EDB",
            "hashcode": header.id,
            "label": hashcodes.name(header.id),
            "version": header.version,
            "byte_order": header.order,
            "flags": Id(header.flags),
            "base_size": header.base_size,
            "data_size": header.data_size,
        });
        header.check_size(bytes.size())?;
        match header.why_unread() {
            Some(cause) => shown["unread"] = cause.into(),
            None => contents(hashcodes, source, &Edb::open(bytes.clone())?, &mut shown),
        }
        Ok(shown)
    };
    Ok(read().map_err(|cause| Error::malformed(source, cause))?)
}

/// An object that cannot be read is listed under `errors`, and hides no other.
fn contents(hashcodes: &Hashcodes, source: &Source, edb: &Edb<Blob>, shown: &mut Value) {
    let label = |id| hashcodes.label(id);
    let sections = edb.sections.iter().map(|section| {
        json!({ "section": label(section.id), "start": section.start, "resident_end": section.resident_end, "end": section.end })
    });
    shown["sections"] = sections.collect();
    let objects = edb.objects.iter().filter(|object| object.class != Class::Refpointer).map(|object| {
        let section = edb.sections.get(usize::from(object.section)).map(|section| label(section.id));
        json!({ "class": object.class, "hashcode": object.id, "label": label(object.id), "section": section, "address": object.address })
    });
    shown["objects"] = objects.collect();
    let (budget, mut errors) = (Budget::of(edb), Vec::new());
    let mut each = |class, decode: &dyn Fn(&Object) -> Result<Vec<Value>, Malformed>| {
        let mut values = Vec::new();
        for object in edb.of(class).iter().take_while(|_| !budget.is_spent()) {
            match decode(object) {
                Ok(decoded) => values.extend(decoded),
                Err(cause) => errors.push(hashcodes.fault(source, object.id, cause)),
            }
        }
        Value::from(values)
    };
    let sheets = |object: &Object| {
        Ok(hashcodes.sheets(edb, &budget, object)?.iter().map(|sheet| json!(sheet)).collect())
    };
    shown["sheets"] = each(Class::Spreadsheet, &sheets);

    let script = |object: &Object| {
        let script = budget.script(object)?;
        let commands: Vec<Value> =
            script.commands.iter().map(|own| command(hashcodes, own)).collect();
        Ok(vec![
            json!({ "script": label(object.id), "frames": script.frames, "frames_per_second": script.frames_per_second, "commands": commands }),
        ])
    };
    shown["scripts"] = each(Class::Script, &script);

    let map = |object: &Object| {
        let map = budget.map(object)?;
        let submaps: Vec<Value> = map
            .submaps
            .iter()
            .map(|submap| json!({ "section": submap.section.map(label) }))
            .collect();
        let triggers = map.triggers.iter().map(|trigger| {
            let values: Vec<String> = trigger.values.iter().map(|&(number, value)| format!("{number}={}", hashcodes.word(value))).collect();
            let position = trigger.position.map(|part| (f64::from(part) * 1000.0).round() / 1000.0);
            json!({ "kind": trigger.kind, "position": position, "visual": trigger.visual.map(|visual| target(hashcodes, visual)), "values": values })
        });
        Ok(vec![
            json!({ "map": label(object.id), "submaps": submaps, "triggers": triggers.collect::<Vec<_>>() }),
        ])
    };
    shown["maps"] = each(Class::Map, &map);
    shown["errors"] = errors.iter().map(|error| json!({ "error": error.to_string() })).collect();
}

fn command(hashcodes: &Hashcodes, Command { frame, action }: &Command) -> Value {
    let (kind, what, details) = match action {
        Action::Show { object, condition } => (
            "show",
            target(hashcodes, *object),
            condition.iter().map(|&id| format!("only {}", hashcodes.label(id))).collect(),
        ),
        Action::Sound(id) => ("sound", hashcodes.label(*id), Vec::new()),
        Action::Event { id, parameters } => (
            "event",
            hashcodes.label(*id),
            parameters.iter().map(|&value| hashcodes.word(value)).collect(),
        ),
        Action::Other(opcode) => ("other", format!("opcode {opcode}"), Vec::new()),
    };
    json!({ "frame": frame, "kind": kind, "what": what, "details": details })
}

fn target(hashcodes: &Hashcodes, Reference { file, object, .. }: Reference) -> String {
    hashcodes.label(object)
        + &file.map(|file| format!(" in {}", hashcodes.label(file))).unwrap_or_default()
}

pub(crate) fn filelist(hashcodes: &Hashcodes, archive: &FilelistArchive) -> Value {
    let list = archive.list();
    let entries = list.entries.iter().map(|entry| {
        let places: Vec<String> = entry.places.iter().map(|(offset, number)| format!("{number:03}:{offset:#x}")).collect();
        json!({ "path": entry.path, "hashcode": entry.id, "label": hashcodes.label(entry.id), "length": entry.length, "version": entry.version, "places": places })
    });
    json!({ "format": "Filelist", "version": list.version as u32, "byte_order": list.order, "loose": list.build_type == 0, "entries": entries.collect::<Vec<_>>() })
}

pub(crate) fn header(bytes: &Blob) -> Result<Value> {
    let header = defines::Header::parse(&bytes.to_text(WINDOWS_1252)?);
    let defines = header.defines.iter().map(
        |define| json!({ "line": define.line, "name": define.name, "value": Id(define.value) }),
    );
    Ok(json!({ "format": "hashcode header", "defines": defines.collect::<Vec<_>>() }))
}
