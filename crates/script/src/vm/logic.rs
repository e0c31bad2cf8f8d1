//! Events, procedures and triggers: which blocks run in a frame.

use std::ops::Range;

use callsheet_runtime::{
    Call, EventDebug, EventModule, Flow, Happening, Host, Latch, LevelId, Result, Stage,
};
use serde::{Deserialize, Serialize};

use super::Bytecode;
use super::gate::Gate;
use super::interpreter::{Beside, damaged};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Logic {
    /// One of each for every block. The events' come first.
    pub(super) gates: Vec<Gate>,
    pub(super) blocks: Vec<Block>,
    pub(super) event_blocks: u32,
    pub(super) procedures: Vec<Procedure>,
    pub(super) debug: EventDebug,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Block {
    /// Where the rest of its condition starts in the code, and where its actions do.
    pub(super) test: Option<u32>,
    pub(super) actions: u32,
    /// That of its event or procedure.
    pub(super) name: String,
    pub(super) line: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Procedure {
    pub(super) blocks: Range<u32>,
    pub(super) parameters: Vec<u32>,
    pub(super) trigger: Option<i32>,
}

impl Logic {
    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    fn trigger(&self, trigger: i32) -> Option<u32> {
        (0..)
            .zip(&self.procedures)
            .find(|(_, own)| own.trigger == Some(trigger))
            .map(|(position, _)| position)
    }
}

impl Bytecode {
    /// Where the module's own variables are: a level's in its unit, and a scene's in the field.
    #[inline]
    pub(super) fn variables<'a>(&self, stage: &'a Stage) -> Result<&'a [i32]> {
        Ok(if self.scenes.is_empty() {
            &stage.unit(self.level)?.memory
        } else {
            &stage.field().memory
        })
    }

    pub(super) fn variable_mut<'a>(&self, index: u32, stage: &'a mut Stage) -> Result<&'a mut i32> {
        let memory = if self.scenes.is_empty() {
            &mut stage.unit_mut(self.level)?.memory
        } else {
            &mut stage.field_mut().memory
        };
        memory.get_mut(index as usize).ok_or_else(damaged)
    }

    pub(super) fn is_running(&self, procedure: u32, stage: &Stage) -> Result<bool> {
        Ok(stage.unit(self.level)?.running.contains(&procedure))
    }

    pub(super) fn launch(
        &self,
        procedure: u32,
        arguments: &[i32],
        stage: &mut Stage,
    ) -> Result<()> {
        if !self.is_running(procedure, stage)? {
            let own = self.logic.procedures.get(procedure as usize).ok_or_else(damaged)?;
            for (&index, &value) in own.parameters.iter().zip(arguments) {
                *self.variable_mut(index, stage)? = value;
            }
            stage.unit_mut(self.level)?.running.push(procedure);
        }
        Ok(())
    }

    /// Runs some blocks in order. In a procedure it stops at one that ends that, and says so.
    fn run_blocks(
        &self,
        blocks: Range<u32>,
        room: &mut Call,
        stage: &mut Stage,
        beside: &mut Beside,
    ) -> Result<bool> {
        let mut next = blocks.start;
        while next < blocks.end {
            let latched = &stage.unit(self.level)?.latched;
            let position = latched.partition_point(|latch| latch.block < next);
            let waiting =
                latched.get(position).map_or(blocks.end, |latch| latch.block.min(blocks.end));
            let (block, has_ended) = match self.first_open(next..waiting, stage)? {
                Some(block) => (block, self.fire(block, position, room, stage, beside)?),
                None if waiting < blocks.end => (waiting, self.resume(position, stage, beside)?),
                None => break,
            };
            if has_ended {
                return Ok(true);
            }
            next = block + 1;
        }
        Ok(false)
    }

    /// The first of some blocks whose gate is open. Gates that were shut are not tested again until a variable changes.
    #[inline]
    fn first_open(&self, blocks: Range<u32>, stage: &mut Stage) -> Result<Option<u32>> {
        let search = |from: u32| {
            let banks = [stage.variables(), self.variables(stage)?, stage.flag_words(), &[]];
            let gates =
                self.logic.gates.get(from as usize..blocks.end as usize).ok_or_else(damaged)?;
            let open = Gate::first_open(gates, &banks);
            open.is_none_or(|block| blocks.contains(&block)).then_some(open).ok_or_else(damaged)
        };
        // The block at which the search stopped, doubled, and 1 more if it found that open.
        if let Some(memo) = stage.memo(self.level, blocks.start) {
            let (stop, is_open) = (memo / 2, memo % 2 == 1);
            if stop >= blocks.end || is_open {
                let open = (stop < blocks.end).then_some(stop);
                debug_assert_eq!(Ok(open), search(blocks.start), "a change did not clear the memo");
                return Ok(open);
            }
        }
        let open = search(blocks.start)?;
        stage.memoize(self.level, blocks.start, open.map_or(2 * blocks.end, |block| 2 * block + 1));
        Ok(open)
    }

    /// Runs a block whose gate is open. `position` is where it would stand among those that wait.
    #[inline]
    fn fire(
        &self,
        block: u32,
        position: usize,
        room: &mut Call,
        stage: &mut Stage,
        beside: &mut Beside,
    ) -> Result<bool> {
        let own = self.logic.blocks.get(block as usize).ok_or_else(damaged)?;
        if let Some(test) = own.test
            && self.start(test, room, stage, beside)? == Flow::Done(0)
        {
            return Ok(false);
        }
        self.trace(block, None, stage);
        let flow = self.start(own.actions, room, stage, beside)?;
        if flow == Flow::Wait {
            let latch = Latch { block, timer: beside.timer.to_bits(), call: std::mem::take(room) };
            stage.latches_mut(self.level)?.insert(position, latch);
        }
        Ok(flow == Flow::Done(1))
    }

    fn resume(&self, position: usize, stage: &mut Stage, beside: &mut Beside) -> Result<bool> {
        let latch = &mut stage.latches_mut(self.level)?[position];
        let timer = f32::from_bits(latch.timer) - beside.host.time_step();
        latch.timer = timer.to_bits();
        let (block, at) = (latch.block, latch.call.position);
        let call = (timer <= 0.0).then(|| std::mem::take(&mut latch.call));
        self.trace(block, Some(at), stage);
        let Some(mut call) = call else { return Ok(false) };
        let flow = self.interpret(&mut call, stage, Some(beside))?;
        let latched = stage.latches_mut(self.level)?;
        // A host's service may have done anything to the state.
        let position = latched.iter().position(|latch| latch.block == block).ok_or_else(damaged)?;
        match flow {
            Flow::Wait => latched[position] = Latch { block, timer: beside.timer.to_bits(), call },
            Flow::Done(_) => drop(latched.remove(position)),
        }
        Ok(flow == Flow::Done(1))
    }

    #[inline]
    fn trace(&self, block: u32, waits_before: Option<u32>, stage: &mut Stage) {
        if stage.is_tracing()
            && let Some(own) = self.logic.blocks.get(block as usize)
        {
            let line = waits_before.and_then(|next| self.line_of(next.saturating_sub(1)));
            let line = line.map_or(own.line, |line| line.number);
            stage.tell(Happening::Block { level: self.level, name: own.name.clone(), line });
        }
    }
}

