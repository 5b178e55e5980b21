% A best-first STRIPS planner for blocks and freight: states as sorted lists, a heap and a hash.
:- dynamic(visited/2).

run(Lengths) :-
    findall(Length, (task(Start, Goals), plan(Start, Goals, Plan), length(Plan, Length)), Lengths).

/* operator(Action, Preconditions, Additions, Deletions) */
operator(pick_up(X), [hand_empty, clear(X), on_table(X)],
         [holding(X)], [hand_empty, clear(X), on_table(X)]).
operator(put_down(X), [holding(X)],
         [hand_empty, clear(X), on_table(X)], [holding(X)]).
operator(stack(X,Y), [holding(X), clear(Y)],
         [hand_empty, clear(X), on(X,Y)], [holding(X), clear(Y)]).
operator(unstack(X,Y), [hand_empty, clear(X), on(X,Y)],
         [holding(X), clear(Y)], [hand_empty, clear(X), on(X,Y)]).
operator(drive(T,A,B), [truck(T,A), {connected(A,B)}],
         [truck(T,B)], [truck(T,A)]).
operator(load(C,T), [truck(T,A), empty(T), crate(C,A)],
         [carries(T,C)], [empty(T), crate(C,A)]).
operator(unload(C,T), [carries(T,C), truck(T,A)],
         [empty(T), crate(C,A)], [carries(T,C)]).

connected(A,B) :- road(A,B) ; road(B,A).

road(port,market).
road(market,mill).
road(mill,farm).
road(market,depot).

task([hand_empty, on_table(a), on_table(b), on(c,a), clear(b), clear(c)],
     [on(a,b), on(b,c)]).
task([hand_empty, on_table(a), on(b,a), on(c,b), clear(c), on_table(d), on(e,d), on(f,e), clear(f)],
     [on(a,d), on(d,b), on(b,e), on(e,c), on(c,f)]).
task([truck(van,port), empty(van), truck(lorry,farm), empty(lorry),
      crate(fish,port), crate(wheat,farm), crate(flour,mill)],
     [crate(fish,farm), crate(wheat,mill), crate(flour,depot)]).
task([hand_empty, on_table(e), on(d,e), on(c,d), on(b,c), on(a,b), clear(a), on_table(f), clear(f)],
     [on(a,c), on(c,e), on(e,b), on(b,f), on(f,d)]).

plan(Start,Goals,Plan) :-
    retractall(visited(_,_)),
    sort(Start,State),
    best_first(heap(0,node(State,0,[]),nil,nil),Goals,Backwards),
    reverse(Backwards,Plan).

best_first(heap(_,Node,Left,Right),Goals,Plan) :-
    meld(Left,Right,Open),
    step(Node,Open,Goals,Plan).

step(node(State,_,Plan),_,Goals,Plan) :-
    satisfied(Goals,State), !.
step(node(State,Cost,Path),Open,Goals,Plan) :-
    first_visit(State), !,
    Cost1 is Cost+1,
    findall(node(Next,Cost1,[Action|Path]),successor(State,Action,Next),Children),
    enqueue(Children,Goals,Open,Open1),
    best_first(Open1,Goals,Plan).
step(_,Open,Goals,Plan) :-
    best_first(Open,Goals,Plan).

successor(State,Action,Next) :-
    operator(Action,Pre,Add,Del),
    satisfied(Pre,State),
    subtract(State,Del,Kept),
    append(Add,Kept,Facts),
    sort(Facts,Next).

satisfied([],_).
satisfied([{Test}|Cs],State) :- !, call(Test), satisfied(Cs,State).
satisfied([C|Cs],State) :- member(C,State), satisfied(Cs,State).

enqueue([],_,Open,Open).
enqueue([Node|Nodes],Goals,Open0,Open) :-
    Node = node(State,Cost,_),
    subtract(Goals,State,Unmet),
    length(Unmet,Estimate),
    F is Cost+Estimate,
    meld(heap(F,Node,nil,nil),Open0,Open1),
    enqueue(Nodes,Goals,Open1,Open).

/* Skew heaps */
meld(nil,H,H) :- !.
meld(H,nil,H) :- !.
meld(heap(F1,N1,L1,R1),heap(F2,N2,L2,R2),heap(F1,N1,M,L1)) :-
    F1 =< F2, !,
    meld(R1,heap(F2,N2,L2,R2),M).
meld(H,heap(F,N,L,R),heap(F,N,M,L)) :-
    meld(R,H,M).

first_visit(State) :-
    hash(State,0,Key),
    \+ visited(Key,State),
    assertz(visited(Key,State)).

hash([],H,H).
hash([Fact|Facts],H0,H) :-
    Fact =.. Names,
    hash_names(Names,H0,H1),
    hash(Facts,H1,H).

hash_names([],H,H).
hash_names([Name|Names],H0,H) :-
    atom_codes(Name,[Code|_]),
    H1 is (H0*31+Code) mod 1000003,
    hash_names(Names,H1,H).
