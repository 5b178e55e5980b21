pet(X) :-
    dog(X),
    tame(X),

dog(X) :- member(X, [rex]).
tame(rex).
