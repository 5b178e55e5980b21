//! Terms as text: reading them, writing them, and the streams that carry the text.

mod convert;
mod read;

pub(crate) use convert::Spelling;
pub(crate) use read::Reading;
