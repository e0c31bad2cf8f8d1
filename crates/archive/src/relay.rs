//! Moves a long stream through a few stages, each of which must see it in order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;
use crate::blob::in_memory;

const CHUNK: usize = 1 << 20;

/// Below this, starting a thread costs more than it saves.
const WORTH_A_THREAD: u64 = 4 << 20;

/// Hashing or writing, say.
pub(crate) type Stage<'a> = &'a mut (dyn FnMut(&[u8]) -> Result<()> + Send);

/// Has `fill` produce `size` bytes, given each chunk's offset, and shows them to every stage.
///
/// Each worker carries its own chunk through all the stages, so the bytes stay in one core's cache
/// while different stages run at once. A worker takes the next stage's lock before it lets go of
/// the last, which is what keeps chunks in order.
pub(crate) fn relay<'a>(
    size: u64,
    fill: impl FnMut(u64, &mut [u8]) -> Result<()> + Send,
    stages: impl IntoIterator<Item = Stage<'a>>,
) -> Result<()> {
    let filler = Mutex::new((fill, 0));
    let stages: Vec<Mutex<Stage>> = stages.into_iter().map(Mutex::new).collect();
    let failed = AtomicBool::new(false);
    let carry = || -> Result<()> {
        let mut buffer = vec![0; in_memory(size).min(CHUNK)];
        while !failed.load(Ordering::Relaxed) {
            let mut filling = lock(&filler);
            let (fill, offset) = &mut *filling;
            let chunk = &mut buffer[..in_memory(size - *offset).min(CHUNK)];
            if chunk.is_empty() {
                break;
            }
            fill(*offset, chunk).inspect_err(|_| *offset = size)?;
            *offset += chunk.len() as u64;
            let mut held = (Some(filling), None);
            for stage in &stages {
                held = (None, Some(lock(stage)));
                held.1.iter_mut().try_for_each(|stage| stage(chunk))?;
            }
            drop(held);
        }
        Ok(())
    };
    let work = || carry().inspect_err(|_| failed.store(true, Ordering::Relaxed));
    if size < WORTH_A_THREAD {
        return work();
    }
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(stages.len() + 1);
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..workers).map(|_| scope.spawn(work)).collect();
        let join = |helper: std::thread::ScopedJoinHandle<_>| {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        work().and(helpers.into_iter().try_for_each(join))
    })
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
