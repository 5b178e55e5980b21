size(List, Size) :-
    Size is length(List) + 1.
