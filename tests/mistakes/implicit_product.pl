double(X, Y) :-
    Y is 2X.
