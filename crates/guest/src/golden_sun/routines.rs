//! Actor scripts: a word for each command, and then its operands.

use callsheet_runtime::{Attribute, Move};

use super::Row;

const LABEL: u32 = 0x8000_0000;
/// What tells a reference to a label from the label.
const REFERENCE: u32 = 0x4000_0000;
const FOR_EVER: u32 = 0xFFFF;
const REBASE: u32 = 0x1F;

/// The step at a cursor, and the cursor after it: `SceneModule::routine` for a script in memory.
///
/// A cursor's low half counts words from the script's start. Its high half is where the script's top
/// now is, which labels are looked for from.
pub fn routine_step(script: &[u8], cursor: u32) -> Option<(Move, u32)> {
    let (top, at) = (cursor >> 16, cursor & 0xFFFF);
    let words =
        |from: u32, count: usize| script.get(from as usize * 4..)?.get(..count * 4).map(Row);
    let word = |at: u32| words(at, 1).map(|row| row.word(0));
    let target = |reference: u32| {
        let label = |at: &u32| word(*at).is_none_or(|own| own == reference & !REFERENCE);
        Some(top << 16 | if reference == 0 { top } else { (top..0xFFFF).find(label)? })
    };
    let point = || words(at + 1, 3).map(|row| row.position(0));
    let (command, first, second) = (word(at)?, word(at + 1), word(at + 2));
    let (step, operands) = match command {
        0x00 => (Move::Wait(first?), 1),
        0x01 => (Move::AwaitArrival, 0),
        0x02 => (Move::Put(point()?), 3),
        0x03 => (Move::WalkTo(point()?), 3),
        0x04 => (Move::WalkBy(point()?), 3),
        0x05 => (Move::FaceLinked, 0),
        0x06 => (Move::GoToLinked, 0),
        // It moves by an offset that nothing fills in.
        0x07 => (Move::Pass, 2),
        0x08 | 0x09 => (Move::Wander(Some(words(at + 3, 1)?.half(2))), 3),
        0x0A => (Move::ApproachLinked, 0),
        0x0B => (Move::TakeCamera, 0),
        0x0C if first? == FOR_EVER => (Move::Jump(target(second?)?), 2),
        0x0C => (Move::Repeat { times: first?, cursor: target(second?)? }, 2),
        0x0D => (Move::Jump(target(first?)?), 1),
        0x0E | 0x0F => (Move::JumpIf(command == 0x0E, target(first?)?), 1),
        0x11 => (Move::TestFlag(first?), 1),
        0x12 | 0x13 => (Move::SetFlag(first?, command == 0x12), 1),
        0x14 => (Move::FlipFlag(first?), 1),
        0x15..=0x17 => {
            let make = [Move::Set, Move::Add, Move::Compare][command as usize - 0x15];
            let value = second?.cast_signed();
            (attribute(first?).map_or(Move::Pass, |attribute| make(attribute, value)), 2)
        }
        // On foot, climbing, and on the world map.
        0x18..=0x1A => (Move::Steer, 0),
        0x1B => (Move::Remove, 0),
        0x1C => (Move::Set(Attribute::Animation, first?.cast_signed()), 1),
        0x1D => (Move::Pass, 1),
        0x1E => (Move::Sound(first?), 1),
        REBASE => return Some((Move::Pass, (at + 1) << 16 | (at + 1) & 0xFFFF)),
        0x20 | 0x21 => (Move::Show(command == 0x21), 0),
        0x22 => (Move::Call(first?), 1),
        0x23 => (Move::ReadButtons, 0),
        _ if command & LABEL != 0 => (Move::Pass, 0),
        _ => (Move::End, 0),
    };
    Some((step, cursor.checked_add(1 + operands)?))
}

/// The fields that the engine has. The rest, such as scale and gravity, are passed over.
fn attribute(field: u32) -> Option<Attribute> {
    Some(match field {
        0x02..=0x04 => Attribute::Facing,
        0x05 => Attribute::X,
        0x06 => Attribute::Y,
        0x07 => Attribute::Z,
        0x0F => Attribute::Speed,
        0x10 => Attribute::Acceleration,
        0x20 => Attribute::Paused,
        0x23 => Attribute::Scratch,
        _ => return None,
    })
}
