//! Named places, and the maps that put them somewhere.

use callsheet_runtime::{
    Area, CELL, Cell, Ground, Kind, Map, Position, SceneId, Scope, Spot, Square,
};
use foldhash::{HashMap, HashSet};

use super::{Lowering, number};
use crate::diagnostics::{NOT_ALLOWED, UNKNOWN_NAME, WRONG_TYPE};
use crate::ir::Access;
use crate::syntax::ast::{Declaration, Expr, ExprKind, Name};
use crate::{Drawing, Span};

/// Codes below this are left for authors to fix.
const FIRST_FREE_CODE: u16 = 256;

/// One module's spots.
#[derive(Default)]
pub(super) struct Spots<'a> {
    /// Each scene's map, if it names one, with where it does.
    drawings: Vec<Option<(&'a Drawing, Span)>>,
    /// Whether any name will do for a spot: no scene has a map, or one could not be read.
    is_free: bool,
    all: Vec<NamedSpot>,
    next_code: u16,
    /// The furthest pixels east and south that the source names.
    furthest: [i32; 2],
}

struct NamedSpot {
    name: String,
    /// Where the source puts it.
    area: Option<(Area, Position)>,
    /// Its code, and the row that first needed it.
    code: Option<(u16, Span)>,
    is_ambiguous: bool,
}

fn cell_area(square: Square) -> Area {
    Area {
        left: square.x * CELL,
        top: square.z * CELL,
        right: (square.x + 1) * CELL,
        bottom: (square.z + 1) * CELL,
    }
}

/// One stands in the middle of a cell, and even a point has that cell.
fn snapped(area: Area) -> (Area, Position) {
    let (x, z) = (area.left.midpoint(area.right), area.top.midpoint(area.bottom));
    let middle =
        Position::pixels(x - i32::from(x > area.left), z - i32::from(z > area.top)).square();
    (if area.squares().next().is_some() { area } else { cell_area(middle) }, middle.centre())
}

