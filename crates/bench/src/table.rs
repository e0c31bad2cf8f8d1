//! The results, as Markdown.

/// One job, with times in seconds.
pub(crate) struct Row {
    pub(crate) job: String,
    pub(crate) ours: f64,
    pub(crate) floor: Option<f64>,
    pub(crate) peers: Vec<(&'static str, f64)>,
    /// In KiB.
    pub(crate) memory: Option<u32>,
}

pub(crate) fn heading() {
    println!("| Job | Callsheet | Floor | ÷ floor | Peers | ÷ fastest peer | Peak memory |");
    println!("|---|--:|--:|--:|---|--:|--:|");
}

impl Row {
    pub(crate) fn print(mut self) {
        self.peers.sort_by(|peer, other| peer.1.total_cmp(&other.1));
        let ratio = |other: f64| format!("{:.2}", self.ours / other);
        let peers: Vec<String> =
            self.peers.iter().map(|(name, time)| format!("{name} {}", duration(*time))).collect();
        let cells = [
            Some(self.job.clone()),
            Some(duration(self.ours)),
            self.floor.map(duration),
            self.floor.map(ratio),
            Some(peers.join(", ")),
            self.peers.first().map(|(_, fastest)| ratio(*fastest)),
            self.memory.map(|memory| format!("{} MiB", memory.div_ceil(1024))),
        ];
        println!("| {} |", cells.map(Option::unwrap_or_default).join(" | "));
    }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-5 => format!("{:.0} ns", seconds * 1e9),
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{:.0} ms", seconds * 1e3),
    }
}
