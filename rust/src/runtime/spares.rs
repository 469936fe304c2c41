//! Working space that lasts from one `Run::map` to the next.

use std::sync::{Mutex, PoisonError};

/// Large space that is freed goes back to the system, and is then slow to get again.
#[derive(Default)]
pub struct Spares<S>(Mutex<Vec<S>>);

impl<S: Default> Spares<S> {
    /// Calls `job` with space that no other thread has. What it holds must not affect the result.
    pub fn lend<R>(&self, job: impl FnOnce(&mut S) -> R) -> R {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut space = all().pop().unwrap_or_default();
        let result = job(&mut space);
        all().push(space);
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
