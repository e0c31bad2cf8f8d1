//! Random installations, on which the resolver must agree with a plain, slow restatement of
//! OpenTS's manual. Nothing here reads a profile or a byte of an archive.

use callsheet::mount::ReadMode;
use callsheet::{Game, Options, Situation};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Folder, Mix, id};

const FOLDERS: [&str; 4] = ["", "INI/", "MIX/", "Maps/"];
const FILES: [&str; 6] = ["a.shp", "b.shp", "c.vxl", "d.pal", "e.aud", "firestrm.ini"];
const ARCHIVES: &str = "PATCH PCACHE EXPAND00 EXPAND07 EXPAND99 EXPAND100 ECACHE00 ECACHE42 TIBSUN CACHE LOCAL \
    CONQUER MAPS01 MAPSX MAPS_ MULTI SOUNDS01 SOUNDS SCORES SCORES01 MOVIES01 MOVIES02 TEMPERAT TEM ISOTEMP SNOW SNO \
    ISOSNOW SIDEC00 SIDENC00 E01SC00 E02SNC00 SIDEC01 SIDEC02 SIDEC03 SIDENC01 SIDENC02 E01SC01 E05SC01 E01SC02 E01SNC01 \
    E03SNC02 SIDECD01 SIDECD02 E01SCD01 E01SCD02 SPEECH01 SPEECH02 E01VOX01 E01VOX02 E02VOX01";

/// A file, which is an archive if its name says so.
#[derive(Debug, Clone)]
struct File {
    name: String,
    /// In the order of the index.
    members: Vec<File>,
    digest: Option<bool>,
}

#[derive(Debug, Clone)]
struct Playing {
    side: Option<usize>,
    theater: Option<[&'static str; 4]>,
    expansion: bool,
    campaign: bool,
}

#[derive(Clone)]
struct Mounted<'a> {
    source: String,
    archive: &'a File,
    cached: bool,
}

#[derive(Clone)]
struct Engine<'a> {
    loose: &'a [(usize, File)],
    mounted: Vec<Mounted<'a>>,
}

/// The game's binary search.
fn search<'a>(index: &'a [File], name: &str) -> Option<&'a File> {
    let probe = index.get(index.len() / 2)?;
    match id(name).cmp(&id(&probe.name)) {
        std::cmp::Ordering::Equal => Some(probe),
        std::cmp::Ordering::Less => search(&index[..index.len() / 2], name),
        std::cmp::Ordering::Greater => search(&index[index.len() / 2 + 1..], name),
    }
}

impl<'a> Engine<'a> {
    fn on_disk(&self, name: &str) -> Option<(String, &'a File)> {
        let copies = self.loose.iter().filter(|(_, file)| file.name.eq_ignore_ascii_case(name));
        copies
            .min_by_key(|(folder, _)| *folder)
            .map(|(folder, file)| (format!("{}{}", FOLDERS[*folder], file.name), file))
    }

    fn in_archive(&self, name: &str) -> Option<(&Mounted<'a>, &'a File)> {
        self.mounted.iter().find_map(|mount| Some((mount, search(&mount.archive.members, name)?)))
    }

    fn source(&self, name: &str, mode: ReadMode) -> Option<String> {
        let archived = self.in_archive(name).map(|(mount, _)| mount);
        match mode {
            ReadMode::Open => self
                .on_disk(name)
                .map(|(path, _)| path)
                .or(archived.map(|mount| mount.source.clone())),
            ReadMode::Cached => {
                archived.filter(|mount| mount.cached).map(|mount| mount.source.clone())
            }
        }
    }

    fn mount(&mut self, stem: &str, cache: bool) -> bool {
        let name = format!("{stem}.mix").to_lowercase();
        let nested = self
            .in_archive(&name)
            .map(|(parent, file)| (format!("{}/{name}", parent.source), file));
        let Some((source, archive)) = self.on_disk(&name).or(nested) else { return false };
        self.mounted.push(Mounted {
            source,
            archive,
            cached: cache && archive.digest != Some(false),
        });
        true
    }

