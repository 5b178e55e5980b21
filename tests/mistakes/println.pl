greet :-
    println(hello).
