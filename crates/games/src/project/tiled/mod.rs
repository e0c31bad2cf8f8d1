//! Maps from the Tiled editor.

mod json;
mod reader;

use std::collections::{BTreeMap, BTreeSet};

use callsheet_mount::Folder;
use callsheet_runtime::{Area, CELL, Cell, Direction, Ground, Look, Square, Tile};
use callsheet_script::{Drawing, Object};
use foldhash::HashMap;
use rayon::prelude::*;
use tiled::{
    Layer, LayerType, Loader, ObjectShape, Orientation, Properties, PropertyValue, TileLayer,
};

use super::MAP_FOLDER;

/// Positions have 15 bits of whole pixels.
const MOST_CELLS_A_SIDE: u16 = 2047;

/// Reads the maps that the source names, each from the folder of maps or else from the project's.
pub(super) fn read_all(
    root: &Folder,
    names: BTreeSet<String>,
) -> BTreeMap<String, Result<Drawing, String>> {
    // A loader keeps the tilesets that it has read.
    let new_loader = || Loader::with_reader(reader::Reader(root.clone()));
    let read = |loader: &mut Loader<_, _>, name: String| {
        let file =
            root.find_file(&format!("{MAP_FOLDER}/{name}")).or_else(|| root.find_file(&name));
        let drawing =
            file.ok_or_else(|| format!("there is no file {MAP_FOLDER}/{name}")).and_then(|file| {
                let map =
                    loader.load_tmx_map(file.source.as_str()).map_err(|error| match error {
                        tiled::Error::ResourceLoadingError { err, .. } => err.to_string(),
                        other => format!("{}: {other}", file.source),
                    })?;
                drawing(&map).map_err(|cause| format!("{}: {cause}", file.source))
            });
        (name, drawing)
    };
    names.into_par_iter().map_init(new_loader, read).collect()
}

struct Tracer<'a> {
    map: &'a tiled::Map,
    drawing: Drawing,
    /// By tileset and id: each tile's number, and its ground if it has one of its own.
    tiles: HashMap<(usize, u32), (u16, Option<Ground>)>,
}

fn drawing(map: &tiled::Map) -> Result<Drawing, String> {
    let side = |cells: u32| {
        u16::try_from(cells).ok().filter(|cells| (1..=MOST_CELLS_A_SIDE).contains(cells))
    };
    let (width, height) = side(map.width)
        .zip(side(map.height))
        .ok_or(format!("a map's sides must be from 1 to {MOST_CELLS_A_SIDE} tiles"))?;
    if map.infinite()
        || map.orientation != Orientation::Orthogonal
        || map.tile_width == 0
        || map.tile_height == 0
    {
        return Err(
            "the map must be orthogonal, and not infinite; see Map Properties in Tiled".into()
        );
    }
    let cells = vec![Cell::default(); usize::from(width) * usize::from(height)];
    let drawing = Drawing {
        map: callsheet_runtime::Map {
            width,
            cells,
            tiles: vec![Tile::default()],
            spots: Vec::new(),
        },
        ..Drawing::default()
    };
    let mut tracer = Tracer { map, drawing, tiles: HashMap::default() };
    for (set, tileset) in map.tilesets().iter().enumerate() {
        let mut described: Vec<_> = tileset
            .tiles()
            .filter(|(_, tile)| !tile.properties.is_empty() || !tile.user_type.is_empty())
            .collect();
        described.sort_unstable_by_key(|(id, _)| *id);
        for (id, tile) in described {
            tracer
                .add_tile((set, id), &tile)
                .map_err(|cause| format!("tile {id} of the tileset {}: {cause}", tileset.name))?;
        }
    }
    map.layers().try_for_each(|layer| tracer.layer(&layer, [0.0; 2]))?;
    Ok(tracer.drawing)
}

fn property<'a>(properties: &'a Properties, name: &str) -> Option<&'a PropertyValue> {
    properties.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

fn text<'a>(properties: &'a Properties, name: &str) -> Option<&'a str> {
    if let PropertyValue::StringValue(text) = property(properties, name)? {
        Some(text)
    } else {
        None
    }
}

fn color(properties: &Properties, name: &str) -> Option<[u8; 3]> {
    match property(properties, name)? {
        PropertyValue::ColorValue(color) => Some([color.red, color.green, color.blue]),
        _ => Look::color_of(text(properties, name)?),
    }
}

