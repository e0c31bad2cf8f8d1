//! What a level has worked out from flags and variables, kept until one of them may have changed.

use crate::{LevelId, Stage};

/// It is no part of the state.
#[derive(Debug, Clone, Default)]
pub(crate) struct Memos {
    revision: u64,
    /// For each key of each level: a value, and one more than the revision for which it holds.
    levels: Vec<(LevelId, Vec<(u64, u32)>)>,
}

impl Memos {
    #[inline]
    pub(crate) fn forget(&mut self) {
        self.revision += 1;
    }
}

impl Stage {
    /// What a level [memoized](Self::memoize), unless a flag, a variable or a module's memory may have changed since.
    #[inline]
    pub fn memo(&self, level: LevelId, key: u32) -> Option<u32> {
        let (_, own) = self.memos.levels.iter().find(|(own, _)| *own == level)?;
        let &(revision, value) = own.get(key as usize)?;
        (revision == self.memos.revision + 1).then_some(value)
    }

    /// Keeps a value that depends on nothing else. Keys are positions in a table, so they should be small.
    pub fn memoize(&mut self, level: LevelId, key: u32, value: u32) {
        let (Memos { revision, levels }, key) = (&mut self.memos, key as usize);
        let position = levels.iter().position(|(own, _)| *own == level).unwrap_or(levels.len());
        if position == levels.len() {
            levels.push((level, Vec::new()));
        }
        let own = &mut levels[position].1;
        if own.len() <= key {
            own.resize(key + 1, (0, 0));
        }
        own[key] = (*revision + 1, value);
    }
}
