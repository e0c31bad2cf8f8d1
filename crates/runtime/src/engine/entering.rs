//! A scene's life: entering, setting up, and leaving.

use std::sync::Arc;

use crate::job::Job;
use crate::state::{Kept, Lasting};
use crate::{
    Actor, Area, Battle, Behaviour, Call, Camera, Doorway, Engine, Entrance, Fade, Field, Fixed,
    Happening, LEADER, Leaving, Place, Placement, Preset, Prompt, Result, SceneRow, Stage, Switch,
};

/// What entering a scene costs, so that scenes which only lead to each other soon run out.
const STEPS_AN_ENTRANCE: i64 = 20_000;

const LEADER_SPEED: Fixed = Fixed::pixels(2);
const CAMERA_SPEED: Fixed = Fixed::pixels(4);

impl Engine {
    pub(super) fn enter(&mut self, place: Place, kept: &Kept, presets: &[Preset]) -> Result<()> {
        let row = self.stage.game.scenes.get(&place.scene).copied();
        let row = row.ok_or_else(|| format!("there is no scene {}", place.scene))?;
        self.make_resident(place.scene)?;

        let stage = &mut self.stage;
        let last =
            stage.field().scene.and_then(|scene| Some(stage.game.scenes.get(&scene)?.module));
        stage.steps_left -= STEPS_AN_ENTRANCE;
        stage.state.story.place = place;
        stage.state.field = Field {
            scene: Some(place.scene),
            memory: self.resident.module.memory(),
            fade: Fade { frames: Fade::USUAL_FRAMES, ..Fade::default() },
            placement_tables: 1,
            whim: stage.field().whim,
            ..Field::default()
        };
        stage.reset_flags(row);

        let returning = stage.switch(Switch::Returning);
        stage.tell(Happening::Enter { scene: place.scene, entrance: place.entrance, returning });
        self.load_levels_of(place.scene, last)?;

        let (stage, module) = (&mut self.stage, &self.resident.module);
        presets.iter().try_for_each(|&preset| stage.apply(preset))?;
        // A script's choice of music outlasts a battle.
        if let Some(music) = stage
            .state
            .story
            .music
            .take_if(|_| kept.is_saved)
            .or(stage.story().music)
            .filter(|_| returning)
            .or(row.music)
        {
            stage.play_music(music);
        }

        stage.state.field.events = Arc::new(module.events(stage)?);
        let entrances = module.entrances(stage)?;
        let wanted =
            entrances.iter().find(|row| row.number == place.entrance && stage.holds(row.condition));
        stage.make_leader(&wanted.or(entrances.first()).copied().unwrap_or_default());
        let placements = module.placements(stage)?;
        stage.add_placements(&placements);
        for pose in &kept.poses {
            let keeps_routines = stage.game.rules.quirks.routines_keep_position;
            let is_put_back = |actor: &&mut Actor| {
                keeps_routines || !matches!(actor.behaviour, Behaviour::Routine(_))
            };
            if let Some(actor) = stage.actor_mut(pose.actor).filter(is_put_back) {
                (actor.position, actor.facing, actor.home) =
                    (pose.position, pose.facing, pose.home);
            }
        }
        if let Some(lasting) = kept.lasting {
            let spot = lasting.spot.and_then(|spot| *stage.map().spots.get(spot as usize)?);
            stage.sustain(Lasting { code: spot.map(|spot| spot.code).or(lasting.code), ..lasting });
        }
        stage
            .queued
            .extend(module.initialize(stage).map(|setup| Job::Call(Call::new(setup, [0; 3]))));
        stage.queued.push(Job::Arrive { is_saved: kept.is_saved });
        Ok(())
    }

    pub(super) fn arrive(&mut self, is_saved: bool) -> Result<()> {
        let is_returning = self.stage.switch(Switch::Returning);
        if let Some(leaving) = self.stage.state.field.requests.exit.take() {
            self.stage.set_switch(
                Switch::Returning,
                is_returning && self.stage.game.rules.quirks.early_exit_keeps_position,
            );
            if self.leave(leaving, None)? {
                return Ok(());
            }
        }
        let stage = &mut self.stage;
        stage.set_switch(Switch::Returning, false);
        // A save may be older than the map, and have the leader in what is now a wall.
        if is_saved
            && let Some(leader) = stage.actor(LEADER)
            && !stage.cell(leader.position.square()).ground.bears()
        {
            stage.put(LEADER, leader.placed);
        }
        stage.state.field.stood = stage.actor(LEADER).map(|leader| leader.position.square());
        if !stage.field().fade.visible {
            stage.fade(true);
            stage.await_fade();
        }
        if stage.take_switch(Switch::NewPlace) {
            stage
                .queued
                .extend(stage.story().group.map(|group| Job::Tell(Happening::Place { group })));
        }
        Ok(())
    }

