//! Reading a table in place, a tile at a time, and summarising it.

mod block;
mod each_row;
pub mod leaders;
mod missing;
pub mod principal;
pub mod repeats;
mod rows;
pub mod sample;
pub mod summary;
mod tile;
mod view;

pub use block::Block;
pub use rows::{AffineTransform, Loaded, RowScaling, Rows};
pub use tile::{GROUP, TILE_ROWS, Tile};
pub use view::{Table, mirror};
