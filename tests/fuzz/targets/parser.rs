//! Any text is read or refused with spans inside it, and what is read can be written and read back.
#![no_main]

use prolog_rs_engine::{Engine, Term};
use prolog_rs_parser::{Dialect, Operators, Parser, Span};
use std::sync::LazyLock;

const PROGRAM: &str = "
    :- op(200, xf, !), op(9, yf, yf), op(9, fy, fy), op(9, yfx, yfx), op(9, xfy, xfy).
    survives(Text) :-
        (   catch(atom_to_term(Text, Term, _), error(_, _), fail)
        ->  format(atom(Written), '~W', [Term, [quoted(true)]]),
            atom_to_term(Written, Copy, _),
            '=@='(Copy, Term)
        ;   true
        ).
";

static DIALECTS: LazyLock<[(Dialect, Operators, Engine); 2]> = LazyLock::new(|| {
    [(Dialect::Swi, Engine::builder()), (Dialect::Iso, Engine::builder().iso())].map(
        |(dialect, builder)| {
            let mut engine = builder.build();
            engine.consult(PROGRAM).unwrap();
            assert!(engine.query("survives(a)").holds().unwrap());
            (dialect, Operators::new(dialect), engine)
        },
    )
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let check = |span: Span| assert!(text.get(span.start..span.end).is_some());
    for (dialect, operators, engine) in &*DIALECTS {
        let mut parser = Parser::new(text, 0, *dialect);
        loop {
            let start = parser.offset();
            match parser.next_clause(operators) {
                Ok(None) => break,
                Ok(Some(tree)) => check(tree.span(tree.root())),
                Err(error) => check(error.span),
            }
            assert!(parser.offset() > start);
        }
        // This puts the syntax error, if there is one, into words.
        drop(engine.parse(text).map_err(|error| error.to_string()));
        let goal = Term::compound("survives", (Term::atom(text),)).unwrap();
        assert!(engine.clone().query(goal).holds().unwrap());
    }
});
