//! A profile's `[services]`: what its game offers to event scripts.

use std::collections::BTreeMap;

use callsheet_runtime::layout::{FIRST_SLOT, SLOTS_END};
use callsheet_runtime::{Form, Root, Service, Sort};
use serde::{Deserialize, Deserializer};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    slot: Option<u32>,
    #[serde(default)]
    takes: String,
    #[serde(default)]
    gives: String,
    #[serde(default)]
    shows: bool,
    #[serde(default)]
    guessed: bool,
    of: Option<Owner>,
    offset: Option<u32>,
    bytes: Option<u32>,
    mask: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Owner {
    Tracker,
    Unit,
    Handle,
}

/// Checked as it is read, so that an error has its line.
#[derive(Deserialize)]
#[serde(try_from = "Row")]
struct Unnamed(Service);

fn sorts(letters: &str) -> Result<Vec<Sort>, String> {
    let sort = |letter| match letter {
        'i' => Ok(Sort::Number),
        'b' => Ok(Sort::Condition),
        'p' => Ok(Sort::Handle),
        'f' => Ok(Sort::Float),
        's' => Ok(Sort::Text),
        _ => Err(format!("`{letter}` is no type; they are i, b, p, f and s")),
    };
    letters.chars().map(sort).collect()
}

impl TryFrom<Row> for Unnamed {
    type Error = String;

    fn try_from(row: Row) -> Result<Self, String> {
        let gives = match sorts(&row.gives)?[..] {
            [] => None,
            [sort] if sort != Sort::Text => Some(sort),
            _ => return Err("a service gives one of i, b, p and f".into()),
        };
        let (offset, takes, form) = match (row.slot, row.of.zip(row.offset), row.bytes.unwrap_or(4)) {
            (Some(slot), None, _) if !(FIRST_SLOT..SLOTS_END).contains(&slot) || !slot.is_multiple_of(4) => {
                return Err(format!("a slot is a multiple of 4, from {FIRST_SLOT} and below {SLOTS_END}"));
            }
            (Some(slot), None, _) if row.takes == "s." => (slot, vec![Sort::Text], Form::Print),
            (Some(slot), None, _) => (slot, sorts(&row.takes)?, if row.shows { Form::Display } else { Form::Function }),
            (None, Some((owner, offset)), bytes @ (2 | 4)) if gives.is_some() => {
                let (of, takes) = match owner {
                    Owner::Tracker => (Some(Root::GameTracker), Vec::new()),
                    Owner::Unit => (Some(Root::StreamUnit), Vec::new()),
                    Owner::Handle => (None, vec![Sort::Handle]),
                };
                (offset, takes, Form::Field { of, bytes, mask: row.mask })
            }
            _ => return Err("a service has a `slot`, or is a field of 2 or 4 `bytes` with `of`, `offset` and `gives`".into()),
        };
        Ok(Self(Service { name: "".into(), offset, takes, gives, form, is_guessed: row.guessed }))
    }
}

pub(crate) fn read<'de, D: Deserializer<'de>>(table: D) -> Result<Vec<Service>, D::Error> {
    let rows = BTreeMap::<String, Unnamed>::deserialize(table)?;
    Ok(rows
        .into_iter()
        .map(|(name, Unnamed(service))| Service { name: name.into(), ..service })
        .collect())
}
