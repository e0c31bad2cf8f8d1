//! A game's search order as data: names to bytes, with reasons.
//!
//! [`Rules`] say which archives a game mounts, and when. An [`Installation`] puts them together
//! with folders on disk. A [`Stack`] is what is mounted in one situation: it finds a name as the
//! game would, and can say which copies lose and why. A [`FileSystem`] serves a stack to an engine.
//!
//! ```
//! use callsheet_archive::mix::{Mix, NameHash};
//! use callsheet_mount::{FileSystem, Folder, Installation, Loose, Rules, Stack, Variables};
//!
//! let rules: Rules = toml::from_str(
//!     r#"
//!     order = ["startup"]
//!     groups.startup.steps = [{ archive = "MOD{99..00}.MIX" }, { archive = "BASE.MIX" }]
//!     "#,
//! )?;
//! let game = tempfile::tempdir()?;
//! std::fs::write(game.path().join("Hello.txt"), "hello")?;
//!
//! let loose = Loose::scan(vec![Folder::root(game.path())])?;
//! let installation = Installation::new(rules, Mix(NameHash::Crc), loose);
//! let files = FileSystem::new(Stack::start(installation, Variables::default()));
//! assert_eq!(files.read("HELLO.TXT")?, "hello");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod file_system;
mod installation;
mod loose;
mod mount;
mod mounting;
mod pattern;
mod resolution;
mod rules;
mod stack;
mod variables;

pub use file_system::FileSystem;
pub use installation::Installation;
pub use loose::{Folder, Loose, LooseFile};
pub use mount::{Found, Mount, MountedGroup, Problem};
pub use pattern::{Pattern, PatternError};
pub use resolution::{Candidate, Holder, ReadMode, Reason, Resolution};
pub use rules::{Group, Remount, Rules, Step};
pub use stack::Stack;
pub use variables::{Condition, Variables};
