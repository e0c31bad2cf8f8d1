//! Messages, the camera, fades and sound.

use crate::job::{Awaited, Job};
use crate::{
    Actor, ActorId, Argument, Fade, Happening, LEADER, Position, Prompt, Shown, Stage, Stock,
    Switch,
};

impl Stage {
    /// Begins a cutscene. They do not nest: the first end ends it.
    pub fn begin(&mut self) {
        self.actor_mut(LEADER).map(Actor::halt);
        self.set_switch(Switch::BeforeCutscene, false);
        (self.state.field.in_cutscene, self.state.field.fade.frames) = (true, Fade::USUAL_FRAMES);
        self.tell(Happening::Begin);
    }

    /// Ends a cutscene, with the camera back on the leader.
    pub fn end(&mut self) {
        let field = &mut self.state.field;
        (field.in_cutscene, field.camera.follows, field.camera.target) =
            (false, Some(LEADER), None);
        self.tell(Happening::End);
    }

    /// Opens the next message, and moves on to its successor. It stays until another takes its place.
    pub fn open_message(&mut self, speaker: Option<ActorId>) {
        let field = &mut self.state.field;
        let shown = Shown {
            id: Some(field.message),
            stock: None,
            speaker,
            arguments: std::mem::take(&mut field.arguments),
        };
        field.message = field.message.wrapping_add(1);
        self.queued.push(Job::Tell(Happening::Message(shown)));
    }

    /// The same, and waits until it has been read.
    pub fn say(&mut self, speaker: Option<ActorId>) {
        self.open_message(speaker);
        self.queued.push(Job::Prompt(Prompt::Message));
    }

    /// Waits for a yes or a no. [`Field::answer`](crate::Field::answer) is then 1 or 0.
    pub fn choose(&mut self) {
        self.queued.push(Job::Prompt(Prompt::Question));
    }

    /// Asks the next message, then says its successor for yes, or the one after for no. All three are used up.
    pub fn ask_and_reply(&mut self, speaker: Option<ActorId>) {
        self.open_message(speaker);
        self.choose();
        self.queued.push(Job::Reply { speaker, first: self.field().message });
        self.state.field.message = self.field().message.wrapping_add(2);
    }

    /// Says a message, and leaves the next message's number alone.
    pub(crate) fn say_aside(&mut self, id: u32, speaker: Option<ActorId>) {
        self.show(Shown { id: Some(id), speaker, ..Shown::default() });
    }

    pub(crate) fn say_stock(&mut self, stock: Stock, argument: Option<Argument>) {
        let id = self.game.rules.search_lines.and_then(|[opening, empty]| match stock {
            Stock::Search(container) => opening.checked_add(container.into()),
            Stock::Empty(container) => empty.checked_add(container.into()),
            _ => None,
        });
        self.show(Shown {
            id,
            stock: Some(stock),
            speaker: None,
            arguments: Vec::from_iter(argument),
        });
    }

    fn show(&mut self, shown: Shown) {
        self.queued.extend([Job::Tell(Happening::Message(shown)), Job::Prompt(Prompt::Message)]);
    }

    /// Has the camera follow an actor.
    pub fn follow(&mut self, actor: ActorId) {
        let Some(position) = self.actor(actor).map(|own| own.position) else { return };
        let camera = &mut self.state.field.camera;
        (camera.follows, camera.target) = (Some(actor), None);
        self.tell(Happening::Camera {
            actor: Some(actor),
            x: position.x.whole(),
            z: position.z.whole(),
        });
    }

    /// Has the camera glide to a point. It does not wait.
    pub fn pan(&mut self, target: Position) {
        let camera = &mut self.state.field.camera;
        (camera.follows, camera.target) = (None, Some(target));
        self.tell(Happening::Camera { actor: None, x: target.x.whole(), z: target.z.whole() });
    }

    /// Waits until the camera has arrived.
    pub fn await_camera(&mut self) {
        self.queued.push(Job::Await {
            what: Awaited::Camera,
            frames: self.game.rules.limits.arrival_frames,
        });
    }

    /// Starts to fade in or out.
    pub fn fade(&mut self, visible: bool) {
        let frames = self.field().fade.frames;
        self.state.field.fade = Fade { visible, frames, until: self.frame() + u64::from(frames) };
        self.tell(Happening::Fade { visible, frames });
    }

    /// Waits until the fade is over.
    pub fn await_fade(&mut self) {
        self.queued.push(Job::Await { what: Awaited::Fade, frames: None });
    }

    /// Changes the music, unless it is playing already.
    pub fn play_music(&mut self, sound: u32) {
        if self.state.story.music.replace(sound) != Some(sound) {
            self.tell(Happening::Music { sound });
        }
    }
}
