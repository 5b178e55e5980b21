first(S) :-
    member(screen(Newton's_Laws, laws), S).
