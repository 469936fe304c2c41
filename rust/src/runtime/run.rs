//! A kernel's handle on its threads, its cancel flag and its progress.

use std::cmp::Ordering;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Error, Result};

/// A kernel's work, behind a pointer so that the threads' machinery is compiled only once.
pub type Job<'a> = &'a mut (dyn FnMut(&Run) -> Result<()> + Send);

pub struct Run {
    threads: usize,
    cancelled: AtomicBool,
    steps: AtomicUsize,
}

impl Run {
    /// A run on the calling thread, which never touches rayon.
    pub fn serial() -> Self {
        Self::new(1)
    }

    pub(super) fn new(threads: usize) -> Self {
        Self { threads, cancelled: AtomicBool::new(false), steps: AtomicUsize::new(0) }
    }

    /// Runs `job`, turning a panic into an error.
    pub fn guard(&self, job: Job) -> Result<()> {
        catch_unwind(AssertUnwindSafe(|| job(self))).unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<&str>().map(ToString::to_string);
            Err(Error::Panic(text.or_else(|| panic.downcast_ref().cloned()).unwrap_or_default()))
        })
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn count_step(&self) {
        self.steps.fetch_add(1, Relaxed);
    }

    pub fn steps(&self) -> usize {
        self.steps.load(Relaxed)
    }

    /// `task` of every item, in parallel. Results come in the items' order, so reducing them
    /// gives the same bits for any thread count.
    pub fn map<I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        task: impl Fn(I) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.map_with(items, |(): &mut (), item| task(item))
    }

    /// As `map`, with scratch space that a thread keeps from one item to the next.
    pub fn map_with<S: Default, I: Send, R: Send>(
        &self,
        items: impl IntoIterator<Item = I>,
        task: impl Fn(&mut S, I) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let slots: Vec<Mutex<Slot<I, R>>> =
            items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
        self.share(slots.len(), &|next| {
            let mut scratch = S::default();
            while let Some(index) = next() {
                let (item, result) = &mut *lock(&slots[index]);
                *result = item.take().map(|item| task(&mut scratch, item));
            }
        });
        let mut results = Vec::with_capacity(slots.len());
        for slot in slots {
            let (_, result) = slot.into_inner().unwrap_or_else(PoisonError::into_inner);
            results.push(result.unwrap_or(Err(Error::Cancelled))?);
        }
        Ok(results)
    }

    /// Runs `worker` on each thread, with a source of the indices below `count` that none has taken.
    fn share(&self, count: usize, worker: &(dyn Fn(Indices) + Sync)) {
        let taken = AtomicUsize::new(0);
        let next = || {
            Some(taken.fetch_add(1, Relaxed)).filter(|&index| index < count && self.check().is_ok())
        };
        on_workers(self.threads.min(count), &|| worker(&next));
    }

    /// A parallel sort that can be cancelled.
    pub fn sort<T: Send>(
        &self,
        items: &mut [T],
        order: &(impl Fn(&T, &T) -> Ordering + Sync),
    ) -> Result<()> {
        if items.len() <= 1 << 16 {
            items.sort_unstable_by(order);
            return Ok(());
        }
        let (before, _, after) = items.select_nth_unstable_by(items.len() / 2, order);
        self.map([before, after], |half| self.sort(half, order)).map(drop)
    }
}

type Indices<'a> = &'a dyn Fn() -> Option<usize>;
/// An item, and then its result.
type Slot<I, R> = (Option<I>, Option<Result<R>>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_workers(workers: usize, work: &(dyn Fn() + Sync)) {
    if workers <= 1 {
        work();
    } else {
        rayon::join(|| on_workers(workers / 2, work), || on_workers(workers.div_ceil(2), work));
    }
}

/// `whole` cut into pieces of `size`, the last one shorter.
pub fn spans(
    whole: Range<usize>,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    let end = whole.end;
    whole.step_by(size).map(move |start| start..end.min(start + size))
}

/// `0..count` cut into the fewest pieces of at most `most`, which are nearly equal.
#[inline(always)]
pub fn even_spans(
    count: usize,
    most: usize,
) -> impl DoubleEndedIterator<Item = Range<usize>> + Clone {
    let pieces = count.div_ceil(most);
    let (size, larger) = (count / pieces.max(1), count % pieces.max(1));
    let start = move |piece: usize| piece * size + piece.min(larger);
    (0..pieces).map(move |piece| start(piece)..start(piece + 1))
}

/// `0..count` in an order whose every prefix is spread evenly: steps of the golden ratio.
pub fn scattered(count: usize) -> impl Iterator<Item = usize> {
    let cycle = count.next_power_of_two();
    let step = (cycle as f64 * 0.618_033_988_75) as usize | 1;
    (0..cycle)
        .map(move |turn| turn.wrapping_mul(step) & (cycle - 1))
        .filter(move |&index| index < count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::Pool;

    fn on_threads(threads: isize, job: Job) -> Result<()> {
        Pool::lease(Some(threads))?.supervise(job, &mut |_| ()).0
    }

    #[test]
    fn results_come_in_the_order_of_the_items_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let mut squares = Vec::new();
            on_threads(threads, &mut |run| {
                run.map(0..1000, |item| Ok(item * item)).map(|all| squares = all)
            })
            .unwrap();
            assert!(squares.into_iter().eq((0..1000).map(|item| item * item)));
        }
    }

    #[test]
    fn a_cancelled_run_starts_no_more_items() {
        let run = Run::serial();
        let outcome = run.map(0..10, |item| {
            run.count_step();
            if item == 3 {
                run.cancel();
            }
            Ok(())
        });
        assert!(matches!(outcome, Err(Error::Cancelled)));
        assert_eq!(run.steps(), 4);
    }

    #[test]
    fn a_panic_on_a_worker_becomes_an_error_with_its_message() {
        let outcome = on_threads(3, &mut |run| {
            run.map(0..50, |item| if item == 31 { panic!("item {item}") } else { Ok(()) }).map(drop)
        });
        assert!(matches!(outcome, Err(Error::Panic(message)) if message == "item 31"));
    }

    #[test]
    fn a_list_long_enough_to_be_split_is_sorted() {
        let count = (1 << 16) + 5;
        let mut items: Vec<_> = (0..count).rev().collect();
        on_threads(2, &mut |run| run.sort(&mut items, &usize::cmp)).unwrap();
        assert!(items.into_iter().eq(0..count));
    }

    #[test]
    fn even_spans_differ_by_one_at_most() {
        assert!(even_spans(10, 4).eq([0..4, 4..7, 7..10]));
        assert_eq!(even_spans(0, 4).count(), 0);
    }

    #[test]
    fn scattered_visits_every_index_once() {
        for count in [0, 1, 2, 3, 64, 65, 1000] {
            let mut indices: Vec<_> = scattered(count).collect();
            indices.sort_unstable();
            assert!(indices.into_iter().eq(0..count));
        }
    }
}
