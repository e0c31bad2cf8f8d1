use std::collections::BTreeMap;

use serde::Deserialize;

/// The situation, as rules see it: named pieces of text such as `side = "02"`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Sets a variable. An empty value counts as none.
    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.0.insert(name.to_owned(), value.into());
    }

    /// A copy with one variable set.
    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        self.set(name, value);
        self
    }

    /// A copy with others laid over it.
    pub fn under(&self, others: &Self) -> Self {
        Self(
            self.0
                .iter()
                .chain(&others.0)
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect(),
        )
    }

    /// A variable's value.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Whether a variable has a value other than `no`.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value != "no")
    }

    /// Every name and value, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

/// When a rule applies: `true`, `false`, or words that must all hold, such as `"campaign !expansion"`.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(untagged, expecting = "true, false, or variable names such as \"campaign !expansion\"")]
pub enum Condition {
    /// Always, or never.
    Fixed(bool),
    /// Each word names a variable that must be on, or after `!` one that must not.
    Words(String),
}

impl Condition {
    /// Whether it holds in a situation.
    pub fn holds(&self, variables: &Variables) -> bool {
        match self {
            Self::Fixed(holds) => *holds,
            Self::Words(words) => {
                words.split_whitespace().all(|word| match word.strip_prefix('!') {
                    Some(name) => !variables.is_on(name),
                    None => variables.is_on(word),
                })
            }
        }
    }

    pub(crate) fn always() -> Self {
        Self::Fixed(true)
    }
}

/// Never.
impl Default for Condition {
    fn default() -> Self {
        Self::Fixed(false)
    }
}
