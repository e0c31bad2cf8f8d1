//! One game's limits and quirks, as a profile's `[engine]` table gives them. By default there are none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Ability, FlagId, SceneId};

/// The first and last of a run of flags.
pub type FlagRange = [FlagId; 2];

/// How one game's engine differs from the plain one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// How much of everything there may be.
    pub limits: Limits,
    /// What the flags' numbers mean.
    pub flags: FlagRules,
    /// What it does that nobody would design.
    pub quirks: Quirks,
    /// The camera's limits are widened, up and left, to at least this width and height.
    pub screen: Option<[i32; 2]>,
    /// Only tasks with this high byte in their priority run.
    pub task_pass: Option<u32>,
    /// What is raised in place of a menu, while [`Switch::NoMenus`] is on.
    pub menu_event: Option<u32>,
    /// The scene number that stands for a battle, whose entrance is then the battle's number.
    pub battle_scene: Option<SceneId>,
    /// The scene numbers that stand for minigames, which the party comes back from as from a victory.
    pub minigame_scenes: Vec<SceneId>,
    /// The one that it comes back from at once.
    pub blank_scene: Option<SceneId>,
    /// The battle zone of a mimic, whose own number is then the slot in it.
    pub mimic_zone: Option<u32>,
    /// The messages that open a search of container 0, and that say it is empty. The others follow.
    pub search_lines: Option<[u32; 2]>,
    /// How each kind of ability aims and acts.
    pub ability_kinds: Vec<Ability>,
}

/// How much of everything there may be.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Scenes' numbers, from 0.
    pub scenes: Option<u32>,
    /// Entrances' and exits' numbers, likewise.
    pub entrances: Option<u32>,
    /// Actors' slots, the party's among them.
    pub actors: Option<u32>,
    /// Tables of placements that are remembered, the leader's among them.
    pub placement_tables: Option<u32>,
    /// Actors who are put back where they were, on a return.
    pub restored_actors: Option<usize>,
    /// Tasks.
    pub tasks: Option<usize>,
    /// Items for each member of the party.
    pub bag: Option<usize>,
    /// A module's size.
    pub module_bytes: Option<usize>,
    /// How many frames a script waits for an actor or the camera to arrive.
    pub arrival_frames: Option<u32>,
    /// How many frames it waits for a routine to end.
    pub routine_frames: Option<u32>,
}

/// What the flags' numbers mean.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlagRules {
    /// How many there are. A higher number wraps round.
    pub count: Option<FlagId>,
    /// Those that the compiler may give to the story.
    pub story: Option<FlagRange>,
    /// The scene's own, which an ordinary entrance clears.
    pub scene: Option<FlagRange>,
    /// The group's own, which an ordinary entrance into another group clears.
    pub group: Option<FlagRange>,
    /// Others that are cleared with the scene's.
    pub with_scene: Vec<FlagRange>,
    /// Others that are cleared with the group's.
    pub with_group: Vec<FlagRange>,
    /// The flag that says group 0 was visited. The other groups' follow.
    pub visited: Option<FlagId>,
    /// The flag that says character 0 is in the party. The others' follow.
    pub party: Option<FlagId>,
    /// The flags that mark placements as in view, and out of it.
    pub view: Option<[FlagId; 2]>,
    /// Placements that have a second flag.
    pub hiding: Option<Hiding>,
    /// The engine's own switches that are kept in flags, where scenes can see them.
    pub switches: BTreeMap<Switch, FlagId>,
}

/// A placement that wants one of some flags clear also wants a second one clear.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hiding {
    /// The first flags.
    pub flags: FlagRange,
    /// How far on the second is.
    pub offset: FlagId,
    /// The scene in which this is not so.
    pub except_in: SceneId,
}

/// Something that the engine remembers for itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    /// The party is coming back to where it was, as after a battle.
    Returning,
    /// The place's name is yet to be shown.
    NewPlace,
    /// The search, item or ability came to nothing, and the engine is to say so.
    NothingHappens,
    /// The item that was used is used up.
    UseUp,
    /// Menus raise an event instead.
    NoMenus,
    /// The party left by stairs going up.
    StairsUp,
    /// The party left by stairs going down.
    StairsDown,
    /// The scene is a town.
    Town,
    /// The party cannot retreat from here.
    NoRetreat,
    /// Cleared when a cutscene begins.
    BeforeCutscene,
}

/// What one engine does that nobody would design.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is switched on alone")]
pub struct Quirks {
    /// A touch is raised on every frame, not once for each time that the leader steps on.
    pub touch_every_frame: bool,
    /// Regions are tested only on cells that have a code.
    pub regions_need_code: bool,
    /// An exit with no row leads to entrance 0 of the first row's scene; with no rows, the scene reloads.
    pub exit_fallback: bool,
    /// An exit from a scene's setup leaves [`Switch::Returning`] on for the next scene.
    pub early_exit_keeps_position: bool,
    /// A retreat changes the scene's number even if the party cannot pay for it.
    pub retreat_before_cost: bool,
    /// Tasks are sorted by a bubble sort that is one pass short.
    pub short_task_sort: bool,
    /// On a return, an actor's routine starts again from wherever it had got to.
    pub routines_keep_position: bool,
    /// A raised event takes the place of one that is waiting, and does not follow it.
    pub one_raise_at_a_time: bool,
    /// The button opens the menu when there is nothing to talk to or search.
    pub press_opens_menu: bool,
}
