// The primary colours
colour(red).
colour(blue).
