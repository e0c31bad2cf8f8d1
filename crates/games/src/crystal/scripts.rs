//! Event scripts for Legend or Anniversary: a project's `levels` folder, or one file.

use std::path::{Path, PathBuf};

use callsheet_archive::disk::{Replacement, folder_of};
use callsheet_archive::{Location, Source};
use callsheet_findings::wording::count;
use callsheet_findings::{Finding, Place, Severity, sort_worst_first};
use callsheet_mount::Folder;
use callsheet_runtime::{Form as ServiceForm, Kind};
use callsheet_script::ir::{Access, Program};
use callsheet_script::{Surroundings, c};
use rayon::prelude::*;
use serde::Serialize;

use super::checks::{Audit, Setting};
use super::{Compiler, Form, Target};
use crate::answers::Report;
use crate::project::{self, MANIFEST};
use crate::{Error, Profile, Result, sources};

const FOLDER: &str = "levels";
const OUTPUT_FOLDER: &str = "build";

/// Levels in source, compiled as far as their errors allow.
#[derive(Debug)]
pub struct Scripts {
    root: PathBuf,
    pub(super) target: Target,
    program: Option<Program>,
    findings: Vec<Finding>,
}

/// How [`Scripts::build`] builds.
#[derive(Debug, Clone, Copy, Default)]
pub struct BuildOptions {
    /// What each level becomes, beside its C.
    pub form: Form,
    /// The toolchain. By default it is the first that is installed.
    pub compiler: Option<Compiler>,
    /// Whether the code is left as the C has it, to be read in a debugger.
    pub is_unoptimized: bool,
}

/// What came of a build.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BuiltScripts {
    /// The levels, unless an error stopped the build.
    pub levels: Vec<BuiltLevel>,
    /// Everything that is wrong, worst first.
    pub findings: Vec<Finding>,
}

/// One level's files.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct BuiltLevel {
    /// Its name.
    pub name: String,
    /// Its C.
    pub source: Source,
    /// Its module, if one was asked for.
    pub module: Option<Source>,
}

/// Starts a project of event scripts for a built-in profile, in a folder that is empty or not there yet.
pub fn create(folder: &Path, profile: &str) -> Result<()> {
    let manifest =
        format!("version = 1\nextends = {0}\nname = {0}\n", serde_json::Value::from(profile));
    Profile::parse(MANIFEST, &manifest)?;
    let example = [
        ("levels/example.scene".as_ref(), &include_bytes!("example.scene")[..]),
        ("pull.txt".as_ref(), include_bytes!("example.txt")),
    ];
    Ok(project::start(folder, example, |_| manifest)?)
}

