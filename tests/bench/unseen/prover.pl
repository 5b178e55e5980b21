% A first-order tableau prover with iterative deepening: copy_term/2 and sound unification.
:- op(400, fy, ~).
:- op(600, xfy, &).
:- op(610, xfy, v).
:- op(620, xfy, implies).
:- op(630, xfy, iff).

run(Limits) :-
    ( between(1, 700, _), prove_all(_), fail ; true ),
    prove_all(Limits).

prove_all(Limits) :-
    findall(Limit, (problem(_, Formula), theorem(Formula, Limit)), Limits).

% theorem(+Formula, -Limit): Limit is the fewest instances a branch of the proof needs.
theorem(Formula, Limit) :-
    normal(~ Formula, [], Negated, 0, _),
    between(0, 8, Limit),
    refute([Negated], [], Limit),
    !.

rewrite(~ ~ A, A).
rewrite(~ (A & B), ~ A v ~ B).
rewrite(~ (A v B), ~ A & ~ B).
rewrite(A implies B, ~ A v B).
rewrite(~ (A implies B), A & ~ B).
rewrite(A iff B, (A & B) v (~ A & ~ B)).
rewrite(~ (A iff B), (A & ~ B) v (~ A & B)).
rewrite(~ all(X, A), some(X, ~ A)).
rewrite(~ some(X, A), all(X, ~ A)).

% normal(+Formula, +Scope, -Normal, +N0, -N): negation normal form with Skolem terms.
% Scope pairs each quantified name with the term that replaces it.
normal(F, Scope, Normal, N0, N) :-
    rewrite(F, G), !,
    normal(G, Scope, Normal, N0, N).
normal(A & B, Scope, A1 & B1, N0, N) :- !,
    normal(A, Scope, A1, N0, N1),
    normal(B, Scope, B1, N1, N).
normal(A v B, Scope, A1 v B1, N0, N) :- !,
    normal(A, Scope, A1, N0, N1),
    normal(B, Scope, B1, N1, N).
normal(all(X, A), Scope, every(Free, A1), N0, N) :- !,
    term_variables(Scope, Free),
    normal(A, [X = _|Scope], A1, N0, N).
normal(some(X, A), Scope, A1, N0, N) :- !,
    term_variables(Scope, Free),
    Skolem =.. [sk, N0|Free],
    N1 is N0 + 1,
    normal(A, [X = Skolem|Scope], A1, N1, N).
normal(~ A, Scope, literal(false, A1), N, N) :- !,
    substitute(Scope, A, A1).
normal(A, Scope, literal(true, A1), N, N) :-
    substitute(Scope, A, A1).

substitute(Scope, Name, Value) :-
    atom(Name), memberchk(Name = Bound, Scope), !,
    Value = Bound.
substitute(Scope, Term, Result) :-
    Term =.. [Name|Args],
    maplist(substitute(Scope), Args, NewArgs),
    Result =.. [Name|NewArgs].

% refute(+Agenda, +Branch, +Limit): every branch below this one closes.
refute([Formula|Agenda], Branch, Limit) :-
    expand(Formula, Agenda, Branch, Limit).

expand(A & B, Agenda, Branch, Limit) :-
    expand(A, [B|Agenda], Branch, Limit).
expand(A v B, Agenda, Branch, Limit) :-
    expand(A, Agenda, Branch, Limit),
    expand(B, Agenda, Branch, Limit).
expand(every(Free, A), Agenda, Branch, Limit) :-
    Limit > 0,
    Left is Limit - 1,
    copy_term(Free-A, Free-Instance),
    append(Agenda, [every(Free, A)], Later),
    expand(Instance, Later, Branch, Left).
expand(literal(Sign, Atom), Agenda, Branch, Limit) :-
    opposite(Sign, Other),
    (   member(literal(Other, Same), Branch), Same == Atom
    ->  true
    ;   member(literal(Other, Mate), Branch),
        unify_with_occurs_check(Atom, Mate)
    ;   refute(Agenda, [literal(Sign, Atom)|Branch], Limit)
    ).

opposite(true, false).
opposite(false, true).

problem(peirce, ((p implies q) implies p) implies p).
problem(associative, ((p iff q) iff (r iff s)) iff (p iff (q iff (r iff s)))).
problem(distributive, (p v (q & r)) iff ((p v q) & (p v r))).
problem(drinker, some(x, drinks(x) implies all(y, drinks(y)))).
problem(barber, ~ some(x, all(y, shaves(x, y) iff ~ shaves(y, y)))).
problem(swap, some(x, all(y, r(x, y))) implies all(y, some(x, r(x, y)))).
problem(syllogism, all(x, greek(x) implies human(x)) & all(x, human(x) implies mortal(x))
                   & some(x, greek(x)) implies some(x, mortal(x))).
problem(even, even(0) & all(x, even(x) implies even(s(s(x))))
              implies even(s(s(s(s(s(s(s(s(0)))))))))).
problem(asymmetric, all(x, ~ r(x, x)) & all(x, all(y, all(z, r(x, y) & r(y, z) implies r(x, z))))
                    implies all(x, all(y, r(x, y) implies ~ r(y, x)))).
problem(reflexive, all(x, some(y, r(x, y))) & all(x, all(y, r(x, y) implies r(y, x)))
                   & all(x, all(y, all(z, r(x, y) & r(y, z) implies r(x, z))))
                   implies all(x, r(x, x))).
problem(rich, all(x, ~ rich(x) implies rich(father(x)))
              implies some(x, rich(x) & rich(father(father(x))))).
