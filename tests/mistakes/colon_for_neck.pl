human(socrates).

mortal(X) : human(X).
