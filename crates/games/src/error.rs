use callsheet_archive::Source;

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question cannot be answered. What is wrong with a game is a finding, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read.
    #[error(transparent)]
    File(#[from] callsheet_archive::Error),
    /// Nothing in the folder shows which game it is.
    #[error("cannot tell which game is in {folder}; give a profile: {}", .choices.join(", "))]
    Undetected {
        /// The folder.
        folder: Source,
        /// The profiles that describe a whole game.
        choices: Vec<String>,
    },
    /// What is in the folder fits several games.
    #[error("cannot tell which game is in {folder}: {evidence} does not say; give a profile: {}", .choices.join(", "))]
    Ambiguous {
        /// The folder.
        folder: Source,
        /// The file that they all have.
        evidence: String,
        /// Their profiles.
        choices: Vec<String>,
    },
    /// The folder is only a part of a game.
    #[error("{folder} is one of the search folders of the game in {game}; ask about that folder")]
    InsideGame {
        /// The folder.
        folder: Source,
        /// The game's folder.
        game: Source,
    },
    /// The game's engine has no such thing, or it is not modelled.
    #[error("{0} is not available for this game")]
    NotForThisGame(&'static str),
    /// A built game was given where its project is needed.
    #[error("{0} needs the project's source, and this folder has no `scenes` folder")]
    NeedsSource(&'static str),
    /// A project's source has these errors.
    #[error("the source has {}", callsheet_findings::wording::count(.0.len(), "error"))]
    Source(Vec<callsheet_findings::Finding>),
    /// No C toolchain is installed. The source is in this folder.
    #[error(
        "the C source is in {0}, and nothing here can compile it; install clang and lld, or gcc and binutils"
    )]
    NoCompiler(Source),
    /// The C compiler or linker failed.
    #[error("{program} failed: {said}")]
    Compiler {
        /// Which.
        program: String,
        /// Its first lines.
        said: String,
    },
    /// A play cannot start or go on as it was asked to.
    #[error("{0}")]
    Play(String),
    /// Nothing shows how a file is laid out.
    #[error("nothing shows the format of {0}")]
    UnknownFormat(Source),
    /// A conversion that would give a file which is not what it seems.
    #[error("cannot write {file}: {cause}")]
    CannotConvert {
        /// The output.
        file: Source,
        /// Why not.
        cause: String,
    },
    /// No header names a label.
    #[error("{0} is no known label, listed file or 0x hashcode")]
    UnknownLabel(String),
    /// A file has no sheet, or several.
    #[error("{file} has {}{}", callsheet_findings::wording::count(.choices.len(), "sheet"), if .choices.is_empty() { String::new() } else { format!("; choose from {}", .choices.join(", ")) })]
    WhichSheet {
        /// The file.
        file: Source,
        /// Its sheets.
        choices: Vec<String>,
    },
    /// A table is read beyond its end, or there is no such table.
    #[error("{scope:?} table {table} {}", .index.map_or("does not exist".into(), |index| format!("has no index {index}")))]
    NoSuchValue {
        /// Whose table.
        scope: crate::hcge::Scope,
        /// Its number.
        table: usize,
        /// The index, if the table exists.
        index: Option<usize>,
    },
    /// A profile is malformed.
    #[error("profile {name}: {cause}")]
    BadProfile {
        /// Its name or path.
        name: String,
        /// What is wrong, and where.
        cause: String,
    },
    /// The profile describes a game's archives, but not how the game searches them.
    #[error("the profile {name} describes only the game's archives, not its search order; for a folder, use {}", .choices.join(" or "))]
    NoSearchOrder {
        /// The profile.
        name: String,
        /// The profiles that describe a whole game.
        choices: Vec<String>,
    },
    /// A name or value is not among those that there are.
    #[error("there is no {what} {value}; the choices are {}", .choices.join(", "))]
    Unknown {
        /// What kind of thing was asked for.
        what: String,
        /// What was given.
        value: String,
        /// What could have been given.
        choices: Vec<String>,
    },
}

impl Error {
    pub(crate) fn unknown(
        what: &str,
        value: &str,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let choices = choices.into_iter().map(Into::into).collect();
        Self::Unknown { what: what.to_owned(), value: value.to_owned(), choices }
    }
}
