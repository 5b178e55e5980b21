% Attributed variables, and the hooks that run when one is bound.

%! $wake(+Bindings)
%  Runs the hooks for a list of Attributes-Value.
'$wake'([]).
'$wake'([Attributes-Value|Bindings]) :- hooks(Attributes, Value), '$wake'(Bindings).

hooks([], _).
hooks(att(Module, Attribute, More), Value) :-
    call(Module:attr_unify_hook(Attribute, Value)),
    hooks(More, Value).
