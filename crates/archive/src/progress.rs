/// Hears how long work is going, from any thread. `()` ignores it.
pub trait Progress: Sync {
    /// This many more bytes are about to be worked on.
    fn expect(&self, bytes: u64);

    /// This many more are done.
    fn advance(&self, bytes: u64);
}

impl Progress for () {
    fn expect(&self, _: u64) {}

    fn advance(&self, _: u64) {}
}
