//! Bigfiles, DRMs and event modules as plain values.

use std::collections::BTreeMap;

use callsheet_archive::crystal::{BigfileArchive, DrmArchive};
use callsheet_archive::{Archive, Error, ErrorKind, Source};
use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::crystal::{bigfile, drm};
use callsheet_guest::crystal::{Flaw, Image, Native, Symbols};
use serde_json::{Value, json};

pub(crate) fn drm(archive: &DrmArchive) -> Value {
    let table = archive.table();
    let level = archive.level().map(|level| {
        // Through text, a coordinate keeps its own few digits and gains none as an f64.
        let short = |axis: f32| axis.to_string().parse::<f64>().ok();
        let intros: Vec<Value> = level.intros.iter().map(|intro| json!({ "id": intro.id, "position": intro.position.map(short) })).collect();
        json!({ "name": level.name, "unit": level.unit, "version": Id(level.version), "signals": level.signals, "intros": intros })
    });
    let section = |(position, section): (usize, &drm::Section)| {
        json!({
            "name": archive.path(position),
            "type": section.kind,
            "id": section.id,
            "size": section.size,
            "relocations": section.relocation_count,
            "mask": Id(section.mask),
        })
    };
    let faults = archive.level().into_iter().flat_map(|level| &level.faults);
    let cut_short = (0..archive.count()).find_map(|position| archive.measure(position).err());
    let mut errors: Vec<Error> = cut_short
        .into_iter()
        .chain(faults.map(|fault| Error::malformed(archive.source(), fault.clone())))
        .collect();
    let mut shown = json!({
        "format": "DRM",
        "kind": if table.layout == drm::Layout::SoulReaver2 { "Soul Reaver 2 or Defiance" } else { "Legend or Anniversary" },
        "version": table.version,
        "byte_order": table.layout.order(),
        "wrapped": archive.is_wrapped(),
        "level": level,
        "sections": table.sections.iter().enumerate().map(section).collect::<Vec<_>>(),
        "module": archive.module().and_then(|position| archive.path(position)),
    });
    if let Some(bytes) =
        archive.module().and_then(|position| archive.contents(position).ok()?.into_bytes().ok())
    {
        errors.extend(add_module(&mut shown, archive.source(), &bytes).err());
    }
    shown["errors"] = json!(errors);
    shown
}

pub(crate) fn module(source: &Source, bytes: &[u8]) -> Result<Value, Error> {
    let mut shown = json!({ "format": "event module" });
    add_module(&mut shown, source, bytes).map(|()| shown)
}

/// Only an x86 module's variables can be read, since no other's relocations are known.
fn add_module(shown: &mut Value, source: &Source, bytes: &[u8]) -> Result<(), Error> {
    let unreadable = |cause| {
        Error::new(
            Place::file(source),
            ErrorKind::Unusable(format!("the event module cannot be read: {cause}")),
        )
    };
    let Symbols { format, machine, exports, symbols, .. } =
        Symbols::parse(bytes).map_err(unreadable)?;
    let image = Image::parse(bytes).ok();
    let [saved, unsaved] = image.as_ref().map(Image::variables).unwrap_or_default();
    let x86 = image
        .as_ref()
        .filter(|image| !image.flaws().iter().any(|flaw| matches!(flaw, Flaw::Machine(_))));
    let mut unnamed = x86.map(|own| own.usage().certain).unwrap_or_default();
    unnamed.retain(|index| saved.iter().all(|(_, known)| known != index));
    let first_value = |offset| image.as_ref()?.word(offset).map(u32::cast_signed);
    let fields = [
        ("module_format", json!(format)),
        ("machine", json!(machine)),
        ("event_version", json!(x86.and_then(Native::demanded_version))),
        ("exports", json!(exports)),
        (
            "event_vars",
            saved.iter().map(|(name, index)| json!({ "name": name, "index": index })).collect(),
        ),
        ("unnamed_vars", json!(unnamed)),
        (
            "unsaved_vars",
            unsaved
                .iter()
                .map(|(name, offset)| json!({ "name": name, "value": first_value(*offset) }))
                .collect(),
        ),
        ("blocks", json!(image.as_ref().map(Image::blocks).unwrap_or_default())),
        ("symbols", json!(symbols)),
    ];
    for (key, value) in fields {
        shown[key] = value;
    }
    Ok(())
}

pub(crate) fn bigfile(archive: &BigfileArchive) -> Value {
    let bigfile::Index { layout, records } = archive.index();
    let mut masks: BTreeMap<u32, usize> = BTreeMap::new();
    for mask in (0..archive.count()).filter_map(|position| archive.mask(position)) {
        *masks.entry(mask).or_default() += 1;
    }
    let parts =
        archive.parts().into_iter().map(|(source, size)| json!({ "source": source, "size": size }));
    let masks =
        masks.into_iter().map(|(mask, members)| json!({ "mask": Id(mask), "members": members }));
    let mut damage = (0..archive.count()).filter_map(|position| archive.measure(position).err());
    let errors = Vec::from_iter(damage.next());
    json!({
        "format": "bigfile",
        "kind": if *layout == bigfile::Layout::Defiance { "Soul Reaver 2 or Defiance" } else { "Legend or Anniversary" },
        "byte_order": layout.order(),
        "members": records.len(),
        "compressed": records.iter().filter(|record| record.compressed != 0).count(),
        "damaged": errors.len() + damage.count(),
        "bytes": records.iter().map(|record| u64::from(record.size)).sum::<u64>(),
        "sorted": records.is_sorted_by_key(|record| record.id),
        "part_size": archive.part_size(),
        "parts": parts.collect::<Vec<_>>(),
        "masks": masks.collect::<Vec<_>>(),
        "errors": errors,
    })
}
