//! Working space that lasts from one `Run::map` to the next.

use std::sync::{Mutex, PoisonError};
use std::thread::{self, ThreadId};

/// Large space that is freed goes back to the system, and is then slow to get again.
#[derive(Default)]
pub struct Spares<S>(Mutex<Vec<(ThreadId, S)>>);

impl<S: Default> Spares<S> {
    /// Calls `job` with this thread's own space, which its cache may still hold. What the space
    /// holds must not affect the result.
    pub fn lend<R>(&self, job: impl FnOnce(&mut S) -> R) -> R {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = thread::current().id();
        let kept = all().extract_if(.., |(thread, _)| *thread == own).next();
        let mut space = kept.map_or_else(S::default, |(_, space)| space);
        let result = job(&mut space);
        all().push((own, space));
        result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn space_is_used_again_but_never_twice_at_once() {
        let spares = Spares::<u32>::default();
        spares.lend(|space| *space = 7);
        assert_eq!(spares.lend(|outer| (*outer, spares.lend(|inner| *inner))), (7, 0));
    }
}
