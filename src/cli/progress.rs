use std::io::IsTerminal;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use callsheet::archive::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that is over sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(200);

/// A progress bar on standard error, if that is a terminal. It disappears when dropped.
pub(super) struct Bar {
    verb: &'static str,
    due: Option<Instant>,
    total: AtomicU64,
    done: AtomicU64,
    shown: OnceLock<ProgressBar>,
}

impl Bar {
    pub(super) fn new(verb: &'static str) -> Self {
        let due = std::io::stderr().is_terminal().then(|| Instant::now() + PATIENCE);
        Self { verb, due, total: 0.into(), done: 0.into(), shown: OnceLock::new() }
    }

    fn show(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}");
        let style = style.expect("the template is well formed");
        ProgressBar::new(0)
            .with_style(style)
            .with_message(self.verb)
            .with_finish(ProgressFinish::AndClear)
    }
}

impl Progress for Bar {
    fn expect(&self, bytes: u64) {
        self.total.fetch_add(bytes, Relaxed);
    }

    fn advance(&self, bytes: u64) {
        let Some(due) = self.due else { return };
        let done = self.done.fetch_add(bytes, Relaxed) + bytes;
        if Instant::now() >= due {
            let bar = self.shown.get_or_init(|| self.show());
            bar.set_length(self.total.load(Relaxed));
            bar.set_position(done);
        }
    }
}
