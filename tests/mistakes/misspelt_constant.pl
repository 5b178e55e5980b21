colour(sun, yellow).
colour(sea, blue).

warm(Thing) :-
    colour(Thing, yelow).
