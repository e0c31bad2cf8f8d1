//! The event table.

use callsheet_runtime::{
    Aim, Condition, Doorway, Event, Facing, Find, Phase, Response, Result, Trigger,
};

use super::{LAST_EVENT_CODE, Row, rows};

/// Reads a table of events. A function is known by its address. Rows of kinds that no scene of the
/// cartridge has are left out.
pub fn events(memory: &[u8]) -> Result<Vec<Event>> {
    Ok(rows(memory, "events", 12, 4)?.filter_map(event).collect())
}

fn event(row: Row) -> Option<Event> {
    let (control, qualifiers, value) = (row.word(0), row.half(4), row.word(8));
    // Only the trigger's low byte is compared.
    let (code, used) = (qualifiers & 0xFF, control >> 8 & 0xFF);
    let aim = if control & 0x10 == 0 { Aim::Cell(code) } else { Aim::Actor(code.into()) };
    let trigger = match control & 15 {
        0 => Trigger::Talk(code.into()),
        1 => Trigger::Exit(code),
        2 => Trigger::Touch(code),
        3 => Trigger::Search { code, container: (control >> 4).to_le_bytes()[0] & 31 },
        4 => Trigger::Item(used, aim),
        5 => Trigger::Ability(
            used,
            phase(control >> 28 & 7)?,
            if control & 0x80 == 0 { aim } else { Aim::Anything },
        ),
        6 => Trigger::Raised(code.into()),
        7 => Trigger::TalkHalted(code.into()),
        _ => return None,
    };
    let is_aimed = matches!(trigger, Trigger::Item(..) | Trigger::Ability(..));
    let facing = if is_aimed {
        (qualifiers & 0x800 != 0).then_some(qualifiers)
    } else {
        (control & 0x400 != 0).then_some(row.half(0))
    };
    let is_ground =
        matches!(trigger, Trigger::Exit(_) | Trigger::Touch(_)) && code > LAST_EVENT_CODE;
    Some(Event {
        condition: if is_ground { Condition::Never } else { row.condition(6) },
        facing: facing.map(|bits| Facing(bits & 0xF000)),
        push: (!is_aimed && control & 0x200 != 0).then_some(if control & 0x800 == 0 {
            12
        } else {
            2
        }),
        quiet: qualifiers & 0x400 != 0,
        ..Event::new(trigger, response(trigger, control, value))
    })
}

fn phase(number: u32) -> Option<Phase> {
    use Phase::{After, Before, During, Ended, Ending, Fading};
    [After, Before, Ended, Ending, Fading, During].get(number as usize).copied()
}

fn response(trigger: Trigger, control: u32, value: u32) -> Response {
    use Doorway::{Silent, StairsDown, StairsUp, Usual};
    match trigger {
        _ if value == 0 => Response::Nothing,
        Trigger::Exit(_) => {
            Response::Exit(value, [Usual, Silent, StairsUp, StairsDown][control as usize >> 4 & 3])
        }
        Trigger::Search { .. } if value & 0x0F00_0000 == 0 => Response::Find(find(value)),
        _ if value < 0x1_0000 => Response::Message(value),
        _ => Response::Function(value),
    }
}

fn find(value: u32) -> Find {
    let number = value & 0xFFFF;
    match value >> 20 & 15 {
        _ if value >> 16 & 15 == 1 => Find::Sealed,
        2 => Find::Coins(number.cast_signed()),
        3 => Find::Stone,
        4 => Find::Message(number),
        5 => Find::Mimic(number),
        _ => Find::Item(number),
    }
}
