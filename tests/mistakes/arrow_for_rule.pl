human(socrates).
human(X) -> mortal(X).
