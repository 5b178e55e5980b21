parent(tom, bob).
parent(tom, liz).

sibling(X, Y) :-
    X \= Y,
    parent(P, X),
    parent(P, Y).
