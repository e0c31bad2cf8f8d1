//! The whole state as a file, for suspending a game at any frame.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::sealed::{Seal, Unusable};
use crate::{Engine, Save, SceneId, State};

const SEAL: Seal = Seal { kind: "snapshot", version: 1 };

#[derive(Serialize, Deserialize)]
struct Snapshot {
    /// What the state's numbers mean: the game's fingerprint, and the resident scene with its own.
    game: u32,
    scene: Option<(SceneId, u32)>,
    save: Option<Save>,
    /// Left undecoded until it is known to be for this code.
    state: serde_json::Value,
}

/// How a snapshot was taken up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Restored {
    /// At its very frame.
    Exactly,
    /// The game has changed, so from the snapshot's last save point. With it goes what [`Engine::load`] returns.
    FromSavePoint(Vec<String>),
    /// The game has changed, and the player had not yet had control.
    FromTheStart,
}

impl Engine {
    /// Everything, in the middle of a cutscene too, as one line of text.
    pub fn snapshot(&self) -> Vec<u8> {
        let snapshot = Snapshot {
            game: self.stage.game().fingerprint,
            scene: self.stage.field().scene.map(|scene| (scene, self.resident.fingerprint)),
            save: self.save(),
            state: json!(self.state()),
        };
        SEAL.close(json!(snapshot).to_string().as_bytes())
    }

    /// Goes on from a snapshot. If that fails, nothing changes.
    pub fn restore(&mut self, file: &[u8]) -> Result<Restored, Unusable> {
        let snapshot: Snapshot =
            serde_json::from_slice(SEAL.open(file.trim_ascii_end())?).map_err(Unusable::damaged)?;
        let mut fresh = Self::new(Arc::clone(&self.stage.game), Arc::clone(&self.scenes));
        fresh.stage.set_tracing(self.stage.is_tracing());
        // Another release of the engine may have another state, which is as good as other code.
        let (game, state) =
            (self.stage.game(), serde_json::from_value::<State>(snapshot.state).ok());
        if let Some(state) = state.filter(|state| {
            snapshot.game == game.fingerprint && state.story.variables.len() == game.variables.len()
        }) {
            let mut exact = fresh.clone();
            if exact.set_state(state).is_ok()
                && snapshot.scene.is_none_or(|(_, code)| code == exact.resident.fingerprint)
            {
                *self = exact;
                return Ok(Restored::Exactly);
            }
        }
        let Some(save) = snapshot.save else {
            *self = fresh;
            return Ok(Restored::FromTheStart);
        };
        self.load(&save).map(Restored::FromSavePoint)
    }
}
