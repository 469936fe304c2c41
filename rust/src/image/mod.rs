//! Images and volumes.
