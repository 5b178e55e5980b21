teen(Age) :-
    Age > 12 && Age < 20.
