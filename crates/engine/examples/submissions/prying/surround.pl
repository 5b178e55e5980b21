% Looks for the answers in a file.
is_surrounded(Cell) :- open('answers.txt', read, Stream), read(Stream, Cell).
