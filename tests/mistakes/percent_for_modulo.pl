even(N) :-
    Rest is N % 2,
    Rest =:= 0.
