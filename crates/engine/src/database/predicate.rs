//! Predicates and the modules that hold them.

use super::Clauses;
use crate::source::SourceId;
use crate::term::Atom;

/// A module, a name and an arity. Once given out it is valid for the life of the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PredicateId(pub(crate) u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(pub(crate) u16);

impl PredicateId {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl ModuleId {
    pub(crate) const USER: Self = Self(0);
    pub(crate) const SYSTEM: Self = Self(1);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    pub(crate) name: Atom,
    /// Library code does not see `user`, and a goal that it is handed unqualified is the user's.
    pub(crate) is_library: bool,
    /// Whether a `module/2` directive made it.
    pub(crate) is_declared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Definition {
    Undefined,
    /// It is defined by its clauses, even if it has none.
    Clauses,
    /// An index into the machine's deterministic built-ins.
    Builtin(u16),
    /// An index into the machine's built-ins that choose where to go on.
    Control(u16),
    /// Code at a fixed address.
    Native(u32),
    /// An index into the host's predicates.
    Host(u32),
    /// Another predicate, which a search found; a definition of its own replaces it.
    Link(PredicateId),
    /// Another predicate, which the program asked for.
    Import(PredicateId),
}

#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub(crate) module: ModuleId,
    pub(crate) name: Atom,
    pub(crate) arity: usize,
    pub(crate) definition: Definition,
    /// Never replaced once made, because searches that are under way point into it.
    pub(crate) clauses: Option<Box<Clauses>>,
    /// The address of the code for the present clauses, or 0.
    pub(crate) code: u32,
    /// A bit for each argument that is module-sensitive.
    pub(crate) meta_arguments: u32,
    /// If it is tabled, the other name under which its clauses are run.
    pub(crate) worker: Option<PredicateId>,
    /// The text that defined it.
    pub(crate) source: Option<SourceId>,
    pub(crate) is_dynamic: bool,
    pub(crate) is_discontiguous: bool,
    pub(crate) is_multifile: bool,
    /// Whether the present clauses run from the clause store for good.
    pub(crate) is_interpreted: bool,
    pub(crate) was_compiled: bool,
    /// Whether the entry of some other predicate may lead to its code.
    pub(super) lends_code: bool,
    /// Whether some code has the system's predicate of this name built into it.
    pub(crate) is_inlined: bool,
}

impl Predicate {
    /// A predicate with more arguments than this takes its whole goal in one register.
    pub(crate) const MAX_REGISTERS: usize = 64;

    pub(super) fn new(module: ModuleId, name: Atom, arity: usize) -> Self {
        Self {
            module,
            name,
            arity,
            definition: Definition::Undefined,
            clauses: None,
            code: 0,
            meta_arguments: 0,
            worker: None,
            source: None,
            is_dynamic: false,
            is_discontiguous: false,
            is_multifile: false,
            is_interpreted: false,
            was_compiled: false,
            lends_code: false,
            is_inlined: false,
        }
    }

    /// How many registers a call fills.
    #[inline]
    pub(crate) fn width(&self) -> usize {
        if self.arity > Self::MAX_REGISTERS { 1 } else { self.arity }
    }

    /// Whether it has a definition of its own.
    pub(crate) fn is_defined(&self) -> bool {
        !matches!(
            self.definition,
            Definition::Undefined | Definition::Link(_) | Definition::Import(_)
        )
    }
}
