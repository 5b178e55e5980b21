% Searches for a way out, and never visits a cell twice.
is_surrounded(Cell) :- neg(Cell), \+ escapes(Cell, [Cell]).

escapes(Row/Column, _) :- ( member(Row, [1, 4]) ; member(Column, [1, 4]) ).
escapes(Cell, Seen) :- adjacent(Cell, Next), \+ member(Next, Seen), escapes(Next, [Next|Seen]).

adjacent(R1/C1, R2/C2) :- neg(R2/C2), abs(R1 - R2) + abs(C1 - C2) =:= 1.
