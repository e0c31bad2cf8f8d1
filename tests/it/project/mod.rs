//! Games that are made with Callsheet.

mod embedding;
mod findings;
mod maps;
mod properties;
mod sample;
mod scenarios;
mod storage;
mod support;
mod text;
