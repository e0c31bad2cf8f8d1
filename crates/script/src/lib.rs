//! The language for scenes and event scripts: source to one [IR](ir), then to [bytecode](Bytecode), which
//! runs as a scene module and an event module, or a level to [C](c). It reads no files.
//!
//! ```
//! use std::sync::Arc;
//!
//! use callsheet_runtime::{Engine, Happening, Input};
//! use callsheet_script::{Bytecode, Source, Surroundings, parse};
//!
//! let text = "scene Harbour\non enter { log 6 * 7 }";
//! let compiled = parse(vec![Source::new("harbour.scene", text)]).compile(&Surroundings::default());
//! let program = compiled.program.expect("there is no error");
//!
//! let scene = Bytecode::of(&program, 0).resident(program.maps[&0].clone());
//! let mut engine = Engine::new(Arc::new(program.header.game), Arc::new(move |_| Ok(scene.clone())));
//! engine.step(Input::Idle)?;
//! assert!(engine.happenings().contains(&Happening::Log { value: 42 }));
//! # Ok::<(), callsheet_runtime::Fault>(())
//! ```

pub mod c;
pub mod catalog;
mod checks;
mod command;
mod compile;
mod diagnostics;
pub mod effects;
mod header;
pub mod ir;
mod lower;
pub mod markup;
mod source;
mod syntax;
mod vm;

pub use command::{Aspect, Command, Signature, Type};
pub use compile::{Compiled, Drawing, Object, Parsed, Surroundings, parse};
pub use diagnostics::{CODES, suggest};
pub use header::{Header, Stored};
pub use source::{Source, Span};
pub use vm::Bytecode;
