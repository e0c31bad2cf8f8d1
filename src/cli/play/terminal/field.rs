//! The map and its actors. A cell is two columns wide, so that it is about square.

use callsheet::games::project::Play;
use callsheet::runtime::{Actor, CELL, Direction, Ground, Kind, LEADER, Position, Square, Stage};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use super::paint::{Palette, Rgb, two_columns};

const INK: Rgb = [150, 150, 150];
const PAPER: Rgb = [24, 24, 28];
const BRIGHT: Rgb = [255, 255, 255];

struct View<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    /// The cell in the top left corner.
    corner: Square,
    palette: Palette,
}

/// The first cell of a view that holds `room` of them: around `centre`, but within the limits.
fn first_cell(centre: i32, [from, to]: [i32; 2], room: i32) -> i32 {
    let (from, to) = (from.div_euclid(CELL), to.saturating_add(CELL - 1).div_euclid(CELL));
    if to - from <= room {
        from - (room - (to - from)) / 2
    } else {
        (centre - room / 2).clamp(from, to - room)
    }
}

pub(super) fn draw(buffer: &mut Buffer, area: Rect, play: &Play) {
    let stage = play.engine().stage();
    let (camera, [columns, rows]) =
        (stage.field().camera, [area.width / 2, area.height].map(i32::from));
    let (limits, centre) = (camera.limits, camera.position.square());
    let corner = Square {
        x: first_cell(centre.x, [limits.left, limits.right], columns),
        z: first_cell(centre.z, [limits.top, limits.bottom], rows),
    };
    // A setup may speak before anything has faded in, and its scene should be seen.
    let fade = stage.field().fade;
    let brightness = if fade.until == 0 { 1.0 } else { fade.brightness(stage.frame()) };
    if brightness == 0.0 {
        return;
    }
    let mut view = View { buffer, area, corner, palette: Palette::new(brightness) };

    let squares = (0..rows)
        .flat_map(|z| (0..columns).map(move |x| Square { x: corner.x + x, z: corner.z + z }));
    for square in
        squares.filter(|&square| limits.has(square) && stage.map().index(square).is_some())
    {
        view.cell(stage, square);
    }
    let is_seen = |(_, actor): &(_, &Actor)| !actor.hidden && limits.has(actor.position.square());
    let actors: Vec<_> = stage.actors().filter(is_seen).collect();
    for &(number, actor) in actors.iter().rev() {
        let look = play.words().look(Kind::Sprite, actor.sprite);
        let initial = || initials(&play.words().actor(number, stage));
        let given = look.map(|look| look.glyph.clone()).filter(|glyph| !glyph.is_empty());
        let glyph = if number == LEADER {
            pointing(&given.unwrap_or("@".into()), actor.facing.direction())
        } else {
            given.unwrap_or_else(initial)
        };
        view.figure(actor.position, &glyph, look.and_then(|look| look.color));
    }
    for (actor, (emote, _)) in actors.iter().filter_map(|(_, actor)| Some((actor, actor.emote?))) {
        let look = play.words().look(Kind::Emote, emote).filter(|look| !look.glyph.is_empty());
        view.figure(
            actor.position.toward(Direction::North, CELL),
            look.map_or("!", |look| &look.glyph),
            look.and_then(|look| look.color),
        );
    }
}

/// Two letters of a title: the start of its last word, which is mostly the name or the trade.
fn initials(title: &str) -> String {
    let words: Vec<&str> = title
        .split(',')
        .next()
        .unwrap_or(title)
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut letters = words.last().copied().unwrap_or("?").chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters.next()).collect()
}

/// The leader's glyph, with which way it faces if there is room.
fn pointing(glyph: &str, direction: Direction) -> String {
    match direction {
        _ if glyph.chars().count() > 1 => glyph.into(),
        Direction::West => format!("◂{glyph}"),
        Direction::East => format!("{glyph}▸"),
        Direction::North => format!("{glyph}▴"),
        Direction::South => format!("{glyph}▾"),
    }
}

/// For a tile that says nothing of how it looks.
fn plain_glyph(ground: Ground) -> &'static str {
    match ground {
        Ground::Open => " ·",
        Ground::Wall => "▓▓",
        Ground::Ledge(direction) => [">>", "vv", "<<", "^^"][direction as usize],
        Ground::Gap => "  ",
        Ground::Ladder => "╞╡",
        Ground::Wild => "\"\"",
        Ground::Hazard => "××",
        Ground::Container(_) => "[]",
    }
}

impl View<'_> {
    /// Actors move across by half cells.
    fn write(&mut self, position: Position, glyph: &str, style: Style) {
        let column = (position.x.whole() - self.corner.x * CELL - CELL / 4).div_euclid(CELL / 2);
        let place =
            u16::try_from(column).ok().zip(u16::try_from(position.square().z - self.corner.z).ok());
        if let Some((column, row)) = place.filter(|&(column, row)| {
            column < self.area.width.saturating_sub(1) && row < self.area.height
        }) {
            self.buffer.set_string(
                self.area.x + column,
                self.area.y + row,
                two_columns(glyph),
                style,
            );
        }
    }

    fn figure(&mut self, position: Position, glyph: &str, color: Option<Rgb>) {
        self.write(
            position,
            glyph,
            Style::new()
                .fg(self.palette.color(color.unwrap_or(BRIGHT)))
                .add_modifier(Modifier::BOLD),
        );
    }

    fn cell(&mut self, stage: &Stage, square: Square) {
        let (cell, map) = (stage.cell(square), stage.map());
        let look = map.tiles.get(usize::from(cell.tile)).map(|tile| &tile.look);
        let style =
            Style::new().fg(self.palette.color(look.and_then(|look| look.color).unwrap_or(INK)));
        let style =
            style.bg(self.palette.color(look.and_then(|look| look.background).unwrap_or(PAPER)));
        // With no map to show them, spots show their names.
        let spot = (0..).zip(&map.spots).find(|(_, spot)| {
            map.tiles.is_empty()
                && cell.code != 0
                && spot.is_some_and(|spot| spot.code == cell.code)
        });
        let name =
            spot.and_then(|(spot, _)| stage.game().name(Kind::Spot, spot, stage.field().scene?));
        let glyph = name
            .or(look.map(|look| look.glyph.as_str()).filter(|glyph| !glyph.is_empty()))
            .unwrap_or(plain_glyph(cell.ground));
        self.write(
            square.centre(),
            glyph,
            if name.is_some() { style.add_modifier(Modifier::REVERSED) } else { style },
        );
    }
}
