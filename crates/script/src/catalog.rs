//! A language's text: a gettext PO file, in which a message is found by its `msgctxt`.

use std::collections::BTreeMap;

use callsheet_findings::wording::{count, one_or_count};
use callsheet_findings::{Code, Finding, Fix, Place, Severity};
use callsheet_runtime::Kind;
use ferrocat_po::{MsgStr, PoFile, PoItem, SerializeOptions};
use foldhash::HashMap;

use crate::diagnostics::did_you_mean;
use crate::ir::{Access, Program};
use crate::markup;

pub(crate) static MISSING_MESSAGE: Code = Code {
    name: "missing-message",
    summary: "A language has no text for a message.",
    explanation: "\
The game then shows the text of its own language. `callsheet build` adds every new message to each
catalog. One whose source text has changed is marked as fuzzy, and does not count until a translator
has confirmed it. It is an error if the message has no text in the game's own language either.",
};

pub(crate) static BAD_MESSAGE: Code = Code {
    name: "bad-message",
    summary: "A message has a control code that does not exist, or that nothing fills in.",
    explanation: "\
The codes are `{page}`, `{color:NAME}`, `{reset}`, `{number}`, `{item}` and `{s}`. A translation may
have numbers and items in any order, but no more of either than the source has. In a mod's catalog, a
`msgctxt` that the game does not have is reported too, since it changes nothing.",
};

const FUZZY: &str = "fuzzy";

/// One PO file.
#[derive(Debug, Clone, Default)]
pub struct Catalog {
    file: PoFile,
    /// The line of each entry's `msgctxt`.
    lines: HashMap<String, usize>,
}

