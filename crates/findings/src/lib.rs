//! What is wrong, where, and how to fix it.
//!
//! A [`Finding`] is one value with two renderings: [`Finding::render`] for a terminal, and
//! `serde` for JSON. Its [`Code`] is stable and carries the long explanation.
//!
//! ```
//! use callsheet_findings::{Code, Finding, Fix, Place, Severity};
//!
//! static EMPTY: Code = Code { name: "empty", summary: "A file is empty.", explanation: "" };
//!
//! let finding = Finding::new(&EMPTY, Severity::Error, Place::file("A.MIX"), "A.MIX is empty")
//!     .fix(Fix::new("delete it"));
//! assert!(finding.render(false).starts_with("error[empty]: A.MIX is empty"));
//! ```

mod excerpt;
mod finding;
mod fix;
mod place;
mod render;
pub mod wording;

pub use excerpt::Excerpt;
pub use finding::{Code, Finding, Severity, sort_worst_first};
pub use fix::{Command, Fix};
pub use place::Place;
