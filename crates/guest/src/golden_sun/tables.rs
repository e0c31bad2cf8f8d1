//! Entrances, exits, placements and regions.

use callsheet_runtime::{
    Behaviour, Condition, Entrance, Exit, Facing, Leaving, Place, Placement, Region, Result,
    SceneId, Turning,
};

use super::{Row, rows, unterminated};

/// Reads a table of entrances.
pub fn entrances(memory: &[u8]) -> Result<Vec<Entrance>> {
    let entrance = |row: Row| Entrance {
        number: row.half(0).into(),
        condition: if row.signed(2) == -1 {
            Condition::Always
        } else {
            Condition::Set(row.half(2).into())
        },
        position: row.pixels(4),
        facing: Facing(row.half(10)),
        camera: [14, 16, 18, 20].map(|at| Some(row.signed(at)).filter(|&limit| limit != -1)),
    };
    Ok(rows(memory, "entrances", 24, 2)?.map(entrance).collect())
}

/// Reads one scene's exits, out of a table that may hold several scenes'. The last row is where
/// every other number leads. A scene with no header has no rows.
pub fn exits(memory: &[u8], scene: SceneId) -> Result<Vec<Exit>> {
    const END: u32 = 0x1FF;
    let mut words = memory.chunks_exact(4).map(|word| Row(word).word(0));
    let mut next = || words.next().ok_or_else(|| unterminated("exits"));
    // Like the cartridge, this takes a flag word that looks like a header for one.
    loop {
        match next()? {
            END => return Ok(Vec::new()),
            word if word == scene => break,
            _ => {}
        }
    }
    let (mut exits, mut word) = (Vec::new(), next()?);
    let otherwise = Exit { to: Place { scene: word & 0x1FF, entrance: 0 }, ..Exit::default() };
    loop {
        let (number, to) =
            (word >> 20 & 0xFF, Place { scene: word & 0xFFF, entrance: word >> 12 & 0xFF });
        if number == 0 || to.scene == END {
            exits.push(otherwise);
            return Ok(exits);
        }
        let flag = if word >> 28 & 1 == 1 { next()? } else { 0 };
        let condition = if flag == 0 { Condition::Always } else { Condition::Clear(flag) };
        exits.push(Exit { number: Some(number).filter(|&number| number != 0xFF), condition, to });
        word = next()?;
    }
}

/// What a scene asks for with an exit's number. `chosen` is the scene and entrance in its game state.
pub fn leaving(request: u32, chosen: Place) -> Leaving {
    if request == 999 { Leaving::For(chosen) } else { Leaving::By(request) }
}

/// Reads a table of placements. A routine is known by its script's address.
pub fn placements(memory: &[u8]) -> Result<Vec<Placement>> {
    let placement = |row: Row| Placement {
        sprite: row.half(0).into(),
        condition: if row.half(2) == 0 { Condition::InView } else { row.condition(2) },
        behaviour: match row.word(4) {
            0 | 1 => Behaviour::Stand,
            2 => Behaviour::Wander(16),
            3 => Behaviour::Wander(8),
            4 => Behaviour::Wander(6),
            5 => Behaviour::Follow,
            6 => Behaviour::Watch,
            7 => Behaviour::Scenery,
            address => Behaviour::Routine(address),
        },
        position: row.position(8),
        facing: Facing(row.half(20)),
        turning: match row.0[22] {
            1 => Turning::TurnBack,
            2 => Turning::Stay,
            3 => Turning::Watch,
            _ => Turning::Turn,
        },
        shares_graphics: row.0[23] & 1 == 1,
        ..Placement::default()
    };
    Ok(rows(memory, "placements", 24, 2)?.map(placement).collect())
}

/// Reads a table of regions.
pub fn regions(memory: &[u8]) -> Result<Vec<Region>> {
    let region = |row: Row| Region {
        from: row.pixels(0),
        to: row.pixels(6),
        condition: row.condition(12),
        exit: row.half(14).into(),
    };
    Ok(rows(memory, "regions", 16, 2)?.map(region).collect())
}
