//! An x86 module behind the runtime's trait.

use std::sync::{Arc, Mutex, PoisonError};

use callsheet_runtime::layout::SHARED_VARIABLES;
use callsheet_runtime::{
    Definition, Engine, EventDebug, EventModule, Happening, Host, LevelId, Result, Root, Service,
    Stage, Unanswered, Unit, Variable,
};
use foldhash::HashMap;

use super::addresses::{GLOBAL_DATA, MODULES};
use super::machine::{IMAGE, Machine, Workspace};
use super::{Flaw, Headless, Image, Unreadable};
use crate::x86::{Cpu, Op};

/// A module for 32-bit x86, which is interpreted.
#[derive(Debug)]
pub struct Native {
    pub(super) image: Image,
    pub(super) services: HashMap<u32, Service>,
    version: i32,
    /// Where `EventMain` is.
    main: u32,
    debug: EventDebug,
    workspace: Mutex<Workspace>,
}

impl Native {
    /// A module in a game with these services, whose `GlobalData` has this version.
    pub fn new(
        image: Image,
        services: &[Service],
        version: i32,
    ) -> std::result::Result<Self, Unreadable> {
        let fatal = image
            .flaws()
            .iter()
            .find(|flaw| matches!(flaw, Flaw::Machine(_) | Flaw::NoExport("EventMain")));
        if let Some(flaw) = fatal {
            return Err(Unreadable(flaw.to_string()));
        }
        let [event_vars, unsaved] = image.variables();
        let unsaved_vars = unsaved
            .into_iter()
            .filter_map(|(name, offset)| Some((name, offset.checked_add(IMAGE.try_into().ok()?)?)))
            .collect();
        // Where two share a slot, the last is the one with a name.
        let (unnamed, named): (Vec<_>, Vec<_>) = services
            .iter()
            .filter(|own| !own.is_field())
            .partition(|own| own.name == Service::unknown(own.offset).name);
        Ok(Self {
            main: image.export("EventMain").unwrap_or_default(),
            image,
            services: unnamed
                .into_iter()
                .chain(named)
                .map(|own| (own.offset, own.clone()))
                .collect(),
            version,
            debug: EventDebug { event_vars, unsaved_vars },
            workspace: Mutex::default(),
        })
    }

    /// The version that a module compares `GlobalData`'s with on its first frame, if it does.
    pub fn demanded_version(image: &Image) -> Option<i32> {
        const MARK: u32 = 0x7E57_C0DE;
        let native = Self::new(image.clone(), &[], MARK.cast_signed()).ok()?;
        let game = Definition {
            variables: vec![Variable::UNNAMED; SHARED_VARIABLES as usize],
            ..Definition::default()
        };
        let mut engine =
            Engine::without_scenes(Arc::new(game), Arc::new(|_| Err("there are no scenes".into())));
        let (mut host, mut memory, mut demanded) = (Headless::default(), native.memory(), None);
        host.add_level(0, "", 0);
        let (arguments, mut steps) = (Self::context(0, &host), 0..10_000);
        let watch = |cpu: &Cpu, op: &Op, machine: &mut Machine| {
            let compared = cpu
                .compared(op, machine)
                .filter(|sides| sides.contains(&MARK) && sides[0] != sides[1]);
            demanded = compared.map(|[left, right]| left ^ right ^ MARK);
            demanded.or(steps.next().is_none().then_some(0))
        };
        native
            .with_machine(0, &mut memory, engine.stage_mut(), &mut host, |machine| {
                machine.run(native.main, &arguments, watch)
            })
            .ok()?;
        demanded.map(u32::cast_signed)
    }

    /// Whether it exports `CallTrigger`.
    pub fn has_triggers(&self) -> bool {
        self.image.export("CallTrigger").is_some()
    }

    fn context(level: LevelId, host: &dyn Host) -> [u32; 3] {
        [host.root(Root::GameTracker, level), host.root(Root::StreamUnit, level), GLOBAL_DATA]
    }

