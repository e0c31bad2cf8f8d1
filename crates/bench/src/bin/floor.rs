//! The floor of each job: the plainest program that moves the same bytes on one thread.
//! It checks nothing, and reads only the plain header.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sha1::{Digest, Sha1};

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["pack", folder, output] => pack(folder, output, None),
        ["pack-digest", folder, output] => pack(folder, output, Some(Sha1::new())),
        ["list", archive] => list(archive),
        ["extract", archive, folder] => extract(archive, folder, usize::MAX),
        ["extract-one", archive, folder] => extract(archive, folder, 1),
        ["verify", archive] => {
            let mut hasher = Sha1::new();
            copy(File::open(archive)?, &mut buffer(), Some(&mut hasher), io::sink())?;
            io::stdout().write_all(&hasher.finalize())
        }
        ["indexes", folder] => indexes(folder),
        ["whole", folder] => whole(folder),
        _ => Err(io::Error::other("unknown job")),
    }
}

fn buffer() -> Vec<u8> {
    vec![0; 256 << 10]
}

fn copy(
    mut from: impl Read,
    buffer: &mut [u8],
    mut hasher: Option<&mut Sha1>,
    mut to: impl Write,
) -> io::Result<()> {
    loop {
        let size = from.read(buffer)?;
        if size == 0 {
            return Ok(());
        }
        if let Some(hasher) = &mut hasher {
            hasher.update(&buffer[..size]);
        }
        to.write_all(&buffer[..size])?;
    }
}

fn pack(folder: &str, output: &str, mut hasher: Option<Sha1>) -> io::Result<()> {
    let (mut output, mut buffer) =
        (BufWriter::with_capacity(256 << 10, File::create(output)?), buffer());
    for entry in fs::read_dir(folder)? {
        copy(File::open(entry?.path())?, &mut buffer, hasher.as_mut(), &mut output)?;
    }
    hasher.map_or(Ok(()), |hasher| output.write_all(&hasher.finalize()))?;
    output.flush()
}

fn index(file: &mut File) -> io::Result<Vec<u8>> {
    let mut header = [0; 10];
    file.read_exact(&mut header)?;
    let mut index = vec![0; 12 * usize::from(u16::from_le_bytes([header[4], header[5]]))];
    file.read_exact(&mut index)?;
    Ok(index)
}

/// Each member's id, place in the file and size.
fn entries(index: &[u8]) -> impl Iterator<Item = (u32, u64, u64)> {
    index.as_chunks::<4>().0.chunks(3).map(|words| {
        let word = |at: usize| u32::from_le_bytes(words[at]);
        (word(0), 10 + index.len() as u64 + u64::from(word(1)), u64::from(word(2)))
    })
}

/// Prints the index and the last member, which is the name database.
fn list(archive: &str) -> io::Result<()> {
    let mut file = File::open(archive)?;
    let index = index(&mut file)?;
    io::stdout().write_all(&index)?;
    file.seek(SeekFrom::Start(entries(&index).map(|(_, start, _)| start).max().unwrap_or(0)))?;
    copy(file, &mut buffer(), None, io::stdout())
}

fn extract(archive: &str, folder: &str, count: usize) -> io::Result<()> {
    let (mut file, mut buffer) = (File::open(archive)?, buffer());
    fs::create_dir_all(folder)?;
    for (id, start, size) in entries(&index(&mut file)?).take(count) {
        file.seek(SeekFrom::Start(start))?;
        copy(
            (&file).take(size),
            &mut buffer,
            None,
            File::create(Path::new(folder).join(format!("{id:08X}")))?,
        )?;
    }
    Ok(())
}

/// Reads every archive's index, and every INI file whole.
fn indexes(folder: &str) -> io::Result<()> {
    let mut kept = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_archive = path.extension().is_some_and(|extension| extension == "MIX");
        kept.push(if is_archive { index(&mut File::open(path)?)? } else { fs::read(path)? });
    }
    writeln!(io::stdout(), "{}", kept.iter().map(Vec::len).sum::<usize>())
}

/// Reads every file to its end.
fn whole(folder: &str) -> io::Result<()> {
    let mut buffer = buffer();
    for entry in fs::read_dir(folder)?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
    {
        copy(File::open(entry.path())?, &mut buffer, None, io::sink())?;
    }
    Ok(())
}
