use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use callsheet_findings::Place;
use callsheet_formats::text::{BadLine, MAX_TEXT_SIZE};
use callsheet_formats::westwood::mix::database::GlobalError;
use callsheet_formats::westwood::mix::{IndexError, LimitError, NameHash};
use callsheet_formats::{Id, Malformed};

use crate::{MAX_DEPTH, Source};

/// A result whose error names its place.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where.
#[derive(Debug, Clone)]
pub struct Error {
    place: Box<Place>,
    kind: Arc<ErrorKind>,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// There is no such file, or no such member.
    #[error("not found")]
    NotFound,
    /// A folder, device or pipe was given where a file is needed.
    #[error("not a regular file")]
    NotAFile,
    /// The target exists and may not be overwritten.
    #[error("it already exists")]
    Exists,
    /// Another program changed the file in the meantime.
    #[error("the file was cut short or changed while it was being read")]
    Changed,
    /// Archives are nested deeper than [`MAX_DEPTH`].
    #[error("archives nest more than {MAX_DEPTH} deep")]
    TooDeep,
    /// A text file is larger than [`MAX_TEXT_SIZE`].
    #[error("it has {0} bytes, and a text file may have at most {MAX_TEXT_SIZE} (64 MiB)")]
    TextTooLarge(u64),
    /// The header or index cannot be read.
    #[error(transparent)]
    Index(#[from] IndexError),
    /// A binary file is not as its format says.
    #[error(transparent)]
    Malformed(#[from] Malformed),
    /// A line of a text file is not as its format says.
    #[error(transparent)]
    BadLine(#[from] BadLine),
    /// A global name database cannot be read.
    #[error(transparent)]
    Database(#[from] GlobalError),
    /// The members would not fit in the format.
    #[error(transparent)]
    Limit(#[from] LimitError),
    /// A member's range is not inside its archive.
    #[error("the index gives it bytes {start} to {end}, outside the {size} that the archive has")]
    OutOfBounds {
        /// Where the member starts in the archive.
        start: i64,
        /// Where it ends.
        end: i64,
        /// The size of the archive.
        size: u64,
    },
    /// A member is in a part of a split set that is not there.
    #[error("it is in {0}, which is missing")]
    MissingPart(String),
    /// A member's range is in the file, but not in the part that holds members.
    #[error("it lies outside the archive's data")]
    OutsideData,
    /// The stated data size is impossible.
    #[error("the header promises {stated} bytes of data, and the file holds {actual}")]
    DataSize {
        /// What the header says.
        stated: i32,
        /// What follows the index, less any digest.
        actual: u64,
    },
    /// The data is not what the digest was made from.
    #[error("the digest does not match the data")]
    BadDigest,
    /// Nothing shows which hash made the archive's ids.
    #[error("nothing shows which name hash this archive uses")]
    UnknownHash,
    /// An edit would put ids of two hashes in one archive.
    #[error("it uses the {own} name hash, and ids of the {other} one would be lost in it")]
    MixedHashes {
        /// The archive's hash.
        own: NameHash,
        /// The hash of the ids.
        other: NameHash,
    },
    /// Neither the file's name nor its header suggests an archive.
    #[error(
        "it is not a MIX archive, by its header or by its name; a Filelist is changed with `pack` or `build`"
    )]
    NotAnArchive,
    /// The old header was asked for together with a digest or encryption.
    #[error("this game reads only the old header, which has neither a digest nor encryption")]
    OldHeader,
    /// The index repeats an id.
    #[error("the index holds this id more than once")]
    RepeatedId,
    /// Two members would get one id.
    #[error("{first} and {second} have the same id, {id}; rename one of them")]
    Collision {
        /// The name that has the id already.
        first: String,
        /// The name that would get it too.
        second: String,
        /// The id.
        id: Id,
    },
    /// Two EDBs say that they are the same file.
    #[error(
        "{first} and {second} both have the hashcode {id:#} inside them; move one of them out of the folder"
    )]
    SameHashcode {
        /// The first.
        first: String,
        /// The second.
        second: String,
        /// The hashcode.
        id: Id,
    },
    /// The format cannot do what was asked.
    #[error("{0}")]
    Unsupported(&'static str),
    /// A file that a game stores is damaged, or is of another version.
    #[error("{0}")]
    Unusable(String),
    /// A name cannot be used.
    #[error("{0}")]
    BadName(&'static str),
    /// Members would be moved into themselves.
    #[error("members cannot be moved into their own archive, into one of themselves, or over it")]
    IntoItself,
}

impl Error {
    /// An error at a place.
    pub fn new(place: Place, kind: impl Into<ErrorKind>) -> Self {
        Self { place: Box::new(place), kind: Arc::new(kind.into()) }
    }

    /// An error about a whole file on disk.
    pub fn at(path: &Path, kind: impl Into<ErrorKind>) -> Self {
        Self::new(Place::file(Source::from(path)), kind)
    }

    /// An error at an offset of a binary file.
    pub fn malformed(file: &Source, cause: Malformed) -> Self {
        Self::new(Place::file(file).offset(cause.offset), cause)
    }

    /// An error at a line of a text file.
    pub fn bad_line(file: &Source, cause: BadLine) -> Self {
        Self::new(Place::file(file).line(cause.line), cause)
    }

    /// Says which member was being read.
    pub fn in_member(mut self, member: impl fmt::Display) -> Self {
        self.place.member = Some(member.to_string());
        self
    }

    /// Where it went wrong.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.kind)
    }
}

impl std::error::Error for Error {}

impl serde::Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io(cause) => cause.kind(),
            ErrorKind::NotFound => io::ErrorKind::NotFound,
            ErrorKind::Changed => io::ErrorKind::UnexpectedEof,
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
