% Forgets where it has been, and so walks back and forth for ever.
is_surrounded(Cell) :- neg(Cell), \+ escapes(Cell).

escapes(Cell) :- adjacent(Cell, Next), escapes(Next).
escapes(Row/Column) :- ( member(Row, [1, 4]) ; member(Column, [1, 4]) ).

adjacent(R1/C1, R2/C2) :- neg(R2/C2), abs(R1 - R2) + abs(C1 - C2) =:= 1.
