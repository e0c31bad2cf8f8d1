use std::ops::Range;
use std::path::Path;

use callsheet_findings::Place;
use callsheet_formats::Id;
use callsheet_formats::text::{self, Encoding, WINDOWS_1252};
use callsheet_formats::westwood::mix::NameHash;
use callsheet_formats::westwood::mix::database::{GLOBAL_NAME, Global, Local};
use foldhash::{HashMap, HashMapExt};

use crate::{Blob, Error, Result, Source};

/// The names that are known for some ids.
#[derive(Debug, Clone, Default)]
pub struct Names {
    /// One buffer for all, since an archive may have 32,767.
    text: String,
    spans: HashMap<Id, Range<usize>>,
}

impl Names {
    /// Room for this many names.
    pub fn with_capacity(count: usize) -> Self {
        Self { text: String::with_capacity(count * 13), spans: HashMap::with_capacity(count) }
    }

    /// Names an id, unless it has a name already.
    pub fn insert(&mut self, id: Id, name: &str) {
        self.spans.entry(id).or_insert_with(|| {
            self.text.push_str(name);
            self.text.len() - name.len()..self.text.len()
        });
    }

    /// The name of an id.
    pub fn get(&self, id: Id) -> Option<&str> {
        self.spans.get(&id).map(|span| &self.text[span.clone()])
    }

    /// The name of an id, or else the id as a command accepts it.
    pub fn label(&self, id: Id) -> String {
        self.get(id).map_or_else(|| format!("{id:#}"), String::from)
    }

    /// How many ids have a name.
    pub fn count(&self) -> usize {
        self.spans.len()
    }

    /// Every id with its name, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &str)> {
        self.spans.iter().map(|(id, span)| (*id, &self.text[span.clone()]))
    }
}

/// Names that members might have. One counts for a member only if it hashes to the member's id.
#[derive(Debug, Clone, Default)]
pub struct NameList {
    /// Each with the hash of the game that it comes from, where that is known.
    names: Vec<(Box<str>, Option<NameHash>)>,
}

impl NameList {
    /// Adds the names in a file: an XCC database of either kind, or text with a name on each line.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let source = Source::from(path);
        let bytes = Blob::open(path, source.clone())?.text_bytes()?;
        let decode = |name| text::decode(name, WINDOWS_1252);
        if let Some(local) = Local::parse(&bytes) {
            self.extend(local.names().map(decode));
        } else if Encoding::for_bom(&bytes).is_some() || !bytes.contains(&0) {
            self.extend(text::lines(&decode(&bytes)).map(str::trim));
        } else {
            let global = Global::parse(&bytes)
                .map_err(|cause| Error::new(Place::file(source).offset(cause.offset), cause))?;
            for (section, hash) in global.sections.iter().zip(Global::HASHES) {
                self.names
                    .extend(section.iter().map(|(name, _)| (decode(name).into(), Some(hash))));
            }
        }
        Ok(())
    }

    /// Adds the names of the first `global mix database.dat` in any of some folders.
    pub fn read_global<'a>(&mut self, folders: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let mut paths = folders.into_iter().map(|folder| folder.join(GLOBAL_NAME));
        paths.find(|path| path.is_file()).map_or(Ok(()), |path| self.read(&path))
    }

    /// Every name.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| &**name)
    }

    /// The names to try with a hash. Unrelated names collide easily under the classic one, so
    /// those from games that use the other come last.
    pub fn for_hash(&self, hash: NameHash) -> impl Iterator<Item = &str> {
        let pass = move |foreign: bool| {
            let names = self.names.iter();
            names.filter(move |(_, own)| own.is_some_and(|own| own != hash) == foreign)
        };
        pass(false).chain(pass(true)).map(|(name, _)| &**name)
    }
}

impl<S: AsRef<str>> Extend<S> for NameList {
    fn extend<I: IntoIterator<Item = S>>(&mut self, names: I) {
        self.names.extend(names.into_iter().map(|name| (name.as_ref().into(), None)));
    }
}
