//! The standard's syntax and its rules for `writeq/1`. The expected texts agree with GNU Prolog's,
//! except that no space is written that is not needed.

use prolog_rs_engine::{Builder, Engine};

const OPERATORS: &str = "op(200, xfy, to), op(200, yfx, on), op(200, fy, un), op(200, yf, ++), \
                         op(100, xf, 'K'), op(1105, xfy, '|')";

fn engine(builder: Builder) -> Engine {
    let mut engine = builder.build();
    assert!(engine.query(OPERATORS).holds().unwrap());
    engine
}

/// What `writer` writes for the term that `text` reads as.
fn rewritten(text: &str, writer: &str) -> String {
    let goal = "catch((atom_to_term(In, T, _), with_output_to(atom(Out), call(Writer, T))), \
                error(syntax_error(_), _), Out = 'syntax error')";
    let mut engine = engine(Engine::builder().iso());
    let answer = engine.query(goal).bind("In", text).bind("Writer", writer).first();
    answer.unwrap().unwrap().get("Out").unwrap()
}

#[test]
fn extensions_and_bare_operators_are_syntax_errors() {
    let tokens =
        r"1e3 1.e3 2'1 1_0 1.0Inf 1r2 0X1 0'' 0'\e '\s' '\u0041' '\101' '\x\' '\8\' a.b f()";
    let terms = [
        "- = -",
        "* = a",
        "- -",
        "\\+ -",
        "f(a :- b)",
        "[a ; b]",
        "[a|b|c]",
        "[a|b,c]",
        "f(a|b)",
        "a = b = c",
        "a = \\+ b",
        ":- :- a",
        "f (a)",
        "X(a)",
        "'a\nb'",
        "'a\tb'",
        "/* /* */ */ a",
    ];
    for text in tokens.split(' ').chain(terms) {
        assert_eq!(rewritten(text, "writeq"), "syntax error", "{text}");
    }
}

#[test]
fn terms_read_as_the_grammar_says() {
    for (text, canonical) in [
        ("- 2", "-2"),
        ("'-'2", "-2"),
        ("-(2)", "-(2)"),
        ("- (2)", "-(2)"),
        ("+ 2", "+(2)"),
        ("a - - 2", "-(a,-2)"),
        ("- (a, b)", "-(','(a,b))"),
        ("0'''", "39"),
        ("0'\\x41\\", "65"),
        ("0on 1", "on(0,1)"),
        ("a to b on c", "to(a,on(b,c))"),
        ("un a ++", "un(++(a))"),
        ("a ',' b", "','(a,b)"),
        ("(a | b)", "'|'(a,b)"),
        ("[ ](a)", "[](a)"),
        ("\\{a}", "\\({}(a))"),
        ("[a, -|+]", "'.'(a,'.'(-,+))"),
        ("'a\\\n b'", "'a b'"),
        ("\"a\"", "'.'(97,[])"),
    ] {
        assert_eq!(rewritten(text, "write_canonical"), canonical, "{text}");
    }
}

#[test]
fn writeq_brackets_and_spaces_as_the_standard_says() {
    for (text, written) in [
        ("-(2)", "- (2)"),
        ("-(-(2))", "- - (2)"),
        ("-(-2)", "- -2"),
        ("-(^(2,a))", "- (2^a)"),
        ("-(^(a,2))", "-a^2"),
        ("^(-(2),a)", "(- (2))^a"),
        ("^(-2,a)", "-2^a"),
        ("-(-)", "- (-)"),
        ("=(*,*)", "(*)=(*)"),
        ("=(&,b)", "& =b"),
        ("\\+({a})", "\\+{a}"),
        ("\\+(','(a,b))", "\\+ (a,b)"),
        ("on(to(a,b),c)", "(a to b)on c"),
        ("to(a,on(b,c))", "a to b on c"),
        ("++(un(a))", "(un a)++"),
        ("'K'(0)", "0 'K'"),
        ("'K'(1)", "1'K'"),
        ("f(;,'|',',',:-)", "f(;,'|',',',:-)"),
        ("'\\33\\'''", "'\\33\\'''"),
        ("'$VAR'(-1)+'$VAR'(27)", "'$VAR'(-1)+B1"),
    ] {
        assert_eq!(rewritten(text, "writeq"), written, "{text}");
    }
}

#[test]
fn writeq_reads_back_in_both_dialects() {
    let program = r"
        leaf(X) :- member(X, [a, 0, -1, 1.5, [], {}, 'A', (-), (','), ('|'), (un), (++), &]).
        over(A, T) :- member(F, [-, \+, :-, un, ++, 'K', {}]), T =.. [F, A].
        over(A, T) :- member(F, [-, ^, ',', '|', to, on, '.']), (T =.. [F, A, 1] ; T =.. [F, 1, A]).
        lost(Text) :-
            leaf(A), over(A, B), over(B, T),
            with_output_to(atom(Text), writeq(T)),
            \+ catch((atom_to_term(Text, U, _), U == T), error(_, _), fail).";
    for mut engine in [engine(Engine::builder()), engine(Engine::builder().iso())] {
        engine.consult(program).unwrap();
        let lost = engine.query("lost(Text)").first().unwrap();
        assert_eq!(lost.map(|answer| answer.to_string()), None);
    }
}
