//! The compiler's passes, in order.

use std::collections::BTreeMap;
use std::sync::Arc;

use callsheet_findings::{Finding, sort_worst_first};
use callsheet_runtime::{Area, Map, Rules, Service};

use crate::diagnostics::Diagnostics;
use crate::ir::Program;
use crate::syntax::ast::{Item, Keyword};
use crate::{Source, checks, lower, syntax};

/// Source that has been read. It says which maps it needs.
#[derive(Debug)]
pub struct Parsed {
    files: Arc<[Source]>,
    items: Vec<Vec<Item>>,
    findings: Vec<Finding>,
}

/// What the source refers to outside itself.
#[derive(Debug, Clone, Default)]
pub struct Surroundings {
    /// The engine's limits and quirks.
    pub rules: Rules,
    /// Each of [`Parsed::maps`], or why it cannot be read.
    pub drawings: BTreeMap<String, Result<Drawing, String>>,
    /// The tables of numbers, each with its name and length.
    pub tables: Vec<(String, usize)>,
    /// What the host offers to event blocks.
    pub services: Vec<Service>,
    /// Whether the source is levels for another engine, which has no scenes and runs them as native modules.
    pub is_native: bool,
}

/// A map as its author drew it.
#[derive(Debug, Clone, Default)]
pub struct Drawing {
    /// Its cells and tiles. A container among them is a position in [`Self::containers`].
    pub map: Map,
    /// Its named objects.
    pub objects: Vec<Object>,
    /// The names of the containers that its tiles are.
    pub containers: Vec<String>,
}

/// A named point or rectangle of a map.
#[derive(Debug, Clone)]
pub struct Object {
    /// Its name.
    pub name: String,
    /// Where it is. A point has no width or height.
    pub area: Area,
}

/// What came of compiling.
#[derive(Debug)]
pub struct Compiled {
    /// The game, unless the source has an error.
    pub program: Option<Program>,
    /// Everything that is wrong, worst first.
    pub findings: Vec<Finding>,
}

/// Reads source files.
pub fn parse(files: Vec<Source>) -> Parsed {
    let mut diagnostics = Diagnostics::new(&files);
    let items = (0..files.len()).map(|file| syntax::parse(file, &mut diagnostics)).collect();
    let findings = diagnostics.findings;
    Parsed { files: files.into(), items, findings }
}

impl Parsed {
    /// The maps that its scenes name.
    pub fn maps(&self) -> impl Iterator<Item = String> {
        self.items.iter().flatten().filter_map(|item| match item {
            Item::Declaration(scene) if scene.keyword == Keyword::Scene => {
                Some(scene.value("map")?.as_name()?.text)
            }
            _ => None,
        })
    }

    /// Resolves every name, and checks the result. There must be at least one file.
    pub fn compile(self, surroundings: &Surroundings) -> Compiled {
        if !self.findings.is_empty() || self.files.is_empty() {
            return Compiled { program: None, findings: self.findings };
        }
        let mut diagnostics = Diagnostics::new(&self.files);
        let (program, duties) =
            lower::lower(&self.items, &self.files, surroundings, &mut diagnostics);
        // What such a game lacks altogether needs no word on where it may stand.
        let is_native = surroundings.is_native && diagnostics.errors == 0;
        if is_native {
            checks::native::check(&program, &duties, &mut diagnostics);
        }
        if !is_native || diagnostics.errors == 0 {
            checks::effects::check(&program, &duties, &mut diagnostics);
        }
        // With a name unresolved, the rest would only report what follows from that.
        if diagnostics.errors == 0 {
            checks::flags::check(&program, &duties, &mut diagnostics);
            checks::battles::check(&program, &mut diagnostics);
            checks::hidden_rows::check(&program, &mut diagnostics);
            checks::limits::check(&program, &mut diagnostics);
        }
        let mut findings = diagnostics.findings;
        findings.sort_by(|one, other| {
            (&one.place.path, one.place.line).cmp(&(&other.place.path, other.place.line))
        });
        sort_worst_first(&mut findings);
        Compiled { program: (diagnostics.errors == 0).then_some(program), findings }
    }
}
