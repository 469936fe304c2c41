//! What every kernel runs on: threads, cancellation, SIMD and fallible allocation.
//! Only this module knows rayon or pulp, and only it may be `unsafe`.

mod error;
pub mod math;
mod pool;
mod run;
pub mod simd;
mod spares;
pub mod strided;

pub use error::{Error, Result, filled, reserve};
pub use pool::Pool;
pub use run::{Job, Run, even_spans, scattered, spans};
pub use simd::{Real, Vector};
pub use spares::Spares;
