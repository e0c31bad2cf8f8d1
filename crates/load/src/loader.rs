use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use callsheet_archive::{Blob, Error, ErrorKind, Progress, Result};

use crate::residency::Residency;
use crate::{Action, Done, Request, Status, Trace};

/// Where a loader's bytes come from. Only the game knows how its files are divided.
pub trait Store: Send + 'static {
    /// Finds what opening a file reads, or what loading one of its sections does.
    fn locate(&self, file: &str, section: Option<&str>) -> Result<Located>;

    /// Takes in what was loaded, on the loader's thread. It is usually dropped next.
    fn import(&mut self, _file: &str, _bytes: &Bytes) -> Result<()> {
        Ok(())
    }
}

/// What a [`Store`] finds.
#[derive(Debug, Clone)]
pub enum Located {
    /// The bytes to read.
    Found(Blob),
    /// There is no such file.
    NoFile,
    /// The file has no such section.
    NoSection,
}

/// Carries out requests one at a time and in order, as off a disc, on a thread that ends when the loader is dropped.
#[derive(Debug)]
pub struct Loader {
    requests: Sender<Request>,
    shared: Arc<Shared>,
}

#[derive(Debug, Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    residency: Residency,
    steps: Vec<Done>,
    requested: usize,
    /// The bytes that were found, and those that were read, since a [`Progress`] last heard.
    unreported: (u64, u64),
    /// The last request to load each part, unless it has been dropped since.
    planned: BTreeMap<String, BTreeMap<Option<String>, usize>>,
}

impl Loader {
    /// Starts with nothing in memory.
    pub fn new(mut store: impl Store) -> Self {
        let ((requests, queue), shared) = (channel::<Request>(), Arc::new(Shared::default()));
        let worker = Arc::clone(&shared);
        std::thread::spawn(move || {
            for request in queue {
                // Whoever waits for this request must hear of it, whatever the store does.
                let outcome =
                    catch_unwind(AssertUnwindSafe(|| worker.carry_out(&mut store, &request)));
                let outcome = outcome.unwrap_or_else(|_| {
                    let place = Path::new(request.file.as_deref().unwrap_or_default());
                    Err(Error::at(place, ErrorKind::Unsupported("the code that loads it panicked")))
                });
                let ((status, bytes), error) = outcome
                    .map_or_else(|error| ((Status::Failed, 0), Some(error)), |done| (done, None));
                let mut state = worker.lock();
                let resident = state.residency.size;
                state.steps.push(Done { request, status, bytes, resident, error });
                worker.changed.notify_all();
            }
        });
        Self { requests, shared }
    }

    /// Makes requests in order. It returns when those that are not in the background are done.
    pub fn run(&self, requests: impl IntoIterator<Item = Request>, progress: &dyn Progress) {
        for request in requests {
            let blocks =
                !request.background && !request.is_skipped && request.action != Action::Note;
            let number = self.send(&mut self.shared.lock(), request);
            if blocks {
                drop(self.wait(number + 1, Some(progress)));
            }
        }
    }

    /// Returns the request's position in the trace.
    fn send(&self, state: &mut State, request: Request) -> usize {
        let number = state.requested;
        if let Some(file) = request.file.as_ref().filter(|_| !request.is_skipped) {
            let parts = state.planned.entry(file.clone()).or_default();
            match (request.action, &request.section) {
                (Action::Load | Action::PanicLoad, section) => {
                    parts.insert(section.clone(), number);
                }
                (Action::Unload, None) => parts.clear(),
                (Action::Unload, section) => drop(parts.remove(section)),
                _ => {}
            }
        }
        state.requested += usize::from(self.requests.send(request).is_ok());
        number
    }

    /// How many requests are done, and how many were made. A loading screen ends when they are equal.
    pub fn progress(&self) -> (usize, usize) {
        let state = self.shared.lock();
        (state.steps.len(), state.requested)
    }

