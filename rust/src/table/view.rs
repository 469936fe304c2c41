//! A borrowed matrix in C or Fortran order, or a window of one.

use std::ops::Range;

use crate::runtime::{Result, Run, reserve, spans};

#[derive(Clone, Copy)]
pub struct Table<'a, T> {
    pub(super) values: &'a [T],
    pub rows: usize,
    pub columns: usize,
    pub(super) row_step: usize,
    pub(super) column_step: usize,
}

impl<'a, T: Copy> Table<'a, T> {
    pub fn by_rows(values: &'a [T], rows: usize, columns: usize) -> Self {
        assert_eq!(values.len(), rows * columns);
        Self { values, rows, columns, row_step: columns, column_step: 1 }
    }

    pub fn transposed(self) -> Self {
        Self {
            values: self.values,
            rows: self.columns,
            columns: self.rows,
            row_step: self.column_step,
            column_step: self.row_step,
        }
    }

    pub fn only_columns(self, columns: Range<usize>) -> Self {
        let values = &self.values[columns.start * self.column_step..];
        Self { values, columns: columns.len(), ..self }
    }

    /// A copy of `rows`, in C order.
    pub fn pick(&self, rows: &[usize]) -> Result<Vec<T>> {
        let mut picked = Vec::new();
        reserve(&mut picked, rows.len() * self.columns)?;
        for &row in rows {
            picked.extend((0..self.columns).map(|column| self.at(row, column)));
        }
        Ok(picked)
    }

    /// None unless a row's values lie side by side.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Option<&'a [T]> {
        (self.column_step == 1).then(|| &self.values[row * self.row_step..][..self.columns])
    }

    /// The memory that holds `rows`, or nothing unless they lie side by side.
    pub fn memory_of(&self, rows: Range<usize>) -> &'a [T] {
        let values = self.values.get(rows.start * self.row_step..rows.end * self.row_step);
        values.filter(|_| self.column_step == 1).unwrap_or_default()
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> T {
        self.values[row * self.row_step + column * self.column_step]
    }
}

/// Copies the upper triangle of a square matrix over the lower.
pub fn mirror<T: Copy>(run: &Run, values: &mut [T], size: usize) -> Result<()> {
    for rows in spans(0..size, 32) {
        run.check()?;
        for column in 0..rows.end {
            for row in rows.start.max(column + 1)..rows.end {
                values[row * size + column] = values[column * size + row];
            }
        }
    }
    Ok(())
}
