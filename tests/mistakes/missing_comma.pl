greet :-
    write(hello)
    nl.
