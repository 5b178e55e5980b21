pass(Mark) :-
    Mark => 40.
