//! Gaussian kernel densities by group.