    fn mount_loose(&mut self, stem: &str) {
        if self.on_disk(&format!("{stem}.MIX")).is_some() {
            self.mount(stem, false);
        }
    }

    fn mount_every(&mut self, start: &str) {
        let mut names: Vec<String> =
            self.loose.iter().map(|(_, file)| file.name.to_lowercase()).collect();
        names.sort();
        names.dedup();
        for stem in names
            .iter()
            .filter(|name| name.starts_with(start))
            .filter_map(|name| name.strip_suffix(".mix"))
        {
            self.mount(stem, false);
        }
    }

    /// Says whether Firestorm is installed.
    fn start(&mut self) -> bool {
        self.mount_loose("PATCH");
        self.mount("PCACHE", true);
        for number in (0..100).rev() {
            self.mount_loose(&format!("EXPAND{number:02}"));
        }
        for number in (0..100).rev() {
            self.mount(&format!("ECACHE{number:02}"), true);
        }
        let installed = self.source("FIRESTRM.INI", ReadMode::Open).is_some();
        self.mount("TIBSUN", false);
        self.mount("CACHE", true);
        self.mount("LOCAL", false);
        self.mount("CONQUER", true);
        self.mount_every("maps");
        self.mount("MULTI", false);
        if installed {
            self.mount("SOUNDS01", true);
        }
        self.mount("SOUNDS", true);
        self.mount("SCORES", false);
        self.mount("SCORES01", false);
        self.mount_every("movies");
        installed
    }

    /// Says whether the required archive was there.
    fn side(&mut self, side: usize, playing: &Playing) -> bool {
        for number in (0..100).rev().filter(|_| playing.expansion) {
            self.mount(&format!("E{number:02}SC{side:02}"), true);
        }
        let is_there = self.mount(&format!("SIDEC{side:02}"), true);
        for number in (0..100).rev().filter(|_| playing.expansion) {
            self.mount(&format!("E{number:02}SNC{side:02}"), false);
        }
        self.mount(&format!("SIDENC{side:02}"), false);
        if playing.campaign
            && !(playing.expansion && self.mount(&format!("E01SCD{side:02}"), false))
        {
            self.mount(&format!("SIDECD{side:02}"), false);
        }
        is_there
    }

    fn speech(&mut self, side: usize, playing: &Playing) -> bool {
        if playing.expansion {
            self.mount(&format!("E01VOX{side:02}"), false);
        }
        self.mount(&format!("SPEECH{side:02}"), false)
    }

    /// Where the game would give up, Callsheet keeps the side's own archives to answer with.
    fn or_first_side(
        &mut self,
        side: usize,
        playing: &Playing,
        mount: fn(&mut Self, usize, &Playing) -> bool,
    ) {
        let mut first = self.clone();
        if !mount(self, side, playing) && mount(&mut first, 1, playing) {
            *self = first;
        }
    }

    fn play(&mut self, playing: &Playing) {
        if let Some([_, root, suffix, iso_root]) = playing.theater {
            self.mount(root, true);
            self.mount(suffix, true);
            self.mount(iso_root, false);
        }
        if let Some(side) = playing.side {
            self.or_first_side(side, playing, Self::side);
            self.or_first_side(side, playing, Self::speech);
        } else {
            self.side(0, playing);
        }
    }
}

impl File {
    /// A plain file holds the source that `why` should give for it.
    fn bytes(&self, path: &str, holder: &str) -> Vec<u8> {
        if FILES.contains(&self.name.to_lowercase().as_str()) {
            return holder.into();
        }
        let add = |mix: Mix, member: &File| {
            mix.with(
                &member.name,
                member.bytes(&format!("{path}/{}", member.name.to_lowercase()), path),
            )
        };
        let mut mix = self.members.iter().fold(Mix { digest: self.digest, ..Mix::default() }, add);
        mix.entries.sort_by_key(|entry| {
            self.members.iter().position(|member| id(&member.name) == entry[0])
        });
        mix.bytes()
    }
}

fn plain(name: &str) -> File {
    File { name: name.into(), members: Vec::new(), digest: None }
}

