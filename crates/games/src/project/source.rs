//! Reading a project's folder, and compiling it to the files of a game.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;
use callsheet_archive::{Error, ErrorKind, Result, Source};
use callsheet_findings::{Finding, Severity, sort_worst_first};
use callsheet_formats::text::{BadLine, UTF_8};
use callsheet_mount::Folder;
use callsheet_script::catalog::Catalog;
use callsheet_script::ir::Program;
use callsheet_script::{Bytecode, Stored, Surroundings};
use rayon::prelude::*;

use super::files::{DEF, HEADER, Output, Outputs, Stems, table_names};
use super::{SOURCE_FOLDER, TABLE_DEF, TEXT_FOLDER, tiled};
use crate::Profile;
use crate::common_codes::malformed;
use crate::hcge::{self, DefFile};
use crate::sources::{self, files_ending};

/// A project, compiled as far as its errors allow.
#[derive(Debug, Default)]
pub(super) struct Compilation {
    pub(super) program: Option<Program>,
    /// Each language's file, and its catalog with every message of the source.
    pub(super) catalogs: BTreeMap<String, (Source, Catalog)>,
    tables: Outputs,
    pub(super) findings: Vec<Finding>,
}

pub(super) fn read_catalog(source: &Source, text: &str) -> Result<Catalog> {
    Catalog::parse(text).map_err(|bad| Error::bad_line(source, BadLine::new(bad.line, bad.cause)))
}

impl Compilation {
    pub(super) fn of(root: &Folder, profile: &Profile, language: &str) -> Self {
        let (sources, findings) = sources::below(root, SOURCE_FOLDER);
        let mut compilation = Self { findings, ..Self::default() };
        let is_readable = compilation.findings.is_empty();
        let tables = compilation.read_tables(root);
        compilation.read_catalogs(root, language);
        if is_readable {
            let parsed = callsheet_script::parse(sources);
            let drawings = tiled::read_all(root, parsed.maps().collect::<BTreeSet<_>>());
            let (rules, services) =
                (profile.engine.clone().unwrap_or_default(), profile.services.clone());
            let compiled = parsed.compile(&Surroundings {
                rules,
                drawings,
                tables,
                services,
                is_native: false,
            });
            compilation.findings.extend(compiled.findings);
            compilation.program = compiled.program;
        }
        if let Some(program) = &mut compilation.program {
            program.header.languages = compilation.catalogs.keys().cloned().collect();
            compilation
                .catalogs
                .par_iter_mut()
                .for_each(|(language, (_, catalog))| catalog.merge(program, language));
        }
        sort_worst_first(&mut compilation.findings);
        compilation
    }

    fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.findings.push(malformed(&error))).ok()
    }

    /// Returns each table's name and length.
    fn read_tables(&mut self, root: &Folder) -> Vec<(String, usize)> {
        let Some(file) = root.find_file(TABLE_DEF) else { return Vec::new() };
        let Some((def, bytes)) = self.keep(
            DefFile::open(root.clone(), &file)
                .and_then(|def| Ok((def, file.open()?.into_bytes()?))),
        ) else {
            return Vec::new();
        };
        self.tables.insert(DEF.into(), Output { bytes, origin: file.source });
        let mut tables = Vec::new();
        for listed in &def.def.tables {
            let (file, name) = table_names(&listed.path);
            let read = def.open_table(listed).and_then(|(origin, bytes)| {
                if tables.iter().any(|(other, _): &(String, _)| other.eq_ignore_ascii_case(name))
                    || self.tables.contains_key(&file)
                {
                    return Err(Error::new(
                        def.place(listed),
                        ErrorKind::BadName(
                            "an earlier table has this name, and scripts know tables by name",
                        ),
                    ));
                }
                Ok((
                    hcge::values(&origin, &bytes, listed.kind)?.len(),
                    Output { bytes: bytes.into_bytes()?, origin },
                ))
            });
            // One that cannot be read is still known, so that its uses are no further errors.
            let (length, output) = self.keep(read).unzip();
            tables.push((name.to_owned(), length.unwrap_or(usize::MAX)));
            self.tables.extend(output.map(|output| (file, output)));
        }
        tables
    }

    fn read_catalogs(&mut self, root: &Folder, own: &str) {
        let files = root
            .find(TEXT_FOLDER.as_ref())
            .and_then(|folder| self.keep(files_ending(&folder, "po")))
            .unwrap_or_default();
        for file in files {
            let language =
                file.path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            let catalog = self.keep(
                file.open().and_then(|bytes| read_catalog(&file.source, &bytes.to_text(UTF_8)?)),
            );
            self.catalogs.extend(catalog.map(|catalog| (language, (file.source, catalog))));
        }
        self.catalogs.entry(own.into()).or_insert_with(|| {
            (Source::from(TEXT_FOLDER).join(format!("{own}.po")), Catalog::default())
        });
    }

    /// The program, if nothing at all is an error.
    pub(super) fn sound_program(&self) -> Option<&Program> {
        self.program
            .as_ref()
            .filter(|_| self.findings.iter().all(|finding| finding.severity != Severity::Error))
    }

    /// The files of the game.
    pub(super) fn outputs(&self) -> Outputs {
        let Some(program) = self.sound_program() else { return Outputs::new() };
        let output = |name: String, bytes: Vec<u8>, origin: &str| {
            (name, Output { bytes: Bytes::from(bytes), origin: origin.into() })
        };
        let (stems, file_of) = (Stems::of(&program.header), |module: usize| {
            &program.files[program.modules[module].span.file].name
        });
        let modules = stems.modules.par_iter().enumerate().map(|(module, stem)| {
            output(
                format!("{stem}.code"),
                Bytecode::of(program, module).to_bytes(),
                file_of(module),
            )
        });
        let maps = program.maps.par_iter().map(|(scene, map)| {
            output(
                format!("{}.map", stems.scenes[scene]),
                map.to_bytes(),
                file_of(program.header.game.scenes[scene].module as usize),
            )
        });
        let catalogs = self.catalogs.par_iter().map(|(language, (source, catalog))| {
            output(format!("{language}.po"), catalog.to_text().into_bytes(), source.as_str())
        });
        let mut outputs: Outputs = modules.chain(maps).chain(catalogs).collect();
        outputs.extend(self.tables.clone().into_iter().chain([output(
            HEADER.into(),
            program.header.to_bytes(),
            SOURCE_FOLDER,
        )]));
        outputs
    }
}
