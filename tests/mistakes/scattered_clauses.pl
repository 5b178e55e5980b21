male(tom).
female(ann).
male(bob).
