//! Faults that the generated programs and the measurements of growth once found.

use prolog_rs_engine::Limits;
use prolog_rs_tests::{check, engine};

#[test]
fn a_catch_that_has_exited_stays_so_while_cleanups_run() {
    let inner =
        "catch(call_cleanup(call_cleanup((true ; fail), write(a)), write(b)), _, write(wrong))";
    check(
        &format!("late :- {inner}, throw(ball). called :- G = {inner}, G, throw(ball)."),
        &[("late", "abthrow(ball)"), ("catch(called, B, true)", "abB = ball")],
    );
}

#[test]
fn a_written_empty_list_reads_back() {
    check("", &[("term_to_atom([], A), term_to_atom(T, A)", "A = [], T = []")]);
}

#[test]
fn an_index_on_part_of_an_argument_keeps_every_clause_in_order() {
    check(
        ":- dynamic p/2. :- forall(between(1, 9, N), assertz(p(N-a, N))).
         p(_, any). p(_-b, open). p(2, number). p(f(2), other). p([2|c], list). p(2-c, last).",
        &[
            ("findall(Y, p(2-_, Y), Ys)", "Ys = [2, any, open, last]"),
            ("findall(Y, p(_-c, Y), Ys)", "Ys = [any, last]"),
            ("findall(Y, p([_|c], Y), Ys)", "Ys = [any, list]"),
        ],
    );
}

/// Each clause that a search passes is a step, so steps show its cost exactly.
#[test]
fn searches_do_not_pass_every_clause() {
    let mut engine = engine(":- forall(between(1, 2000, N), assertz(p(N-a, 0))).");
    for goal in ["p(N-_, _)", "assertz(p(1-a, N)), retract(p(1-a, N))"] {
        let query = engine.query(format!("forall(between(1, 2000, N), ({goal}))"));
        assert!(query.limits(Limits::new().steps(600_000)).holds().unwrap(), "{goal}");
    }
}

/// The cut after a condition loads the slots, in several batches if there are many.
#[test]
fn a_cut_that_is_interrupted_keeps_all_that_it_loaded() {
    let program = "p(T) :- ( q(A, B, C, D, E, F, G, H, I, J) -> T = t(A, B, C, D, E, F, G, H, I, J) ; T = no ).
        q(f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), X) :- freeze(X, true), X = f(10).";
    check(
        program,
        &[("p(T)", "T = t(f(1), f(2), f(3), f(4), f(5), f(6), f(7), f(8), f(9), f(10))")],
    );
    let inserts = "rb_new(A), rb_insert(A, 5, v, B), rb_insert(B, 1, v, C), rb_insert(C, 3, v, D)";
    check("", &[(&format!("\\+ \\+ ({inserts}, rb_keys(D, Keys), write(Keys))"), "[1,3,5]true")]);
}

#[test]
fn only_a_path_makes_a_first_line_an_interpreter_line() {
    check(
        "#!/usr/bin/env prolog-rs\n:- op(200, xf, !).",
        &[("term_to_atom(T, '#!'), T =.. L", "T = #!, L = [!, #]")],
    );
}
