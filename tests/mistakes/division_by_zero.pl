share(Total, People, Each) :-
    length(People, Count),
    Each is Total / Count.
