next(N) :-
    N is N + 1,
    write(N).
