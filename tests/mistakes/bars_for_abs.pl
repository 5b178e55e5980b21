apart(A, B) :-
    |A - B| =:= 2.
