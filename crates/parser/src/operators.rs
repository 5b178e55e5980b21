//! The table of operators, which `op/3` changes while a text is being read.

use crate::Dialect;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;

/// Where an operator stands among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    /// Before its operand.
    Prefix,
    /// Between two.
    Infix,
    /// After its operand.
    Postfix,
}

/// An operator's fixity and associativity: a `y` operand may have the operator's own priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard's names are the documentation")]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl Specifier {
    /// The specifier that `op/3` calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    /// What `op/3` calls it.
    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    /// Where such an operator stands.
    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

/// One definition of a name as an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    /// From 1, which binds tightest, to 1200.
    pub priority: u16,
    /// Its fixity and associativity.
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority that its left operand may have.
    pub fn left(self) -> u16 {
        self.priority.saturating_sub(u16::from(!matches!(self.specifier, Yfx | Yf)))
    }

    /// The highest priority that its right operand may have.
    pub fn right(self) -> u16 {
        self.priority.saturating_sub(u16::from(!matches!(self.specifier, Xfy | Fy)))
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1100, Xfy, ";"),
    (1050, Xfy, "->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (700, Xfx, "= \\= == \\== @< @> @=< @>= =.. is =:= =\\= < > =< >="),
    (600, Xfy, ":"),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, "- + \\"),
];

const SWI: &[(u16, Specifier, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent"),
    (1150, Fx, "multifile public table thread_local volatile"),
    (1105, Xfy, "|"),
    (1050, Xfy, "*->"),
    (800, Xfx, ":="),
    (700, Xfx, "=@= \\=@= as"),
    (400, Yfx, "xor rdiv"),
    (1, Fx, "$"),
    // The constraints of both SWI-Prolog and GNU Prolog. A lone `#` is left to programs.
    (760, Yfx, "#<==>"),
    (760, Xfy, "#<=> #\\<=>"),
    (750, Xfy, "#==> #\\==>"),
    (750, Yfx, "#<=="),
    (740, Yfx, "#\\/ #\\\\/"),
    (730, Yfx, "#\\ ##"),
    (720, Yfx, "#/\\ #\\/\\"),
    (710, Fy, "#\\"),
    (700, Xfx, "#= #\\= #< #=< #> #>= #=# #\\=# #<# #=<# #># #>=#"),
];

/// The operators in force, in the order in which their names were first defined.
#[derive(Clone, Debug)]
pub struct Operators {
    table: IndexMap<Cow<'static, str>, [Option<Operator>; 3], FxBuildHasher>,
}

impl Operators {
    /// The operators that a program starts with.
    pub fn new(dialect: Dialect) -> Self {
        let additions = if dialect == Dialect::Swi { SWI } else { &[] };
        let mut operators = Self { table: IndexMap::with_capacity_and_hasher(96, FxBuildHasher) };
        for &(priority, specifier, names) in STANDARD.iter().chain(additions) {
            for name in names.split(' ') {
                operators.set(Cow::Borrowed(name), Operator { priority, specifier });
            }
        }
        operators
    }

    /// Defines `name`, replacing its definition of the same fixity. Priority 0 removes that.
    pub fn define(&mut self, name: &str, operator: Operator) {
        self.set(Cow::Owned(name.to_owned()), operator);
    }

    fn set(&mut self, name: Cow<'static, str>, operator: Operator) {
        self.table.entry(name).or_default()[operator.specifier.fixity() as usize] =
            (operator.priority > 0).then_some(operator);
    }

    /// The definition of `name` with that fixity.
    pub fn get(&self, name: &str, fixity: Fixity) -> Option<Operator> {
        self.table.get(name)?[fixity as usize]
    }

    /// Whether `name` is an operator of any fixity.
    pub fn contains(&self, name: &str) -> bool {
        self.table.get(name).is_some_and(|definitions| definitions.iter().any(Option::is_some))
    }

    /// Every definition.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Operator)> {
        self.table.iter().flat_map(|(name, definitions)| {
            definitions.iter().flatten().map(|operator| (&**name, *operator))
        })
    }
}
