//! Terms as text: reading them, writing them, and the streams that carry the text.

mod console;
mod convert;
mod decode;
mod grants;
mod input;
mod line_reader;
mod output;
mod quote;
mod read;
mod stream;
mod streams;
mod write;
mod write_options;

pub use console::Console;
pub(crate) use convert::Spelling;
pub(crate) use decode::{Decoded, NotText, decode};
pub(crate) use grants::{Grants, normalized};
pub(crate) use quote::is_variable_name;
pub(crate) use read::Reading;
pub(crate) use stream::{Device, Encoding, EofAction, Input, Position, Source, Stream};
pub(crate) use streams::{StreamId, Streams, io_failure, with_cause};
pub(crate) use write::write_term;
pub(crate) use write_options::{WriteOptions, variable_name};
