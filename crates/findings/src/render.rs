use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::wording::{printable, some_of};
use crate::{Finding, Severity};

impl Finding {
    /// Lays the finding out as a compiler would, with ANSI colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let place = self.place.to_string();
        let mut group = match self.excerpt.as_ref().zip(self.place.line) {
            Some((excerpt, line)) => {
                let source = Snippet::source(&excerpt.text)
                    .path(printable(&self.place.path))
                    .line_start(line);
                self.title(&self.message).element(
                    source.annotation(AnnotationKind::Primary.span(excerpt.marked.clone())),
                )
            }
            None => self.title(&self.message).element(Origin::path(printable(&place))),
        };
        if self.affects.len() > 1 {
            let affects = printable(&some_of(&self.affects)).into_owned();
            group = group.element(Level::NOTE.with_name("affects").message(affects));
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))));
        if !self.fix.is_empty() {
            group = group.element(Level::HELP.with_name("fix").message(self.fix.to_string()));
        }
        renderer(styled).render(&[group])
    }

    /// One line: the message and the first note.
    pub fn render_short(&self, styled: bool) -> String {
        let parts: Vec<&str> =
            [&self.message].into_iter().chain(self.notes.first()).map(String::as_str).collect();
        renderer(styled).render(&[self.title(&parts.join("; "))])
    }

    fn title<'a>(&self, text: &'a str) -> Group<'a> {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        Group::with_title(level.primary_title(printable(text)).id(self.code.name))
    }
}

fn renderer(styled: bool) -> Renderer {
    if styled { Renderer::styled() } else { Renderer::plain() }
}
