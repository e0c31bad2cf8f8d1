use callsheet_formats::Id;
use foldhash::HashMap;

/// Names for ids, both ways. Letter case matters, and the first word on either stays.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    names: HashMap<Id, Vec<String>>,
    ids: HashMap<String, Id>,
}

impl Labels {
    /// Gives an id a name.
    pub fn define(&mut self, name: &str, id: Id) {
        if !self.ids.contains_key(name) {
            self.ids.insert(name.to_owned(), id);
            self.names.entry(id).or_default().push(name.to_owned());
        }
    }

    /// The id of a label or of a `0x` number. Another letter case will do if it fits only one id.
    pub fn id(&self, label: &str) -> Option<Id> {
        let exact = self.ids.get(label).copied().or_else(|| Id::parse(label));
        exact.or_else(|| {
            let mut similar = self
                .ids
                .iter()
                .filter(|(name, _)| name.eq_ignore_ascii_case(label))
                .map(|(_, id)| *id);
            similar.next().filter(|&first| similar.all(|other| other == first))
        })
    }

    /// An id's first name that starts with `family`. Small numbers have names in several.
    pub fn name_in(&self, family: &str, id: Id) -> Option<&str> {
        self.names.get(&id)?.iter().map(String::as_str).find(|name| name.starts_with(family))
    }

    /// An id's name in a family, or else its number, which [`Self::id`] reads back.
    pub fn label_in(&self, family: &str, id: Id) -> String {
        self.name_in(family, id).map_or_else(|| format!("{id:#}"), String::from)
    }

    /// An id's name, or else its number.
    pub fn label(&self, id: Id) -> String {
        self.label_in("", id)
    }
}
