//! Bigfiles and DRMs as plain values.

use std::collections::BTreeMap;

use callsheet_archive::crystal::{BigfileArchive, DrmArchive};
use callsheet_archive::{Archive, Error};
use callsheet_formats::Id;
use callsheet_formats::crystal::{bigfile, drm};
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
    let errors: Vec<Error> = cut_short
        .into_iter()
        .chain(faults.map(|fault| Error::malformed(archive.source(), fault.clone())))
        .collect();
    json!({
        "format": "DRM",
        "kind": if table.layout == drm::Layout::SoulReaver2 { "Soul Reaver 2 or Defiance" } else { "Legend or Anniversary" },
        "version": table.version,
        "byte_order": table.layout.order(),
        "wrapped": archive.is_wrapped(),
        "level": level,
        "sections": table.sections.iter().enumerate().map(section).collect::<Vec<_>>(),
        "module": archive.module().and_then(|position| archive.path(position)),
        "errors": errors,
    })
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