impl Tracer<'_> {
    fn ground(&mut self, properties: &Properties) -> Result<Option<Ground>, String> {
        if let Some(container) = text(properties, "container") {
            let containers = &mut self.drawing.containers;
            let index =
                containers.iter().position(|own| own == container).unwrap_or(containers.len());
            containers.extend((index == containers.len()).then(|| container.into()));
            return index
                .try_into()
                .map(|index| Some(Ground::Container(index)))
                .map_err(|_| "there are too many containers".into());
        }
        let Some(written) = text(properties, "ground") else { return Ok(None) };
        let grounds = [
            ("open", Ground::Open),
            ("wall", Ground::Wall),
            ("gap", Ground::Gap),
            ("ladder", Ground::Ladder),
            ("wild", Ground::Wild),
            ("hazard", Ground::Hazard),
        ];
        let name = written.trim().to_lowercase();
        let ledge = || {
            name.strip_prefix("ledge")
                .and_then(|way| Direction::named(way.trim_start_matches([' ', '-', '_'])))
                .map(Ground::Ledge)
        };
        let ground = grounds
            .into_iter()
            .find(|(own, _)| *own == name)
            .map(|(_, ground)| ground)
            .or_else(ledge);
        ground.map(Some).ok_or(format!("`{written}` is no ground; the grounds are open, wall, gap, ladder, wild, hazard, and ledge with a direction"))
    }

    fn add_tile(&mut self, key: (usize, u32), tile: &tiled::Tile) -> Result<(), String> {
        let (properties, ground) = (&tile.properties, self.ground(&tile.properties)?);
        let look = Look {
            glyph: text(properties, "glyph").unwrap_or_default().into(),
            color: color(properties, "color"),
            background: color(properties, "background"),
        };
        let tiles = &mut self.drawing.map.tiles;
        self.tiles
            .insert(key, (tiles.len().try_into().map_err(|_| "there are too many tiles")?, ground));
        tiles.push(Tile { name: tile.user_type.clone(), ground: ground.unwrap_or_default(), look });
        Ok(())
    }

    fn layer(&mut self, layer: &Layer, offset: [f32; 2]) -> Result<(), String> {
        let offset = [offset[0] + layer.offset_x, offset[1] + layer.offset_y];
        match layer.layer_type() {
            LayerType::Tiles(tiles) => {
                let ground = self
                    .ground(&layer.properties)
                    .map_err(|cause| format!("the layer {}: {cause}", layer.name))?;
                self.tile_layer(&tiles, ground, layer.visible);
            }
            LayerType::Objects(objects) => {
                let named = objects.objects().filter(|object| !object.name.trim().is_empty());
                self.drawing.objects.extend(named.map(|object| Object {
                    name: object.name.trim().into(),
                    area: area(self.map, &object, offset),
                }));
            }
            LayerType::Group(group) => {
                group.layers().try_for_each(|inner| self.layer(&inner, offset))?;
            }
            LayerType::Image(_) => {}
        }
        Ok(())
    }

    /// A higher layer wins, in what it says. A hidden one still has its ground.
    fn tile_layer(&mut self, layer: &TileLayer, of_layer: Option<Ground>, is_visible: bool) {
        let map = &mut self.drawing.map;
        for (Square { x, z }, cell) in map.area().squares().zip(&mut map.cells) {
            let Some(placed) = layer.get_tile(x, z) else { continue };
            let (tile, ground) =
                self.tiles.get(&(placed.tileset_index(), placed.id())).copied().unzip();
            cell.ground = of_layer.or(ground.flatten()).unwrap_or(cell.ground);
            cell.tile = tile.filter(|_| is_visible).unwrap_or(cell.tile);
        }
    }
}

/// A tile is one cell, whatever its size in the editor.
#[expect(clippy::cast_possible_truncation, reason = "the value is clamped to 16 bits")]
fn area(map: &tiled::Map, object: &tiled::Object, [x, z]: [f32; 2]) -> Area {
    let (width, height) = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => (width, height),
        _ => (0.0, 0.0),
    };
    // A tile object is placed by its lower edge.
    let (left, top) =
        (x + object.x, z + object.y - if object.tile_data().is_some() { height } else { 0.0 });
    let pixels = |value: f32, tile: u32| {
        (f64::from(value) * f64::from(CELL) / f64::from(tile)).round().clamp(-32767.0, 32767.0)
            as i32
    };
    Area {
        left: pixels(left, map.tile_width),
        top: pixels(top, map.tile_height),
        right: pixels(left + width, map.tile_width),
        bottom: pixels(top + height, map.tile_height),
    }
}
