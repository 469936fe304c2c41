//! Similarity on mixed tables.
