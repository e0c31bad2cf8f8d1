//! Sphinx and the Cursed Mummy.

mod checks;
mod corpus;
mod files;
mod loads;
mod support;
