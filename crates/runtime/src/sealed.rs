//! The envelope of every file that a game stores: `callsheet-KIND VERSION CRC-32 ` and then its body.

/// One kind of file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seal {
    /// What messages call it.
    pub kind: &'static str,
    /// The version that is written.
    pub version: u32,
}

/// A stored file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unusable {
    /// It is some other file.
    #[error("it is not a Callsheet {0}")]
    Foreign(&'static str),
    /// A later Callsheet wrote it.
    #[error("it has version {found}, and this Callsheet reads version {known}")]
    Version {
        /// The file's.
        found: u32,
        /// Ours.
        known: u32,
    },
    /// It was cut short or changed.
    #[error("it is damaged: {0}")]
    Damaged(String),
    /// It is whole, but the game lacks something that it needs.
    #[error("it does not fit this game: {0}")]
    Misfit(String),
}

impl Unusable {
    /// Damage, with a decoder's word for it.
    pub fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// A number that changes when the bytes do.
pub fn fingerprint(bytes: &[u8]) -> u32 {
    crc32fast::hash(bytes)
}

impl Seal {
    fn name(self) -> String {
        format!("callsheet-{} ", self.kind)
    }

    /// A whole file.
    pub fn close(self, body: &[u8]) -> Vec<u8> {
        [format!("{}{} {:08x} ", self.name(), self.version, fingerprint(body)).as_bytes(), body]
            .concat()
    }

    /// A file's body.
    pub fn open(self, file: &[u8]) -> Result<&[u8], Unusable> {
        let rest = file.strip_prefix(self.name().as_bytes()).ok_or(Unusable::Foreign(self.kind))?;
        let mut fields = rest.splitn(3, |&byte| byte == b' ');
        let mut number = |radix| {
            let text = fields.next().and_then(|field| str::from_utf8(field).ok());
            text.and_then(|text| u32::from_str_radix(text, radix).ok())
                .ok_or_else(|| Unusable::damaged("its header cannot be read"))
        };
        let found = number(10)?;
        if found != self.version {
            return Err(Unusable::Version { found, known: self.version });
        }
        let stated = number(16)?;
        fields.next().filter(|body| fingerprint(body) == stated).ok_or_else(|| {
            Unusable::damaged("its checksum does not match, so it was cut short or changed")
        })
    }
}
