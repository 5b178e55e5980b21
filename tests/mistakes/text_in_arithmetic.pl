age(tom, '42').

next_age(Age, Next) :-
    Next is Age + 1.

report :-
    age(tom, Age),
    next_age(Age, Next),
    write(Next).
