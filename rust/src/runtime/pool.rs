//! Thread pools that survive a fork.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Error, Job, Result, Run};

const WATCH_INTERVAL: Duration = Duration::from_millis(40);
/// More threads than this, or than the cores if there are more, only cost memory.
const MOST_THREADS: usize = 64;

/// Pools at rest, each with the process that started its threads.
static IDLE: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// A pool lent to one call, so that no call queues behind another's long job.
///
/// Lease and release it while no other thread can fork (Python: with the GIL held), or a child
/// could inherit `IDLE` locked.
pub struct Pool(ThreadPool);

impl Pool {
    pub fn lease(n_jobs: Option<isize>) -> Result<Self> {
        let threads = thread_count(n_jobs);
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        // A parent's pools have no threads in its child, and dropping one would signal them.
        idle.extract_if(.., |(process, _)| *process != std::process::id())
            .for_each(std::mem::forget);
        let same_size = |(_, pool): &(u32, ThreadPool)| pool.current_num_threads() == threads;
        if let Some(found) = idle.iter().position(same_size) {
            return Ok(Self(idle.swap_remove(found).1));
        }
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .thread_name(|index| format!("fuzzycore-{index}"))
            .build()
            .map(Self)
            .map_err(|error| Error::Threads(error.to_string()))
    }

    pub fn release(self) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push((std::process::id(), self.0));
    }

    /// Runs `job` in the pool while this thread calls `watch` at intervals.
    pub fn supervise(&self, job: Job, watch: &mut dyn FnMut(&Run)) -> (Result<()>, Run) {
        let run = Run::new(self.0.current_num_threads());
        let (sender, receiver) = mpsc::channel();
        let outcome = self.0.in_place_scope(|scope| {
            let run = &run;
            scope.spawn(move |_| drop(sender.send(run.guard(job))));
            loop {
                match receiver.recv_timeout(WATCH_INTERVAL) {
                    Ok(outcome) => return outcome,
                    Err(RecvTimeoutError::Timeout) => watch(run),
                    Err(RecvTimeoutError::Disconnected) => return Err(Error::Cancelled),
                }
            }
        });
        (outcome, run)
    }
}

/// Asking the system reads several files, which takes as long as a small fit. So an answer serves
/// for a second.
fn core_count() -> usize {
    static KNOWN: Mutex<Option<(Instant, usize)>> = Mutex::new(None);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.take_if(|(asked, _)| asked.elapsed() > Duration::from_secs(1));
    let ask = || (Instant::now(), std::thread::available_parallelism().map_or(1, usize::from));
    known.get_or_insert_with(ask).1
}

/// `n_jobs` as in joblib, but for `None`: every core, up to `OMP_NUM_THREADS`.
fn thread_count(n_jobs: Option<isize>) -> usize {
    let cores = core_count();
    match n_jobs {
        Some(asked @ 1..) => asked.unsigned_abs().min(cores.max(MOST_THREADS)),
        Some(back) => (cores + 1).saturating_add_signed(back).max(1),
        None => std::env::var("OMP_NUM_THREADS")
            .ok()
            .and_then(|levels| levels.split(',').next()?.trim().parse().ok())
            .map_or(cores, |cap: usize| cap.clamp(1, cores)),
    }
}
