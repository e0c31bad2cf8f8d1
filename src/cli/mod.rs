//! The command line. Each command parses its arguments, asks the library, and renders the answer.

mod build;
mod cat;
mod check;
mod context;
mod convert;
mod demo;
mod edit;
mod events;
mod explain;
mod extract;
mod failure;
mod find;
mod load;
mod ls;
mod mounts;
mod new;
mod output;
mod pack;
mod play;
mod profile;
mod progress;
mod show;
mod situation;
mod why;

use anyhow::Result;
use clap::{Parser, Subcommand};

use context::Context;
pub(crate) use failure::{is_closed_pipe, report_failure};

/// Loads a game the way its engine does, and says what will break and why.
#[derive(Parser)]
#[command(name = "callsheet", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    context: Context,
}

const AFTER_HELP: &str = "\
Start with `callsheet demo`, with `callsheet check` in a game's folder, or with `callsheet new quest`.
A path may lead into archives: MIX/TibSun.MIX/local.mix, bigfile.000/pc-w/pu10.drm.
Exit status: 0 fine, 1 the answer is bad, 2 the command could not run.";

// Deferred, so that a run builds only its own command's options.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Find everything that is wrong with a game, a mod or one file
    #[command(visible_alias = "t")]
    Check(check::Args),
    /// Show which copy of a file the game gets, which lose, and why
    Why(why::Args),
    /// Show the search order
    Mounts(mounts::Args),
    /// Show a boot or a level's load, step by step
    Load(load::Args),
    /// List who defines a name, a hashcode or a line of dialogue, and who uses it
    Find(find::Args),
    /// Decode a file
    Show(show::Args),
    /// Convert a table to another type or CSV, or an EDB's sheet to CSV
    Convert(convert::Args),
    /// Start a project from the sample game, or with --profile anniversary or legend, one of event scripts
    New(new::Args),
    /// Build a project into archives, event scripts into modules, or refresh a Sphinx mod's Filelist
    Build(build::Args),
    /// Play a project or a built game, in the terminal or from a file of inputs; or run a level's event script
    Play(Box<play::Args>),
    /// List an archive's members
    #[command(visible_alias = "l")]
    Ls(ls::Args),
    /// Write one member's bytes
    Cat(cat::Args),
    /// Unpack an archive, or some of its members
    #[command(visible_alias = "x")]
    Extract(extract::Args),
    /// Pack a folder into a new archive
    Pack(pack::Args),
    /// Add files to an archive, replacing members of the same name; or an event module to a level
    #[command(visible_alias = "a")]
    Add(edit::Add),
    /// Remove members from an archive
    Rm(edit::Remove),
    /// Move members from one archive to another
    Mv(edit::Move),
    /// Make an unsorted, damaged or protected archive sound
    Repair(edit::Repair),
    /// Explain a finding's code, or list the codes
    Explain(explain::Args),
    /// Print a built-in profile, or list them
    Profile(profile::Args),
    /// Find the mistakes in a small mod of our own; needs no game
    Demo(demo::Args),
}

/// How a command that could run came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Fine,
    Bad,
}

impl Status {
    fn bad_if(is_bad: bool) -> Self {
        if is_bad { Self::Bad } else { Self::Fine }
    }
}

impl Cli {
    pub(crate) fn run(self) -> Result<Status> {
        let context = &self.context;
        match self.command {
            Command::Check(args) => args.run(context),
            Command::Why(args) => args.run(context),
            Command::Mounts(args) => args.run(context),
            Command::Load(args) => args.run(context),
            Command::Find(args) => args.run(context),
            Command::Show(args) => args.run(context),
            Command::Convert(args) => args.run(context),
            Command::New(args) => args.run(context),
            Command::Build(args) => args.run(context),
            Command::Play(args) => args.run(context),
            Command::Ls(args) => args.run(context),
            Command::Cat(args) => args.run(context),
            Command::Extract(args) => args.run(context),
            Command::Pack(args) => args.run(context),
            Command::Add(args) => args.run(context),
            Command::Rm(args) => args.run(context),
            Command::Mv(args) => args.run(context),
            Command::Repair(args) => args.run(context),
            Command::Explain(args) => args.run(context),
            Command::Profile(args) => args.run(context),
            Command::Demo(args) => args.run(context),
        }
    }
}
