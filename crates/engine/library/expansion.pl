% What happens to terms between reading and storing: expansion, => rules and conditions.

:- dynamic condition/2, closed/3.

%! $add_expanded(+Term, +Module)
%  Adds to Module whatever Term expands to.
'$add_expanded'(Term, Module) :-
    expanded(Term, Terms),
    forall(member(Each, Terms), add(Each, Module)).

add((:- Goal), Module) :- !, '$directive'(Goal, Module).
add((?- Goal), Module) :- !, '$directive'(Goal, Module).
add((Head => Body), Module) :- !, add_matching(Head, Body, Module).
add(Clause, _) :- '$add_clause'(Clause).

%! expand_term(+Term, -Expanded)
%  Applies term_expansion/2, the translation of grammar rules and goal_expansion/2.
expand_term(Term, Expanded) :- expanded(Term, Terms), ( Terms = [One] -> Expanded = One ; Expanded = Terms ).

expanded(Term, Terms) :-
    through(user, Term, Own),
    maplist(through(system), Own, Lists),
    append(Lists, All),
    maplist(finished, All, Terms).

through(Module, Term, Terms) :-
    (   nonvar(Term), hook(Module:term_expansion(Term, Result))
    ->  ( is_list(Result) -> Terms = Result ; Terms = [Result] )
    ;   Terms = [Term]
    ).

hook(Goal) :- '$predicate_properties'(Goal, _), call(Goal).

finished(Term, Clause) :-
    (   var(Term) -> Clause = Term
    ;   dcg_translate_rule(Term, Rule) -> finished(Rule, Clause)
    ;   Term = (Head :- Body) -> expand_goal(Body, Expanded), Clause = (Head :- Expanded)
    ;   Term = (:- Body) -> expand_goal(Body, Expanded), Clause = (:- Expanded)
    ;   Clause = Term
    ).

%! expand_goal(+Goal, -Expanded)
%  Applies goal_expansion/2 to Goal and to the goals inside it, until nothing changes.
expand_goal(Goal, Expanded) :-
    (   '$predicate_properties'(user:goal_expansion(_, _), _) -> goal([], Goal, Expanded) ; Expanded = Goal ).

goal(Done, Goal, Expanded) :-
    (   var(Goal) -> Expanded = Goal
    ;   \+ ( member(Earlier, Done), Earlier =@= Goal ), hook(user:goal_expansion(Goal, Next))
    ->  goal([Goal|Done], Next, Expanded)
    ;   inside(Goal, Goals, Expanded, Results) -> maplist(goal(Done), Goals, Results)
    ;   Expanded = Goal
    ).

inside((A, B), [A, B], (C, D), [C, D]).
inside((A ; B), [A, B], (C ; D), [C, D]).
inside((A -> B), [A, B], (C -> D), [C, D]).
inside((A *-> B), [A, B], (C *-> D), [C, D]).
inside(\+ A, [A], \+ B, [B]).
inside(once(A), [A], once(B), [B]).
inside(ignore(A), [A], ignore(B), [B]).
inside(forall(A, B), [A, B], forall(C, D), [C, D]).
inside(findall(T, A, L), [A], findall(T, B, L), [B]).
inside(catch(A, E, B), [A, B], catch(C, E, D), [C, D]).

% A rule with => matches without binding the call, and commits. Once the file has been read, a
% last clause raises the error for a call that no rule matches.
add_matching(Left, Body, Module) :-
    ( Left = (Head, Guard) -> true ; Head = Left, Guard = true ),
    must_be(callable, Head),
    functor(Head, Name, Arity), functor(Call, Name, Arity),
    '$add_clause'((Call :- subsumes_term(Head, Call), Head = Call, Guard, !, Body)),
    (   closed(Module, Name, Arity) -> true
    ;   assertz(closed(Module, Name, Arity)),
        '$after_load'('$expansion':close_matching(Module, Name, Arity), true)
    ).

close_matching(Module, Name, Arity) :-
    retractall(closed(Module, Name, Arity)),
    functor(Call, Name, Arity),
    discontiguous(Module:Name/Arity),
    '$add_clause'(Module:(Call :- throw(error(existence_error(matching_rule, Call), context(Name/Arity, _))))).

%! $conditional(+Directive, +Module)
%  Follows if/1, elif/1, else and endif. Each open condition is taking, waiting or finished.
'$conditional'(Directive, Module) :-
    nonvar(Directive), '$loading'(Source, _),
    (   Directive = if(Goal)
    ->  ( skipping(Source) -> State = finished ; test(Module:Goal, State) ),
        asserta(condition(Source, State))
    ;   memberchk(Directive, [elif(_), else, endif])
    ->  (   retract(condition(Source, Before)) -> true
        ;   throw(error(conditional_compilation_error(no_if, Directive), _))
        ),
        (   Directive == endif -> true
        ;   Before \== waiting -> asserta(condition(Source, finished))
        ;   Directive = elif(Goal) -> test(Module:Goal, State), asserta(condition(Source, State))
        ;   asserta(condition(Source, taking))
        )
    ),
    ( skipping(Source) -> '$set_skipping'(true) ; '$set_skipping'(false) ).

skipping(Source) :- once(condition(Source, State)), State \== taking.

test(Goal, State) :-
    (   catch(Goal, Ball, ('$report_exception'(error, Ball), fail)) -> State = taking ; State = waiting ).
