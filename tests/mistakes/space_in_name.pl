city(paris).
city(new york).
