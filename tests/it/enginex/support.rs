//! A whole small game. Its EDBs are written here, without the code under test.

use std::collections::BTreeMap;

use crate::support::{Folder, items, text};

pub(crate) const NONE: u32 = u32::MAX;
pub(crate) const LEVEL: u32 = 0x0100_0400;
pub(crate) const IO: u32 = 0x0100_0401;
pub(crate) const CS: u32 = 0x0100_0402;
pub(crate) const VASE: u32 = 0x0200_0001;
pub(crate) const MAIN: u32 = 0x0400_0D27;
pub(crate) const LEGAL: u32 = 0x0400_0D28;

/// The files that the game's code asks for.
const FILES: &str = "F01_Bootup 2FA O01_PickUps 2A5 O01_PickUps_French 303 O01_PickUps_Italian 304 O01_PickUps_German 305 \
    O01_PickUps_Spanish 306 O01_PickUps_Korean 30A Text 0E7 ContextActions 142 InventoryItems 118 LoadScreensGC 270 \
    LoadScreensXB 2F4 LoadScreensPS2 26F LevelData 273 ShopPrices 26A CharacterSounds 2CE Hud 133 BOS_Obj 11C MonsterTweaks 13A \
    SurfaceTypes 1C4 Icons1 0CD F00_FrontEnd 2C0 F00_FrontEnd_German 2FB F00_FrontEnd_French 2FC F00_FrontEnd_Italian 2FD \
    F00_FrontEnd_Spanish 2FE F00_FrontEnd_Korean 309 Fonts1 0F2 PickUps 096 IN02_tru 027 IN03_blu 029 IN04_sap 02B IN05_Pin 02E \
    IN06_cra 02F IN18_ony 2F7 FX_MummyGeneral 13F FX_General 11E FX_Generic 12F FX_Sword 131 FX_Shield 132 FX_Blowpipe 12E \
    FX_Water 11D FX_Beetle 1B8 Sphinx 002 Tut 1C3 Mummy 02C Map_lu_pyra 24B Map_hl_ws1 294 Map_mu_eye 2D9 Level 400 IO 401 CS 402";

/// One field of an object.
#[derive(Clone, Copy)]
pub(crate) enum Field {
    Word(u32),
    Halves(u16, u16),
    /// Two bytes, then a 16-bit number.
    Start(u8, u8, u16),
}

use Field::{Halves, Start, Word};

#[derive(Clone, Default)]
pub(crate) struct Edb {
    pub(crate) id: u32,
    pub(crate) big_endian: bool,
    /// Each is 32 bytes.
    pub(crate) sections: Vec<u32>,
    pub(crate) objects: Vec<(u32, Vec<Field>)>,
}

pub(crate) fn words(values: &[u32]) -> Vec<Field> {
    values.iter().copied().map(Word).collect()
}

pub(crate) fn event(frame: u16, id: u32, parameters: &[u32]) -> Vec<Field> {
    let count = u8::try_from(parameters.len()).unwrap();
    [
        vec![Start(13, 16 + 4 * count, frame), Start(count, 0xAB, 0), Word(0), Word(id)],
        words(parameters),
    ]
    .concat()
}

pub(crate) fn button(next: u32) -> Vec<Field> {
    event(0, 0x1600_0077, &[1, NONE, NONE, NONE, NONE, NONE, NONE, next, 0x4A00_0033])
}

pub(crate) fn jump() -> Vec<Field> {
    event(4, 0x1600_0076, &[])
}

pub(crate) fn shows(file: u32, object: u32) -> Vec<Field> {
    [vec![Start(6, 24, 0)], words(&[0, 0, NONE, file, object])].concat()
}

fn size(count: usize) -> u32 {
    u32::try_from(4 * count).unwrap()
}