    /// Says whether the party does leave.
    pub(super) fn leave(&mut self, leaving: Leaving, doorway: Option<Doorway>) -> Result<bool> {
        let Some(place) = self.destination(leaving)? else { return Ok(false) };
        let stage = &mut self.stage;
        if stage.game.rules.battle_scene == Some(place.scene) {
            stage.fight(Battle { battle: place.entrance, ..Battle::default() });
            return Ok(false);
        }
        if stage.game.rules.minigame_scenes.contains(&place.scene) {
            let asked = Happening::Minigame { game: place.scene, entrance: place.entrance };
            stage.queued.extend([Job::Tell(asked), Job::Prompt(Prompt::Minigame)]);
            return Ok(true);
        }
        if stage.game.rules.blank_scene == Some(place.scene) {
            stage.come_back(true);
            return Ok(true);
        }
        if stage.field().requests.battle.is_some() {
            // That battle is never fought, and its destinations are not for the next.
            (stage.state.story.after_victory, stage.state.story.after_defeat) = (None, None);
        }
        if let Some(doorway) = doorway.filter(|&doorway| doorway != Doorway::Silent) {
            stage.set_switch(Switch::StairsUp, doorway == Doorway::StairsUp);
            stage.set_switch(Switch::StairsDown, doorway == Doorway::StairsDown);
            stage.tell(Happening::Doorway { doorway });
        }
        stage.tell(Happening::Exit { scene: place.scene, entrance: place.entrance });
        stage.queued.push(Job::enter(place));
        Ok(true)
    }

    fn destination(&mut self, leaving: Leaving) -> Result<Option<Place>> {
        let number = match leaving {
            Leaving::For(place) => return Ok(Some(place)),
            Leaving::By(number) => number,
        };
        let exits = self.resident.module.exits(&mut self.stage)?;
        let stage = &self.stage;
        let taken = exits.iter().find(|exit| {
            exit.number.is_none_or(|own| own == number) && stage.holds(exit.condition)
        });
        let fallback =
            exits.first().map_or(stage.story().place, |first| Place { entrance: 0, ..first.to });
        Ok(taken.map(|exit| exit.to).or(stage.game.rules.quirks.exit_fallback.then_some(fallback)))
    }

    pub(super) fn end_battle(&mut self, battle: Battle, won: bool) {
        let stage = &mut self.stage;
        stage.tell(Happening::Outcome { won });
        if let Some(flag) = battle.flag.filter(|_| won) {
            stage.set_flag(flag, true);
        }
        stage.come_back(won);
    }
}

impl Stage {
    /// Goes on after a battle or a minigame.
    pub(super) fn come_back(&mut self, won: bool) {
        let story = &mut self.state.story;
        let (after_victory, after_defeat) = (story.after_victory.take(), story.after_defeat.take());
        let elsewhere = if won { after_victory } else { after_defeat.or(Some(story.sanctum)) };
        self.set_switch(Switch::Returning, elsewhere.is_none());
        let back = || Job::Enter {
            place: self.story().place,
            kept: self.kept(false),
            presets: Vec::new(),
        };
        self.queued.push(elsewhere.map_or_else(back, Job::enter));
    }

    fn reset_flags(&mut self, row: SceneRow) {
        let game = Arc::clone(&self.game);
        let flags = &game.rules.flags;
        if !self.switch(Switch::Returning) {
            self.clear_flags(flags.scene.iter().chain(&flags.with_scene));
            self.set_switch(Switch::Town, false);
            self.set_switch(Switch::NoRetreat, false);
            if self.story().group != Some(row.group) {
                self.clear_flags(flags.group.iter().chain(&flags.with_group));
                self.set_switch(Switch::NewPlace, true);
                let story = &mut self.state.story;
                (story.wild_steps, story.hazard_steps, story.retreat) = (0, 0, story.place);
            }
        }
        self.state.story.group = Some(row.group);
        if let Some(first) = flags.visited {
            self.mark(first.saturating_add(row.group & 0x7F), true);
        }
        if row.variant == SceneRow::TOWN {
            self.set_switch(Switch::Town, true);
            self.set_switch(Switch::NoRetreat, true);
        }
    }

    fn apply(&mut self, preset: Preset) -> Result<()> {
        match preset {
            Preset::Flag(flag, value) => self.set_flag(flag, value),
            Preset::Variable(index, value) => self.set_variable(index, value)?,
            Preset::Item(item, count) => {
                self.state.story.bag.extend(std::iter::repeat_n(item, count.into()));
            }
            Preset::Ability(ability) => self.learn(ability),
            Preset::Member(actor) => self.set_in_party(actor, true),
            Preset::Coins(coins) => self.state.story.coins = coins.max(0),
            Preset::Seed(seed) => self.state.story.random = seed,
        }
        Ok(())
    }

    fn make_leader(&mut self, entrance: &Entrance) {
        let everywhere = Area { left: -0x7FFF, top: -0x7FFF, right: 0x7FFF, bottom: 0x7FFF };
        let whole = if self.map.cells.is_empty() { everywhere } else { self.map.area() };
        let [left, top, right, bottom] = entrance.camera;
        let [width, height] = self.game.rules.screen.unwrap_or_default();
        let (right, bottom) = (right.unwrap_or(whole.right), bottom.unwrap_or(whole.bottom));
        let limits = Area {
            left: left.unwrap_or(whole.left).min(right.saturating_sub(width)),
            top: top.unwrap_or(whole.top).min(bottom.saturating_sub(height)),
            right,
            bottom,
        };
        let (position, facing) = (entrance.position, entrance.facing);
        let leader =
            Actor::new(&Placement { sprite: LEADER, position, facing, ..Placement::default() });
        let field = &mut self.state.field;
        field.actors =
            vec![Some(Actor { speed: LEADER_SPEED, acceleration: LEADER_SPEED, ..leader })];
        field.camera =
            Camera { position, limits, follows: Some(LEADER), target: None, speed: CAMERA_SPEED };
        field.way_back = Some(facing.direction().opposite());
    }
}
