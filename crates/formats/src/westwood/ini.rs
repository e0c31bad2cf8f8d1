//! INI files as Westwood's games read them.
//!
//! A section runs from `[` to the first `]`, a `;` starts a comment, and the first `=` divides a
//! key from its value. Anything else is ignored, and so is an empty key or value. A repeated
//! section continues the earlier one, and of repeated keys the last counts. Names match in any
//! letter case.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use foldhash::HashMap;

use crate::text;

/// One INI file, or several read over each other. Only the section headings are parsed up front.
#[derive(Debug, Default)]
pub struct Ini {
    layers: Vec<String>,
    blocks: Vec<Block>,
    /// The first and last block for each hash of a name. A lookup allocates nothing this way.
    chains: HashMap<u64, (usize, usize)>,
}

/// A heading and the lines under it.
#[derive(Debug)]
struct Block {
    layer: usize,
    name: Range<usize>,
    body: Range<usize>,
    next_in_chain: Option<usize>,
}

impl Ini {
    /// Reads one file's text.
    pub fn parse(text: impl Into<String>) -> Self {
        let mut ini = Self::default();
        ini.add_layer(text);
        ini
    }

    /// Reads another file over what is already here.
    pub fn add_layer(&mut self, text: impl Into<String>) {
        let text = text.into();
        let mut found = headings(&text).peekable();
        while let Some((name, line)) = found.next() {
            let body = line.end..found.peek().map_or(text.len(), |(_, next)| next.start);
            let block = self.blocks.len();
            let chain = self.chains.entry(self.hash(&text[name.clone()])).or_insert((block, block));
            let previous = std::mem::replace(&mut chain.1, block);
            if previous != block {
                self.blocks[previous].next_in_chain = Some(block);
            }
            self.blocks.push(Block { layer: self.layers.len(), name, body, next_in_chain: None });
        }
        drop(found);
        self.layers.push(text);
    }

    /// The section of this name, if there is one.
    pub fn section(&self, name: &str) -> Option<Section<'_>> {
        let (start, _) = *self.chains.get(&self.hash(name))?;
        self.chain(start, name).next().map(|first| Section { ini: self, first })
    }

    /// Every section once, in the order of first appearance.
    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        (0..self.blocks.len())
            .filter_map(|block| self.section(self.name(block)).filter(|found| found.first == block))
    }

    /// The value of a key in a section.
    pub fn get(&self, section: &str, key: &str) -> Option<&str> {
        self.section(section)?.get(key)
    }

    fn name(&self, block: usize) -> &str {
        let Block { layer, name, .. } = &self.blocks[block];
        &self.layers[*layer][name.clone()]
    }

    fn chain<'a>(&'a self, start: usize, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        std::iter::successors(Some(start), |&block| self.blocks[block].next_in_chain)
            .filter(move |&block| self.name(block).eq_ignore_ascii_case(name))
    }

    fn hash(&self, name: &str) -> u64 {
        let mut hasher = self.chains.hasher().build_hasher();
        name.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_uppercase()));
        hasher.finish()
    }
}

/// The name and the line of each heading.
fn headings(text: &str) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'[', bytes).filter_map(move |open| {
        let before = bytes[..open].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
        if !matches!(before, None | Some(b'\n' | b'\r')) {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', &bytes[open..]).map_or(text.len(), |at| open + at);
        let close = open + memchr::memchr(b']', &bytes[open..end])?;
        Some((open + 1..close, open..end))
    })
}

/// All the lines under one name, from every layer.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    ini: &'a Ini,
    first: usize,
}

impl<'a> Section<'a> {
    /// The name as it was first written.
    pub fn name(self) -> &'a str {
        self.ini.name(self.first)
    }

    /// Every key and value as written, repeats included.
    pub fn assignments(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.ini.chain(self.first, self.name()).flat_map(move |block| {
            let Block { layer, body, .. } = &self.ini.blocks[block];
            let body = &self.ini.layers[*layer][body.clone()];
            text::lines(body).filter_map(assignment)
        })
    }

    /// Each key once with its last value. A key repeated within one file moves to its later
    /// place; one that a later layer repeats keeps its place, as its entry is registered by then.
    pub fn entries(self) -> Vec<(&'a str, &'a str)> {
        let mut entries = Vec::new();
        let mut seen: HashMap<String, (usize, usize)> = HashMap::default();
        for block in self.ini.chain(self.first, self.name()) {
            let Block { layer, body, .. } = &self.ini.blocks[block];
            let lines = text::lines(&self.ini.layers[*layer][body.clone()]);
            for entry in lines.filter_map(assignment) {
                let (first_layer, place) =
                    seen.entry(entry.0.to_ascii_uppercase()).or_insert((*layer, entries.len()));
                if first_layer == layer {
                    entries.push(None);
                    entries[*place] = None;
                    *place = entries.len() - 1;
                }
                entries[*place] = Some(entry);
            }
        }
        entries.into_iter().flatten().collect()
    }

    /// The last value of a key.
    pub fn get(self, key: &str) -> Option<&'a str> {
        let matching = self.assignments().filter(|(found, _)| found.eq_ignore_ascii_case(key));
        matching.last().map(|(_, value)| value)
    }
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let divider = line.bytes().position(|byte| matches!(byte, b'=' | b';'))?;
    let value = line[divider..].strip_prefix('=')?;
    let value = &value[..value.bytes().position(|byte| byte == b';').unwrap_or(value.len())];
    let (key, value) = (line[..divider].trim_ascii(), value.trim_ascii());
    (!key.is_empty() && !value.is_empty()).then_some((key, value))
}

/// Reads a truth value as the games do, from its first character alone.
pub fn is_yes(value: &str) -> bool {
    value.starts_with(['y', 'Y', 't', 'T', '1'])
}

/// The items of a comma-separated value.
pub fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim_ascii).filter(|item| !item.is_empty())
}
