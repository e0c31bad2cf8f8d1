use callsheet_archive::ErrorKind;
use callsheet_findings::{Code, Finding, Severity};

use super::{Inspection, unusable};

pub(super) static BAD_DIGEST: Code = Code {
    name: "bad-digest",
    summary: "An archive's digest does not match its data.",
    explanation: "\
The data was damaged, or a tool changed it and kept the old digest. The game compares them when it
caches the archive. For CACHE, CONQUER, SOUNDS and SOUNDS01 a mismatch stops the game. Any other
archive silently stays uncached, so its shapes, fonts and palettes are not found, and they hide the
copies in later archives too. For an archive that is never cached this is a warning.",
};

pub(super) fn check(it: &Inspection) -> Vec<Finding> {
    let Err(error) = it.archive.verify(it.progress) else { return Vec::new() };
    let finding = match error.kind() {
        // That is the bounds check's to report.
        ErrorKind::DataSize { .. } => return Vec::new(),
        ErrorKind::BadDigest => {
            let severity =
                if it.is_cached() == Some(false) { Severity::Warning } else { Severity::Error };
            let message = format!("the digest of {} does not match its data", it.source());
            Finding::new(&BAD_DIGEST, severity, error.place().clone(), message)
                .note(it.caching_consequence())
                .fix(it.repair("replace the archive with a good copy; or, if its members are sound, renew the digest"))
        }
        _ => unusable::of_error(it.source(), &error),
    };
    vec![finding]
}