    fn with_machine(
        &self,
        level: LevelId,
        memory: &mut [i32],
        stage: &mut Stage,
        host: &mut dyn Host,
        run: impl FnOnce(&mut Machine) -> Result<u32>,
    ) -> Result<u32> {
        let base = memory
            .first()
            .filter(|_| 4 * memory.len() > IMAGE)
            .ok_or("the level's memory is damaged")?
            .cast_unsigned();
        let workspace = &mut *self.workspace.lock().unwrap_or_else(PoisonError::into_inner);
        run(&mut Machine {
            native: self,
            level,
            version: self.version,
            memory: bytemuck::cast_slice_mut(memory),
            base,
            workspace,
            stage,
            host,
        })
    }

    /// Calls a function of the module's, and tells which of its named variables that changed.
    fn call(
        &self,
        entry: Option<u32>,
        arguments: &[u32],
        level: LevelId,
        stage: &mut Stage,
        host: &mut dyn Host,
    ) -> Result<u32> {
        let Some(entry) = entry else { return Ok(0) };
        let values = |unit: &Unit| {
            self.debug
                .unsaved_vars
                .iter()
                .map(|(_, offset)| unit.word_at(*offset))
                .collect::<Vec<_>>()
        };
        let (before, mut memory) =
            (values(stage.unit(level)?), std::mem::take(&mut stage.unit_mut(level)?.memory));
        let result = self.with_machine(level, &mut memory, stage, host, |machine| {
            machine.run(entry, arguments, |_, _, _| None)
        });
        stage.unit_mut(level)?.memory = memory;
        for (index, (old, new)) in (0..).zip(before.into_iter().zip(values(stage.unit(level)?))) {
            if let Some(value) = new.filter(|_| old != new) {
                stage.tell(Happening::LevelVariable { level, index, value });
            }
        }
        result
    }

    /// What the loader does: adds to every pointer that the module lists.
    fn rebase(&self, memory: &mut [i32], from: u32, to: u32) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(memory);
        for &offset in &self.image.relocations {
            if let Some(word) =
                bytes.get_mut(IMAGE + offset as usize..).and_then(<[u8]>::first_chunk_mut)
            {
                *word = u32::from_le_bytes(*word).wrapping_add(to.wrapping_sub(from)).to_le_bytes();
            }
        }
        memory[0] = to.cast_signed();
    }
}

impl EventModule for Native {
    fn memory(&self) -> Vec<i32> {
        let mut memory = vec![0; (IMAGE + self.image.bytes.len()) / 4 + 1];
        bytemuck::cast_slice_mut(&mut memory)[IMAGE..][..self.image.bytes.len()]
            .copy_from_slice(&self.image.bytes);
        self.rebase(&mut memory, self.image.base, MODULES.start);
        memory
    }

    fn main(&self, level: LevelId, stage: &mut Stage, host: &mut dyn Host) -> Result<()> {
        self.call(Some(self.main), &Self::context(level, host), level, stage, host).map(drop)
    }

    fn debug(&self) -> EventDebug {
        self.debug.clone()
    }

    fn relocate(&self, level: LevelId, delta: i32, stage: &mut Stage) -> Result<()> {
        let memory = &mut stage.unit_mut(level)?.memory;
        let from = memory.first().ok_or("the level's memory is damaged")?.cast_unsigned();
        let fits =
            |to: &u32| MODULES.contains(to) && (MODULES.end - to) as usize > self.image.bytes.len();
        let to = from.checked_add_signed(delta).filter(fits);
        self.rebase(
            memory,
            from,
            to.ok_or_else(|| {
                format!("a module must stay between {:#x} and {:#x}", MODULES.start, MODULES.end)
            })?,
        );
        self.call(
            self.image.export("EventRelocate"),
            &[delta.cast_unsigned()],
            level,
            stage,
            &mut Unanswered,
        )
        .map(drop)
    }

    fn call_trigger(
        &self,
        level: LevelId,
        trigger: i32,
        stage: &mut Stage,
        host: &mut dyn Host,
    ) -> Result<()> {
        self.call(self.image.export("CallTrigger"), &[trigger.cast_unsigned()], level, stage, host)
            .map(drop)
    }

    fn is_trigger_active(
        &self,
        level: LevelId,
        trigger: i32,
        stage: &mut Stage,
        host: &mut dyn Host,
    ) -> Result<bool> {
        Ok(self.call(
            self.image.export("IsTriggerActive"),
            &[trigger.cast_unsigned()],
            level,
            stage,
            host,
        )? != 0)
    }
}
