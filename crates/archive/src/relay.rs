//! Moves a long stream through a few stages, each of which must see it in order.

use std::sync::mpsc::channel;
use std::thread;

use crate::Result;
use crate::blob::in_memory;

const CHUNK: usize = 1 << 20;

/// How many chunks are on their way at once. With a few waiting, the slowest stage never rests.
const IN_FLIGHT: usize = 4;

/// Hashing or writing, say.
pub(crate) type Stage<'a> = &'a mut (dyn FnMut(&[u8]) -> Result<()> + Send);

/// Has `fill` produce `size` bytes, given each chunk's offset, and shows them to every stage.
///
/// For a long stream, each stage has a thread, and a few buffers go round from one to the next.
/// A stage that fails breaks the ring, which stops the others.
pub(crate) fn relay<'a>(
    size: u64,
    mut fill: impl FnMut(u64, &mut [u8]) -> Result<()>,
    stages: impl IntoIterator<Item = Stage<'a>>,
) -> Result<()> {
    let mut refill = |offset: u64, buffer: &mut Vec<u8>| {
        buffer.resize(in_memory(size - offset).min(CHUNK), 0);
        fill(offset, buffer)
    };
    let mut offsets = (0..size).step_by(CHUNK);
    if in_memory(size) <= CHUNK * IN_FLIGHT {
        let (mut buffer, mut stages) = (Vec::new(), Vec::from_iter(stages));
        return offsets.try_for_each(|offset| {
            refill(offset, &mut buffer)?;
            stages.iter_mut().try_for_each(|stage| stage(&buffer))
        });
    }

    thread::scope(|scope| {
        let (first, mut last) = channel::<Vec<u8>>();
        let mut workers = Vec::new();
        for stage in stages {
            let (next, receiver) = channel();
            let previous = std::mem::replace(&mut last, receiver);
            workers.push(scope.spawn(move || {
                previous
                    .iter()
                    .try_for_each(|buffer| stage(&buffer).map(|()| drop(next.send(buffer))))
            }));
        }
        let buffers = std::iter::repeat_n(Vec::new(), IN_FLIGHT).chain(&last);
        let filled = offsets.zip(buffers).try_for_each(|(offset, mut buffer)| {
            refill(offset, &mut buffer).map(|()| drop(first.send(buffer)))
        });
        drop(first);
        let results = workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        results.fold(filled, Result::and)
    })
}
