//! Seeded inputs with random contents.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use callsheet_archive::Blob;
use callsheet_archive::mix::{Draft, NameHash, Style};
use fastrand::Rng;

/// Names of which no two share an id under either hash.
fn names(random: &mut Rng, count: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    let name = || {
        let stem: String = (0..random.usize(6..=8)).map(|_| random.lowercase()).collect();
        format!("{stem}.{}", ["vxl", "hva", "pcx", "map"][random.usize(..4)])
    };
    let is_new = |name: &String| {
        (0..).zip(NameHash::ALL).all(|(kind, hash)| seen.insert((kind, hash.id(name))))
    };
    std::iter::repeat_with(name).filter(is_new).take(count).collect()
}

fn contents(random: &mut Rng, sizes: Range<usize>) -> Vec<u8> {
    let mut bytes = vec![0; random.usize(sizes)];
    random.fill(&mut bytes);
    bytes
}

/// Makes the folder `files`, and gives the names.
pub(crate) fn files(
    scratch: &Path,
    random: &mut Rng,
    count: usize,
    sizes: Range<usize>,
) -> Result<Vec<String>> {
    fs::create_dir(scratch.join("files"))?;
    let names = names(random, count);
    for name in &names {
        fs::write(scratch.join("files").join(name), contents(random, sizes.clone()))?;
    }
    Ok(names)
}

/// An OpenTS mod of 100 archives.
pub(crate) struct Layers {
    /// Each of these is filled in with the numbers 00 to 99, or two with 00 to 49.
    pub(crate) families: &'static [&'static str],
    pub(crate) hash: NameHash,
    pub(crate) members: usize,
    pub(crate) sizes: Range<usize>,
}

impl Layers {
    /// Makes the folder, and gives every member's name.
    pub(crate) fn make(&self, folder: &Path, random: &mut Rng) -> Result<Vec<String>> {
        fs::create_dir(folder)?;
        fs::write(folder.join("OPENTS.INI"), "")?;
        let names = names(random, 100 * self.members);
        for (number, members) in names.chunks(self.members).enumerate() {
            let mut draft = Draft::new("layer".into(), Style::with_hash(self.hash));
            for name in members {
                draft.insert(name, Blob::from(contents(random, self.sizes.clone())))?;
            }
            let (family, number) =
                (self.families[number % self.families.len()], number / self.families.len());
            fs::write(folder.join(format!("{family}{number:02}.MIX")), draft.to_bytes()?)?;
        }
        Ok(names)
    }
}

/// Adds rules and art of about `size` bytes in all.
pub(crate) fn ini_files(folder: &Path, random: &mut Rng, size: usize) -> Result<()> {
    let (mut list, mut rules, mut art) =
        (String::from("[BuildingTypes]\n"), String::new(), String::new());
    for number in 0.. {
        if list.len() + rules.len() + art.len() >= size {
            break;
        }
        writeln!(list, "{number}=GA{number:05}")?;
        writeln!(rules, "\n[GA{number:05}]\nName=Building {number}")?;
        writeln!(
            art,
            "\n[GA{number:05}]\nNewTheater=yes\nCameo=ICON{number}\nBuildup=GA{number:05}MK"
        )?;
        for key in 0..24 {
            let text = if key % 4 == 0 { &mut art } else { &mut rules };
            writeln!(text, "Setting{key}={} ; what it does", random.u32(..5000))?;
        }
    }
    fs::write(folder.join("RULES.INI"), list + &rules)?;
    Ok(fs::write(folder.join("ART.INI"), art)?)
}
