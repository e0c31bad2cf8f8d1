//! Loads a game the way its engine does, and says what will break and why.
//!
//! This crate is the front door. Each layer is also a crate of its own, which needs only those
//! above it:
//!
//! | Module       | Crate                | Job                                               |
//! |--------------|----------------------|---------------------------------------------------|
//! | [`findings`] | `callsheet-findings` | What is wrong, where, and how to fix it           |
//! | [`formats`]  | `callsheet-formats`  | Bytes to values and back                          |
//! | [`archive`]  | `callsheet-archive`  | Archives on disk: read, extract, pack, edit       |
//! | [`mount`]    | `callsheet-mount`    | A search order as data, and a file system over it |
//! | [`load`]     | `callsheet-load`     | Plans as data, and a loader that keeps account    |
//! | [`runtime`]  | `callsheet-runtime`  | The scene engine, saves and snapshots             |
//! | [`script`]   | `callsheet-script`   | The language, its bytecode, and text catalogs     |
//! | [`guest`]    | `callsheet-guest`    | Original games' modules, behind the same traits   |
//! | [`games`]    | `callsheet-games`    | Profiles, detection and checks                    |
//!
//! ```
//! use std::io::{Read, Write};
//!
//! use callsheet::{Game, Options, Situation};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("OPENTS.INI"), "")?;
//!
//! let game = Game::open(folder.path(), Options::default())?;
//! let mut files = game.file_system();
//! files.enter(&game.variables(&Situation::default().with("side", "GDI").with("theater", "SNOW"))?);
//!
//! files.create("sun.ini")?.write_all(b"[Options]")?;
//! let mut text = String::new();
//! files.open("SUN.INI")?.read_to_string(&mut text)?;
//! assert_eq!(text, "[Options]");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use callsheet_games::{Game, Options, Profile, Situation};
pub use {
    callsheet_archive as archive, callsheet_findings as findings, callsheet_formats as formats,
    callsheet_games as games, callsheet_guest as guest, callsheet_load as load,
    callsheet_mount as mount, callsheet_runtime as runtime, callsheet_script as script,
};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ExamplesInTheManual;
