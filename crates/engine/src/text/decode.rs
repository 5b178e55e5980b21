//! Turns the bytes of a source file, however it was saved, into clean text.

use std::fmt;

#[derive(Debug)]
pub(crate) struct Decoded {
    /// The text, with `\n` for every line ending.
    pub(crate) text: String,
    /// Whether it was not Unicode, and was taken for Windows-1252.
    pub(crate) legacy: bool,
}

/// What a file is instead of text, such as "a PDF document".
#[derive(Debug)]
pub(crate) struct NotText(pub(crate) &'static str);

impl fmt::Display for NotText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}

const BINARY: NotText = NotText("a binary file");

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"{\\rtf", "an RTF document"),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office document"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"\x7fELF", "a compiled program"),
];

pub(crate) fn decode(bytes: Vec<u8>) -> Result<Decoded, NotText> {
    if let Some(kind) = recognize(&bytes) {
        return Err(NotText(kind));
    }
    let (mut text, legacy) = match &bytes[..] {
        [0xff, 0xfe, rest @ ..] | rest @ [1..=255, 0, 1..=255, 0, ..] => {
            utf16(rest, u16::from_le_bytes)?
        }
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=255, 0, 1..=255, ..] => {
            utf16(rest, u16::from_be_bytes)?
        }
        _ => match String::from_utf8(bytes) {
            Ok(text) => (text, false),
            Err(error) => {
                let bytes = error.as_bytes();
                let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
                (bytes.iter().map(|&byte| windows_1252(byte)).collect(), true)
            }
        },
    };
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if let Some(before) = text.trim_end().strip_suffix('\x1a') {
        text.truncate(before.trim_end_matches('\x1a').len());
    }
    let is_odd =
        |byte: &u8| (1..=6).contains(byte) | (14..=25).contains(byte) | (28..=31).contains(byte);
    // Counted in bytes, a chunk at a time, so that it vectorises.
    let count =
        |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(is_odd(byte))).sum::<u8>());
    let odd: usize = text.as_bytes().chunks(128).map(count).sum();
    if text.contains('\0') || odd > 4 + text.len() / 32 {
        return Err(BINARY);
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(Decoded { text, legacy })
}

fn recognize(bytes: &[u8]) -> Option<&'static str> {
    let holds = |part: &[u8]| bytes.windows(part.len()).any(|window| window == part);
    match bytes {
        // Without its version number this would be a comment.
        [b'%', b'P', b'D', b'F', b'-', b'0'..=b'9', b'.', ..] => Some("a PDF document"),
        [b'P', b'K', 3, 4, ..] if holds(b"word/") => Some("a Word document"),
        [b'P', b'K', 3, 4, ..] if holds(b"opendocument") => Some("an OpenDocument file"),
        _ => SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| *kind),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<(String, bool), NotText> {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    let text: Result<String, _> = char::decode_utf16(units).collect();
    Ok((text.map_err(|_| BINARY)?, false))
}

/// Windows-1252 is Latin-1 with printable characters in place of the second set of controls.
pub(super) fn windows_1252(byte: u8) -> char {
    const DIFFERENT: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    match byte {
        0x80..0xa0 => DIFFERENT.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into()),
        _ => byte.into(),
    }
}
