//! The whole screen: a heading, the field, the dialog and the keys.

use callsheet::findings::wording::printable;
use callsheet::games::project::Play;
use callsheet::runtime::{Aim, Kind, Prompt, Story};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};

use super::dialog::Dialog;
use super::field;
use super::session::Session;

const DIALOG_WIDTH: u16 = 72;
const DIALOG_ROWS: u16 = 6;
const CHOICES_SHOWN: usize = 6;

pub(super) fn draw(frame: &mut Frame, session: &Session) {
    let stage = session.play.engine().stage();
    // On a large screen everything stays close to the map.
    let rows = (stage.map().height().max(16)).saturating_add(DIALOG_ROWS + 2);
    let whole = frame.area().centered(
        Constraint::Max(stage.map().width.saturating_mul(2).max(80)),
        Constraint::Max(rows),
    );
    let [heading, view, below, footer] = whole.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(DIALOG_ROWS),
        Constraint::Length(1),
    ]));

    draw_heading(frame, heading, session);
    field::draw(frame.buffer_mut(), view, session.play);
    draw_watched(frame, view, session);
    let notice = Some(session.notice.0.as_str())
        .filter(|news| session.notice.1 > 0 && !news.is_empty())
        .map(|news| Line::raw(printable(news)).italic());
    let helps = ["stock.Keys", "stock.FewKeys"]
        .map(|key| Line::raw(printable(session.play.words().text(key).unwrap_or_default())).dim());
    let help =
        helps.into_iter().find(|help| help.width() <= footer.width.into()).unwrap_or_default();
    if let Some(dialog) = &session.dialog {
        draw_dialog(frame, view.union(below), dialog, session);
        frame.render_widget(notice.unwrap_or(help).centered(), footer);
    } else {
        let lines = [
            Line::default(),
            Line::raw(within_reach(session.play).unwrap_or_default()),
            notice.unwrap_or_default(),
        ];
        frame.render_widget(
            Paragraph::new(Text::from_iter(lines)).centered().wrap(Wrap { trim: true }),
            below,
        );
        frame.render_widget(help.centered(), footer);
    }
}

fn draw_heading(frame: &mut Frame, area: Rect, session: &Session) {
    let (stage, words) = (session.play.engine().stage(), session.play.words());
    let Some(scene) = stage.field().scene else {
        return frame.render_widget(Line::raw(printable(session.title)).bold().centered(), area);
    };
    let group = stage
        .story()
        .group
        .and_then(|group| words.given_title(Kind::Group, group, scene))
        .map(|group| format!(" · {group}"))
        .unwrap_or_default();
    let place = [
        Span::raw(format!(" {}", printable(&words.title(Kind::Scene, scene, scene)))).bold(),
        Span::raw(printable(&group)).dim(),
    ];
    frame.render_widget(Line::from_iter(place), area);
    let power = if stage.story().power < Story::FULL_POWER {
        format!("♪ {}  ", stage.story().power)
    } else {
        String::new()
    };
    frame.render_widget(
        Line::raw(format!("{power}¤ {} ", stage.story().coins)).right_aligned(),
        area,
    );
}

/// The variables that the author asked to see, over the corner of the field.
fn draw_watched(frame: &mut Frame, view: Rect, session: &Session) {
    if session.watch.is_empty() {
        return;
    }
    let watched = session
        .play
        .engine()
        .variables()
        .into_iter()
        .filter(|own| session.watch.includes(&own.name));
    for (variable, row) in watched.zip(view.rows()) {
        frame.render_widget(
            Span::raw(format!(" {} = {} ", printable(&variable.name), variable.value)).reversed(),
            row,
        );
    }
}

/// What the button would act on.
fn within_reach(play: &Play) -> Option<String> {
    let engine = Some(play.engine()).filter(|engine| engine.is_idle())?;
    let what = match engine.within_reach()? {
        Aim::Actor(actor) => play.words().actor(actor, engine.stage()),
        _ => play.words().text("stock.Look")?.into(),
    };
    Some(format!("↵ {}", printable(&what)))
}

/// The page so far. What is yet to come keeps its room, so that words do not jump from line to line.
fn page<'a>(dialog: &Dialog, session: &Session) -> Vec<Line<'a>> {
    let (mut lines, mut left) = (vec![Line::default()], session.typed);
    for (text, color) in dialog.pages.get(session.page).into_iter().flatten() {
        let style = color
            .and_then(|name| name.parse::<Color>().ok())
            .map_or_else(Style::new, |color| Style::new().fg(color).bold());
        for (index, row) in text.split('\n').enumerate() {
            lines.extend((index > 0).then(Line::default));
            let veil = |(at, letter): (usize, char)| {
                if at < left || letter == ' ' { letter } else { '\u{a0}' }
            };
            let shown: String = printable(row).chars().enumerate().map(veil).collect();
            left = left.saturating_sub(row.chars().count());
            if let Some(line) = lines.last_mut() {
                line.push_span(Span::styled(shown, style));
            }
        }
    }
    lines.retain(|_| !dialog.pages.is_empty());
    lines
}

fn draw_dialog(frame: &mut Frame, room: Rect, dialog: &Dialog, session: &Session) {
    let mut lines = page(dialog, session);
    let shown = dialog
        .choices
        .iter()
        .enumerate()
        .skip((session.chosen + 1).saturating_sub(CHOICES_SHOWN))
        .take(CHOICES_SHOWN);
    lines.extend(shown.map(|(index, choice)| {
        let is_chosen = index == session.chosen;
        let label = Span::raw(format!(
            "{} {}",
            if is_chosen { '▸' } else { ' ' },
            printable(&choice.label)
        ));
        let label = if choice.input.is_none() {
            label.dim()
        } else if is_chosen {
            label.bold().yellow()
        } else {
            label
        };
        let about = Span::raw(format!("  {}", printable(&choice.about))).dim().italic();
        [Some(label), is_chosen.then_some(about)]
            .into_iter()
            .flatten()
            .filter(|_| session.is_read())
            .collect::<Line>()
    }));

    let mut block =
        Block::bordered().border_type(BorderType::Rounded).padding(Padding::horizontal(1));
    if !dialog.title.is_empty() {
        block = block.title(format!(" {} ", printable(&dialog.title)).bold());
    }
    let waits_for_key = dialog.choices.is_empty()
        && matches!(session.play.engine().prompt(), Some(Prompt::Message | Prompt::Over(Some(_))))
        || !session.is_read();
    if waits_for_key && session.typed >= session.letters() {
        block = block.title_bottom(Line::raw(" ↵ ").right_aligned());
    }
    let (text, width) = (
        Paragraph::new(lines).wrap(Wrap { trim: false }).block(block),
        DIALOG_WIDTH.min(room.width),
    );
    let rows = u16::try_from(text.line_count(width.saturating_sub(4)))
        .unwrap_or(u16::MAX)
        .max(DIALOG_ROWS)
        .min(room.height);
    let area =
        Rect { x: room.x + (room.width - width) / 2, y: room.bottom() - rows, width, height: rows };
    frame.render_widget(Clear, area);
    frame.render_widget(text, area);
}
