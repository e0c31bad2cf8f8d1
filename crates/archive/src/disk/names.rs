use std::ffi::{OsStr, OsString};
use std::path::Path;

/// Whether a name is an ordinary file in the folder it is joined to, on every host: no path,
/// drive, stream or device, and nothing that Windows would refuse or change.
pub fn is_portable_name(name: &str) -> bool {
    const DEVICES: [&str; 7] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$", "CLOCK$"];
    let is_allowed = |byte: u8| (b' '..=b'~').contains(&byte) && !br#"<>:"/\|?*"#.contains(&byte);
    let stem = name.split('.').next().unwrap_or(name).trim_end().as_bytes();
    let is_port = matches!(stem, [port @ .., b'0'..=b'9']
        if port.eq_ignore_ascii_case(b"COM") || port.eq_ignore_ascii_case(b"LPT"));
    (1..=240).contains(&name.len())
        && name.bytes().all(is_allowed)
        && !name.ends_with(['.', ' '])
        && !is_port
        && !DEVICES.iter().any(|device| stem.eq_ignore_ascii_case(device.as_bytes()))
}

/// The spelling under which a folder holds a name, in any letter case. An exact match comes first.
pub fn find_any_case(folder: &Path, name: &OsStr) -> Option<OsString> {
    if folder.join(name).exists() {
        return Some(name.to_owned());
    }
    let wanted = name.to_str()?.to_uppercase();
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let names = folder.read_dir().ok()?.flatten().map(|entry| entry.file_name());
    names.filter(|found| found.to_string_lossy().to_uppercase() == wanted).min()
}
