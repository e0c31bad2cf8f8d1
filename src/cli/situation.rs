//! The options of the commands that load a game.

use std::path::{Path, PathBuf};

use anyhow::Result;
use callsheet::games::{hcge, project};
use callsheet::{Game, Options, Situation};

use super::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Situation")]
pub(super) struct GameArgs {
    /// A mod's folder, read as if it were copied over the game's
    #[arg(long = "mod", value_name = "DIR")]
    mod_folder: Option<PathBuf>,
    /// The base game is absent: do not miss what it would supply
    #[arg(long)]
    mod_only: bool,
    /// The player's side: a name from the rules, or a number from 1
    #[arg(long)]
    side: Option<String>,
    /// The theater, such as SNOW
    #[arg(long)]
    theater: Option<String>,
    /// The expansion that is enabled: 1 for Firestorm, 0 for none
    #[arg(long, value_name = "NUMBER")]
    expansion: Option<String>,
    /// A campaign mission, not a skirmish
    #[arg(long)]
    campaign: bool,
    /// The level to load, such as `HT_File_Map_lu_pyra`; or HCGE's zones or a project's scenes, with commas between
    #[arg(long)]
    level: Option<String>,
    /// Who is played: sphinx, tut or mummy
    #[arg(long)]
    player: Option<String>,
    /// pc, ps2, gc or xbox
    #[arg(long)]
    platform: Option<String>,
    /// english, french, german, italian, spanish, japanese or korean; for Tomb Raider also portuguese, polish or uk-english; for a project, a catalog's name such as fr
    #[arg(long)]
    language: Option<String>,
    /// Any other setting of the profile, such as speech-side=Nod or audio=no
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl GameArgs {
    pub(super) fn open(&self, context: &Context, folder: &Path) -> Result<Game> {
        let around = project::around(folder).or_else(|| hcge::game_around(folder));
        let folder = around.as_deref().unwrap_or(folder);
        let named = [
            ("side", self.side.as_deref()),
            ("theater", self.theater.as_deref()),
            ("expansion", self.expansion.as_deref()),
            ("level", self.level.as_deref()),
            ("player", self.player.as_deref()),
            ("platform", self.platform.as_deref()),
            ("language", self.language.as_deref()),
            ("campaign", self.campaign.then_some("yes")),
        ];
        let named = named.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let settings =
            self.set.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(named);
        let mod_folder =
            self.mod_folder.as_ref().map(|path| context.locate_beside(folder, path)).transpose()?;
        let options = Options {
            profile: context.profile()?,
            mod_folder,
            mod_only: self.mod_only,
            situation: settings
                .fold(Situation::default(), |situation, (name, value)| situation.with(name, value)),
            names: context.known_names(&[folder])?,
            labels: context.labels().map(PathBuf::from),
        };
        Ok(Game::open(folder, options)?)
    }
}
