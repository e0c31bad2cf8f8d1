use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use callsheet_archive::Progress;
use callsheet_archive::mix::{Mix, NameHash};
use callsheet_findings::{Finding, Severity};

use callsheet_mount::{Folder, Installation, Loose, ReadMode, Reason, Stack, Variables};
use callsheet_runtime::Kind;

use super::content::{Content, Reader};
use super::files::{Files, Outputs};
use super::source::Compilation;
use super::{MANIFEST, MAP_FOLDER, SOURCE_FOLDER, TABLE_FOLDER, TEXT_FOLDER};
use crate::answers::{Considered, Mention, Why};
use crate::common_codes::malformed;
use crate::family::{Family, Loaded};
use crate::{Choice, Error, Options, Profile, Result, Situation};

/// A game that is made with Callsheet: a folder of source, or the archives that were built from one.
#[derive(Debug)]
pub struct Project {
    pub(super) root: Folder,
    pub(super) profile: Profile,
    stack: Stack,
    variables: Variables,
    compilation: OnceLock<Compilation>,
    outputs: OnceLock<Arc<Outputs>>,
}

impl Project {
    pub(crate) fn open(
        folder: &Path,
        rules: callsheet_mount::Rules,
        profile: Profile,
        options: Options,
    ) -> Result<Self> {
        let root = Folder::root(folder);
        // A mod may be flat, or laid out as a project is.
        let overlay = options.mod_folder.as_deref().map(|path| Folder::beside(folder, path));
        let inner = overlay
            .iter()
            .flat_map(|own| [TEXT_FOLDER, TABLE_FOLDER].map(|name| own.find(name.as_ref())))
            .flatten();
        let folders = overlay.iter().cloned().chain(inner).chain([root.clone()]).collect();
        let installation = Installation::new(rules, Mix(NameHash::Crc), Loose::scan(folders)?);
        let (stack, (variables, compilation, outputs)) =
            (Stack::start(installation, Variables::default()), Default::default());
        let mut project = Self { root, profile, stack, variables, compilation, outputs };
        project.set_situation(options.situation).map(|()| project)
    }

    /// What its profile calls it, which tells its saves from other games'.
    pub fn name(&self) -> &str {
        &self.profile.name
    }

    /// What players call it.
    pub fn title(&self) -> &str {
        &self.profile.title
    }

    pub(super) fn own_language(&self) -> String {
        self.profile.variables.get("language").unwrap_or("en").to_lowercase()
    }

    /// `None` for a built game. Source is compiled once, when an answer first needs it.
    pub(super) fn compilation(&self) -> Option<&Compilation> {
        self.root.find(SOURCE_FOLDER.as_ref())?;
        Some(
            self.compilation
                .get_or_init(|| Compilation::of(&self.root, &self.profile, &self.own_language())),
        )
    }

    /// Refuses source that has errors.
    pub(super) fn require_sound(&self) -> Result<()> {
        let findings = self.compilation().into_iter().flat_map(|own| &own.findings);
        let errors: Vec<Finding> =
            findings.filter(|finding| finding.severity == Severity::Error).cloned().collect();
        if errors.is_empty() { Ok(()) } else { Err(Error::Source(errors)) }
    }

    pub(super) fn files(&self) -> Files {
        let outputs = self.outputs.get_or_init(|| {
            Arc::new(self.compilation().map(Compilation::outputs).unwrap_or_default())
        });
        Files { stack: self.stack.clone(), outputs: Arc::clone(outputs) }
    }

    pub(super) fn reader(&self) -> Reader {
        let plans = self.profile.plans.clone();
        Reader::new(self.files(), plans, self.variables.clone().with("game", self.name()))
    }

    pub(super) fn boot(&self) -> Result<Content> {
        self.require_sound()?;
        // An archive that cannot be read is the cause of whatever is then missing.
        if let Some(error) = self.stack.unusable().next() {
            return Err(error.clone().into());
        }
        Content::boot(self.reader())
    }
}

