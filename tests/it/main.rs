//! Callsheet as its users meet it: through the command and the library's front door.
#![allow(clippy::unwrap_used, reason = "a failure in a test's helper should stop the test")]

mod archives;
mod caching;
mod checks;
mod corpus;
mod crystal;
mod edits;
mod enginex;
mod file_system;
mod folders;
mod hcge;
mod manual;
mod project;
mod restatement;
mod safety;
mod sides;
mod startup;
mod support;
mod why;
