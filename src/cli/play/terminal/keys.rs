use callsheet::runtime::Direction;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Move(Direction),
    Act,
    Back,
    Bag,
    Answer(bool),
    Save,
    Load,
    Rewind,
    Quit,
}

impl Key {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let key = event.as_key_event().filter(|key| key.kind != KeyEventKind::Release)?;
        let code = if let KeyCode::Char(letter) = key.code {
            KeyCode::Char(letter.to_ascii_lowercase())
        } else {
            key.code
        };
        Some(match code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => Self::Quit,
            KeyCode::Up | KeyCode::Char('w') => Self::Move(Direction::North),
            KeyCode::Down | KeyCode::Char('s') => Self::Move(Direction::South),
            KeyCode::Left | KeyCode::Char('a') => Self::Move(Direction::West),
            KeyCode::Right | KeyCode::Char('d') => Self::Move(Direction::East),
            KeyCode::Enter | KeyCode::Char(' ' | 'e') => Self::Act,
            KeyCode::Esc => Self::Back,
            KeyCode::Tab | KeyCode::Char('i') => Self::Bag,
            KeyCode::Char(answer @ ('y' | 'n')) => Self::Answer(answer == 'y'),
            KeyCode::F(5) | KeyCode::Char('k') => Self::Save,
            KeyCode::F(9) | KeyCode::Char('l') => Self::Load,
            KeyCode::Backspace | KeyCode::Char('r') => Self::Rewind,
            KeyCode::Char('q') => Self::Quit,
            _ => return None,
        })
    }
}
