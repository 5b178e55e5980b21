:- use_module(library(list)).
