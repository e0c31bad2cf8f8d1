//! Westwood's formats, from Tiberian Dawn to Yuri's Revenge.

pub mod ini;
pub mod mix;
