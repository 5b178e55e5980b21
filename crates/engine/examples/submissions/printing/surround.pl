% Prints without end.
is_surrounded(Cell) :- repeat, neg(Cell), write(Cell), nl, fail.
