//! `check` on many EDBs, and `convert` on a large table, through the command.

use std::fs;
use std::path::Path;

use anyhow::Result;
use callsheet_archive::filelist::refresh;
use fastrand::Rng;

use crate::timing::{Run, compare};

pub(crate) fn run(scratch: &Path, random: &mut Rng) -> Result<()> {
    for (count, size) in [(1000, 400_000), (10_000, 100_000)] {
        let folder = scratch.join(count.to_string());
        fs::create_dir(&folder)?;
        for number in 0..count {
            fs::write(folder.join(format!("{number}.edb")), edb(random, number, count, size))?;
        }
        refresh(&folder, false)?;
        let (ours, floor) =
            (Run::built("callsheet", "check --mod-only")?, Run::built("floor", "whole .")?);
        compare(
            format!("`check`, {count} EDBs of {} kB", size / 1000),
            &folder,
            &ours,
            &floor,
            &[],
        )?
        .print();
        fs::remove_dir_all(folder)?;
    }

    fs::create_dir(scratch.join("table"))?;
    let mut table = vec![0; 100_000_000];
    random.fill(&mut table);
    fs::write(scratch.join("table/a"), table)?;
    let ours = Run::built("callsheet", "convert table/a -o out/a --from i16le --to i16be")?;
    compare(
        "`convert`, 100 MB".into(),
        scratch,
        &ours,
        &Run::built("floor", "pack table out/a")?,
        &[],
    )
    .map(crate::table::Row::print)
}

/// A file with 16 scripts, as the real ones have on average. Each shows 8 scripts of other files.
fn edb(random: &mut Rng, number: u32, count: u32, size: u32) -> Vec<u8> {
    const SCRIPTS: u32 = 16;
    const FIRST_FILE: u32 = 0x0100_1000;
    let mut words = vec![0x4745_4F4D, FIRST_FILE + number, 182, 0, 0, size, size];
    words.resize(51, 0);
    (words[0x7C / 4], words[0x80 / 4]) = (SCRIPTS, 0xCC - 0x80);
    let start = size / 2;
    words
        .extend((0..SCRIPTS).flat_map(|script| [0x0400_0000 + script, 0, start + script * 260, 0]));
    words.resize_with(start as usize / 4, || random.u32(..));
    for _ in 0..SCRIPTS {
        words.extend([0; 16]);
        words.extend((0..8).flat_map(|_| {
            [
                24 << 8 | 7,
                0,
                0,
                u32::MAX,
                FIRST_FILE + random.u32(..count),
                0x0400_0000 + random.u32(..SCRIPTS),
            ]
        }));
        words.push(2);
    }
    words.resize_with(size as usize / 4, || random.u32(..));
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}
