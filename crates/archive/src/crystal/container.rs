use std::path::Path;

use callsheet_formats::crystal::bigfile::Index;
use callsheet_formats::westwood::mix::NameHash;

use super::DrmArchive;
use super::parts::is_split;
use crate::mix::MixArchive;
use crate::{Blob, NameList, Source};

/// Which of the two containers a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Container {
    /// A bigfile, or the first part of one.
    Bigfile,
    /// A DRM of any kind.
    Drm,
}

impl Container {
    /// Tells a file by its bytes, or by its name if it is too damaged for that.
    pub fn of(source: &Source, bytes: &Blob) -> Option<Self> {
        let claim = if Index::is_one(bytes, is_split(bytes)) {
            Self::Bigfile
        } else if DrmArchive::is_one(bytes) {
            Self::Drm
        } else {
            Self::by_name(source.name().as_ref())?
        };
        // None of these formats has a signature, so a MIX archive that is sound has the last word.
        let mix = MixArchive::open(
            source.clone(),
            bytes.clone(),
            Some(NameHash::Crc),
            &NameList::default(),
        );
        (!mix.is_ok_and(|mix| mix.is_exact())).then_some(claim)
    }

    /// What a file with this name should be.
    pub fn by_name(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        match name.rsplit_once('.')? {
            (stem, "000" | "dat") if stem.starts_with("bigfile") => Some(Self::Bigfile),
            (_, "drm") => Some(Self::Drm),
            _ => None,
        }
    }
}
