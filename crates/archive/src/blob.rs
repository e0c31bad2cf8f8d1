use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use callsheet_findings::Place;
use callsheet_formats::Positioned;
use callsheet_formats::text::{self, Encoding, MAX_TEXT_SIZE};

use crate::{Error, ErrorKind, Result, Source};

/// A run of bytes in a file or in memory. It is cheap to clone and to share between threads.
///
/// Files are read by position and never mapped, so one that another program cuts short gives an
/// error instead of a crash.
#[derive(Debug, Clone)]
pub struct Blob {
    storage: Storage,
    start: u64,
    size: u64,
}

#[derive(Debug, Clone)]
enum Storage {
    File(Arc<(File, Source, Option<PathBuf>)>),
    Memory(Bytes),
}

impl Blob {
    /// Opens a whole file, which errors will call `source`.
    pub fn open(path: &Path, source: Source) -> Result<Self> {
        match File::open(path) {
            Ok(file) => Self::of_file(file, source, Some(path)),
            Err(cause) => Err(Error::new(Place::file(source), cause)),
        }
    }

    pub(crate) fn of_file(file: File, source: Source, path: Option<&Path>) -> Result<Self> {
        let metadata = file.metadata().map_err(|cause| Error::new(Place::file(&source), cause))?;
        if !metadata.is_file() {
            return Err(Error::new(Place::file(source), ErrorKind::NotAFile));
        }
        Ok(Self {
            storage: Storage::File(Arc::new((file, source, path.map(PathBuf::from)))),
            start: 0,
            size: metadata.len(),
        })
    }

    /// How many bytes it has.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The file on disk that holds it.
    pub fn path(&self) -> Option<&Path> {
        match &self.storage {
            Storage::File(file) => file.2.as_deref(),
            Storage::Memory(_) => None,
        }
    }

    /// Its first bytes, by which its format is told. Zeros stand in for any that it lacks.
    pub fn signature(&self) -> Result<[u8; 8]> {
        let mut start = [0; 8];
        self.read_at(0, &mut start[..in_memory(self.size.min(8))]).map(|()| start)
    }

    /// As much of a range as is inside it.
    pub fn slice(&self, range: Range<u64>) -> Self {
        let end = range.end.min(self.size);
        let start = range.start.min(end);
        Self { storage: self.storage.clone(), start: self.start + start, size: end - start }
    }

    /// Fills a buffer from an offset.
    pub fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size {
            return Err(self.error(offset, io::Error::from(io::ErrorKind::UnexpectedEof)));
        }
        match &self.storage {
            Storage::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[in_memory(self.start + offset)..][..buffer.len()]);
                Ok(())
            }
            Storage::File(file) => {
                read_exact_at(&file.0, buffer, self.start + offset).map_err(|cause| {
                    match cause.kind() {
                        io::ErrorKind::UnexpectedEof => self.error(offset, ErrorKind::Changed),
                        _ => self.error(offset, cause),
                    }
                })
            }
        }
    }

    /// Reads all of it into a buffer that can be used again, in place of what that held.
    pub fn read_into(&self, buffer: &mut Vec<u8>) -> Result<()> {
        buffer.resize(in_memory(self.size), 0);
        self.read_at(0, buffer)
    }

    /// All of it. Nothing is copied if it is in memory already.
    pub fn into_bytes(self) -> Result<Bytes> {
        match self.storage {
            Storage::Memory(bytes) if bytes.len() as u64 == self.size => Ok(bytes),
            _ => self.to_bytes(),
        }
    }

    /// The same, from a blob that is still needed.
    pub fn to_bytes(&self) -> Result<Bytes> {
        if let Storage::Memory(bytes) = &self.storage {
            return Ok(bytes.slice(in_memory(self.start)..in_memory(self.start + self.size)));
        }
        let mut buffer = vec![0; in_memory(self.size)];
        self.read_at(0, &mut buffer)?;
        Ok(buffer.into())
    }

    /// All of it as text, in a game's code page unless a byte-order mark says otherwise.
    pub fn to_text(&self, code_page: &'static Encoding) -> Result<String> {
        Ok(text::into_string(self.text_bytes()?.into(), code_page))
    }

    /// All of it, if it is within the limit for text.
    pub(crate) fn text_bytes(&self) -> Result<Bytes> {
        if self.size > MAX_TEXT_SIZE {
            return Err(self.error(0, ErrorKind::TextTooLarge(self.size)));
        }
        self.to_bytes()
    }

    /// Hands all of it to `take` in order, through one small buffer that can be used again.
    pub fn stream<E: From<Error>>(
        &self,
        buffer: &mut Vec<u8>,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        // Small enough to stay in the processor's cache between the read and its use.
        const CHUNK: usize = 256 << 10;
        for offset in (0..self.size).step_by(CHUNK) {
            let size = in_memory(self.size - offset).min(CHUNK);
            buffer.resize(size.max(buffer.len()), 0);
            self.read_at(offset, &mut buffer[..size])?;
            take(&buffer[..size])?;
        }
        Ok(())
    }

    /// Whether another has the same bytes.
    pub fn equals(&self, other: &Self) -> Result<bool> {
        let (mut is_same, mut offset, mut theirs) = (self.size == other.size, 0, Vec::new());
        if is_same {
            self.stream(&mut Vec::new(), |ours| {
                other.slice(offset..offset + ours.len() as u64).read_into(&mut theirs)?;
                offset += ours.len() as u64;
                is_same &= ours == theirs;
                Ok::<(), Error>(())
            })?;
        }
        Ok(is_same)
    }

    /// A reader with a position of its own.
    pub fn reader(self) -> BlobReader {
        BlobReader { blob: self, position: 0 }
    }

    fn error(&self, offset: u64, kind: impl Into<ErrorKind>) -> Error {
        let place = match &self.storage {
            Storage::File(file) => Place::file(&file.1).offset(self.start.saturating_add(offset)),
            Storage::Memory(_) => Place::file("bytes in memory").offset(offset),
        };
        Error::new(place, kind)
    }
}

impl Positioned for Blob {
    fn size(&self) -> u64 {
        self.size
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.read_at(offset, buffer).map_err(|error| io::Error::other(error.kind().to_string()))
    }
}

impl From<Bytes> for Blob {
    fn from(bytes: Bytes) -> Self {
        Self { start: 0, size: bytes.len() as u64, storage: Storage::Memory(bytes) }
    }
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes::from(bytes).into()
    }
}

/// A size as the address space counts it. One that does not fit could not be allocated either.
pub(crate) fn in_memory(size: u64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

#[cfg(unix)]
fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(windows)]
fn read_exact_at(file: &File, mut buffer: &mut [u8], mut offset: u64) -> io::Result<()> {
    while !buffer.is_empty() {
        let read = std::os::windows::fs::FileExt::seek_read(file, buffer, offset)?;
        if read == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        buffer = &mut buffer[read..];
        offset += read as u64;
    }
    Ok(())
}

/// A [`Blob`] as an open file. Its errors wrap an [`Error`].
#[derive(Debug, Clone)]
pub struct BlobReader {
    blob: Blob,
    position: u64,
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = in_memory(self.blob.size.saturating_sub(self.position)).min(buffer.len());
        if size > 0 {
            self.blob.read_at(self.position, &mut buffer[..size])?;
            self.position += size as u64;
        }
        Ok(size)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.blob.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
