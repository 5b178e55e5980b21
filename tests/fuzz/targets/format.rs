//! `format/2` ends within its limits for any format. The first four bytes choose the arguments.
#![no_main]

use prolog_rs_engine::{Engine, Limits, Term};
use std::sync::LazyLock;

const PROGRAM: &str = r#"
    run(Choices, Format) :- maplist(argument, Choices, Arguments0), !,
        exclude(==(none), Arguments0, Arguments), format(Format, Arguments).
    argument(Choice, Argument) :-
        Cyclic = [0'a|Cyclic], Huge is 7^99, Third is -1 rdiv 3, Infinite is inf, Nan is nan,
        Arguments = arguments(
            none, none, none, none, _, 0, 2, -1, 37, 0xd800, 0x10ffff, 1000000, 9223372036854775807,
            Huge, Third, 0.0, -2.5, 1.0e308, 5.0e-324, Infinite, Nan, 'é\n', "a\tb", [], [0'a, 0'ü],
            [a|_], Cyclic, f(_, 'A', - 1), [quoted(true), max_depth(2)], write(x), fail, 1 + 2),
        Index is Choice mod 32 + 1,
        arg(Index, Arguments, Argument).
"#;

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut engine = Engine::builder().limits(Limits::new().steps(100_000).memory(8 << 20)).build();
    engine.consult(PROGRAM).unwrap();
    assert!(engine.query("run([5, 29], '~p~@')").output(std::io::sink()).holds().unwrap());
    engine
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choices, format)) = data.split_first_chunk::<4>() else { return };
    let choices = Term::list(choices.map(i64::from)).unwrap();
    let goal = Term::compound("run", (choices, Term::atom(&String::from_utf8_lossy(format))));
    let outcome = ENGINE.clone().query(goal.unwrap()).output(std::io::sink()).holds();
    drop(outcome.map_err(|error| error.to_string()));
});
