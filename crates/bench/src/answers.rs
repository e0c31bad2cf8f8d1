//! `why`, `mounts` and `check` on a mod of 100 archives, through the command.

use std::path::Path;

use anyhow::Result;
use callsheet_archive::mix::NameHash;
use fastrand::Rng;

use crate::timing::{Run, compare};
use crate::workloads::{Layers, ini_files};

pub(crate) fn run(scratch: &Path, random: &mut Rng) -> Result<()> {
    for (workload, scale) in [("layers", 1), ("layers × 10", 10)] {
        let folder = scratch.join(scale.to_string());
        let layers = Layers {
            families: &["EXPAND", "ECACHE"],
            hash: NameHash::Crc,
            members: 300 * scale,
            sizes: 64..1024,
        };
        let names = layers.make(&folder, random)?;
        let time = |job: &str, arguments: String| {
            let (ours, floor) =
                (Run::built("callsheet", arguments)?, Run::built("floor", "indexes .")?);
            compare(format!("{job}, {workload}"), &folder, &ours, &floor, &[])
                .map(crate::table::Row::print)
        };
        time("`why`", format!("why {}", names[random.usize(..names.len())]))?;
        time("`mounts`", "mounts".into())?;
        ini_files(&folder, random, 5_000_000 * scale)?;
        time(&format!("`check` with {} MB of INI files", 5 * scale), "check --mod-only".into())?;
    }
    Ok(())
}
