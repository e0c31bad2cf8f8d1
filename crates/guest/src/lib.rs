//! Original games' modules, in the runtime's terms. Their code is only ever interpreted.
//!
//! ```
//! use callsheet_guest::golden_sun;
//! use callsheet_runtime::Place;
//!
//! let table = [0x14_u32, 0x10_3002, 0x1FF].map(u32::to_le_bytes).concat();
//! let exits = golden_sun::exits(&table, 0x14)?;
//! assert_eq!((exits[0].number, exits[0].to), (Some(1), Place { scene: 2, entrance: 3 }));
//! # Ok::<(), callsheet_runtime::Fault>(())
//! ```

pub mod crystal;
pub mod golden_sun;
mod x86;
