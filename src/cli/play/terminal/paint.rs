//! Colours and glyphs that are safe on any terminal.

use callsheet::findings::wording::printable;
use ratatui::style::Color;
use ratatui::text::Span;

pub(super) type Rgb = [u8; 3];

/// How the scene is coloured in one frame.
#[derive(Clone, Copy)]
pub(super) struct Palette {
    /// From 0 to 1.
    brightness: f64,
    has_true_color: bool,
}

impl Palette {
    pub(super) fn new(brightness: f64) -> Self {
        let has_true_color = cfg!(windows)
            || std::env::var("COLORTERM")
                .is_ok_and(|depth| depth == "truecolor" || depth == "24bit");
        Self { brightness, has_true_color }
    }

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "a dimmed byte is a byte"
    )]
    pub(super) fn color(self, color: Rgb) -> Color {
        let [red, green, blue] = color.map(|part| (f64::from(part) * self.brightness) as u8);
        if self.has_true_color {
            return Color::Rgb(red, green, blue);
        }
        let [red, green, blue] = keeping_hue([red, green, blue]);
        Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(red, green, blue)).0)
    }
}

/// Of the 256 colours, all that are darker than this are grey, and water would look like grass.
fn keeping_hue(color: Rgb) -> Rgb {
    const DARKEST_HUE: u16 = 95;
    let [least, _, most] = {
        let mut parts = color.map(u16::from);
        parts.sort_unstable();
        parts
    };
    if most >= DARKEST_HUE || most - least < 20 {
        return color;
    }
    color.map(|part| {
        ((u16::from(part) - least) * DARKEST_HUE / (most - least)).try_into().unwrap_or(u8::MAX)
    })
}

/// A game's glyph in exactly the two columns of a cell.
pub(super) fn two_columns(glyph: &str) -> String {
    let width = |text: &str| Span::raw(text).width();
    let mut fitted = String::new();
    for letter in printable(glyph).chars().chain([' ', ' ']) {
        fitted.push(letter);
        if width(&fitted) > 2 {
            fitted.pop();
        }
    }
    fitted
}
