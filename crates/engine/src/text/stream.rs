//! One stream: where its bytes come from or go, how they stand for characters, and its position.

use super::decode::windows_1252;
use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::path::PathBuf;

#[derive(Debug)]
pub(crate) struct Stream {
    pub(crate) device: Device,
    /// As given to `open/3`.
    pub(crate) mode: &'static str,
    pub(crate) file: Option<PathBuf>,
    pub(crate) is_binary: bool,
    pub(crate) encoding: Encoding,
    pub(crate) has_bom: bool,
    pub(crate) can_reposition: bool,
    pub(crate) eof_action: EofAction,
    /// Whether the end of the input has been read.
    pub(crate) is_past_end: bool,
    pub(crate) is_buffered: bool,
    pub(crate) position: Position,
}

#[derive(Debug)]
pub(crate) enum Device {
    Input(Input),
    /// The standard output, or the host's sink.
    Console,
    /// The standard error.
    Errors,
    File(BufWriter<File>),
    Memory(String),
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EofAction {
    Code,
    Error,
    Reset,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Octet,
    Latin1,
    Ascii,
    Utf16Little,
    Utf16Big,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub(crate) characters: usize,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) bytes: usize,
}

impl Position {
    pub(crate) const START: Self = Self { characters: 0, line: 1, column: 0, bytes: 0 };

    #[inline]
    pub(crate) fn advance(&mut self, c: char, bytes: usize) {
        self.characters += 1;
        self.bytes += bytes;
        self.line += usize::from(c == '\n');
        self.column = match c {
            '\n' | '\r' => 0,
            '\t' => (self.column | 7) + 1,
            '\x08' => self.column.saturating_sub(1),
            _ => self.column + 1,
        };
    }
}

impl Stream {
    pub(crate) fn new(device: Device) -> Self {
        Self {
            mode: if matches!(device, Device::Input(_)) { "read" } else { "append" },
            device,
            file: None,
            is_binary: false,
            encoding: Encoding::Utf8,
            has_bom: false,
            can_reposition: false,
            eof_action: EofAction::Code,
            is_past_end: false,
            is_buffered: true,
            position: Position::START,
        }
    }

    pub(crate) fn is_input(&self) -> bool {
        matches!(self.device, Device::Input(_))
    }

    /// Moves past a character of the input that is `length` bytes long.
    #[inline]
    pub(crate) fn consume(&mut self, c: char, length: usize) {
        if let Device::Input(input) = &mut self.device {
            input.consume(length);
        }
        self.position.advance(c, length);
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        let buffer = match &self.device {
            Device::Input(input) => input.buffer.capacity(),
            Device::File(file) => file.capacity(),
            Device::Memory(text) => text.len(),
            _ => 0,
        };
        buffer + 2 * size_of::<Self>()
    }
}

/// Bytes that have been fetched and not yet consumed, and where more come from.
#[derive(Debug)]
pub(crate) struct Input {
    pub(crate) source: Source,
    buffer: Vec<u8>,
    consumed: usize,
    /// Whether the source has reported its end. A terminal would block if it were asked again.
    pub(crate) has_ended: bool,
}

#[derive(Debug)]
pub(crate) enum Source {
    Standard,
    File(File),
    Memory,
}

const BLOCK: usize = 1 << 13;

impl Input {
    pub(crate) fn new(source: Source, buffer: Vec<u8>) -> Self {
        Self { source, buffer, consumed: 0, has_ended: false }
    }

    #[inline]
    pub(crate) fn pending(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    #[inline]
    pub(crate) fn consume(&mut self, bytes: usize) {
        self.consumed = (self.consumed + bytes).min(self.buffer.len());
    }

    /// Goes on reading from the byte at `offset`.
    pub(crate) fn seek(&mut self, offset: usize) -> io::Result<()> {
        if let Source::File(file) = &mut self.source {
            io::Seek::seek(file, io::SeekFrom::Start(offset as u64))?;
            self.buffer.clear();
        }
        (self.consumed, self.has_ended) = (offset.min(self.buffer.len()), false);
        Ok(())
    }

    /// Fetches a block of a file, or takes `line` as the next of the standard input.
    pub(super) fn fetch(&mut self, line: &[u8]) -> io::Result<()> {
        if !matches!(self.source, Source::Memory) {
            self.buffer.drain(..std::mem::take(&mut self.consumed));
        }
        let count = match &mut self.source {
            Source::Standard => {
                self.buffer.extend_from_slice(line);
                line.len()
            }
            Source::File(file) => {
                let mut block = [0; BLOCK];
                let count = file.read(&mut block)?;
                self.buffer.extend_from_slice(&block[..count]);
                count
            }
            Source::Memory => 0,
        };
        self.has_ended = count == 0;
        Ok(())
    }
}

impl Encoding {
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("utf8", Self::Utf8),
        ("octet", Self::Octet),
        ("iso_latin_1", Self::Latin1),
        ("ascii", Self::Ascii),
        ("utf16le", Self::Utf16Little),
        ("utf16be", Self::Utf16Big),
        ("unicode_le", Self::Utf16Little),
        ("unicode_be", Self::Utf16Big),
        ("text", Self::Utf8),
        ("default", Self::Utf8),
    ];

    /// The first character of `bytes` and its length, or `None` if it takes more bytes to tell.
    /// What is not valid UTF-8 is taken for Windows-1252.
    #[inline]
    pub(super) fn decode(self, bytes: &[u8], is_all: bool) -> Option<(char, usize)> {
        let first = *bytes.first()?;
        match self {
            Self::Utf8 if !first.is_ascii() => {
                let length = (first.leading_ones() as usize).min(bytes.len());
                match std::str::from_utf8(&bytes[..length]) {
                    Ok(text) => Some((text.chars().next()?, length)),
                    Err(error) if error.error_len().is_none() && !is_all => None,
                    Err(_) => Some((windows_1252(first), 1)),
                }
            }
            Self::Utf16Little | Self::Utf16Big if bytes.len() < 4 && !is_all => None,
            Self::Utf16Little | Self::Utf16Big => {
                let unit =
                    if self == Self::Utf16Big { u16::from_be_bytes } else { u16::from_le_bytes };
                let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
                let c = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
                Some((c, c.len_utf16() * 2))
            }
            _ => Some((first.into(), 1)),
        }
    }

    /// The bytes for `text`, with an escape sequence for each character that has none.
    pub(super) fn encode(self, text: &str) -> std::borrow::Cow<'_, [u8]> {
        let narrow = |limit: u32| {
            let bytes = move |c: char| match u32::from(c) {
                code if code < limit => vec![code as u8],
                code => format!("\\x{code:X}\\").into_bytes(),
            };
            text.chars().flat_map(bytes).collect()
        };
        match self {
            Self::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Self::Octet | Self::Latin1 if !text.is_ascii() => narrow(256),
            Self::Ascii => narrow(128),
            _ => text.as_bytes().into(),
        }
    }
}
