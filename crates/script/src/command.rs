//! The engine's commands: what each takes, gives, reads and writes.

use std::fmt;

use callsheet_runtime::{Kind, Sort};
use serde::{Deserialize, Serialize};

/// What kind of value something is. At run time every one is an `i32`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// A whole number.
    Number,
    /// 1 or 0.
    Condition,
    /// A 16-bit turn.
    Facing,
    /// A scene and an entrance, which are two values.
    Place,
    /// The number of a declared thing. A spot below 0 is a point: its `x` is in bits 15 to 29, and its `z` below them.
    Named(Kind),
    /// Something of a host's, or `null`.
    Handle,
    /// The bits of an `f32`, for a service.
    Float,
    /// A string, for a service.
    Text,
}

impl From<Sort> for Type {
    fn from(sort: Sort) -> Self {
        match sort {
            Sort::Number => Self::Number,
            Sort::Condition => Self::Condition,
            Sort::Handle => Self::Handle,
            Sort::Float => Self::Float,
            Sort::Text => Self::Text,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(kind) => f.write_str(&kind.noun()),
            other => f.write_str(&format!("{other:?}").to_lowercase()),
        }
    }
}

/// A part of the game that a command reads or writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    /// Who is there, where, and what they do.
    Actors,
    /// The map's cells.
    Cells,
    /// The items.
    Bag,
    /// The coins.
    Purse,
    /// The party's members, power and abilities.
    Party,
    /// The flag that it is given.
    GivenFlag,
    /// The random numbers.
    Chance,
    /// What the player or the host answers.
    Player,
    /// Which scene is played, and how it was entered.
    Travel,
    /// The event table, the tasks and what the engine does after an event.
    Events,
    /// Whatever the functions or guards that it sets going read or write.
    Scripts,
    /// What is only seen or heard.
    Show,
}

/// What a command takes and does.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    /// Its name in source. It is empty for those that only the compiler uses.
    pub name: &'static str,
    /// Its parameters.
    pub parameters: &'static [Type],
    /// The values of the last ones, which may be left out.
    pub defaults: &'static [i32],
    /// What it gives.
    pub result: Option<Type>,
    /// Whether frames may pass before it is over.
    pub waits: bool,
    /// What it depends on.
    pub reads: &'static [Aspect],
    /// What it changes.
    pub writes: &'static [Aspect],
    /// What it does, in a sentence.
    pub summary: &'static str,
}

macro_rules! kind {
    (Number) => {
        Type::Number
    };
    (Condition) => {
        Type::Condition
    };
    (Facing) => {
        Type::Facing
    };
    (Place) => {
        Type::Place
    };
    ($named:ident) => {
        Type::Named(Kind::$named)
    };
}

macro_rules! commands {
    ($($command:ident $name:literal ($($parameter:ident $(= $default:literal)?),*) $(-> $result:ident)?,
       $timing:ident [$($read:ident)*] [$($written:ident)*] $summary:literal;)*) => {
        /// A command of the engine's. Built games store these by position, so new ones go last.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Command {
            $(#[doc = $summary] $command,)*
        }

        impl Command {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$command),*];

            /// What it takes and does.
            pub fn signature(self) -> &'static Signature {
                const NOW: bool = false;
                const WAITS: bool = true;
                static SIGNATURES: &[Signature] = &[$(Signature {
                    name: $name,
                    parameters: &[$(kind!($parameter)),*],
                    defaults: &[$($($default,)?)*],
                    result: (&[$(kind!($result))?] as &[Type]).first().copied(),
                    waits: $timing,
                    reads: &[$(Aspect::$read),*],
                    writes: &[$(Aspect::$written),*],
                    summary: $summary,
                }),*];
                &SIGNATURES[self as usize]
            }
        }
    };
}

