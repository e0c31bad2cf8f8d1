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

/// Carries out requests in order, on a thread that ends when the loader is dropped.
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
    /// How many steps a [`Progress`] has heard of.
    reported: usize,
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
            self.shared.lock().requested += usize::from(self.requests.send(request).is_ok());
            if blocks {
                drop(self.wait(progress));
            }
        }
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
        self.resident(file, section)
            .or_else(|| self.wait(&()).residency.get(file, section))
            .or_else(|| {
                let request = Request {
                    section: section.map(String::from),
                    ..Request::new("play", Action::PanicLoad, file)
                };
                self.run([request], &());
                self.resident(file, section)
            })
    }

    /// Waits for every request, and says what has happened.
    pub fn trace(&self, progress: &dyn Progress) -> Trace {
        let state = self.wait(progress);
        Trace {
            steps: state.steps.clone(),
            resident: state.residency.parts(),
            peak: state.residency.peak,
        }
    }

    fn wait(&self, progress: &dyn Progress) -> MutexGuard<'_, State> {
        let mut state = self.shared.lock();
        loop {
            let is_read = |step: &&Done| step.request.action == Action::Load;
            let read =
                state.steps[state.reported..].iter().filter(is_read).map(|step| step.bytes).sum();
            state.reported = state.steps.len();
            progress.expect(read);
            progress.advance(read);
            if state.steps.len() >= state.requested {
                return state;
            }
            state = self.shared.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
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
                    let bytes = blob.into_bytes()?;
                    let done = (Status::Done, size(&bytes));
                    self.lock().residency.insert(file, section, bytes);
                    done
                }
                Located::NoSection if request.optional => (Status::Skipped, 0),
                Located::NoSection | Located::NoFile => (Status::Missing, 0),
            },
        })
    }
}
