//! What each kind of declaration may have.

use super::ast::Keyword;

pub(super) struct Form {
    pub(super) words: &'static str,
    pub(super) keyword: Keyword,
    /// Its clauses. `word:` takes a value, and `word?` may. `"` is a title, `""` any number of texts,
    /// `=` a fixed number, `,` more names, and `if` a guard.
    pub(super) clauses: &'static str,
}

impl Form {
    pub(super) fn allows(&self, mark: &str) -> bool {
        self.clauses.split(' ').any(|own| own == mark)
    }

    /// The clauses' words.
    pub(super) fn clause_words(&self) -> impl Iterator<Item = &'static str> {
        self.clauses
            .split(' ')
            .filter(|own| own.starts_with(char::is_alphabetic))
            .map(|own| own.trim_end_matches([':', '?']))
    }

    /// For one of its clauses: the mark after the word, or a space.
    pub(super) fn mark_of(&self, word: &str) -> Option<char> {
        let rest = self
            .clauses
            .split(' ')
            .filter_map(|own| own.strip_prefix(word))
            .find(|rest| matches!(*rest, "" | ":" | "?"))?;
        Some(rest.chars().next().unwrap_or(' '))
    }
}

const fn form(words: &'static str, keyword: Keyword, clauses: &'static str) -> Form {
    Form { words, keyword, clauses }
}

/// Those of two words come before those of their first word alone.
pub(super) static FORMS: [Form; 32] = [
    form("story flag", Keyword::StoryFlag, ", ="),
    form("group flag", Keyword::GroupFlag, ", ="),
    form("scene flag", Keyword::SceneFlag, ", ="),
    form("scene", Keyword::Scene, "\" = in: map: music: shares: variant: town"),
    form("level", Keyword::Level, "unit:"),
    form("load", Keyword::Load, ","),
    form("group", Keyword::Group, "\" ="),
    form("item", Keyword::Item, "\" = about:"),
    form(
        "ability",
        Keyword::Ability,
        "\" = about: cost: kind: reach: lasts: innate halts reveals retreats",
    ),
    form("character", Keyword::Character, "\" = glyph: color:"),
    form("sprite", Keyword::Sprite, "\" = glyph: color:"),
    form("animation", Keyword::Animation, ", ="),
    form("emote", Keyword::Emote, "= glyph: color:"),
    form("sound", Keyword::Sound, "\" , ="),
    form("battle", Keyword::Battle, "\" ="),
    form("signal", Keyword::Signal, ", ="),
    form("ending", Keyword::Ending, "\" ="),
    form("table", Keyword::Table, ","),
    form("message", Keyword::Message, "\"\" ="),
    form("container", Keyword::Container, "\"\" ="),
    form("spot", Keyword::Spot, "= at: size:"),
    form("entrance", Keyword::Entrance, "at: facing: camera: if"),
    form("exit", Keyword::Exit, "to: at: facing: push? silent stairs_up stairs_down scripted if"),
    form("region", Keyword::Region, "to: at: if"),
    form(
        "actor",
        Keyword::Actor,
        "\" sprite: at: facing: wander? follows watches scenery does: update: turns_back never_turns keeps_watching large mute in_view later if",
    ),
    form("on enter", Keyword::OnEnter, "once? if"),
    form("on talk", Keyword::OnTalk, "once? facing: halted if"),
    form("on touch", Keyword::OnTouch, "once? facing: push? if"),
    form("on search", Keyword::OnSearch, "once? again in: facing: quietly if"),
    form("on use", Keyword::OnUse, "once? at: facing: quietly if"),
    form(
        "on cast",
        Keyword::OnCast,
        "once? at: facing: before during instead ending fading ended if",
    ),
    form("on raised", Keyword::OnRaised, "once? facing: if"),
];

/// The first words of the lines that have a grammar of their own.
pub(super) const OTHER_WORDS: [&str; 11] = [
    "var", "saved", "const", "proc", "routine", "event", "trigger", "start", "part", "include",
    "if",
];
