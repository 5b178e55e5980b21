//! Solves the queens puzzle, with a parameter going in and typed answers coming out.

use prolog_rs_engine::{Engine, Result};

const QUEENS: &str = "
    queens(N, Queens) :- numlist(1, N, Columns), place(Columns, [], Queens).

    place([], Queens, Queens).
    place(Columns, Placed, Queens) :-
        select(Queen, Columns, Rest),
        \\+ ( nth1(Distance, Placed, Other), abs(Queen - Other) =:= Distance ),
        place(Rest, [Queen|Placed], Queens).
";

fn solutions(size: usize) -> Result<Vec<Vec<usize>>> {
    let mut pl = Engine::new();
    pl.consult(QUEENS)?;
    let answers = pl.query("queens(N, Queens)").bind("N", size).into_iter();
    answers.map(|answer| answer?.get("Queens")).collect()
}

fn main() -> Result<()> {
    for queens in solutions(6)? {
        for column in &queens {
            println!("{}Q{}", ". ".repeat(column - 1), " .".repeat(queens.len() - column));
        }
        println!();
    }
    Ok(())
}

#[test]
fn four_queens_have_two_solutions() -> Result<()> {
    assert_eq!(solutions(4)?, [[3, 1, 4, 2], [2, 4, 1, 3]]);
    main()
}