/// A catalog cannot be read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BadCatalog {
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl Catalog {
    /// Reads a catalog. Whatever a rewrite would drop is refused.
    pub fn parse(text: &str) -> Result<Self, BadCatalog> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = HashMap::default();
        for (line, row) in (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, row)| !row.is_empty() && !row.starts_with('#'))
        {
            let refuse = |cause: &str| Err(BadCatalog { line, cause: cause.into() });
            let (keyword, quoted) = row.split_at(row.find('"').unwrap_or(row.len()));
            let keyword = keyword.trim_end();
            if !matches!(keyword, "" | "msgctxt" | "msgid" | "msgid_plural" | "msgstr")
                && !keyword.starts_with("msgstr[")
            {
                return refuse(
                    "a line must be a comment, a quoted text, or msgctxt, msgid or msgstr with one",
                );
            }
            let unescaped = quoted.replace("\\\\", "").replace("\\\"", "");
            if unescaped.matches('"').count() != 2 || !unescaped.ends_with('"') {
                return refuse(
                    "the text must stand between two `\"`, with any inside it written `\\\"`",
                );
            }
            if row.contains(char::REPLACEMENT_CHARACTER) {
                return refuse("this is not UTF-8; save the file as UTF-8");
            }
            if keyword == "msgctxt"
                && lines.insert(quoted.trim_matches('"').to_owned(), line).is_some()
                && quoted.len() > 2
            {
                return refuse("an earlier entry has this msgctxt too");
            }
        }
        let file = ferrocat_po::parse_po(&text).map_err(|error| BadCatalog {
            line: error.position().map_or(1, ferrocat_po::ParsePosition::line),
            cause: error.message().into(),
        })?;
        Ok(Self { file, lines })
    }

    /// Each key that has text which is not marked as fuzzy.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let usable = self
            .file
            .items
            .iter()
            .filter(|item| !item.obsolete && item.flags.iter().all(|flag| flag != FUZZY));
        usable.filter_map(|item| {
            Some((item.msgctxt.as_deref()?, item.msgstr.first().filter(|text| !text.is_empty())?))
        })
    }

    /// Where an entry is, in the file called `name`.
    pub fn place(&self, name: &str, key: &str) -> Place {
        self.lines.get(key).map_or_else(|| Place::file(name), |&line| Place::file(name).line(line))
    }

    /// Gives it every message of a program, in the order of the source. Nothing that a translator
    /// wrote is lost: the entry of a message that is gone is kept as obsolete, and comes back with it.
    pub fn merge(&mut self, program: &Program, language: &str) {
        for (key, value) in [
            ("Language", language),
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=UTF-8"),
            ("Content-Transfer-Encoding", "8bit"),
        ] {
            match self.file.headers.iter_mut().find(|header| header.key.eq_ignore_ascii_case(key)) {
                Some(header) if key == "Content-Type" => header.value = value.into(),
                Some(_) => {}
                None => self
                    .file
                    .headers
                    .push(ferrocat_po::Header { key: key.into(), value: value.into() }),
            }
        }
        let mut old: Vec<Option<PoItem>> =
            std::mem::take(&mut self.file.items).into_iter().map(Some).collect();
        let mut order: Vec<_> = old.iter().flatten().enumerate().collect();
        order.sort_by_key(|(_, item)| !item.obsolete);
        let by_key: HashMap<_, _> =
            order.iter().filter_map(|(at, item)| Some((item.msgctxt.clone()?, *at))).collect();
        let is_orphan = |item: &PoItem| {
            is_translated(item)
                && item.msgctxt.as_ref().is_none_or(|key| !program.header.texts.contains_key(key))
        };
        let orphans: HashMap<_, _> = order
            .iter()
            .filter(|(_, item)| is_orphan(item))
            .map(|(at, item)| (item.msgid.clone(), *at))
            .collect();

        self.file.items.reserve_exact(program.header.texts.len());
        for (key, note, file) in entries(program) {
            let source = program.header.texts.get(key).and_then(Option::as_deref).unwrap_or(key);
            // A line that has moved to another scene has a new key, and takes its translation with it.
            let is_usable = |at: &&usize| old[**at].as_ref().is_some_and(is_translated);
            let same_text = by_key
                .get(key)
                .filter(is_usable)
                .filter(|&&at| old[at].as_ref().is_some_and(|item| item.msgid == source));
            let found =
                same_text.or(orphans.get(source).filter(is_usable)).or(by_key.get(key)).copied();
            let kept = found
                .or_else(|| reworded(key, source, &orphans, &old, program))
                .and_then(|at| old[at].take());
            let mut item = kept.unwrap_or_else(|| PoItem {
                msgstr: MsgStr::Singular(String::new()),
                ..PoItem::default()
            });
            if is_translated(&item)
                && !item.msgid.is_empty()
                && item.msgid != source
                && item.flags.iter().all(|flag| flag != FUZZY)
            {
                item.flags.push(FUZZY.into());
            }
            (item.msgctxt, item.msgid, item.obsolete) = (Some(key.into()), source.into(), false);
            item.extracted_comments = note.into_iter().collect();
            item.references = file.into_iter().collect();
            self.file.items.push(item);
        }
        let gone = old
            .into_iter()
            .flatten()
            .filter(|item| is_translated(item) || !item.comments.is_empty());
        self.file.items.extend(gone.map(|item| PoItem { obsolete: true, ..item }));
    }

    /// Its file.
    pub fn to_text(&self) -> String {
        ferrocat_po::stringify_po(&self.file, &SerializeOptions::default())
    }

    /// What is wrong with the messages that it has, given the source's `texts`.
    pub fn check(
        &self,
        name: &str,
        texts: &BTreeMap<String, Option<String>>,
        is_mod: bool,
    ) -> Vec<Finding> {
        let check = |(key, text): (&str, &str)| {
            let finding = |severity, message: String| {
                Finding::new(&BAD_MESSAGE, severity, self.place(name, key), message)
            };
            let Some(source) = texts.get(key) else {
                let fix = || {
                    let entry =
                        self.file.items.iter().find(|item| item.msgctxt.as_deref() == Some(key));
                    let same_text = texts
                        .iter()
                        .find(|(_, text)| text.as_ref() == entry.map(|item| &item.msgid));
                    let by_key = || {
                        did_you_mean(
                            key,
                            texts.keys().map(String::as_str),
                            "`callsheet find` gives a line's msgctxt",
                        )
                    };
                    Fix::new(same_text.map_or_else(by_key, |(now, _)| {
                        format!("the game has this msgid as `{now}`")
                    }))
                };
                return is_mod.then(|| {
                    finding(Severity::Warning, format!("the game has no message {key}")).fix(fix())
                });
            };
            let [numbers, items] = match markup::parse(text) {
                Ok(pieces) => markup::needs(&pieces),
                Err(cause) => return Some(finding(Severity::Error, format!("in {key}, {cause}"))),
            };
            let given = markup::needs(&markup::parse(source.as_ref()?).ok()?);
            let message = format!(
                "{key} takes {} and {}, and its source text only {} and {}",
                count(numbers, "number"),
                count(items, "item"),
                given[0],
                given[1]
            );
            (numbers > given[0] || items > given[1]).then(|| {
                finding(Severity::Error, message)
                    .fix(Fix::new("use the same codes as the source text"))
            })
        };
        self.texts().filter_map(check).collect()
    }
}

