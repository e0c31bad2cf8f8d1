//! Loading levels, and running their logic.

use std::sync::Arc;

use serde::Serialize;

use crate::{Engine, Happening, Host, Kind, Level, LevelId, Result, SceneId, Unit};

/// A named variable, and its value now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Watched {
    /// The level or scene whose own it is, by its module. All share one that has none.
    pub level: Option<LevelId>,
    /// Its index among the shared ones, or among its owner's.
    pub index: u32,
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: i32,
}

impl Engine {
    /// Loads a level, unless it is loaded. It stays until a scene is entered that does not list it.
    pub fn load_level(&mut self, level: LevelId) -> Result<()> {
        if self.stage.unit(level).is_err() {
            let loaded = self.scenes.level(level)?;
            self.add_unit(level, loaded);
            self.stage.tell(Happening::Load { level });
        }
        Ok(())
    }

    /// Unloads a level. Its own variables and its waits are lost.
    pub fn unload_level(&mut self, level: LevelId) {
        if self.drop_unit(level) {
            self.stage.tell(Happening::Unload { level });
        }
    }

    /// Every variable that has a name or is not 0: the shared ones, the scene's, and each loaded level's.
    pub fn variables(&self) -> Vec<Watched> {
        let (stage, game) = (&self.stage, self.stage.game());
        let watched =
            |level, index, name: &str, value| Watched { level, index, name: name.into(), value };
        let shared = (0..).zip(&game.variables).zip(&stage.story().variables);
        let mut all: Vec<_> = shared
            .filter(|((_, own), value)| !own.name.is_empty() || **value != 0)
            .map(|((index, own), &value)| watched(None, index, &own.name, value))
            .collect();
        if let Some(scene) = stage.field().scene {
            all.extend((0..).zip(&stage.field().memory).filter_map(|(index, &value)| {
                let name = game.name(Kind::SceneVariable, index, scene)?;
                Some(watched(Some(game.scenes.get(&scene)?.module), index, name, value))
            }));
        }
        for (unit, (_, level)) in stage.units().iter().zip(&stage.levels) {
            all.extend((0..).zip(level.module.debug().unsaved_vars).filter_map(
                |(index, (name, offset))| {
                    Some(watched(Some(unit.level), index, &name, unit.word_at(offset)?))
                },
            ));
        }
        all
    }

    fn add_unit(&mut self, level: LevelId, loaded: Level) {
        let (memory, fingerprint) = (loaded.module.memory(), loaded.fingerprint);
        self.stage.state.units.push(Unit { level, memory, fingerprint, ..Unit::default() });
        self.stage.levels.push((level, loaded));
        self.stage.memos.forget();
    }

    fn drop_unit(&mut self, level: LevelId) -> bool {
        let was_loaded = self.stage.unit(level).is_ok();
        self.stage.state.units.retain(|unit| unit.level != level);
        self.stage.levels.retain(|(own, _)| *own != level);
        was_loaded
    }

    /// The resident scene's own blocks are a level too, known by the scene's module.
    fn own_level(&self, scene: Option<SceneId>) -> Option<(LevelId, Level)> {
        let module = self.stage.game.scenes.get(&scene?)?.module;
        Some((
            module,
            Level { module: self.resident.events.clone()?, fingerprint: self.resident.fingerprint },
        ))
    }

    /// Keeps the levels that the last scene and this one both list. `last` is the last scene's module.
    pub(super) fn load_levels_of(&mut self, scene: SceneId, last: Option<u32>) -> Result<()> {
        last.map(|module| self.drop_unit(module));
        let game = Arc::clone(&self.stage.game);
        let wanted = game.levels.get(&scene).map_or(&[][..], Vec::as_slice);
        let loaded: Vec<_> = self.stage.units().iter().map(|unit| unit.level).collect();
        loaded
            .into_iter()
            .filter(|level| !wanted.contains(level))
            .for_each(|level| self.unload_level(level));
        wanted.iter().try_for_each(|&level| self.load_level(level))?;
        if let Some((level, own)) = self.own_level(Some(scene)) {
            self.add_unit(level, own);
        }
        // The order must not depend on the way that the party came.
        let rank = |level| wanted.iter().position(|&own| own == level).unwrap_or(usize::MAX);
        self.stage.state.units.sort_by_key(|unit| rank(unit.level));
        self.stage.levels.sort_by_key(|(level, _)| rank(*level));
        Ok(())
    }

    /// The code of each of some levels, as long as it is what they ran before.
    pub(super) fn code_of(
        &self,
        units: &[Unit],
        scene: Option<SceneId>,
    ) -> Result<Vec<(LevelId, Level)>> {
        let code = |unit: &Unit| {
            let known = self.own_level(scene).into_iter().chain(self.stage.levels.iter().cloned());
            let found =
                known.filter(|(level, _)| *level == unit.level).map(|(_, own)| Ok(own)).next();
            let level = found.unwrap_or_else(|| self.scenes.level(unit.level))?;
            if level.fingerprint != unit.fingerprint {
                return Err(format!("the code of level {} has changed", unit.level).into());
            }
            Ok((unit.level, level))
        };
        units.iter().map(code).collect()
    }

    pub(super) fn run_levels(&mut self, host: &mut dyn Host) -> Result<()> {
        for position in 0..self.stage.levels.len() {
            let (level, Level { module, .. }) = self.stage.levels[position].clone();
            module.main(level, &mut self.stage, host)?;
        }
        Ok(())
    }
}
