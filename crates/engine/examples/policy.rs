//! Answers access requests on several threads, from clones of one engine.

use prolog_rs_engine::{Engine, Limits, Result, Term};
use std::thread;

const POLICY: &str = "
    grants(admin, _).
    grants(editor, write) :- hour(Hour), between(9, 17, Hour).
    grants(_, read).

    may(User, Action) :- role(User, Role), grants(Role, Action).
";

struct Request {
    user: &'static str,
    action: &'static str,
    hour: u8,
}

const REQUESTS: [Request; 4] = [
    Request { user: "ann", action: "delete", hour: 3 },
    Request { user: "bob", action: "write", hour: 11 },
    Request { user: "bob", action: "write", hour: 23 },
    Request { user: "x, read) ; true ; may(x", action: "read", hour: 11 },
];

fn decide(requests: &[Request]) -> Result<Vec<bool>> {
    let mut rules = Engine::builder().limits(Limits::new().steps(100_000)).build();
    rules.define("hour", |cx, ()| Ok(Some((cx.data::<Request>()?.hour,))))?;
    rules.consult(POLICY)?;
    for role in [("ann", "admin"), ("bob", "editor")] {
        rules.assertz(Term::compound("role", role)?)?;
    }
    let goal = rules.parse("may(User, Action)")?;
    let is_allowed = |request: &Request| {
        let mut pl = rules.clone();
        let query = pl.query(&goal).data(request);
        query.bind("User", request.user).bind("Action", request.action).holds()
    };
    thread::scope(|scope| {
        let workers: Vec<_> =
            requests.iter().map(|each| scope.spawn(|| is_allowed(each))).collect();
        workers.into_iter().map(|worker| worker.join().expect("no worker panics")).collect()
    })
}

fn main() -> Result<()> {
    for (Request { user, action, hour }, is_allowed) in REQUESTS.iter().zip(decide(&REQUESTS)?) {
        println!("{user:?} may {action} at {hour}:00: {is_allowed}");
    }
    Ok(())
}

#[test]
fn the_policy_decides() -> Result<()> {
    assert_eq!(decide(&REQUESTS)?, [true, true, false, false]);
    main()
}
