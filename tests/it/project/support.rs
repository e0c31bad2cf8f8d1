//! Small projects, and maps that are drawn as text.

use std::fmt::Write;

use callsheet::games::project::{Pilot, Play, Start};
use callsheet::{Game, Options};

use crate::support::Folder;

pub(crate) fn project(source: &str) -> Folder {
    under("project", source)
}

pub(super) fn under(profile: &str, source: &str) -> Folder {
    let manifest = format!("version = 1\nextends = \"{profile}\"\nname = \"test\"\n");
    Folder::empty().file("callsheet.toml", manifest).file("scenes/game.scene", source)
}

pub(super) fn sample() -> Folder {
    let folder = Folder::empty();
    folder.ok("new .");
    folder
}

/// What a play prints, without the frames.
pub(super) fn played(folder: &Folder, options: &str) -> Vec<String> {
    let text = folder.ok(format!("play {options}").trim()).text();
    text.lines().map(|line| line.trim_start().split_once("  ").unwrap().1.into()).collect()
}

pub(super) fn start(folder: &Folder) -> Play {
    Game::open(folder.root(), Options::default())
        .unwrap()
        .project()
        .unwrap()
        .play(&Start::default())
        .unwrap()
}

pub(super) fn pilot(inputs: &str) -> Pilot {
    Pilot::parse(&"inputs".into(), inputs).unwrap()
}

/// Each tile's letter, class, and property.
const TILES: [(char, &str, &str, &str); 7] = [
    ('.', "floor", "ground", "open"),
    ('#', "wall", "ground", "wall"),
    ('v', "ledge", "ground", "ledge south"),
    ('o', "gap", "ground", "gap"),
    ('H', "ladder", "ground", "ladder"),
    (',', "grass", "ground", "wild"),
    ('j', "jar", "container", "Jar"),
];

/// `legend` has words such as `S=Start`, or `G=#Gate` for an object on a wall.
pub(super) fn tmx(legend: &str, picture: &str) -> String {
    let rows: Vec<&str> = picture.lines().filter(|row| !row.is_empty()).collect();
    let size = format!("width=\"{}\" height=\"{}\"", rows[0].len(), rows.len());
    let (mut tiles, mut data, mut objects) = (String::new(), Vec::new(), String::new());
    for (id, (_, class, key, value)) in
        TILES.iter().enumerate().filter(|(_, tile)| tile.0 != 'j' || picture.contains('j'))
    {
        write!(tiles, r#"<tile id="{id}" type="{class}"><properties><property name="{key}" value="{value}"/></properties></tile>"#).unwrap();
    }
    for (z, row) in rows.iter().enumerate() {
        for (x, mut letter) in row.chars().enumerate() {
            if let Some(name) =
                legend.split(' ').find_map(|word| word.strip_prefix(&format!("{letter}=")))
            {
                write!(
                    objects,
                    r#"<object name="{}" x="{}" y="{}" width="16" height="16"/>"#,
                    name.trim_start_matches('#'),
                    16 * x,
                    16 * z
                )
                .unwrap();
                letter = if name.starts_with('#') { '#' } else { '.' };
            }
            data.push((TILES.iter().position(|tile| tile.0 == letter).unwrap() + 1).to_string());
        }
    }
    format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="7" columns="7">{tiles}</tileset>
<layer name="Ground" {size}><data encoding="csv">{}</data></layer><objectgroup>{objects}</objectgroup></map>"#,
        data.join(",")
    )
}
