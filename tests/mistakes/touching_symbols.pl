below(X) :-
    X=-1.
