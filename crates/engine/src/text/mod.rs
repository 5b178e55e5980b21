//! Terms as text: reading them, writing them, and the streams that carry the text.

mod read;

pub(crate) use read::Reading;