impl<'a> Lowering<'a, '_> {
    fn spots(&mut self) -> &mut Spots<'a> {
        &mut self.spots[self.here.module.unwrap_or_default() as usize]
    }

    pub(super) fn declare_spots<'s>(
        &mut self,
        scenes: &[&Declaration],
        declared: impl Iterator<Item = &'s Declaration>,
    ) {
        let mut is_free = !scenes.is_empty() && scenes.iter().all(|scene| !scene.has("map"));
        let mut drawing_of = |scene: &&Declaration| {
            let name = scene.value("map")?.as_name()?;
            match self.surroundings.drawings.get(&name.text) {
                Some(Ok(drawing)) => return Some((drawing, name.span)),
                Some(Err(cause)) => self.diagnostics.error(
                    &UNKNOWN_NAME,
                    name.span,
                    format!("the map cannot be read: {cause}"),
                    "",
                ),
                None => {
                    self.diagnostics.error(&UNKNOWN_NAME, name.span, "there is no such map", "");
                }
            }
            is_free = true;
            None
        };
        let drawings: Vec<_> = scenes.iter().map(&mut drawing_of).collect();
        self.spots.push(Spots {
            drawings: drawings.clone(),
            is_free,
            all: Vec::new(),
            next_code: FIRST_FREE_CODE,
            furthest: [0; 2],
        });

        for (drawing, _) in drawings.into_iter().flatten() {
            let mut seen = HashSet::default();
            for object in &drawing.objects {
                let spot = self
                    .find(Kind::Spot, &object.name)
                    .map_or_else(|| self.new_spot(&object.name), |(_, spot)| spot);
                self.spots().all[spot as usize].is_ambiguous |= !seen.insert(spot);
            }
            for tile in drawing.map.tiles.iter().filter(|tile| !tile.name.is_empty()) {
                if self.find(Kind::Tile, &tile.name).is_none() {
                    let given = self.names.allocate(Kind::Tile, Scope::Game, 0, 1);
                    self.provide(Kind::Tile, Scope::Game, &tile.name, given);
                }
            }
        }
        for own in declared {
            let spot = self
                .find(Kind::Spot, &own.name.text)
                .map_or_else(|| self.new_spot(&own.name.text), |(_, spot)| spot);
            let at = own.value("at").and_then(|at| self.coordinates(at));
            let size = own.value("size").and_then(|size| self.coordinates(size));
            let code = own
                .number
                .as_ref()
                .and_then(|code| self.bounded(code, 1..=i32::from(FIRST_FREE_CODE) - 1));
            let named = &mut self.spots().all[spot as usize];
            named.code = code.map(|code| (code, own.span));
            named.area = at.map(|[x, z]| match size {
                Some([width, height]) => {
                    snapped(Area { left: x, top: z, right: x + width, bottom: z + height })
                }
                None => (cell_area(Position::pixels(x, z).square()), Position::pixels(x, z)),
            });
        }
    }

    fn new_spot(&mut self, name: &str) -> u32 {
        let spot = number(self.spots().all.len());
        self.spots().all.push(NamedSpot {
            name: name.into(),
            area: None,
            code: None,
            is_ambiguous: false,
        });
        self.provide(Kind::Spot, self.own_scope(), name, spot);
        spot
    }

    fn coordinates(&mut self, expr: &Expr) -> Option<[i32; 2]> {
        let ExprKind::Point(parts) = &expr.kind else {
            self.diagnostics.error(
                &WRONG_TYPE,
                expr.span,
                "this is no pair of numbers",
                "write pixels as `(120, 88)`",
            );
            return None;
        };
        Some([self.bounded(&parts[0], 0..=0x7FFF)?, self.bounded(&parts[1], 0..=0x7FFF)?])
    }

    /// A point as a spot's value.
    pub(super) fn point(&mut self, expr: &Expr) -> Option<i32> {
        let [x, z] = self.coordinates(expr)?;
        if self.here.module.is_some() {
            let furthest = &mut self.spots().furthest;
            *furthest = [x.max(furthest[0]), z.max(furthest[1])];
        }
        Some(i32::MIN | x << 15 | z)
    }

    /// In a scene with no map, naming a spot makes it.
    pub(super) fn spot(&mut self, name: &Name) -> Option<u32> {
        if self.here.module.is_some()
            && self.find(Kind::Spot, &name.text).is_none()
            && self.spots().is_free
        {
            self.new_spot(&name.text);
        }
        let spot = self.resolve(Kind::Spot, name, Access::Used)?;
        if self.spots().all[spot as usize].is_ambiguous {
            self.diagnostics.error(
                &NOT_ALLOWED,
                name.span,
                format!("the map has several objects named `{}`", name.text),
                "give each its own name",
            );
        }
        Some(spot)
    }

    /// The code by which events know a spot's cells.
    pub(super) fn code(&mut self, name: &Name) -> Option<u16> {
        let spot = self.spot(name)?;
        let Spots { all, next_code, .. } = self.spots();
        let fixed = name.text.parse().ok().filter(|code| (1..FIRST_FREE_CODE).contains(code));
        let mut next = || std::mem::replace(next_code, next_code.saturating_add(1));
        Some(
            all[spot as usize]
                .code
                .get_or_insert_with(|| (fixed.unwrap_or_else(&mut next), name.span))
                .0,
        )
    }

    /// The map of each of the module's scenes.
    pub(super) fn maps(&mut self) -> Vec<(SceneId, Map)> {
        let (spots, scenes) = (std::mem::take(self.spots()), self.module().scenes.clone());
        let map = |(scene, drawing): (SceneId, &Option<(&Drawing, Span)>)| {
            let mut map = drawing.map_or_else(
                || blank(&spots.all, spots.furthest),
                |(drawing, span)| self.drawn(drawing, span, &spots.all),
            );
            self.mark_codes(&mut map, &spots.all);
            (scene, map)
        };
        scenes.into_iter().zip(&spots.drawings).map(map).collect()
    }

    fn drawn(&mut self, drawing: &Drawing, span: Span, spots: &[NamedSpot]) -> Map {
        let mut map = drawing.map.clone();
        let container = |text: &String| {
            self.resolve(Kind::Container, &Name { text: text.clone(), span }, Access::Used)
                .and_then(|own| own.try_into().ok())
        };
        let containers: Vec<Option<u8>> = drawing.containers.iter().map(container).collect();
        for ground in map
            .cells
            .iter_mut()
            .map(|cell| &mut cell.ground)
            .chain(map.tiles.iter_mut().map(|tile| &mut tile.ground))
        {
            if let Ground::Container(own) = ground {
                *own = containers.get(usize::from(*own)).copied().flatten().unwrap_or(0);
            }
        }
        let objects: HashMap<&str, Area> =
            drawing.objects.iter().map(|object| (object.name.as_str(), object.area)).collect();
        let place = |spot: &NamedSpot| {
            spot.area.or_else(|| objects.get(spot.name.as_str()).copied().map(snapped))
        };
        map.spots = spots
            .iter()
            .map(|spot| place(spot).map(|(area, position)| Spot { position, area, code: 0 }))
            .collect();
        map
    }

    fn mark_codes(&mut self, map: &mut Map, spots: &[NamedSpot]) {
        for (index, named) in spots.iter().enumerate() {
            let (Some(spot), Some((code, span))) = (&mut map.spots[index], named.code) else {
                continue;
            };
            spot.code = code;
            let area = spot.area;
            let cells: Vec<usize> =
                area.within(map.area()).squares().filter_map(|square| map.index(square)).collect();
            if cells.is_empty() {
                self.diagnostics.error(
                    &NOT_ALLOWED,
                    span,
                    format!("`{}` lies outside the map", named.name),
                    "move it onto the map",
                );
            }
            let earlier = cells
                .into_iter()
                .map(|cell| std::mem::replace(&mut map.cells[cell].code, code))
                .filter(|&own| own != code)
                .max();
            if let Some(other) = spots
                .iter()
                .find(|other| earlier.is_some() && other.code.map(|(code, _)| code) == earlier)
            {
                let message = format!(
                    "`{}` and `{}` overlap, and a cell can start the events of only one",
                    named.name, other.name
                );
                self.diagnostics.error(
                    &NOT_ALLOWED,
                    span,
                    message,
                    "move one of them, or give both events the same spot",
                );
            }
        }
    }
}

