sign(X, Sign) :-
    if X > 0 then Sign = plus else Sign = minus.
