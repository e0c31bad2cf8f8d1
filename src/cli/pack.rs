use std::path::PathBuf;

use anyhow::Result;
use callsheet::Profile;
use callsheet::archive::mix::{PackOptions, pack};
use callsheet::findings::wording::{count, some_of};

use super::context::output_file;
use super::output::{CAUTION, tell};
use super::progress::Bar;
use super::{Context, Status};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(super) struct Args {
    /// The folder; files in the folders below it are packed under their bare names
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The archive to write
    #[arg(short, long, value_name = "ARCHIVE")]
    output: PathBuf,
    /// Encrypt the index
    #[arg(long)]
    encrypt: bool,
    /// Add a SHA-1 digest of the data
    #[arg(long)]
    digest: bool,
    /// Leave out the name database
    #[arg(long)]
    no_names: bool,
    /// Overwrite the archive if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Self { folder, output, encrypt, digest, no_names, force } = self;
        let output = output_file(&output)?;
        let profile = context.profile()?.or_else(|| Profile::around(&output));
        let style = profile.map(|profile| profile.mix.style());
        let options = PackOptions { style, encrypt, digest, no_names, overwrite: force };
        let packed = pack(&context.locate(&folder)?.path, &output, &options, &Bar::new("Packing"))?;

        if !packed.skipped.is_empty() {
            tell(
                CAUTION,
                "warning",
                format_args!(
                    "left out as hidden, partial or repeated: {}",
                    some_of(&packed.skipped)
                ),
            );
        }
        context.answer(&packed, |output, packed| {
            let by_id =
                if packed.by_id > 0 { format!(", {} by id", packed.by_id) } else { String::new() };
            output.line(format!(
                "Packed {} into {} ({} name hash{by_id})",
                count(packed.files, "file"),
                packed.archive,
                packed.hash
            ))
        })?;
        Ok(Status::Fine)
    }
}
