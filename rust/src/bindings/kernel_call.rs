//! Calls a kernel: chooses the threads, releases the GIL, and turns errors into exceptions.

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

use crate::runtime::{Error, Job, Pool, Result, Run};

/// A job of fewer operations ends before another thread would have woken.
const SMALL_JOB: f64 = 3e6;

pyo3::import_exception!(fuzzycore._utils.messages, InputError);
pyo3::import_exception!(fuzzycore._utils.messages, OutOfMemoryError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error {
            Error::Cancelled => PyKeyboardInterrupt::new_err(message),
            Error::Memory(_) => OutOfMemoryError::new_err(("too_large", message)),
            Error::Invalid(_) => InputError::new_err(("unusable", message)),
            Error::Threads(_) | Error::Panic(_) => PyRuntimeError::new_err(message),
        }
    }
}

pub struct KernelCall<'py> {
    py: Python<'py>,
    n_jobs: Option<isize>,
    operations: f64,
    progress: Option<Py<PyAny>>,
}

impl<'py> KernelCall<'py> {
    /// The product of `factors` bounds the job's operations, roughly.
    pub fn new(py: Python<'py>, n_jobs: Option<isize>, factors: &[usize]) -> Self {
        let operations = factors.iter().map(|&factor| factor as f64).product();
        Self { py, n_jobs, operations, progress: None }
    }

    /// `progress` is called from time to time, and at the end, with the count of steps done.
    pub fn reporting(self, progress: Option<Py<PyAny>>) -> Self {
        Self { progress, ..self }
    }

    /// Runs `job` without the GIL. Only the calling thread sees signals, so it stays out of a
    /// long job, and cancels it when a signal handler or `progress` raises.
    pub fn run<R: Send>(self, job: impl FnOnce(&Run) -> Result<R> + Send) -> PyResult<R> {
        let (mut job, mut result) = (Some(job), None);
        self.supervise(&mut |run| {
            result = job.take().map(|job| job(run)).transpose()?;
            Ok(())
        })?;
        Ok(result.ok_or(Error::Cancelled)?)
    }

    fn supervise(self, job: Job) -> PyResult<()> {
        let Self { py, n_jobs, operations, progress } = self;
        let report = |py: Python, run: &Run| match &progress {
            Some(progress) => progress.call1(py, (run.steps(),)).map(drop),
            None => Ok(()),
        };
        let mut raised = Ok(());
        let (outcome, run) = if operations < SMALL_JOB {
            let run = Run::serial();
            (py.detach(|| run.guard(job)), run)
        } else {
            let pool = Pool::lease(n_jobs)?;
            let mut watch = |run: &Run| {
                if raised.is_ok() {
                    raised = Python::attach(|py| py.check_signals().and_then(|()| report(py, run)));
                }
                if raised.is_err() {
                    run.cancel();
                }
            };
            let finished = py.detach(|| pool.supervise(job, &mut watch));
            pool.release();
            finished
        };
        raised?;
        report(py, &run)?;
        Ok(outcome?)
    }
}
