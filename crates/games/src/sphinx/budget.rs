//! A bound on how much is decoded from one EDB.

use std::cell::Cell;

use callsheet_archive::Blob;
use callsheet_formats::Malformed;
use callsheet_formats::enginex::edb::{Edb, Map, Object, Script};

/// Objects that overlap could make a small file decode to any size. In a sound file each command,
/// trigger, cell and letter has bytes of its own, so they come to less than its size.
pub(super) struct Budget<'a> {
    edb: &'a Edb<Blob>,
    left: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub(super) fn of(edb: &'a Edb<Blob>) -> Self {
        Self { edb, left: Cell::new(edb.header.data_size.into()) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    pub(super) fn spend(&self, object: &Object, amount: usize) -> Result<(), Malformed> {
        self.left.set(self.left.get().saturating_sub(amount as u64));
        if self.is_spent() {
            let cause = "its objects overlap: they come to more than the file's size".into();
            return Err(Malformed { offset: object.address.into(), cause });
        }
        Ok(())
    }

    pub(super) fn script(&self, object: &Object) -> Result<Script, Malformed> {
        let script = self.edb.script(object)?;
        self.spend(object, 4 * script.commands.len()).map(|()| script)
    }

    pub(super) fn map(&self, object: &Object) -> Result<Map, Malformed> {
        let map = self.edb.map(object)?;
        self.spend(object, 4 * (map.triggers.len() + map.submaps.len())).map(|()| map)
    }
}
