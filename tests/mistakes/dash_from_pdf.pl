before(N, M) :-
    M is N − 1.
