next(N, M) :-
    N + 1 is M.
