//! What can be wrong with a program whose names all resolve. Each file holds one check with its codes.

pub(crate) mod battles;
pub(crate) mod effects;
pub(crate) mod flags;
pub(crate) mod hidden_rows;
pub(crate) mod limits;
pub(crate) mod native;
