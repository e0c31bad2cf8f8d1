//! Packing, listing, extracting and verifying, through the command.
//! The archives are Red Alert's kind, because that is the one which every peer reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use callsheet_archive::mix::{NameHash, PackOptions, Style, pack};

use crate::Options;
use crate::timing::{Run, compare};

pub(crate) fn run(
    options: &Options,
    folder: &Path,
    workload: &str,
    names: &[String],
) -> Result<()> {
    for (name, digest) in [("a.mix", false), ("digest.mix", true)] {
        let style = Some(Style::with_hash(NameHash::Classic));
        pack(
            &folder.join("files"),
            &folder.join(name),
            &PackOptions { style, digest, ..PackOptions::default() },
            &(),
        )?;
    }
    // The floor takes the first member of the index.
    let one = names
        .iter()
        .min_by_key(|name| NameHash::Classic.id(name).0.cast_signed())
        .map_or("", String::as_str);
    let jobs = [
        (
            "Pack",
            "pack files -o out/a.mix --profile ra",
            "pack files out/a.mix",
            [
                "--create --game ra --lmd --dir files --mix out/a.mix",
                "pack -game ra1 -database -dir files -mix out/a.mix",
                "",
            ],
        ),
        (
            "Pack with digest",
            "pack files -o out/a.mix --profile ra --digest",
            "pack-digest files out/a.mix",
            [
                "--create --game ra --lmd --checksum --dir files --mix out/a.mix",
                "pack -game ra1 -database -checksum -dir files -mix out/a.mix",
                "",
            ],
        ),
        (
            "List with names",
            "ls a.mix",
            "list a.mix",
            ["--list --game ra --mix a.mix", "info -game ra1 -mix a.mix", "list a.mix"],
        ),
        (
            "Extract all",
            "extract a.mix -o out",
            "extract a.mix out",
            [
                "--extract --game ra --mix a.mix --dir out",
                "unpack -game ra1 -mix a.mix -dir out",
                "extract a.mix -o out",
            ],
        ),
        (
            "Extract one",
            "extract a.mix ONE -o out",
            "extract-one a.mix out",
            [
                "--extract --game ra --mix a.mix --file ONE --dir out",
                "",
                "extract a.mix -o out --filter ONE",
            ],
        ),
        ("Verify digest", "check digest.mix", "verify digest.mix", ["", "", ""]),
    ];
    let programs =
        [("ccmix", &options.ccmix), ("ccmixar", &options.ccmixar), ("cncf", &options.cncf)];
    for (job, ours, floor, peers) in jobs {
        let peer = |((label, program), arguments): ((_, &Option<PathBuf>), &str)| {
            let program =
                program.as_ref().filter(|_| !arguments.is_empty())?.canonicalize().ok()?;
            Some(Run { label, program, arguments: arguments.replace("ONE", one) })
        };
        let peers: Vec<Run> = programs.into_iter().zip(peers).filter_map(peer).collect();
        let (ours, floor) =
            (Run::built("callsheet", ours.replace("ONE", one))?, Run::built("floor", floor)?);
        compare(format!("{job}, {workload}"), folder, &ours, &floor, &peers)?.print();
    }
    Ok(())
}
