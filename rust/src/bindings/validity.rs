//! The sums that silhouettes are made of.

#[pyo3::pymodule(submodule)]
pub mod validity {
    use numpy::PyReadonlyArray1;
    use pyo3::prelude::*;

    use crate::bindings::arrays::{Any, RowsArgument, for_floats, output, require};
    use crate::bindings::pairwise::{for_distance, pairing};
    use crate::pairwise::keep::sums::group_sums;

    #[pyfunction]
    pub fn distance_sums(
        x: RowsArgument,
        y: RowsArgument,
        distance: &str,
        groups: PyReadonlyArray1<usize>,
        count: usize,
        out: Any,
        n_jobs: Option<isize>,
    ) -> PyResult<()> {
        let groups = groups.as_slice()?;
        for_floats!(&x.values, |V| x.lend::<V, _>(|x| y.lend(|y| {
            require(
                groups.len() == y.len() && groups.iter().all(|&group| group < count),
                "each row needs a group",
            )?;
            let door = pairing(out.py(), n_jobs, x, y)?;
            let mut out = output(&out, &[x.len(), count])?;
            let out = out.as_slice_mut()?;
            door.enter(|run| {
                for_distance!(distance, |D| group_sums::<V, D>(run, x, y, groups, out))
            })
        })))
    }
}