impl Edb {
    pub(crate) fn new(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    pub(crate) fn object(mut self, id: u32, fields: Vec<Field>) -> Self {
        self.objects.retain(|(own, _)| *own != id);
        self.objects.push((id, fields));
        self
    }

    pub(crate) fn script(self, id: u32, commands: &[Vec<Field>]) -> Self {
        let header = words(&[&[0x300, 6, 0, 30_f32.to_bits()][..], &[0; 12]].concat());
        self.object(id, [header, commands.concat(), vec![Start(2, 0, 6)]].concat())
    }

    /// Each trigger has one value, one link with its extra field, and a visual in a file.
    pub(crate) fn map(self, submaps: usize, visuals: &[(u32, u32)]) -> Self {
        let mut fields = words(&vec![0; 25 + 26 * submaps]);
        (fields[22], fields[24]) = (Word(size(fields.len() - 22)), Word(size(submaps) / 4));
        fields.extend(words(&[size(visuals.len()) / 4, 12, 0, 0]));
        fields.extend(
            (0..visuals.len()).flat_map(|at| words(&[size(2 * (visuals.len() - at) + 14 * at), 0])),
        );
        for &(file, object) in visuals {
            let mask = 1 << 2 | 1 << 8 | 1 << 16 | 1 << 19 | 1 << 22;
            fields.push(Halves(3, 0));
            fields.extend(words(&[
                0,
                mask,
                1.5_f32.to_bits(),
                0,
                0,
                0,
                0,
                0,
                77,
                5,
                6,
                object,
                file,
            ]));
        }
        self.object(0x0500_0001, fields)
    }

    pub(crate) fn sheet(self, id: u32, rows: &[Vec<u32>]) -> Self {
        self.object(id, words(&[&[1, 4, size(rows.len()) / 4][..], &rows.concat()].concat()))
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        // Each list's place in the header, the top byte of its hashcodes, and an entry's words.
        let lists = [
            (0x5C, 0x00, 4),
            (0x64, 0x02, 8),
            (0x7C, 0x04, 4),
            (0x84, 0x05, 4),
            (0xAC, 0x14, 5),
            (0xB4, 0x07, 4),
            (0xBC, 0x06, 7),
        ];
        let of = |top: u32| self.objects.iter().filter(move |(id, _)| id >> 24 == top);
        let directory: usize = 51
            + 5 * (1 + self.sections.len())
            + lists.iter().map(|&(_, top, each)| of(top).count() * each).sum::<usize>();
        let base = (directory + self.objects.iter().map(|(_, fields)| fields.len()).sum::<usize>())
            .next_multiple_of(8);
        let end = size(base + 8 * self.sections.len());

        let mut file = words(
            &[&[0x4745_4F4D, self.id, 182, 0x2000_0000, 0, end, size(base)][..], &[0; 44]].concat(),
        );
        let list = |file: &mut Vec<Field>, at: usize, count: usize| {
            (file[at / 4], file[at / 4 + 1]) =
                (Halves(count.try_into().unwrap(), 0), Word(size(file.len() - at / 4 - 1)));
        };
        list(&mut file, 0x54, 1 + self.sections.len());
        file.extend(words(&[0x0800_0000, size(directory), size(base), size(base), 0]));
        for (&id, start) in self.sections.iter().zip((size(base)..).step_by(32)) {
            file.extend(words(&[id, start, start + 32, start + 32, 0]));
        }
        let mut bodies: Vec<Field> = Vec::new();
        for (at, top, each) in lists {
            list(&mut file, at, of(top).count());
            for (id, fields) in of(top) {
                let kind = if *id == 0x1400_0002 { 1 } else { 2 };
                file.extend(words(
                    &[*id, 0, size(directory + bodies.len()), 0, kind, 0, 0, 0][..each],
                ));
                bodies.extend(fields);
            }
        }
        file.extend(bodies);
        file.resize(end as usize / 4, Word(0));

        let half =
            |half: u16| if self.big_endian { half.to_be_bytes() } else { half.to_le_bytes() };
        let encode = |field| match field {
            Word(word) if self.big_endian => word.to_be_bytes().to_vec(),
            Word(word) => word.to_le_bytes().to_vec(),
            Halves(first, second) => [half(first), half(second)].concat(),
            Start(first, second, number) => [[first, second], half(number)].concat(),
        };
        file.into_iter().flat_map(encode).chain(*b"debug block: SOMEONES-PC").collect()
    }
}

/// A row of LevelData, with text section 10, soundbank 2, and only its second combat music.
pub(crate) fn row(level: u32, flags: u32, io: u32, cs: u32) -> Vec<u32> {
    vec![level, 0x0801_000A, flags, io, cs, 0, 2, NONE, 0x1BE0_0002, NONE, NONE, NONE, NONE]
}

pub(crate) struct Game(pub(crate) BTreeMap<&'static str, Edb>);

impl Game {
    /// Everything that the game needs, and one level with its IO and cutscene files.
    pub(crate) fn whole() -> Self {
        let names: Vec<&str> = FILES.split_whitespace().collect();
        let file = |pair: &[&'static str]| {
            let (name, edb) =
                (pair[0], Edb::new(0x0100_0000 + u32::from_str_radix(pair[1], 16).unwrap()));
            let subfiles = |last: u32| (0x0800_0001..=0x0800_0000 + last).collect();
            let scripts =
                |edb, ids: &[u32]| ids.iter().fold(edb, |edb: Edb, &id| edb.script(id, &[]));
            let plain = |edb, ids: Vec<u32>| {
                ids.into_iter().fold(edb, |edb: Edb, id| edb.object(id, words(&[0])))
            };
            let edb = match name {
                "F01_Bootup" => edb.script(MAIN, &[button(LEGAL), jump()]).script(LEGAL, &[]),
                "Text" => Edb {
                    sections: vec![
                        0x0801_0001,
                        0x0801_000A,
                        0x0801_003C,
                        0x0801_003D,
                        0x0801_003E,
                        0x0801_003F,
                    ],
                    ..edb
                },
                "LevelData" => edb.sheet(0x1400_0011, &[row(LEVEL, 0x8002_0005, IO, CS)]),
                "LoadScreensGC" => edb.sheet(0x1400_0012, &[]),
                "LoadScreensPS2" => edb.sheet(0x1400_0013, &[]),
                "LoadScreensXB" => edb.sheet(0x1400_0016, &[]),
                "Hud" => Edb { sections: subfiles(3), ..edb },
                "Icons1" => plain(
                    Edb { sections: subfiles(3), ..edb },
                    vec![0x0600_011D, 0x0600_011F, 0x0600_0125],
                ),
                "Fonts1" => plain(
                    Edb { sections: subfiles(8), ..edb },
                    (0x0700_0019..=0x0700_0020).collect(),
                ),
                "Sphinx" | "Tut" | "Mummy" => Edb { sections: subfiles(32), ..edb },
                "BOS_Obj" => scripts(edb, &[0x0400_03C9, 0x0400_03C7]),
                "Level" => edb.map(1, &[(IO, VASE)]),
                "IO" => plain(edb, vec![VASE]),
                _ if name.starts_with("O01") => scripts(edb, &[0x0400_0B35]),
                _ if name.starts_with("F00") => scripts(edb, &[0x0400_0ADC, 0x0400_0D22]),
                _ => edb,
            };
            (name, edb)
        };
        Self(names.chunks(2).map(file).collect())
    }

    pub(crate) fn change(mut self, name: &'static str, change: impl FnOnce(Edb) -> Edb) -> Self {
        let edb = change(self.0.remove(name).unwrap_or_default());
        self.0.insert(name, edb);
        self
    }

    pub(crate) fn without(mut self, name: &str) -> Self {
        self.0.remove(name).unwrap();
        self
    }

    /// Installs it as on PC, with a header that names the level's files.
    pub(crate) fn install(&self) -> Folder {
        let header = "#define HT_File_Level 0x01000400\r\n#define HT_File_IO\t0x01000401\r\n#define HT_File_CS 0x01000402 // scenes\r\n";
        let folder = Folder::empty().file("Albert/hashcodes.h", header).file(
            "Sonix/SFX_Defines.h",
            "#define SFXLanguage_Two 2\n#define SB_Canals 2\n#define SB_Other 3",
        );
        let folder = self.0.iter().fold(folder, |folder, (name, edb)| {
            folder.file(&format!("_bin_PC/{name}.edb"), edb.bytes())
        });
        folder.ok("build _bin_PC --profile sphinx");
        folder
    }
}

/// What a load reads, without the labels' common starts: `Icons1`, `Icons1:File02`.
pub(crate) fn loads(game: &Folder, options: &str) -> Vec<String> {
    let answer = game.ok(format!("load --json {options}").trim()).json();
    let steps = items(&answer["steps"])
        .filter(|step| step["action"] == "load" && step["status"] != "skipped");
    let describe = |step: &serde_json::Value| {
        assert_ne!(step["status"], "missing", "{step}");
        let section =
            step["section"].as_str().map(|section| format!(":{section}")).unwrap_or_default();
        format!("{}{section}", text(&step["file"]))
            .replace("HT_File_", "")
            .replace("HT_SubFile_", "")
            .replace("HT_", "")
    };
    steps.map(describe).collect()
}
