//! The account of what is in memory.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::Part;

#[derive(Debug, Default)]
pub(crate) struct Residency {
    files: BTreeMap<String, BTreeMap<Option<String>, Bytes>>,
    pub(crate) size: u64,
    pub(crate) peak: u64,
}

impl Residency {
    pub(crate) fn get(&self, file: &str, section: Option<&str>) -> Option<Bytes> {
        self.files.get(file)?.get(&section.map(String::from)).cloned()
    }

    pub(crate) fn insert(&mut self, file: &str, section: Option<&str>, bytes: Bytes) {
        self.size += bytes.len() as u64;
        self.peak = self.peak.max(self.size);
        self.files.entry(file.into()).or_default().insert(section.map(String::from), bytes);
    }

    /// Drops a section, or a file with its sections, and says how much that was.
    pub(crate) fn remove(&mut self, file: &str, section: Option<&str>) -> Option<u64> {
        let size = match section {
            None => self.files.remove(file)?.values().map(Bytes::len).sum(),
            Some(section) => self.files.get_mut(file)?.remove(&Some(section.into()))?.len(),
        };
        self.size -= size as u64;
        Some(size as u64)
    }

    pub(crate) fn parts(&self) -> Vec<Part> {
        let parts =
            self.files.iter().flat_map(|(file, parts)| parts.iter().map(move |part| (file, part)));
        parts
            .map(|(file, (section, bytes))| Part {
                file: file.clone(),
                section: section.clone(),
                bytes: bytes.len() as u64,
            })
            .collect()
    }
}
