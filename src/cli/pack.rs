use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use callsheet::Profile;
use callsheet::archive::Source;
use callsheet::archive::crystal::{self, Container};
use callsheet::archive::filelist::{self, ListOptions};
use callsheet::archive::mix::{PackOptions, pack};
use callsheet::findings::wording::{count, some_of};
use callsheet::formats::ByteOrder;
use callsheet::formats::enginex::filelist::Version;

use super::context::output_file;
use super::output::{CAUTION, STRONG, tell};
use super::progress::Bar;
use super::{Context, Status};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(super) struct Args {
    /// The folder; or for a Filelist, a .scr manifest
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The archive to write; a .bin, such as Filelist.bin, makes an EngineX Filelist, and bigfile.000 or bigfile.dat a bigfile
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
    #[command(flatten)]
    list: ListArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filelist options")]
struct ListArgs {
    /// The platform; gc is big-endian, for a bigfile too
    #[arg(long, value_parser = ["pc", "ps2", "gc", "xbox"])]
    platform: Option<String>,
    /// Write only the list, for files that stay loose
    #[arg(long)]
    loose: bool,
    /// Write version 4, as in the Sphinx demo
    #[arg(long)]
    demo_version: bool,
}

impl ListArgs {
    fn options(self, overwrite: bool) -> ListOptions {
        let platform =
            self.platform.map_or_else(|| "pc".into(), |platform| platform.replace("xbox", "xb"));
        ListOptions {
            platform,
            version: if self.demo_version { Version::Four } else { Version::Five },
            loose: self.loose,
            overwrite,
        }
    }
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let Self { folder, output, encrypt, digest, no_names, force, list } = self;
        let output = output_file(&output)?;
        let (input, profile) = (context.locate(&folder)?.path, context.profile()?);
        let named = Container::by_name(&output);
        ensure!(
            named != Some(Container::Drm),
            "a DRM is not packed; `callsheet add` changes its sections"
        );
        if profile.as_ref().map_or(named.is_some(), Profile::has_bigfiles) {
            ensure!(
                !(encrypt || digest || list.loose || list.demo_version),
                "a bigfile has no encryption, digest, loose form or demo version"
            );
            let order = if list.platform.as_deref() == Some("gc") {
                ByteOrder::Big
            } else {
                ByteOrder::Little
            };
            return pack_bigfile(
                context,
                &input,
                &output,
                crystal::PackOptions { order, overwrite: force },
            );
        }
        let is_named_as_list =
            output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"));
        if profile.as_ref().map_or(is_named_as_list, Profile::has_filelists) {
            ensure!(
                !(encrypt || digest || no_names),
                "a Filelist has no encryption, digest or name database"
            );
            let is_loose = list.loose;
            let written =
                filelist::pack(&input, &output, &list.options(force), &Bar::new("Packing"))?;
            context.answer(&written, |output, written| {
                output.line(format!(
                    "Packed {} into {}",
                    count(written.files, "file"),
                    written.archive
                ))
            })?;
            if is_loose {
                tell(
                    STRONG,
                    "hint",
                    "a loose list belongs in BuildData, in the folder that holds its files",
                );
            }
            return Ok(Status::Fine);
        }
        ensure!(
            list.platform.is_none() && !list.loose && !list.demo_version,
            "for a Filelist, name the output Filelist.bin"
        );
        let style = profile
            .or_else(|| Profile::around(&output))
            .and_then(|profile| Some(profile.mix?.style()));
        let options = PackOptions { style, encrypt, digest, no_names, overwrite: force };
        let packed = pack(&input, &output, &options, &Bar::new("Packing"))?;

        warn_of(&packed.skipped);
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

fn pack_bigfile(
    context: &Context,
    folder: &Path,
    output: &Path,
    options: crystal::PackOptions,
) -> Result<Status> {
    let packed = crystal::pack(folder, output, options, &Bar::new("Packing"))?;
    warn_of(&packed.skipped);
    context.answer(&packed, |output, packed| {
        let (files, parts) = (count(packed.files, "file"), count(packed.parts, "part"));
        output.line(format!("Packed {files} into {} ({parts})", packed.archive))
    })?;
    Ok(Status::Fine)
}

fn warn_of(skipped: &[Source]) {
    if !skipped.is_empty() {
        tell(
            CAUTION,
            "warning",
            format_args!("left out as hidden, partial or repeated: {}", some_of(skipped)),
        );
    }
}
