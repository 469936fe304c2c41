//! What each level of a scheme tests.

#[derive(Clone, Copy)]
pub struct Level {
    pub feature: usize,
    /// Which bit of the value is tested, from the lowest; `None` tests it whole.
    pub shift: Option<u32>,
    /// How many children a node has here.
    pub width: usize,
    pub ordered: bool,
}

impl Level {
    #[inline]
    pub fn digit(&self, value: u16) -> usize {
        usize::from(self.shift.map_or(value, |shift| value >> shift & 1))
    }
}

#[derive(Clone)]
pub struct Layout {
    pub sizes: Vec<usize>,
    pub levels: Vec<Level>,
    /// The deepest level that tests each feature.
    pub last_level: Vec<u32>,
}

impl Layout {
    pub fn new(sizes: Vec<usize>, levels: Vec<Level>) -> Self {
        let mut last_level = vec![0; sizes.len()];
        for (index, level) in levels.iter().enumerate() {
            last_level[level.feature] = index as u32;
        }
        Self { sizes, levels, last_level }
    }
}
