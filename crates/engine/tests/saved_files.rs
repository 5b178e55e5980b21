//! A source file means the same however it was saved, and what is not text is named.

use prolog_rs_engine::{Engine, Result, Source};
use std::path::Path;

const CLEAN: &str = "% Prices\nprice('café\n€', 3).\n";

/// Whether the fact in [`CLEAN`] was loaded, and with how many warnings.
fn load(name: &str, bytes: &[u8]) -> Result<(bool, usize)> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("saved ü {name}.pl"));
    std::fs::write(&path, bytes).unwrap();
    let mut engine = Engine::new();
    let warnings = engine.consult(Source::file(path)?)?.warnings().len();
    Ok((engine.query("price(Name, 3)").bind("Name", "café\n€").holds()?, warnings))
}

#[test]
fn unicode_files_load_without_a_warning() {
    let marked = format!("\u{feff}{CLEAN}");
    let saved: [(_, Vec<u8>); 9] = [
        ("crlf", CLEAN.replace('\n', "\r\n").into()),
        ("cr", CLEAN.replace('\n', "\r").into()),
        ("unended", CLEAN.trim_end().into()),
        ("no-break", CLEAN.replace(", ", ",\u{a0}").into()),
        ("control-z", format!("{CLEAN}\x1a").into()),
        ("utf8-bom", marked.clone().into()),
        ("utf16le", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("utf16be", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("utf16-bare", CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ];
    for (name, bytes) in saved {
        assert_eq!(load(name, &bytes).unwrap(), (true, 0), "{name}");
    }
}

#[test]
fn windows_1252_loads_with_one_warning() {
    assert_eq!(load("legacy", b"price('caf\xe9\r\n\x80', 3).").unwrap(), (true, 1));
}

#[test]
fn other_files_are_named() {
    let files: [(&[u8], _); 4] = [
        (b"%PDF-1.7\n", "a PDF document"),
        (b"{\\rtf1\\ansi price(a, 3).}", "an RTF document"),
        (b"PK\x03\x04\x14\0word/document.xml", "a Word document"),
        (b"ab\0\0\x01\x02", "a binary file"),
    ];
    for (bytes, kind) in files {
        let message = load(kind.split(' ').nth(1).unwrap(), bytes).unwrap_err().to_string();
        assert!(message.contains(kind), "{message}");
    }
}
