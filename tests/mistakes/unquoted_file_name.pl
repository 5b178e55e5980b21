:- consult(family.pl).
