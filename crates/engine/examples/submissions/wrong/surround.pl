% Takes every inner cell for surrounded.
is_surrounded(Row/Column) :- neg(Row/Column), between(2, 3, Row), between(2, 3, Column).
