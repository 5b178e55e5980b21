% An expert system for car faults: forward chaining in the database, then certainty factors.
:- op(900, fx, if).
:- op(890, xfx, then).
:- op(880, xfy, or).
:- op(870, xfy, and).
:- op(860, fy, no).

:- dynamic(fact/1).
:- dynamic(reading/2).
:- dynamic(tally/2).

run(Tallies) :-
	retractall(tally(_, _)),
	examine_cars(3200),
	setof(Fault-Count, tally(Fault, Count), Tallies).

examine_cars(Cars) :-
	between(1, Cars, Car),
	take_readings(Car),
	forward,
	diagnosis(Fault),
	count(Fault),
	fail.
examine_cars(_).

count(Fault) :-
	retract(tally(Fault, N)), !,
	N1 is N + 1,
	assertz(tally(Fault, N1)).
count(Fault) :-
	assertz(tally(Fault, 1)).

% sensor(Name, Lowest, Spread): the spreads are distinct primes, so the cars all differ.
sensor(volts, 9, 7).
sensor(temperature, 70, 53).
sensor(oil_pressure, 10, 47).
sensor(fuel_pressure, 20, 41).
sensor(compression, 90, 83).
sensor(idle, 500, 701).
sensor(age, 0, 19).

take_readings(Car) :-
	retractall(fact(_)),
	retractall(reading(_, _)),
	forall(sensor(Name, Lowest, Spread),
	       ( Value is Lowest + Car * 7919 mod Spread,
	         assertz(reading(Name, Value)) )).

% Observations, drawn forwards from the readings.
rule(if slow_crank and poor_mixture then hard_start).
rule(if weak_spark or poor_mixture and low_compression then misfire).
rule(if misfire and low_idle then stalls).
rule(if hot and low_oil then knocks).
rule(if low_compression and old then smokes).
rule(if low_charge then slow_crank).
rule(if low_charge and old then weak_spark).
rule(if lean or rich then poor_mixture).
rule(if volts < 12 then low_charge).
rule(if volts > 14 then high_charge).
rule(if temperature > 105 then hot).
rule(if temperature < 78 then cold).
rule(if oil_pressure < 20 then low_oil).
rule(if fuel_pressure < 30 then lean).
rule(if fuel_pressure > 54 or cold and idle > 1000 then rich).
rule(if compression < 115 then low_compression).
rule(if idle < 650 then low_idle).
rule(if age > 11 then old).

forward :-
	rule(if Condition then Conclusion),
	\+ fact(Conclusion),
	true_now(Condition), !,
	asserta(fact(Conclusion)),
	forward.
forward.

true_now(A and B) :- !, true_now(A), true_now(B).
true_now(A or B) :- !, ( true_now(A) ; true_now(B) ).
true_now(Test) :-
	Test =.. [Compare, Sensor, Limit], !,
	reading(Sensor, Value),
	call(Compare, Value, Limit).
true_now(Fact) :- fact(Fact).

% Hypotheses, weighed backwards; a certainty is a percentage.
belief(if slow_crank and no weak_spark then battery, 60).
belief(if hard_start then battery, 40).
belief(if high_charge or weak_spark then alternator, 55).
belief(if hot and no low_oil then cooling, 70).
belief(if cold and rich then cooling, 50).
belief(if lean and (stalls or hard_start) then fuel_pump, 80).
belief(if poor_mixture and no cooling then fuel_pump, 35).
belief(if smokes or knocks then wear, 80).
belief(if low_oil and old then wear, 50).
belief(if wear and low_compression then rings, 90).
belief(if misfire and no alternator then rings, 30).
belief(if wear and low_oil then bearings, 85).

certainty(A and B, C) :- !, certainty(A, CA), certainty(B, CB), C is min(CA, CB).
certainty(A or B, C) :- !, certainty(A, CA), certainty(B, CB), C is max(CA, CB).
certainty(no A, C) :- !, certainty(A, CA), C is 100 - CA.
certainty(Goal, 100) :- fact(Goal), !.
certainty(Goal, C) :-
	findall(Part,
	        ( belief(if Condition then Goal, Strength),
	          certainty(Condition, Support),
	          Part is Strength * Support // 100 ),
	        Parts),
	combine(Parts, C).

combine([], 0).
combine([Part|Parts], C) :-
	combine(Parts, Rest),
	C is Part + Rest - Part * Rest // 100.

diagnosis(Fault) :-
	setof(C-F, suspect(F, C), Ranked), !,
	last(Ranked, _-Fault).
diagnosis(sound).

suspect(Fault, C) :-
	member(Fault, [battery, alternator, cooling, fuel_pump, rings, bearings]),
	certainty(Fault, C),
	C >= 30.
