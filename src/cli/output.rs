//! Results go to standard output, and messages to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use callsheet::findings::Finding;
use callsheet::findings::wording::printable;
use serde::Serialize;

pub(super) const STRONG: Style = Style::new().bold();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();

pub(super) struct Output {
    writer: BufWriter<Box<dyn Write>>,
    is_styled: bool,
}

impl Output {
    pub(super) fn stdout() -> Self {
        let is_styled = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let stream: Box<dyn Write> = if is_styled {
            Box::new(anstream::stdout().lock())
        } else {
            Box::new(io::stdout().lock())
        };
        Self { writer: BufWriter::with_capacity(64 << 10, stream), is_styled }
    }

    /// Writes a line. Names from files end up here, so control characters are escaped.
    pub(super) fn line(&mut self, text: impl AsRef<str>) -> io::Result<()> {
        self.writer.write_all(printable(text.as_ref()).as_bytes())?;
        self.writer.write_all(b"\n")
    }

    /// Writes a line whose start stands out.
    pub(super) fn led(
        &mut self,
        style: Style,
        start: &str,
        rest: impl AsRef<str>,
    ) -> io::Result<()> {
        let style = if self.is_styled { style } else { Style::new() };
        write!(self.writer, "{style}{}{style:#}", printable(start))?;
        self.line(rest)
    }

    /// Writes several lines under a label, such as `fix: `.
    pub(super) fn labelled(&mut self, label: &str, text: &str) -> io::Result<()> {
        let indent = " ".repeat(label.len());
        let labels = [label].into_iter().chain(std::iter::repeat(indent.as_str()));
        labels.zip(text.lines()).try_for_each(|(label, line)| self.led(STRONG, label, line))
    }

    pub(super) fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        writeln!(self.writer, "{}\n", finding.render(self.is_styled))
    }

    /// Findings that are beside the point of an answer, a line each.
    pub(super) fn asides(&mut self, findings: &[Finding]) -> io::Result<()> {
        if !findings.is_empty() {
            self.line("")?;
        }
        findings.iter().try_for_each(|finding| {
            writeln!(self.writer, "{}", finding.render_short(self.is_styled))
        })
    }

    /// Paths in a fix start at the game's folder, so say where that is.
    pub(super) fn where_to_run(&mut self, folder: &Path) -> io::Result<()> {
        if folder.canonicalize().ok() == Path::new(".").canonicalize().ok() {
            return Ok(());
        }
        self.line(format!(
            "Run the commands in {}.",
            folder.strip_prefix(".").unwrap_or(folder).display()
        ))
    }

    pub(super) fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut self.writer, value)?;
        self.line("")
    }

    pub(super) fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.writer, value)?;
        self.line("")
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Writes to standard error. If even that is closed, there is nobody to tell.
pub(super) fn tell(style: Style, label: &str, message: impl Display) {
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        printable(&message.to_string())
    );
}