    /// A part's bytes, if it is in memory now.
    pub fn resident(&self, file: &str, section: Option<&str>) -> Option<Bytes> {
        self.shared.lock().residency.get(file, section)
    }

    /// A part's bytes. If no request so far loads it, it is loaded now, as a panic load.
    pub fn get(&self, file: &str, section: Option<&str>) -> Option<Bytes> {
        let request = Request::new("play", Action::PanicLoad, file);
        self.need(Request { section: section.map(String::from), ..request })
    }

    /// The same, with the request to make in that case. It waits for no later request than its part's.
    pub fn need(&self, request: Request) -> Option<Bytes> {
        let (file, section) = (request.file.clone()?, request.section.clone());
        let mut state = self.shared.lock();
        // A read that failed may succeed now.
        let has_failed = |&number: &usize| {
            state.steps.get(number).is_some_and(|step| step.status == Status::Failed)
        };
        let planned = state.planned(&file, section.as_deref()).filter(|number| !has_failed(number));
        let number = planned.unwrap_or_else(|| self.send(&mut state, request));
        drop(state);
        self.wait(number + 1, None).residency.get(&file, section.as_deref())
    }

    /// Why the last attempt to load a part failed, if it is there and could not be read.
    pub fn failure(&self, file: &str, section: Option<&str>) -> Option<Error> {
        let state = self.shared.lock();
        state.steps.get(state.planned(file, section)?)?.error.clone()
    }

    /// Waits for every request, and says what has happened.
    pub fn trace(&self, progress: &dyn Progress) -> Trace {
        let state = self.wait(usize::MAX, Some(progress));
        Trace {
            steps: state.steps.clone(),
            resident: state.residency.parts(),
            peak: state.residency.peak,
        }
    }

    /// Waits until `count` requests are done, or all of them.
    fn wait(&self, count: usize, progress: Option<&dyn Progress>) -> MutexGuard<'_, State> {
        let mut state = self.shared.lock();
        loop {
            if let Some(progress) = progress.filter(|_| state.unreported != (0, 0)) {
                let (found, read) = std::mem::take(&mut state.unreported);
                drop(state);
                progress.expect(found);
                progress.advance(read);
                state = self.shared.lock();
            } else if state.steps.len() >= count.min(state.requested) {
                return state;
            } else {
                state = self.shared.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

impl State {
    fn planned(&self, file: &str, section: Option<&str>) -> Option<usize> {
        self.planned.get(file)?.get(&section.map(String::from)).copied()
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state is not locked while the disk is read, so the game can go on using what is resident.
    fn carry_out(&self, store: &mut impl Store, request: &Request) -> Result<(Status, u64)> {
        let section = request.section.as_deref();
        let file = match (&request.file, request.action) {
            _ if request.is_skipped => return Ok((Status::Skipped, 0)),
            (None, _) | (_, Action::Wait | Action::Note) => return Ok((Status::Done, 0)),
            (Some(file), _) => file,
        };
        let held = self.lock().residency.get(file, section);
        let size = |bytes: &Bytes| bytes.len() as u64;
        Ok(match (request.action, held) {
            (Action::Unload, _) => self
                .lock()
                .residency
                .remove(file, section)
                .map_or((Status::Missing, 0), |size| (Status::Done, size)),
            (Action::Import, Some(bytes)) => {
                store.import(file, &bytes).map(|()| (Status::Done, size(&bytes)))?
            }
            (Action::Import, None) => (Status::Missing, 0),
            (_, Some(_)) => (Status::Resident, 0),
            (_, None) => match store.locate(file, section)? {
                Located::Found(blob) => {
                    let found = blob.size();
                    self.lock().unreported.0 += found;
                    self.changed.notify_all();
                    let (bytes, mut state) = (blob.into_bytes(), self.lock());
                    state.unreported.1 += found;
                    state.residency.insert(file, section, bytes?);
                    (Status::Done, found)
                }
                Located::NoSection if request.optional => (Status::Skipped, 0),
                Located::NoSection | Located::NoFile => (Status::Missing, 0),
            },
        })
    }
}