/// The entry of a line that is gone from the same scene, and was much like this one.
fn reworded(
    key: &str,
    source: &str,
    orphans: &HashMap<String, usize>,
    old: &[Option<PoItem>],
    program: &Program,
) -> Option<usize> {
    const MOST_COMPARED: usize = 200;
    let (scene, _) = key.split_once('.').filter(|_| orphans.len() <= MOST_COMPARED)?;
    let is_near = |item: &PoItem| {
        !item.obsolete
            && item.msgctxt.as_ref().is_some_and(|own| own.split('.').next() == Some(scene))
    };
    let near = orphans.iter().filter(|(_, at)| old[**at].as_ref().is_some_and(is_near));
    let likenesses = near
        .map(|(text, &at)| (strsim::sorensen_dice(text, source), at, text))
        .filter(|(likeness, ..)| *likeness > 0.7);
    // One whose very text is still in the game belongs to that line.
    let free = likenesses
        .filter(|(.., text)| program.header.texts.values().flatten().all(|own| own != *text));
    free.max_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)))
        .map(|(_, at, _)| at)
}

fn is_translated(item: &PoItem) -> bool {
    item.msgstr.iter().any(|text| !text.is_empty())
}

/// Each message's key, with the event and the file in which it is written.
fn entries(program: &Program) -> Vec<(&str, Option<String>, Option<String>)> {
    let declared = program
        .mentions
        .iter()
        .filter(|own| own.kind == Kind::Message && own.access == Access::Declared);
    let declared: HashMap<u32, _> = declared.map(|mention| (mention.number, mention)).collect();
    let mut entries: Vec<_> = program
        .header
        .game
        .known(Kind::Message, 0)
        .map(|symbol| (declared.get(&symbol.number), symbol))
        .collect();
    entries.sort_by_key(|(mention, symbol)| (mention.map(|mention| mention.span), symbol.number));
    let entries = entries.into_iter().map(|(mention, symbol)| {
        let note =
            mention.map(|mention| mention.within.to_string()).filter(|within| !within.is_empty());
        (
            symbol.name.as_str(),
            note,
            mention.map(|mention| program.files[mention.span.file].name.clone()),
        )
    });
    entries.collect()
}

/// The messages for which a language has no text, as one finding. `has` says whether it has a key's.
pub fn missing(
    name: &str,
    texts: &BTreeMap<String, Option<String>>,
    is_own_language: bool,
    has: impl Fn(&str) -> bool,
) -> Option<Finding> {
    let lacking =
        texts.iter().filter(|(key, source)| !has(key) && (source.is_none() || !is_own_language));
    let keys: Vec<&String> = lacking.map(|(key, _)| key).collect();
    let severity = if is_own_language { Severity::Error } else { Severity::Warning };
    let message = format!("{name} has no text for {}", one_or_count(&keys, "message"));
    let fix = Fix::new(
        "`callsheet build` adds any new entries; fill in each msgstr, and confirm those marked as fuzzy",
    );
    (!keys.is_empty()).then(|| {
        Finding::new(&MISSING_MESSAGE, severity, Place::file(name), message).affects(keys).fix(fix)
    })
}
