square(X, Y) :-
    Y is x * x.
