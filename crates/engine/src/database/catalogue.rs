//! What the library offers, read from its `%!` comments without parsing any Prolog.

use super::LIBRARIES;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// A line such as `maplist(:Goal, ?List)` or `digits(?Codes)//`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    pub(crate) text: &'static str,
    pub(crate) name: &'static str,
    pub(crate) arity: usize,
    /// A bit for each argument with the sign `:`.
    pub(crate) meta_arguments: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declaration {
    pub(crate) signature: Signature,
    /// An index into [`LIBRARIES`].
    pub(crate) library: usize,
    /// The library's text from the end of the signature.
    after: &'static str,
}

impl Signature {
    pub(crate) fn parse(text: &'static str) -> Self {
        let (head, mut arity) = text.strip_suffix("//").map_or((text, 0), |head| (head, 2));
        let (name, arguments) = head
            .as_bytes()
            .split_at(head.bytes().position(|byte| byte == b'(').unwrap_or(head.len()));
        let mut meta_arguments = 0;
        // Each argument starts after the bracket or after a comma and a space.
        for (index, pair) in
            arguments.windows(2).filter(|pair| matches!(pair[0], b'(' | b' ')).enumerate()
        {
            meta_arguments |= u32::from(pair[1] == b':') << index;
            arity += 1;
        }
        Self { text, name: &head[..name.len()], arity, meta_arguments }
    }
}

impl Declaration {
    /// The comment below the signatures.
    pub(crate) fn help(&self) -> String {
        let lines = self.after.lines().skip(1).skip_while(|line| line.starts_with("%!"));
        lines
            .map_while(|line| line.strip_prefix("%  "))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// The public predicates of one library, in the order of its text.
pub(crate) fn declarations(library: usize) -> impl Iterator<Item = Declaration> {
    let text = LIBRARIES[library].1;
    text.match_indices('!').filter(|(at, _)| text[..*at].ends_with("\n%")).filter_map(
        move |(at, _)| {
            let line = text[at + 1..].lines().next()?;
            Some(Declaration {
                signature: Signature::parse(line.trim()),
                library,
                after: &text[at + 1 + line.len()..],
            })
        },
    )
}

/// The library predicate of that name.
pub(crate) fn catalogue(name: &str, arity: usize) -> Option<&'static Declaration> {
    /// The libraries that nearly every program needs, which are first in the list.
    const COMMON: usize = 8;
    type Part = OnceLock<FxHashMap<&'static str, Vec<Declaration>>>;
    static PARTS: [Part; 2] = [Part::new(), Part::new()];
    PARTS.iter().zip([0..COMMON, COMMON..LIBRARIES.len()]).find_map(|(part, libraries)| {
        let by_name = part.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for declaration in libraries.flat_map(declarations) {
                by_name.entry(declaration.signature.name).or_default().push(declaration);
            }
            by_name
        });
        by_name.get(name)?.iter().find(|declaration| declaration.signature.arity == arity)
    })
}
