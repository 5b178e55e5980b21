//! The classes of characters that tokens are made of. A writer needs them to know when to quote.

/// Whether `c` separates tokens. No-break spaces and the invisible marks that editors leave do.
#[inline]
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Whether `c` starts a variable.
#[inline]
pub fn starts_variable(c: char) -> bool {
    c == '_' || (c.is_uppercase() && unicode_ident::is_xid_start(c))
}

/// Whether `c` starts a name made of letters and digits.
#[inline]
pub fn starts_name(c: char) -> bool {
    c.is_ascii_lowercase() || (unicode_ident::is_xid_start(c) && !c.is_uppercase())
}

/// Whether `c` continues a name or a variable.
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// Whether `c` belongs in a name made of symbols, such as `=..` or `→`.
#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '+' | '-' | '*' | '/' | '\\' | '^' | '<' | '>' | '=' | '~' | ':' | '.' | '?' | '@'
        | '#' | '&' | '$' => true,
        // Typographic quotes are always a mistake, so they must not make a name.
        '\0'..='\u{a0}' | '\u{2018}'..='\u{201f}' | '\u{b4}' | '\u{fffd}' => false,
        _ => !is_alphanumeric(c) && !is_layout(c),
    }
}
