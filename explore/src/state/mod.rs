//! States as short strings of bytes, which are equal just if the states are isomorphic.

mod codec;
mod effects;
mod layout;
mod order;
mod sequences;
mod turns;
mod values;
mod words;

pub use codec::{Codec, Extra};
pub use effects::Effects;
pub use layout::Layout;
pub use sequences::Sequences;
pub use values::{Table, Values};