fn archive(depth: u32) -> BoxedStrategy<File> {
    let name = (select(ARCHIVES.split_whitespace().collect::<Vec<_>>()), any::<bool>());
    let name = name.prop_map(|(stem, small)| {
        if small { format!("{}.mix", stem.to_lowercase()) } else { format!("{stem}.Mix") }
    });
    let nested = if depth == 0 {
        Just(Vec::new()).boxed()
    } else {
        prop::collection::vec(archive(depth - 1), 0..3).boxed()
    };
    let members = (subsequence(&FILES[..], 0..3), nested).prop_map(|(files, mut members)| {
        members.extend(files.into_iter().map(plain));
        members.sort_by_key(|member| id(&member.name));
        members.dedup_by_key(|member| id(&member.name));
        members
    });
    let members = prop_oneof![4 => members.clone(), 1 => members.prop_shuffle()];
    let digest = select(vec![None, None, Some(true), Some(false)]);
    (name, members, digest)
        .prop_map(|(name, members, digest)| File { name, members, digest })
        .boxed()
}

fn playing() -> impl Strategy<Value = Playing> {
    let theaters = select(vec![
        ["TEMPERATE", "TEMPERAT", "TEM", "ISOTEMP"],
        ["SNOW", "SNOW", "SNO", "ISOSNOW"],
    ]);
    (
        prop::option::weighted(0.8, 1..4_usize),
        prop::option::weighted(0.8, theaters),
        any::<[bool; 2]>(),
    )
        .prop_map(|(side, theater, [expansion, campaign])| Playing {
            side,
            theater,
            expansion,
            campaign: campaign && side.is_some(),
        })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), cases: 200, failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_resolver_agrees_with_the_manual(
        mut loose in prop::collection::vec((0..4_usize, prop_oneof![20 => archive(2), 1 => select(&FILES[..]).prop_map(plain)]), 0..50),
        situations in prop::collection::vec(playing(), 4),
    ) {
        loose.sort_by_key(|(folder, file)| (*folder, file.name.to_lowercase()));
        loose.dedup_by_key(|(folder, file)| (*folder, file.name.to_lowercase()));
        let folder = loose.iter().fold(Folder::empty().file("OPENTS.INI", ""), |folder, (place, file)| {
            let path = format!("{}{}", FOLDERS[*place], file.name);
            folder.file(&path, file.bytes(&path, &path))
        });
        let mut game = Game::open(folder.root(), Options::default())?;

        for mut playing in situations {
            let settings = [
                ("side", playing.side.map(|side| side.to_string())),
                ("theater", playing.theater.map(|theater| theater[0].into())),
                ("expansion", playing.expansion.then(|| "1".into())),
                ("campaign", playing.campaign.then(|| "yes".into())),
            ];
            let given = settings.into_iter().filter_map(|(name, value)| Some((name, value?)));
            game.set_situation(given.fold(Situation::default(), |situation, (name, value)| situation.with(name, value)))?;
            let mut engine = Engine { loose: &loose, mounted: Vec::new() };
            playing.expansion &= engine.start();
            engine.play(&playing);

            let mounts: Vec<_> = game.mounts().mounts.into_iter().map(|mount| (mount.source.to_string(), mount.cached)).collect();
            prop_assert_eq!(mounts, engine.mounted.iter().map(|mount| (mount.source.clone(), mount.cached)).collect::<Vec<_>>());
            let questions = FILES.iter().flat_map(|name| [(name, ReadMode::Open), (name, ReadMode::Cached)]);
            for (name, mode) in questions.clone() {
                let source = game.stack().resolve(name, mode).winner().map(|holder| holder.source().to_string());
                prop_assert_eq!(source, engine.source(name, mode), "{} {:?}", name, mode);
            }
            // The file system looks names up in tables of its own.
            let files = game.file_system();
            for (name, mode) in questions {
                let read = if mode == ReadMode::Open { files.read(name).map(Vec::from) } else { files.cached(name).map(Vec::from) };
                prop_assert_eq!(read.ok(), engine.source(name, mode).map(String::into_bytes), "{} {:?}", name, mode);
            }
        }
    }
}
