//! What the player reads, in one language.

use std::sync::Arc;

use callsheet_runtime::{ActorId, Definition, Kind, Look, SceneId, Shown, Stage};
use callsheet_script::Header;
use callsheet_script::catalog::Catalog;
use callsheet_script::markup::{self, Run};
use foldhash::HashMap;

/// A game's text in the language that is played.
#[derive(Debug)]
pub struct Words {
    game: Arc<Definition>,
    /// Less its definition.
    pub(super) header: Header,
    translated: HashMap<String, String>,
}

impl Words {
    /// The first of the catalogs that has a message supplies it, or else the source does.
    pub(super) fn new<'a>(
        game: Arc<Definition>,
        header: Header,
        catalogs: impl DoubleEndedIterator<Item = &'a Catalog>,
    ) -> Self {
        let translated = catalogs
            .rev()
            .flat_map(Catalog::texts)
            .map(|(key, text)| (key.into(), text.into()))
            .collect();
        Self { game, header, translated }
    }

    /// The text of a key in the catalogs, such as `stock.Yes`, with its control codes.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.translated
            .get(key)
            .or_else(|| self.header.texts.get(key)?.as_ref())
            .map(String::as_str)
    }

    /// A message's key.
    pub fn key(&self, shown: &Shown) -> Option<String> {
        match shown.stock {
            Some(stock) => Header::stock_key(&self.game, stock),
            None => self.game.name(Kind::Message, shown.id?, 0).map(String::from),
        }
    }

    /// A message's pages. One with no text shows its key or its number.
    pub fn pages(&self, shown: &Shown) -> Vec<Vec<Run>> {
        let key =
            self.key(shown).or(shown.id.map(|id| format!("message {id}"))).unwrap_or_default();
        markup::pages(self.text(&key).unwrap_or(&key), &shown.arguments, |item| {
            self.title(Kind::Item, item, 0)
        })
    }

    fn plain(&self, key: &str) -> Option<String> {
        Some(
            markup::pages(self.text(key)?, &[], |_| String::new())
                .into_iter()
                .flatten()
                .map(|(text, _)| text)
                .collect(),
        )
    }

    /// What players call a thing, if the source gives it a title.
    pub fn given_title(&self, kind: Kind, number: u32, scene: SceneId) -> Option<String> {
        let (noun, name) = (kind.noun(), self.game.name(kind, number, scene)?);
        let module = self
            .game
            .scenes
            .get(&scene)
            .and_then(|row| self.header.modules.get(row.module as usize));
        module
            .and_then(|module| self.plain(&format!("{noun}.{module}.{name}")))
            .or_else(|| self.plain(&format!("{noun}.{name}")))
    }

    /// The same, or else its name in the source.
    pub fn title(&self, kind: Kind, number: u32, scene: SceneId) -> String {
        self.given_title(kind, number, scene)
            .unwrap_or_else(|| self.game.label(kind, number, scene))
    }

    /// An item's or an ability's description.
    pub fn about(&self, kind: Kind, number: u32) -> Option<String> {
        self.plain(&format!("about.{}.{}", kind.noun(), self.game.name(kind, number, 0)?))
    }

    /// What players call an actor: its own title, its sprite's, or its name in the source.
    pub fn actor(&self, actor: ActorId, stage: &Stage) -> String {
        let scene = stage.field().scene.unwrap_or_default();
        let by_sprite = || self.given_title(Kind::Sprite, stage.actor(actor)?.sprite, scene);
        self.given_title(Kind::Actor, actor, scene)
            .or_else(by_sprite)
            .unwrap_or_else(|| self.game.label(Kind::Actor, actor, scene))
    }

    /// How a sprite or an emote is drawn as text.
    pub fn look(&self, kind: Kind, number: u32) -> Option<&Look> {
        self.header.looks.get(&(kind, number))
    }
}