// Each row: the name, the parameters and result, whether it waits, what it reads, and what it writes.
commands! {
    Wait "wait" (Number), WAITS [] [] "Lets frames pass, 60 a second.";
    Begin "" (), NOW [] [Show] "Begins a cutscene.";
    End "" (), NOW [] [Show] "Ends a cutscene.";
    Log "log" (Number), NOW [] [Show] "Shows a number among the happenings.";
    Random "random" (Number) -> Number, NOW [Chance] [Chance] "A number from 0 to one less than this.";

    // Their message may be -1, for the next. Its arguments follow the number, which has a bit for each from
    // the lowest, set for an item, and a 1 above them.
    Say "say" (Actor, Message, Number), WAITS [] [Show] "Says a message, and waits until it is read.";
    Ask "ask" (Actor, Message, Number) -> Condition, WAITS [Player] [Show] "Says a message, and waits for yes or no.";
    AskAndReply "ask_and_reply" (Actor, Message, Number) -> Condition, WAITS [Player] [Show] "Asks, then says the next message for yes, or the one after for no.";
    Cue "cue" (Message), NOW [] [Show] "Chooses the next message.";
    Skip "skip" (Number), NOW [] [Show] "Passes over messages.";
    Speaker "speaker" () -> Actor, NOW [Events] [] "Who is being talked to, or `nobody`.";

    Walk "walk" (Actor, Spot), WAITS [] [Actors] "Walks there in a straight line, through anything.";
    WalkBy "walk_by" (Actor, Number, Number), WAITS [Actors] [Actors] "Walks some pixels east and south.";
    Send "send" (Actor, Spot), NOW [] [Actors] "Sets off, and the script goes on.";
    Await "await" (Actor), WAITS [Actors] [] "Waits until it has arrived.";
    Put "put" (Actor, Spot), NOW [] [Actors] "Puts it there at once.";
    Appear "appear" (Actor), NOW [] [Actors] "Creates it from its row, whatever the row's guard.";
    Remove "remove" (Actor), NOW [] [Actors] "Removes it until the scene is next loaded.";
    Speed "speed" (Actor, Number, Number = 0), NOW [] [Actors] "Sets its speed, and its gain a frame, in hundredths of a pixel.";
    Face "face" (Actor, Actor), NOW [Actors] [Actors] "Turns it to another at once.";
    Turn "turn" (Actor, Facing), NOW [] [Actors] "Turns it gradually.";
    Animate "animate" (Actor, Animation), NOW [] [Show] "Starts an animation.";
    Emote "emote" (Actor, Emote), NOW [] [Show] "Shows an emote for a second.";
    Show "show" (Actor), NOW [] [Show] "Draws it again.";
    Hide "hide" (Actor), NOW [] [Show] "Stops drawing it. It is still there.";
    Stand "stand" (Actor), NOW [] [Actors] "Stops it, and whatever it was doing.";
    Wander "wander" (Actor, Number = 16), NOW [] [Actors] "Has it wander within some pixels of home.";
    Follow "follow" (Actor, Actor), NOW [] [Actors] "Has it follow another.";
    Watch "watch" (Actor), NOW [] [Actors] "Has it keep facing the leader.";
    Perform "perform" (Actor, Routine), NOW [] [Actors Scripts] "Starts a routine.";
    AwaitRoutine "await_routine" (Actor), WAITS [Actors] [] "Waits until its routine has ended.";
    Hook "hook" (Actor, Procedure), NOW [] [Scripts] "Runs a procedure with it each frame.";
    Unhook "unhook" (Actor), NOW [] [Events] "Stops that.";
    Present "present" (Actor) -> Condition, NOW [Actors] [] "Whether it is in the scene.";
    At "at" (Actor, Spot) -> Condition, NOW [Actors] [] "Whether it is on one of the spot's cells.";
    X "x_of" (Actor) -> Number, NOW [Actors] [] "How many pixels east it is.";
    Z "z_of" (Actor) -> Number, NOW [Actors] [] "How many pixels south it is.";
    FacingOf "facing_of" (Actor) -> Facing, NOW [Actors] [] "Which way it faces.";

    Camera "camera" (Actor), NOW [] [Show] "Has the camera follow an actor.";
    Pan "pan" (Spot, Number = 400), WAITS [] [Show] "Glides the camera there, at hundredths of a pixel a frame.";
    FadeOut "fade_out" (Number = 16), WAITS [] [Show] "Fades to black, over some frames.";
    FadeIn "fade_in" (Number = 16), WAITS [] [Show] "Fades the scene in.";
    Sound "sound" (Sound), NOW [] [Show] "Plays a sound.";
    Music "music" (Sound), NOW [] [Show] "Changes the music.";
    Paint "paint" (Spot, Tile), NOW [] [Cells] "Makes the spot's cells that tile, until the scene is next loaded.";

    Give "give" (Item) -> Condition, WAITS [Bag Party] [Bag] "Gives an item and says so. It is false if the bag is full.";
    Take "take" (Item) -> Condition, NOW [Bag] [Bag] "Takes an item. It is false if there was none.";
    Has "has" (Item) -> Condition, NOW [Bag] [] "Whether the party has one.";
    Count "count" (Item) -> Number, NOW [Bag] [] "How many it has.";
    Earn "earn" (Number), NOW [Purse] [Purse] "Adds coins.";
    Pay "pay" (Number) -> Condition, NOW [Purse] [Purse] "Takes coins. It is false, and takes none, if there are too few; if nothing tests it, that is a fault.";
    Charge "" (Number), NOW [Purse] [Purse] "Takes coins that must be there.";
    Coins "coins" () -> Number, NOW [Purse] [] "How many coins the party has.";
    Power "power" () -> Number, NOW [Party] [] "What abilities are paid for with, from 0 to 999.";
    SetPower "set_power" (Number), NOW [] [Party] "Sets it.";
    Learn "learn" (Ability), NOW [] [Party] "Teaches an ability.";
    Knows "knows" (Ability) -> Condition, NOW [Party] [] "Whether the party can use it.";
    Join "join" (Actor), NOW [] [Party] "Adds a character to the party.";
    Dismiss "dismiss" (Actor), NOW [] [Party] "Takes one out of it.";
    InParty "in_party" (Actor) -> Condition, NOW [Party] [] "Whether a character is in it.";

    Offer "offer" (Item, Number), NOW [] [Events] "Has the next shop sell an item at a price.";
    Bid "bid" (Item, Number), NOW [] [Events] "Has it buy one.";
    Shop "shop" (Number = 0), WAITS [Player Bag Purse Events] [Bag Purse Events] "Asks the host for a shop.";
    Inn "inn" (Number) -> Condition, WAITS [Player Purse] [Purse Party] "Asks the host for an inn at a price. It is true if the party paid, which restores its power to 999.";
    Battle "battle" (Battle, Flag = -1), NOW [Player] [Travel GivenFlag] "Asks for a battle, once the event is over, unless it also leaves. Winning sets the flag.";
    AfterVictory "after_victory" (Place), NOW [] [Travel] "Where winning the next battle leads, if not back.";
    AfterDefeat "after_defeat" (Place), NOW [] [Travel] "Where losing it leads, if not to the last sanctum.";
    Sanctum "sanctum" (), NOW [Travel] [Travel] "Makes this entrance the place to wake after a defeat.";

    Leave "leave" (Exit), NOW [] [Travel] "Takes an exit, once the event is over.";
    Goto "goto" (Place), NOW [] [Travel] "Goes to `Scene.Entrance`, once the event is over. The last `goto` or `leave` counts.";
    Finish "finish" (Ending), WAITS [] [Travel] "Ends the game.";
    Here "here" () -> Scene, NOW [Travel] [] "The scene.";
    Entered "entered" (Entrance) -> Condition, NOW [Travel] [] "Whether the party came in there.";
    Returning "returning" () -> Condition, NOW [Travel] [] "In `on enter`: whether the party is back from a battle or a save.";
    NoRetreat "no_retreat" (), NOW [] [Travel] "Stops abilities from retreating out of this scene.";

    Raise "raise" (Signal), NOW [] [Events] "Runs `on raised`, once the event is over. One that is waiting already is not run twice.";
    Refresh "refresh" (), NOW [Scripts] [Events] "Asks the scene for its events again.";
    Nothing "nothing" (), NOW [] [Events] "After a search, an item or an ability: says that nothing came of it.";
    Something "" (), NOW [] [Events] "Takes that back.";
    UseUp "use_up" (), NOW [] [Bag] "After an item: uses it up.";
    Start "start" (Procedure, Number = 0xC80, Condition = 0) -> Condition, NOW [Events] [Events Scripts] "Runs a procedure each frame, highest priority first, and with `true` in menus too.";
    Stop "stop" (Procedure), NOW [] [Events] "Stops that.";
    Suspend "suspend" (Procedure), NOW [] [Events] "Passes it over.";
    Resume "resume" (Procedure), NOW [] [Events] "Runs it again.";
}

impl Command {
    /// The command that source calls by a name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|command| command.signature().name == name)
    }
}
