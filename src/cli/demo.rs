//! A tour that needs no game. It makes a small mod with typical mistakes, and runs real commands on it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use callsheet::archive::Blob;
use callsheet::archive::mix::{Draft, Header, Style};
use callsheet::{Game, Options};
use clap::Parser;

use super::output::{GOOD, Output, STRONG};
use super::{Cli, Context, Status};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Only make the mod, in a new folder, to try the commands yourself
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        ensure!(
            !context.json,
            "the demo has no JSON; make its mod with -o DIR, and run the commands on that"
        );
        if let Some(folder) = self.output {
            fs::create_dir(&folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
            make_mod(&folder)?;
            say(&format!("Made the mod in {}. Run `callsheet check` there.", folder.display()))?;
            return Ok(Status::Fine);
        }
        let (folder, start) = (tempfile::tempdir()?, std::env::current_dir()?);
        make_mod(folder.path())?;
        std::env::set_current_dir(folder.path())?;
        let toured = tour();
        std::env::set_current_dir(start)?;
        toured
    }
}

fn tour() -> Result<Status> {
    say(
        "This is a small Tiberian Sun mod of our own, in a temporary folder. Its lighthouse is invisible.",
    )?;
    show(&["callsheet", "why", "galight.shp"])?;
    say("\nWhat else is wrong?")?;
    show(&["callsheet", "check"])?;

    say("\nEach fix that has a command can be run as it stands.")?;
    let report = Game::open(".".as_ref(), Options::default())?.check(&());
    for command in report.findings.iter().flat_map(|finding| finding.fix.commands()) {
        show(&command.words().iter().map(String::as_str).collect::<Vec<_>>())?;
    }
    say("\nThe last one is a matter of renaming EXPAND100.MIX to EXPAND99.MIX.")?;
    fs::rename("EXPAND100.MIX", "EXPAND99.MIX")?;
    show(&["callsheet", "why", "galight.shp"])?;
    let status = show(&["callsheet", "check"])?;
    say(
        "\nOther engines go through the same layers. This game loads each zone's tables with the zone.",
    )?;
    make_tables("tables".as_ref())?;
    show(&[
        "callsheet",
        "load",
        "--game",
        "tables",
        "--level",
        "harbour,cliffs",
        "--budget",
        "1K",
    ])?;
    say(
        "\nNow try `callsheet check` in your own game's folder, or make a game with `callsheet new quest`.",
    )?;
    Ok(status)
}

fn say(text: &str) -> Result<()> {
    let mut output = Output::stdout();
    text.split('\n').try_for_each(|line| output.led(STRONG, line, ""))?;
    Ok(output.finish()?)
}

fn show(words: &[&str]) -> Result<Status> {
    let mut output = Output::stdout();
    output.line("")?;
    output.led(GOOD, "$ ", words.join(" "))?;
    output.finish()?;
    Cli::try_parse_from(words)?.run()
}

const ART: &str = "\
[GALIGHT]    ; the lighthouse
Cameo=LIGHTICN

[GAPIER]

[GACRANE]    ; opened by name, so it may be loose
DemandLoad=yes
";

fn make_mod(folder: &Path) -> Result<()> {
    let write = |name: &str, bytes: &[u8]| fs::write(folder.join(name), bytes);
    let nested = |name: &'static str, members: &[&str]| {
        anyhow::Ok((name, archive(Header::PLAIN, drawn(members))?))
    };

    // The base game, nested as the real one is.
    let base = vec![
        nested("cache.mix", &["mouse.shp", "palette.pal"])?,
        nested("conquer.mix", &["galight.shp", "gapier.shp"])?,
        nested("sounds.mix", &[])?,
        nested("sidec01.mix", &[])?,
        nested("sidec02.mix", &[])?,
        nested("speech01.mix", &[])?,
        nested("speech02.mix", &[])?,
    ];
    write("TIBSUN.MIX", &archive(Header::new(true, true), base)?)?;
    write("OPENTS.INI", b"[Paths]\nSearchPaths=.\n")?;
    write("art.ini", ART.as_bytes())?;

    // A shape in an archive that is not cached, and a loose shape. The crane is no mistake.
    write("EXPAND01.MIX", &archive(Header::PLAIN, drawn(&["galight.shp", "tutorial.ini"]))?)?;
    write("gapier.shp", b"a longer pier")?;
    write("gacrane.shp", b"a crane")?;

    // A cached archive that was changed after its digest was made.
    let mut cached = archive(Header::new(true, false), drawn(&["lighticn.shp"]))?;
    let first_member = cached.windows(4).position(|bytes| bytes == b"our ").context("no member")?;
    cached[first_member] = b'O';
    write("ECACHE02.MIX", &cached)?;

    // A name with one digit too many.
    Ok(write("EXPAND100.MIX", &archive(Header::PLAIN, drawn(&["harbour.map"]))?)?)
}

/// A Headcannon game with one table of its own, and one in each of two zones.
fn make_tables(game: &Path) -> Result<()> {
    for (zone, table, size) in
        [("", "sine.tbl", 512), ("harbour", "tides.tbl", 48), ("cliffs", "wind.tbl", 720)]
    {
        let folder = game.join(zone);
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join("tables.def"),
            format!("Number of Tables: 1\nTable 0 Name: {table}\nType: 2\n"),
        )?;
        fs::write(folder.join(table), vec![0; size])?;
    }
    Ok(())
}

fn drawn<'a>(names: &[&'a str]) -> Vec<(&'a str, Vec<u8>)> {
    names.iter().map(|&name| (name, format!("our {name}").into_bytes())).collect()
}

fn archive(header: Header, members: Vec<(&str, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut draft = Draft::new("demo".into(), Style { header, ..Style::default() });
    for (name, bytes) in members {
        draft.insert(name, Blob::from(bytes))?;
    }
    Ok(draft.to_bytes()?)
}
