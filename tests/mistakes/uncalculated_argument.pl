countdown(0).
countdown(N) :-
    countdown(N - 1),
    write(N).
