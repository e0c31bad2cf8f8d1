//! Game folders for tests. Their archives are written here, without the code under test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use callsheet::formats::westwood::mix::NameHash;
use serde_json::Value;
use sha1::{Digest, Sha1};

pub(crate) fn id(name: &str) -> i32 {
    NameHash::Crc.id(name).0.cast_signed()
}

/// An archive with a plain header, open to any kind of damage.
#[derive(Clone, Default)]
pub(crate) struct Mix {
    /// Id, offset and size.
    pub(crate) entries: Vec<[i32; 3]>,
    pub(crate) data: Vec<u8>,
    pub(crate) data_size: Option<i32>,
    /// Whether the digest is right, if there is one.
    pub(crate) digest: Option<bool>,
}

impl Mix {
    /// Each member holds its own name.
    pub(crate) fn of(names: &[&str]) -> Self {
        names.iter().fold(Self::default(), |mix, name| mix.with(name, name))
    }

    /// The same, with a name database.
    pub(crate) fn named(names: &[&str]) -> Self {
        Self::of(names).naming(names)
    }

    pub(crate) fn naming(self, names: &[&str]) -> Self {
        let list = names.join("\0") + "\0";
        let fields = [52 + list.len(), 0, 0, 2, names.len()]
            .map(|field| u32::try_from(field).unwrap().to_le_bytes());
        let signature = b"XCC by Olaf van der Spek\x1a\x04\x17\x27\x10\x19\x80\x00";
        self.with(
            "local mix database.dat",
            [signature, fields.as_flattened(), list.as_bytes()].concat(),
        )
    }

    pub(crate) fn with(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let [offset, size] =
            [self.data.len(), bytes.as_ref().len()].map(|number| i32::try_from(number).unwrap());
        self.entries.push([id(name), offset, size]);
        self.entries.sort_by_key(|entry| entry[0]);
        self.data.extend(bytes.as_ref());
        self
    }

    pub(crate) fn digest(self, is_right: bool) -> Self {
        Self { digest: Some(is_right), ..self }
    }

    pub(crate) fn entry(mut self, name: &str, change: impl FnOnce(&mut [i32; 3])) -> Self {
        change(self.entries.iter_mut().find(|entry| entry[0] == id(name)).unwrap());
        self
    }

    pub(crate) fn reversed(mut self) -> Self {
        self.entries.reverse();
        self
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0, 0, self.digest.is_some().into(), 0];
        bytes.extend(u16::try_from(self.entries.len()).unwrap().to_le_bytes());
        bytes.extend(self.data_size.unwrap_or(self.data.len().try_into().unwrap()).to_le_bytes());
        bytes.extend(self.entries.as_flattened().iter().flat_map(|field| field.to_le_bytes()));
        bytes.extend(&self.data);
        match self.digest {
            Some(true) => bytes.extend(Sha1::digest(&self.data)),
            Some(false) => bytes.extend([7; 20]),
            None => {}
        }
        bytes
    }
}

pub(crate) struct Folder(tempfile::TempDir);

/// What OpenTS cannot do without.
pub(crate) const REQUIRED: [&str; 7] = [
    "CACHE.MIX",
    "CONQUER.MIX",
    "SOUNDS.MIX",
    "SIDEC01.MIX",
    "SIDEC02.MIX",
    "SPEECH01.MIX",
    "SPEECH02.MIX",
];

impl Folder {
    pub(crate) fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The smallest OpenTS game with nothing wrong.
    pub(crate) fn game() -> Self {
        Self::empty().file("OPENTS.INI", "").archives(&REQUIRED)
    }

    /// The same, with Firestorm installed.
    pub(crate) fn firestorm() -> Self {
        Self::game().file("FIRESTRM.INI", "").archives(&["SOUNDS01.MIX"])
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub(crate) fn file(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
        self
    }

    pub(crate) fn mix(self, path: &str, mix: &Mix) -> Self {
        self.file(path, mix.bytes())
    }

    /// Empty archives.
    pub(crate) fn archives(self, paths: &[&str]) -> Self {
        paths.iter().fold(self, |folder, path| folder.mix(path, &Mix::default()))
    }

    pub(crate) fn without(self, path: &str) -> Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    pub(crate) fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub(crate) fn list(&self, path: &str) -> Vec<String> {
        let entries = self.path(path).read_dir().unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs the command here, with arguments divided by spaces.
    pub(crate) fn run(&self, arguments: &str) -> Ran {
        run_in(self.root(), &arguments.split(' ').collect::<Vec<_>>())
    }

    /// Runs a command that must succeed.
    pub(crate) fn ok(&self, arguments: &str) -> Ran {
        self.run(arguments).expect(0)
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{} --json", arguments.trim())).json()
    }

    /// The search order, with `*` after each cached archive.
    pub(crate) fn mounts(&self, options: &str) -> Vec<String> {
        let row = |row: &Value| {
            format!("{}{}", text(&row["source"]), if row["cached"] == true { "*" } else { "" })
        };
        items(&self.json(&format!("mounts {options}"))["mounts"]).map(row).collect()
    }

    /// Where the game gets a file.
    pub(crate) fn source(&self, question: &str) -> Option<String> {
        let ran = self.run(&format!("why {question} --json"));
        let source = ran.json()["source"].as_str().map(String::from);
        assert_eq!(ran.status, i32::from(source.is_none()));
        source
    }

    /// The severity, code and path of each finding of a command.
    pub(crate) fn findings(&self, arguments: &str) -> Vec<String> {
        let row =
            |row: &Value| ["severity", "code", "path"].map(|field| text(&row[field])).join(" ");
        items(&self.json(arguments)["findings"]).map(row).collect()
    }

    /// Runs every command that the findings of `check` suggest.
    pub(crate) fn apply_fixes(&self) {
        for command in
            items(&self.json("check")["findings"]).flat_map(|finding| items(&finding["commands"]))
        {
            let ran = run_in(self.root(), &items(command).skip(1).map(text).collect::<Vec<_>>());
            let status = ran.text().contains("dropped the entries").into();
            ran.expect(status);
        }
    }
}

pub(crate) fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_callsheet");

pub(crate) fn run_in(folder: &Path, arguments: &[&str]) -> Ran {
    let mut command = Command::new(PROGRAM);
    let output = command
        .args(arguments)
        .current_dir(folder)
        .env_remove("CALLSHEET_NAMES")
        .env("NO_COLOR", "1")
        .output()
        .unwrap();
    Ran {
        status: output.status.code().unwrap(),
        bytes: output.stdout,
        messages: String::from_utf8(output.stderr).unwrap(),
    }
}

pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) bytes: Vec<u8>,
    pub(crate) messages: String,
}

impl Ran {
    #[track_caller]
    pub(crate) fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.text(), self.messages);
        self
    }

    /// Asserts that the output or the messages have some text.
    #[track_caller]
    pub(crate) fn says(self, part: &str) -> Self {
        let all = self.text() + &self.messages;
        assert!(all.contains(part), "{part:?} is not in:\n{all}");
        self
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.text(), self.messages))
    }
}

pub(crate) const NOTHING: [&str; 0] = [];
