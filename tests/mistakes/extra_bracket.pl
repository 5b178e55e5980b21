first(List, First) :-
    nth1(1, List, First)),
    atom(First).
