//! Finding a name among 100 archives and reading it, through the library.
//! cnc-formats knows only the classic hash, so it gets the same members packed with that.

use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use callsheet_archive::mix::NameHash;
use callsheet_games::{Game, Options};
use cnc_formats::mix::{MixArchive, MixArchiveReader, MixOverlayIndex, crc};
use fastrand::Rng;

use crate::table::Row;
use crate::timing::median;
use crate::workloads::Layers;

pub(crate) fn run(scratch: &Path, random: &mut Rng) -> Result<()> {
    let make = |folder: &str, families, hash| {
        let layers = Layers { families, hash, members: 300, sizes: 1 << 10..16 << 10 };
        layers.make(&scratch.join(folder), &mut random.clone())
    };
    make("classic", &["EXPAND"], NameHash::Classic)?;
    make("cached", &["ECACHE"], NameHash::Crc)?;
    let mut names = make("uncached", &["EXPAND"], NameHash::Crc)?;
    random.shuffle(&mut names);
    // Laid out again in the order of use, so that fetching a name is not what is timed.
    let names = names.clone();
    let classic: Vec<PathBuf> =
        (0..100).map(|number| scratch.join(format!("classic/EXPAND{number:02}.MIX"))).collect();
    uncached(&scratch.join("uncached"), &classic, &names)?;
    cached(&scratch.join("cached"), &classic, &names)
}

fn uncached(folder: &Path, classic: &[PathBuf], names: &[String]) -> Result<()> {
    let files = Game::open(folder, Options::default())?.file_system();
    let blobs = names.iter().map(|name| files.find(name)).collect::<Result<Vec<_>, _>>()?;
    let open = |path| anyhow::Ok(MixArchiveReader::open(File::open(path)?)?);
    let mut readers = classic.iter().map(open).collect::<Result<Vec<_>>>()?;
    let mut overlay = MixOverlayIndex::new();
    for (number, reader) in readers.iter().enumerate() {
        overlay.mount_archive(number, reader.entries());
    }

    let (mut buffer, mut floor_buffer) = (vec![0; 16 << 10], vec![0; 16 << 10]);
    let read = |blob: &callsheet_archive::Blob, buffer: &mut [u8]| {
        let size = usize::try_from(blob.size())?;
        blob.read_at(0, &mut buffer[..size])?;
        Ok(size)
    };
    let [ours, floor, peer] = each(
        names.len(),
        [
            &mut |at| read(&files.find(&names[at])?, &mut buffer),
            &mut |at| read(&blobs[at], &mut floor_buffer),
            &mut |at| {
                let found = overlay.resolve_name(&names[at]).context("not found")?;
                Ok(readers[found.source]
                    .read_by_index(found.entry_index)?
                    .context("not found")?
                    .len())
            },
        ],
    )?;
    Row {
        job: "Find and read, uncached".into(),
        ours,
        floor: Some(floor),
        peers: vec![("cnc-formats", peer)],
        memory: None,
    }
    .print();
    Ok(())
}

fn cached(folder: &Path, classic: &[PathBuf], names: &[String]) -> Result<()> {
    let files = Game::open(folder, Options::default())?.file_system();
    let bytes = classic.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let archives =
        bytes.iter().map(|bytes| MixArchive::parse(bytes)).collect::<Result<Vec<_>, _>>()?;
    let [borrowed, opened, peer] = each(
        names.len(),
        [
            &mut |at| Ok(files.cached(&names[at])?.len()),
            &mut |at| Ok(files.read(&names[at])?.len()),
            &mut |at| {
                let id = crc(&names[at]);
                Ok(archives
                    .iter()
                    .find_map(|archive| archive.get_by_crc(id))
                    .context("not found")?
                    .len())
            },
        ],
    )?;
    for (job, ours) in [("Find and borrow, cached", borrowed), ("Find and read, cached", opened)] {
        Row {
            job: job.into(),
            ours,
            floor: None,
            peers: vec![("cnc-formats", peer)],
            memory: None,
        }
        .print();
    }
    Ok(())
}

/// The median time of one lookup in each way. All of them must come to the same number of bytes.
fn each<const N: usize>(
    count: usize,
    mut ways: [&mut dyn FnMut(usize) -> Result<usize>; N],
) -> Result<[f64; N]> {
    let (mut times, mut totals) = ([const { Vec::new() }; N], [0; N]);
    for _ in 0..15 {
        for ((way, times), total) in ways.iter_mut().zip(&mut times).zip(&mut totals) {
            let start = Instant::now();
            *total = (0..count).map(|at| black_box(way(at))).sum::<Result<usize>>()?;
            times.push(start.elapsed().as_secs_f64() / f64::from(u32::try_from(count)?));
        }
    }
    ensure!(totals.iter().all(|total| *total == totals[0]), "the ways disagree: {totals:?}");
    Ok(times.map(median))
}
