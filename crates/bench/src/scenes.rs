//! Playing and checking games that are made with Callsheet.

use std::fmt::Write;
use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use callsheet_games::project::{self, Start};
use callsheet_games::{Game, Options};
use callsheet_runtime::{Direction, Input};
use fastrand::Rng;

use crate::table::Row;
use crate::timing::{Run, compare, median};

const ACTORS: usize = 66;
const FRAMES: u32 = 216_000;

pub(crate) fn run(scratch: &Path, random: &mut Rng) -> Result<()> {
    // No actor of the patrols ever rests. Wanderers rest, but look round for each step.
    for (name, behaviour) in [("patrolling", "does Patrol"), ("wandering", "wander 48")] {
        let folder = new_project(scratch, name)?;
        let mut source = "scene Square\nentrance 1 at (8, 8)\nroutine Patrol { loop { walk_by 40, 24; walk_by -40, 0; walk_by 0, -24 } }\n".to_owned();
        for actor in 1..ACTORS {
            writeln!(source, "actor A{actor} {behaviour}")?;
        }
        fs::write(folder.join("scenes/square.scene"), source)?;
        frames(&folder, name)?;
        let ours = Run::built("callsheet", format!("play --frames {FRAMES}"))?;
        let row = compare(
            format!("`play`, an hour of {ACTORS} actors {name}"),
            &folder,
            &ours,
            &Run::built("floor", "whole scenes")?,
            &[],
        )?;
        Row { floor: None, ..row }.print();
    }

    for scenes in [200, 2000] {
        let folder = new_project(scratch, &scenes.to_string())?;
        generate(&folder, scenes, random)?;
        for command in ["build", "check", "play --frames 1", "play build --frames 1"] {
            let row = compare(
                format!("`{command}`, {scenes} scenes"),
                &folder,
                &Run::built("callsheet", command)?,
                &Run::built("floor", "whole scenes")?,
                &[],
            )?;
            Row { floor: None, ..row }.print();
        }
    }
    Ok(())
}

/// The sample's tileset and manifest, with nothing else.
fn new_project(scratch: &Path, name: &str) -> Result<std::path::PathBuf> {
    let folder = scratch.join(name);
    project::create(&folder)?;
    for emptied in ["scenes", "text"] {
        fs::remove_dir_all(folder.join(emptied))?;
        fs::create_dir(folder.join(emptied))?;
    }
    Ok(folder)
}

/// A frame and a copy of the state, through the library.
fn frames(folder: &Path, name: &str) -> Result<()> {
    let game = Game::open(folder, Options::default())?;
    let mut engine =
        game.project().context("no project")?.play(&Start::default())?.engine().clone();
    let (mut frames, mut copies) = (Vec::new(), Vec::new());
    for _ in 0..7 {
        let start = Instant::now();
        for frame in 0..FRAMES {
            engine.step(Input::Step(if frame & 64 == 0 {
                Direction::East
            } else {
                Direction::West
            }))?;
        }
        frames.push(start.elapsed().as_secs_f64() / f64::from(FRAMES));
        let start = Instant::now();
        (0..FRAMES).for_each(|_| drop(black_box(black_box(engine.state()).clone())));
        copies.push(start.elapsed().as_secs_f64() / f64::from(FRAMES));
    }
    for (job, times) in [("A frame", frames), ("A copy of the state", copies)] {
        Row {
            job: format!("{job}, {ACTORS} actors {name}"),
            ours: median(times),
            floor: None,
            peers: Vec::new(),
            memory: None,
        }
        .print();
    }
    Ok(())
}

/// Each scene has a map of 40 by 30, 12 actors, 25 events and 36 lines, in two languages.
fn generate(folder: &Path, scenes: usize, random: &mut Rng) -> Result<()> {
    let shared = "start S0\ncontainer Barrel \"A barrel.\", \"Empty.\"\ncontainer Chest \"A chest.\", \"Empty.\"\ncontainer Stump \"A stump.\", \"Empty.\"\n";
    fs::write(folder.join("scenes/game.scene"), shared)?;
    fs::write(folder.join("text/fr.po"), "")?;
    for scene in 0..scenes {
        let mut source =
            format!("scene S{scene} in G{}, map \"{scene}.tmx\"\nitem I{scene}\n", scene / 10);
        writeln!(
            source,
            "exit East to S{}.West\nexit West to S{}.East",
            (scene + 1) % scenes,
            random.usize(..scenes)
        )?;
        writeln!(source, "on search Box in Chest: item I{scene}")?;
        let mut names = vec!["East".to_owned(), "West".into(), "Box".into()];
        for actor in 0..12 {
            let mut line = || {
                (0..12)
                    .map(|_| {
                        (0..random.usize(2..8)).map(|_| random.lowercase()).collect::<String>()
                            + " "
                    })
                    .collect::<String>()
            };
            let ([first, second, third], other) =
                ([line(), line(), line()], random.usize(..scenes));
            writeln!(
                source,
                "story flag f{scene}_{actor}\nactor A{actor} wander\non talk A{actor} if f{other}_{actor} and has I{other}: \"{first}\""
            )?;
            writeln!(
                source,
                "on talk A{actor} {{\n    if ask \"{second}\" {{\n        set f{scene}_{actor}\n        walk A{actor}, Box\n    }} else {{ say \"{third}\" }}\n}}"
            )?;
            names.push(format!("A{actor}"));
        }
        fs::write(folder.join(format!("scenes/{scene}.scene")), source)?;

        let tiles: Vec<String> = (0..1200).map(|_| random.u8(1..16).to_string()).collect();
        let mut map = r#"<map version="1.10" orientation="orthogonal" width="40" height="30" tilewidth="16" tileheight="16"><tileset firstgid="1" source="tiles.tsx"/>"#.to_owned();
        write!(
            map,
            r#"<layer name="Ground" width="40" height="30"><data encoding="csv">{}</data></layer><objectgroup>"#,
            tiles.join(",")
        )?;
        for (at, name) in names.iter().enumerate() {
            write!(map, r#"<object name="{name}" x="{}" y="{}"/>"#, 32 * at, random.u16(..480))?;
        }
        fs::write(folder.join(format!("maps/{scene}.tmx")), map + "</objectgroup></map>")?;
    }
    Ok(())
}
