adult(Age)
    Age >= 18.
