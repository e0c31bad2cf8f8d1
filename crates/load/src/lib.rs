//! What is in memory, and how it got there.
//!
//! A [`Plan`] is data: steps with conditions. A [`Loader`] carries its requests out on a thread of
//! its own, reading from a [`Store`], and keeps a [`Trace`] in the order of the requests. Whatever
//! is used without having been planned is a panic load.
//!
//! ```
//! use callsheet_archive::{Blob, Result};
//! use callsheet_load::{Loader, Located, Plan, Store};
//! use callsheet_mount::Variables;
//!
//! struct Echo;
//!
//! impl Store for Echo {
//!     fn locate(&self, file: &str, _section: Option<&str>) -> Result<Located> {
//!         Ok(Located::Found(Blob::from(file.as_bytes().to_vec())))
//!     }
//! }
//!
//! let plan: Plan = toml::from_str(r#"steps = [{ file = "{level}", background = true }]"#)?;
//! let loader = Loader::new(Echo);
//! loader.run(plan.requests("level", &Variables::default().with("level", "harbour")), &());
//! assert_eq!(loader.get("harbour", None).unwrap(), "harbour");
//!
//! loader.get("gull", None);
//! assert_eq!(loader.trace(&()).panic_loads().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod labels;
mod loader;
mod plan;
mod residency;
mod trace;

pub use labels::Labels;
pub use loader::{Loader, Located, Store};
pub use plan::{Action, Plan, Request, Step};
pub use trace::{Done, Part, Status, Trace};
