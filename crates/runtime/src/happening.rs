//! What the engine tells its host.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ActorId, Battle, Doorway, Facing, FlagId, ItemId, LevelId, Offer, SceneId, Value};

/// Something that happened. Positions are in pixels.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Happening {
    /// A scene is loaded.
    Enter { scene: SceneId, entrance: u32, returning: bool },
    /// The party leaves for another.
    Exit { scene: SceneId, entrance: u32 },
    /// The party walks through a door or takes stairs.
    Doorway { doorway: Doorway },
    /// The name of a new place is shown.
    Place { group: u32 },
    /// An actor is created.
    Appear { actor: ActorId, x: i32, z: i32 },
    /// An actor is removed.
    Remove { actor: ActorId },
    /// An actor is put somewhere.
    Put { actor: ActorId, x: i32, z: i32 },
    /// A script sends an actor somewhere.
    Walk { actor: ActorId, x: i32, z: i32 },
    /// An actor turns.
    Face { actor: ActorId, facing: Facing },
    /// An actor starts an animation.
    Animate { actor: ActorId, animation: u32 },
    /// An actor shows an emote.
    Emote { actor: ActorId, emote: u32 },
    /// The leader hops a ledge or a gap.
    Hop { x: i32, z: i32 },
    /// A cutscene begins.
    Begin,
    /// A cutscene ends.
    End,
    /// A message is shown.
    Message(Shown),
    /// A question is answered.
    Answer { yes: bool },
    /// A flag changes.
    Flag { flag: FlagId, value: bool },
    /// A shared variable changes.
    Variable { index: u32, value: i32 },
    /// A variable of the scene's own changes.
    SceneVariable { index: u32, value: i32 },
    /// A variable of a level's own changes.
    LevelVariable { level: LevelId, index: u32, value: i32 },
    /// A level is loaded.
    Load { level: LevelId },
    /// A level is unloaded.
    Unload { level: LevelId },
    /// A level calls a service of the host's.
    #[serde(skip_deserializing)]
    Service {
        level: LevelId,
        slot: u32,
        name: Arc<str>,
        arguments: Vec<Value>,
        result: Option<Value>,
        guessed: bool,
    },
    /// That service shows debug text.
    Text { level: LevelId, text: String },
    /// A host asks whether a trigger is active.
    Trigger { level: LevelId, trigger: i32, active: bool },
    /// While tracing: a block's conditions hold, or it is waiting at a line.
    Block { level: LevelId, name: String, line: u32 },
    /// The party gains or loses an item.
    Item { item: ItemId, change: i32 },
    /// The party gains or loses coins.
    Coins { change: i32, total: i32 },
    /// The party's power changes.
    Power { total: i32 },
    /// A character joins or leaves.
    Party { actor: ActorId, joined: bool },
    /// The party learns an ability.
    Learn { ability: u32 },
    /// An ability takes effect.
    Cast { ability: u32, actor: Option<ActorId> },
    /// The camera follows an actor, or else moves to a point.
    Camera { actor: Option<ActorId>, x: i32, z: i32 },
    /// The screen starts to fade in or out.
    Fade { visible: bool, frames: u32 },
    /// A sound is played.
    Sound { sound: u32 },
    /// The music changes.
    Music { sound: u32 },
    /// A cell of the map changes.
    Paint { column: i32, row: i32 },
    /// A menu opens.
    Menu,
    /// The game is paused.
    Pause,
    /// The host is asked for a battle.
    Battle(Battle),
    /// The battle is over.
    Outcome { won: bool },
    /// The host is asked for a minigame, by the number of its scene.
    Minigame { game: SceneId, entrance: u32 },
    /// The host is asked for a shop.
    Shop { shop: u32, offers: Vec<Offer> },
    /// The host is asked for an inn.
    Inn { price: i32 },
    /// The party will wake here after a defeat.
    Sanctum,
    /// A script shows a number, for its author.
    Log { value: i32 },
    /// The game is finished.
    Ending { ending: u32 },
}

/// A message in its window.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// Its number, unless it is a line of the engine's that has none.
    pub id: Option<u32>,
    /// Which of the engine's lines it is, if it is one.
    pub stock: Option<Stock>,
    /// Who says it.
    pub speaker: Option<ActorId>,
    /// What its control codes stand for.
    pub arguments: Vec<Argument>,
}

/// A line that the engine says by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stock {
    /// A container is searched.
    Search(u8),
    /// It is empty.
    Empty(u8),
    /// It cannot be opened.
    Sealed,
    /// The party gets an item.
    GotItem,
    /// Nobody has room for it.
    BagFull,
    /// The party finds coins.
    GotCoins,
    /// The party finds a stone.
    GotStone,
    /// The container attacks.
    Mimic,
    /// An item is used.
    UseItem,
    /// An item or an ability comes to nothing.
    NothingHappens,
    /// The party cannot pay for an ability.
    NoPower,
    /// The actor cannot answer.
    Halted,
}

/// What a control code in a message stands for. Codes take them by kind, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Argument {
    /// A number.
    Number(i32),
    /// An item's name.
    Item(ItemId),
}
