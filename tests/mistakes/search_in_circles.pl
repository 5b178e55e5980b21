move(N, M) :- M is N + 1, M =< 3.
move(N, M) :- M is N - 1, M >= 1.
move(_, 9).

plan(Goal, Goal, []).
plan(From, Goal, [Next|Rest]) :-
    move(From, Next),
    plan(Next, Goal, Rest).
