//! Games that are made with Callsheet.

mod cartridge_tables;
mod embedding;
mod findings;
mod manual;
mod maps;
mod properties;
mod sample;
mod scenarios;
mod storage;
pub(crate) mod support;
mod terminal;
mod text;
