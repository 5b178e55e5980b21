double(T, O) :-
    between(1, 9, T), between(0, 9, O),
    10*T + O = 2*T + 2*O.