impl EventModule for Bytecode {
    fn memory(&self) -> Vec<i32> {
        if self.scenes.is_empty() { self.initial_memory() } else { Vec::new() }
    }

    fn main(&self, _: LevelId, stage: &mut Stage, host: &mut dyn Host) -> Result<()> {
        let beside = &mut Beside { host, arguments: Vec::new(), timer: 0.0 };
        let room = &mut Call::default();
        self.run_blocks(0..self.logic.event_blocks, room, stage, beside)?;
        // One that is started here runs in this same frame.
        let mut position = 0;
        while let Some(&procedure) = stage.unit(self.level)?.running.get(position) {
            let blocks = &self.logic.procedures.get(procedure as usize).ok_or_else(damaged)?.blocks;
            if self.run_blocks(blocks.clone(), room, stage, beside)? {
                let unit = stage.unit_mut(self.level)?;
                unit.running.retain(|&own| own != procedure);
                unit.latched.retain(|latch| !blocks.contains(&latch.block));
            } else {
                position += 1;
            }
        }
        Ok(())
    }

    fn debug(&self) -> EventDebug {
        self.logic.debug.clone()
    }

    fn call_trigger(
        &self,
        _: LevelId,
        trigger: i32,
        stage: &mut Stage,
        _: &mut dyn Host,
    ) -> Result<()> {
        self.logic.trigger(trigger).map_or(Ok(()), |procedure| self.launch(procedure, &[], stage))
    }

    fn is_trigger_active(
        &self,
        _: LevelId,
        trigger: i32,
        stage: &mut Stage,
        _: &mut dyn Host,
    ) -> Result<bool> {
        self.logic.trigger(trigger).map_or(Ok(false), |procedure| self.is_running(procedure, stage))
    }
}
