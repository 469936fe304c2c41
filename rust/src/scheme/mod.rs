//! Graph-schemes.
