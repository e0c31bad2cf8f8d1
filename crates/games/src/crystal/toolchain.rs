//! Building a level's C with the compiler on the machine.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use callsheet_runtime::EXPORTS;

use crate::{Error, Result};

/// What a level is built as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// A DLL for the PC game's loader.
    #[default]
    Pe,
    /// A relocatable ELF with its symbols: for PowerPC, as on the Wii, or with gcc for x86.
    Elf,
    /// An object for this machine, to link into a program, as on the Mac.
    Object,
    /// Only the source.
    C,
}

/// A C toolchain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compiler {
    /// clang, with lld.
    Clang,
    /// gcc, with binutils.
    Gcc,
}

fn choose<T: Copy>(what: &str, word: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found
        .map(|(_, own)| *own)
        .ok_or_else(|| Error::unknown(what, word, choices.iter().map(|(name, _)| *name)))
}

impl FromStr for Form {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        choose(
            "form",
            word,
            &[("pe", Self::Pe), ("elf", Self::Elf), ("object", Self::Object), ("c", Self::C)],
        )
    }
}

impl FromStr for Compiler {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        choose("compiler", word, &[("clang", Self::Clang), ("gcc", Self::Gcc)])
    }
}

impl Form {
    pub(super) fn extension(self) -> &'static str {
        ["dll", "elf", "o", "c"][self as usize]
    }
}

impl Compiler {
    /// The command lines, in which `@` is the level's name.
    fn commands(self, form: Form) -> &'static [&'static str] {
        match (self, form) {
            (Self::Clang, Form::Pe) => &[
                "clang --target=i686-pc-windows-msvc -march=i686 -mno-stack-arg-probe -c @.c -o @.obj",
                "lld-link /dll /noentry /nodefaultlib /machine:x86 /safeseh:no /filealign:4096 /timestamp:0 /out:@.dll @.obj",
            ],
            // This ld gets calls between sections of an ELF wrong, so all code stays in one.
            (Self::Gcc, Form::Pe) => &[
                "gcc -m32 -march=i686 -fno-pic -fleading-underscore -fcf-protection=none -fno-asynchronous-unwind-tables -fno-ident \
                 -fno-reorder-functions -fno-reorder-blocks-and-partition -fno-merge-constants -c @.c -o @.obj",
                "ld -m i386pe --dll -e 0 -s --image-base 0x10000000 --file-alignment 4096 --section-alignment 4096 \
                 --enable-reloc-section --no-insert-timestamp -o @.dll @.obj @.def",
            ],
            (Self::Clang, Form::Elf) => {
                &["clang --target=powerpc-unknown-eabi -fno-inline -c @.c -o @.elf"]
            }
            (Self::Gcc, Form::Elf) => &["gcc -m32 -fno-pic -fno-inline -c @.c -o @.elf"],
            (Self::Clang, Form::Object) => &["clang -DCALLSHEET_STATIC -c @.c -o @.o"],
            (Self::Gcc, Form::Object) => &["gcc -DCALLSHEET_STATIC -c @.c -o @.o"],
            (_, Form::C) => &[],
        }
    }

    /// `None` if one of its programs is not installed. `name` is an identifier of C.
    pub(super) fn build(
        self,
        name: &str,
        source: &str,
        form: Form,
        optimizes: bool,
    ) -> Result<Option<Vec<u8>>> {
        const FREESTANDING: [&str; 4] = [
            "-ffreestanding",
            "-fno-stack-protector",
            "-fno-zero-initialized-in-bss",
            "-fno-strict-aliasing",
        ];
        let failed = |path: &Path, cause| callsheet_archive::Error::at(path, cause);
        let folder = tempfile::tempdir().map_err(|cause| failed(&std::env::temp_dir(), cause))?;
        let file = |extension| folder.path().join(name).with_extension(extension);
        let exports =
            format!("EXPORTS\n{}\n", EXPORTS.join("\n").replace("EventDebug", "EventDebug DATA"));
        for (path, text) in [(file("c"), source), (file("def"), &exports)] {
            std::fs::write(&path, text).map_err(|cause| failed(&path, cause))?;
        }
        for (step, line) in self.commands(form).iter().enumerate() {
            let mut words = line.split_whitespace().map(|word| word.replace('@', name));
            let program = words.next().unwrap_or_default();
            let options = FREESTANDING
                .into_iter()
                .chain([if optimizes { "-O2" } else { "-O0" }])
                .filter(|_| step == 0);
            match Command::new(&program)
                .args(options)
                .args(words)
                .current_dir(folder.path())
                .stdin(Stdio::null())
                .output()
            {
                Ok(output) if output.status.success() => {}
                Ok(output) => {
                    let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat())
                        .lines()
                        .take(5)
                        .collect::<Vec<_>>()
                        .join("; ");
                    return Err(Error::Compiler { program, said });
                }
                Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
                Err(cause) => return Err(failed(program.as_ref(), cause).into()),
            }
        }
        let output = file(form.extension());
        Ok(Some(std::fs::read(&output).map_err(|cause| failed(&output, cause))?))
    }
}
