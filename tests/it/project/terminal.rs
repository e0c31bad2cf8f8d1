//! The sample game in a real terminal, which tmux provides.

use std::process::Command;
use std::time::{Duration, Instant};

use super::support::sample;
use crate::support::{Folder, PROGRAM};

struct Terminal<'a>(&'a Folder);

impl Terminal<'_> {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command
            .args(["-u", "-S"])
            .arg(self.0.path("socket"))
            .args(arguments)
            .current_dir(self.0.root());
        let output = command
            .env("XDG_DATA_HOME", self.0.path("data"))
            .env("LANG", "C.UTF-8")
            .output()
            .expect("tmux is needed");
        String::from_utf8(output.stdout).unwrap()
    }

    /// Presses some keys, if any are given, until the screen has some text.
    #[track_caller]
    fn until(&self, keys: Option<&str>, text: &str) {
        let deadline = Instant::now() + Duration::from_mins(1);
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return;
            }
            assert!(Instant::now() < deadline, "{text:?} never came:\n{screen}");
            for key in keys.into_iter().flat_map(str::split_whitespace) {
                self.tmux(&["send-keys", key]);
            }
            std::thread::sleep(Duration::from_millis(400));
        }
    }

    #[track_caller]
    fn press(&self, key: &str, text: &str) {
        self.tmux(&["send-keys", key]);
        self.until(None, text);
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn it_is_played_by_keys_suspended_in_a_cutscene_saved_and_replayed() {
    let game = sample();
    let terminal = Terminal(&game);
    let twice =
        format!("'{PROGRAM}' play; '{PROGRAM}' play --record keys; echo finished; sleep 60");
    terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", &twice]);
    terminal.until(None, "has been dark");
    terminal.press("Enter", "first boat");
    terminal.until(Some("Enter"), "Harbourmaster Brisa");
    terminal.press("q", "Continue");
    terminal.until(Some("Enter"), "Harbourmaster Brisa");
    terminal.until(Some("Enter"), "Find Odile");
    terminal.until(Some("Enter Down"), "Tam the ferryman");
    terminal.press("k", "Saved");
    terminal.press("l", "Loaded.");
    terminal.until(Some("Enter"), "No use rowing");
    terminal.press("q", "finished");

    let replayed = game.ok("play --inputs keys").text();
    let after_loading = replayed.split_once("returning=true").unwrap().1;
    assert!(after_loading.contains("message Tam: No use rowing"), "{replayed}");
}