impl Scripts {
    /// The scripts of the project that a path is or lies in, or of one `.scene` file. `None` for anything else.
    pub fn at(path: &Path, given: Option<&Profile>) -> Result<Option<Self>> {
        let is_source = path.is_file()
            && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(sources::EXTENSION));
        if !is_source && !path.is_dir() || given.is_some_and(|own| !own.has_bigfiles()) {
            return Ok(None);
        }
        let whole = path.canonicalize().unwrap_or_default();
        let above = whole
            .ancestors()
            .find(|own| own.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FOLDER)))
            .and_then(Path::parent);
        let root = above
            .filter(|root| Folder::root(root).find_file(MANIFEST).is_some())
            .or((!is_source).then_some(path));
        let Some(root) = root else {
            return project::around(path)
                .map_or_else(|| Self::alone(path, given).map(Some), |_| Ok(None));
        };
        if Folder::root(root).find(FOLDER.as_ref()).is_none() {
            return Ok(None);
        }
        let target = match given {
            Some(profile) => Target::of(profile, "given"),
            None => Profile::detect(&[root])
                .map(|(profile, choice)| Target::of(&profile, &choice.reason))?,
        };
        Ok(target.and_then(|target| Self::in_folder(&Folder::root(root), &target)))
    }

    fn alone(file: &Path, given: Option<&Profile>) -> Result<Self> {
        let target = Some(Target::for_file(file, given)?).filter(|own| !own.is_assumed);
        let choices = || vec!["legend".into(), "anniversary".into()];
        let target =
            target.ok_or_else(|| Error::Undetected { folder: file.into(), choices: choices() })?;
        let found = Folder::root(folder_of(file))
            .find_file(&file.file_name().unwrap_or_default().to_string_lossy());
        let found = found.ok_or_else(|| {
            callsheet_archive::Error::at(file, callsheet_archive::ErrorKind::NotFound)
        })?;
        Ok(Self::compile(folder_of(file), target, vec![sources::read(&found)?], Vec::new()))
    }

    pub(super) fn in_folder(root: &Folder, target: &Target) -> Option<Self> {
        let (sources, findings) = sources::below(root, FOLDER);
        // A game's own folder may have one of that name.
        let is_project = !sources.is_empty()
            || root.find(FOLDER.as_ref()).is_some() && root.find_file(MANIFEST).is_some();
        is_project.then(|| Self::compile(&root.path, target.clone(), sources, findings))
    }

    fn compile(
        root: &Path,
        target: Target,
        sources: Vec<callsheet_script::Source>,
        mut findings: Vec<Finding>,
    ) -> Self {
        let mut program = None;
        if findings.is_empty() {
            let surroundings = Surroundings {
                services: target.services.clone(),
                is_native: true,
                ..Surroundings::default()
            };
            let compiled = callsheet_script::parse(sources).compile(&surroundings);
            (program, findings) = (compiled.program, compiled.findings);
        }
        Self { root: root.into(), target, program, findings }
    }

    /// The program, unless the source has errors.
    pub fn program(&self) -> Result<&Program> {
        let errors = || {
            self.findings
                .iter()
                .filter(|finding| finding.severity == Severity::Error)
                .cloned()
                .collect()
        };
        self.program.as_ref().ok_or_else(|| Error::Source(errors()))
    }

    pub(super) fn describe(&self) -> String {
        self.program.as_ref().map_or_else(
            || "the scripts".into(),
            |own| format!("{} in source", count(own.modules.len(), "level")),
        )
    }

    /// Everything that is wrong with the source.
    pub fn check(&self) -> Report {
        Report {
            profile: Some(self.target.choice.clone()),
            checked: self.describe(),
            findings: self.findings.clone(),
        }
    }

    /// The same, with its saved variables' names noted for comparing with other levels'.
    pub(super) fn audit(&self, audit: &Audit) -> Vec<Finding> {
        if let Some(program) = &self.program {
            let declared = program
                .mentions
                .iter()
                .filter(|own| own.kind == Kind::Variable && own.access == Access::Declared);
            let places: foldhash::HashMap<_, _> = declared
                .map(|own| (own.number, program.files[own.span.file].place(own.span)))
                .collect();
            for (module, level) in program.modules.iter().zip(&program.header.modules) {
                for (name, index) in program.debug(module).event_vars {
                    audit.note_name(index, level, name, places[&index].clone());
                }
            }
        }
        self.findings.clone()
    }

    /// A level's C, by its position among the program's modules.
    pub fn c_source(&self, level: usize) -> Result<String> {
        let prints = || self.target.services.iter().filter(|own| own.form == ServiceForm::Print);
        let print = prints().find(|own| &*own.name == "FONT_Print").or_else(|| prints().next());
        let print = print.ok_or_else(|| Error::BadProfile {
            name: self.target.choice.name.clone(),
            cause: "it has no FONT_Print to report faults with".into(),
        })?;
        Ok(c::source(self.program()?, level, c::Target { version: self.target.version, print }))
    }

    /// Writes each level's C and module to the folder `build`. No module is written unless all are sound.
    pub fn build(&self, options: BuildOptions) -> Result<BuiltScripts> {
        let mut built = BuiltScripts { levels: Vec::new(), findings: self.findings.clone() };
        let Some(program) = &self.program else { return Ok(built) };
        let output = Location::find_or_place(&self.root, OUTPUT_FOLDER.as_ref())?;
        std::fs::create_dir_all(&output.path)
            .map_err(|cause| callsheet_archive::Error::at(&output.path, cause))?;
        let prepare =
            |name: &str, bytes: &[u8]| Replacement::holding(&output.path.join(name), bytes, true);

        let sources = (0..program.modules.len())
            .map(|level| self.c_source(level))
            .collect::<Result<Vec<_>>>()?;
        let names: Vec<String> =
            program.header.modules.iter().map(|name| c::identifier(name)).collect();
        for (name, source) in names.iter().zip(&sources) {
            prepare(&format!("{name}.c"), source.as_bytes())?.commit()?;
        }
        let module = |(name, source): (&String, &String)| {
            let mut compilers = [Compiler::Clang, Compiler::Gcc]
                .into_iter()
                .filter(|&own| options.compiler.is_none_or(|given| given == own));
            let bytes = compilers.find_map(|own| {
                own.build(name, source, options.form, !options.is_unoptimized).transpose()
            });
            bytes.unwrap_or_else(|| Err(Error::NoCompiler(output.path.as_path().into())))
        };
        let modules = names
            .par_iter()
            .zip(&sources)
            .filter(|_| options.form != Form::C)
            .map(module)
            .collect::<Result<Vec<_>>>()?;

        let (audit, file) =
            (Audit::new(&self.target), |name| format!("{name}.{}", options.form.extension()));
        let mut ready = Vec::new();
        for (name, bytes) in names.iter().zip(&modules) {
            let place = Place::file(output.source.join(file(name)));
            built.findings.extend(
                (options.form == Form::Pe)
                    .then(|| audit.module(&place, name, bytes, Setting::Alone))
                    .into_iter()
                    .flatten(),
            );
            ready.push(prepare(&file(name), bytes)?);
        }
        sort_worst_first(&mut built.findings);
        if built.findings.iter().all(|finding| finding.severity != Severity::Error) {
            ready.into_iter().try_for_each(Replacement::commit)?;
            let path = |name: String| {
                Source::from(output.path.strip_prefix(".").unwrap_or(&output.path)).join(name)
            };
            for (name, stem) in program.header.modules.iter().zip(&names) {
                let module = (options.form != Form::C).then(|| path(file(stem)));
                built.levels.push(BuiltLevel {
                    name: name.clone(),
                    source: path(format!("{stem}.c")),
                    module,
                });
            }
        }
        Ok(built)
    }
}
