//! The `.scr` manifest from which a Filelist is built.

use crate::text;

/// The paths under `[FileList]` with their line numbers, in disc order and in lower case, with
/// `platform` in place of `##`. A path may have a `*`, and may be listed more than once.
pub fn paths(source: &str, platform: &str) -> Vec<(usize, String)> {
    let mut is_list = false;
    let mut paths = Vec::new();
    for (number, line) in text::numbered_lines(source).map(|(number, line)| (number, line.trim())) {
        if line.starts_with('[') {
            is_list = line.eq_ignore_ascii_case("[FileList]");
        } else if is_list && !line.is_empty() && !line.starts_with('#') {
            paths.push((
                number,
                line.replace("##", platform).replace('/', "\\").to_ascii_lowercase(),
            ));
        }
    }
    paths
}