/// A scene with no map gets open ground, with its spots laid out in rows below any that the source places.
fn blank(spots: &[NamedSpot], [east, south]: [i32; 2]) -> Map {
    const IN_A_ROW: i32 = 8;
    const APART: i32 = 3;
    const LONGEST_SIDE: i32 = 256;
    let placed = || spots.iter().filter_map(|spot| spot.area).map(|(area, _)| area);
    let top = placed().map(|area| area.bottom / CELL).max().unwrap_or(0) + 2;
    let mut unplaced = (0..).map(|index| {
        cell_area(Square { x: 2 + APART * (index % IN_A_ROW), z: top + APART * (index / IN_A_ROW) })
    });
    let place = |spot: &NamedSpot| {
        spot.area.or_else(|| unplaced.next().map(snapped)).map(|(area, position)| Spot {
            position,
            area,
            code: 0,
        })
    };
    let spots: Vec<_> = spots.iter().map(place).collect();
    let extent = |edge: fn(&Spot) -> i32, least: i32| {
        let most = spots.iter().flatten().map(edge).max().unwrap_or(0) / CELL + 2;
        u16::try_from(most.max(least).min(LONGEST_SIDE)).unwrap_or_default()
    };
    let (width, height) = (
        extent(|spot| spot.area.right, (2 + APART * IN_A_ROW).max(east / CELL + 2)),
        extent(|spot| spot.area.bottom, 16.max(south / CELL + 2)),
    );
    Map {
        width,
        cells: vec![Cell::default(); usize::from(width) * usize::from(height)],
        tiles: Vec::new(),
        spots,
    }
}