impl Family for Project {
    fn stack(&self) -> &Stack {
        &self.stack
    }

    fn as_project(&self) -> Option<&Project> {
        Some(self)
    }

    fn set_situation(&mut self, situation: Situation) -> Result<()> {
        self.variables = Family::variables(self, &situation)?;
        Ok(())
    }

    fn variables(&self, situation: &Situation) -> Result<Variables> {
        let declared = &self.profile.variables;
        situation.require_known(declared)?;
        let (variables, own) = (declared.under(&situation.over(declared)?), self.own_language());
        let language = variables.get("language").map_or_else(|| own.clone(), str::to_lowercase);
        let variables = variables.with("translated", if language == own { "no" } else { "yes" });
        Ok(variables
            .with("language", language)
            .with("own-language", own)
            .with("level", situation.get("level").unwrap_or_default()))
    }

    fn describe(&self) -> String {
        let what = self.variables.get("level").map_or_else(
            || "starting".into(),
            |scenes| format!("entering {}", scenes.replace(',', ", then ")),
        );
        format!("{what}, in {}", self.variables.get("language").unwrap_or_default())
    }

    fn mount_findings(&self) -> Vec<Finding> {
        self.stack.unusable().map(malformed).collect()
    }

    fn why(&self, profile: &Choice, name: &str, _: Option<ReadMode>) -> Why {
        let mounted = self.stack.resolve(name, ReadMode::Open).candidates;
        let mut copies: Vec<_> = mounted
            .iter()
            .map(|copy| Considered::new(copy.holder.source().clone(), copy.reason))
            .collect();
        let reason = if copies.is_empty() { Reason::Used } else { Reason::Overridden };
        copies.extend(
            self.files()
                .outputs
                .get(&name.to_lowercase())
                .map(|compiled| Considered::new(compiled.origin.clone(), reason)),
        );
        if Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("po"))
        {
            for later in copies.iter_mut().skip(1) {
                later.reason = "supplies the messages that the earlier copies lack".into();
            }
        }
        let basis =
            "loose files come first, then MOD*.MIX, then the game's own archives or its source";
        let mut why = Why::plain(name, profile, self.describe(), basis, copies);
        why.notes.extend(self.require_sound().err().map(|_| {
            "the source has errors, so it supplies nothing; `callsheet check` shows them".into()
        }));
        Why { findings: self.mount_findings(), ..why }
    }

    fn check(&self, _: &dyn Progress) -> (String, Vec<Finding>) {
        self.check_all()
    }

    fn load(&self, progress: &dyn Progress) -> Result<Loaded> {
        let content = self.boot()?;
        let scenes = match self.variables.get("level") {
            Some(names) => names
                .split(',')
                .map(|name| {
                    super::play::number(&content.game, Kind::Scene, name.trim(), 0)
                        .map_err(Error::Play)
                })
                .collect::<Result<_>>()?,
            None => vec![content.game.start.scene],
        };
        let findings = scenes
            .into_iter()
            .filter_map(|scene| content.enter(scene).err())
            .map(|error| malformed(&error))
            .collect();
        Ok(Loaded { findings, trace: content.reader().loader.trace(progress), ..Loaded::default() })
    }

    fn find(&self, query: &str) -> Result<Vec<Mention>> {
        self.mentions(query)
    }
}

/// The project that a file or folder is a part of, if it lies among one's scenes, maps or text.
pub fn around(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    let is_part = |folder: &&Path| {
        folder.file_name().is_some_and(|name| {
            [SOURCE_FOLDER, MAP_FOLDER, TEXT_FOLDER, MANIFEST]
                .iter()
                .any(|own| name.eq_ignore_ascii_case(own))
        })
    };
    let mut roots = path.ancestors().filter(is_part).filter_map(Path::parent);
    roots.find(|root| Folder::root(root).find_file(MANIFEST).is_some()).map(Path::to_owned)
}
