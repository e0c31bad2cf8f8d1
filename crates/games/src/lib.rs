//! Profiles, detection and checks for the games that Callsheet knows.
//!
//! A [`Game`] is a folder read under a [`Profile`], in a [`Situation`]. It answers with plain
//! values, which a terminal, JSON or a page can all render.
//!
//! ```
//! use callsheet_games::{Game, Options, Situation};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("OPENTS.INI"), "")?;
//! std::fs::write(folder.path().join("mouse.shp"), "a loose cursor")?;
//!
//! let situation = Situation::default().with("side", "Nod").with("theater", "SNOW");
//! let game = Game::open(folder.path(), Options { situation, ..Options::default() })?;
//!
//! // The cursor is read only from cached archives, so the loose file does not count.
//! assert_eq!(game.why("mouse.shp", None).source, None);
//! assert!(game.check(&()).findings.iter().any(|finding| finding.code.name == "loose-file-ignored"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod answers;
mod common_codes;
pub mod crystal;
mod detect;
mod error;
mod family;
mod files;
mod game;
pub mod hcge;
mod mentions;
mod profile;
pub mod project;
mod services;
mod situation;
mod sources;
mod sphinx;
mod told;
mod westwood;

pub use detect::Choice;
pub use error::{Error, Result};
pub use files::{ConvertOptions, File};
pub use game::{Game, Options, codes};
pub use profile::{MixProfile, Profile};
pub use situation::Situation;
pub use sphinx::{FixedRule, Hashcodes};
pub use told::Told;
