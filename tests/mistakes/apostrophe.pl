say :-
    write('It's late'),
    nl.
