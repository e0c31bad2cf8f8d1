use callsheet_findings::{Code, Finding, Fix, Place, Severity};

use crate::sphinx::Running;
use crate::sphinx::boot_chain::BootChain;

pub(super) static BOOT_CHAIN: Code = Code {
    name: "boot-chain",
    summary: "The boot scripts never reach the legal screen, so the game hangs on black.",
    explanation: "\
The game starts HT_Script_Bootup_MainScript, and waits for HT_Script_Bootup_LegalScreen before it
loads anything more. A HudScript_Button in the main script names the next script, and a
HudScript_Jump later on the timeline goes there. Other scripts may come between, if each leads on
in the same way.",
};

pub(super) fn check(game: &Running) -> Option<Finding> {
    describe(&BootChain::run(game)?)
}

pub(in crate::sphinx) fn describe(chain: &BootChain) -> Option<Finding> {
    let message = format!(
        "the boot never reaches the legal screen in {}: {}",
        chain.source,
        chain.stuck.as_ref()?
    );
    let fix = Fix::new(
        "give the main script a button whose next script is HT_Script_Bootup_LegalScreen, and a jump after it",
    );
    Some(
        Finding::new(&BOOT_CHAIN, Severity::Error, Place::file(&chain.source), message)
            .notes(&chain.events)
            .fix(fix),
    )
}
