//! The HudScripts from the main script to the legal screen, followed through the real timelines.

use callsheet_archive::{Error, Source};
use callsheet_formats::Id;
use callsheet_formats::enginex::edb::{Action, Script};
use callsheet_formats::enginex::hashcode;

use super::Running;
use super::files::Listed;

/// A button's parameters.
const NEXT_SCRIPT: usize = 7;
const BUTTON_TYPE: usize = 8;

pub(super) struct BootChain {
    pub(super) source: Source,
    /// What happens, in order.
    pub(super) events: Vec<String>,
    /// Why the legal screen is never reached, if it is not.
    pub(super) stuck: Option<String>,
}

impl BootChain {
    /// `None` if the boot file is not there to be read.
    pub(super) fn run(game: &Running) -> Option<Self> {
        let labels =
            ["HT_File_F01_Bootup", "HT_Script_Bootup_MainScript", "HT_Script_Bootup_LegalScreen"];
        let [file, main, legal] = labels.map(|label| game.hashcodes.id(label));
        let listed = Listed::find(&game.stack, file?)?;
        let (edb, mut current, mut seen) = (listed.edb().ok()?, main?, Vec::new());
        let mut chain = Self { source: listed.source(), events: Vec::new(), stuck: None };
        chain.stuck = loop {
            let name = game.hashcodes.name(current);
            let Some(object) = edb.find(current) else {
                break Some(format!("it has no script {name}"));
            };
            if seen.contains(&object.address) {
                break Some(format!("the scripts lead back to {name}"));
            }
            seen.push(object.address);
            chain.events.push(format!("starts {}", game.hashcodes.name(object.id)));
            if Some(object.id) == legal {
                break None;
            }
            let script = match edb.script(object) {
                Ok(script) => script,
                Err(cause) => {
                    break Some(format!(
                        "{name} cannot be read ({})",
                        Error::malformed(&chain.source, cause)
                    ));
                }
            };
            match chain.play(game, &script) {
                Ok(next) => current = next,
                Err(lack) => break Some(format!("{name} {lack}")),
            }
        };
        Some(chain)
    }

    /// A button sets the next script, and the jump goes there.
    fn play(&mut self, game: &Running, script: &Script) -> Result<Id, &'static str> {
        let [button, jump] = ["Button", "Jump"]
            .map(|event| game.hashcodes.id(&format!("HT_ScriptEvents_HudScript_{event}")));
        let mut commands: Vec<_> = script.commands.iter().collect();
        commands.sort_by_key(|command| command.frame);
        let mut next = None;
        for command in commands {
            let Action::Event { id, parameters } = &command.action else { continue };
            let parameter = |position: usize| hashcode(*parameters.get(position)?);
            if let Some(target) =
                parameter(NEXT_SCRIPT).filter(|_| Some(*id) == button && next.is_none())
            {
                let kind = parameter(BUTTON_TYPE)
                    .map_or_else(|| "a button".into(), |kind| game.hashcodes.name(kind));
                self.events.push(format!(
                    "frame {}: waits for {kind}, which leads to {}",
                    command.frame,
                    game.hashcodes.name(target)
                ));
                next = Some(target);
            } else if Some(*id) == jump {
                self.events.push(format!("frame {}: {}", command.frame, game.hashcodes.name(*id)));
                return next.ok_or("jumps with no button that sets a next script");
            }
        }
        Err("has no HudScript_Jump event")
    }
}
