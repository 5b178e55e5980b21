parent(tom, bob).
Parent(tom, liz).
