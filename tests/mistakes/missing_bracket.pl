side(2, 3).

area(Id, Area) :-
    side(Id, Side,
    Area is Side * Side.
