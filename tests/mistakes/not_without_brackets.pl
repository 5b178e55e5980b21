married(ann).
person(tom).
single(X) :-
    person(X),
    not married(X).
