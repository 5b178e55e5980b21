//! What it costs to embed the engine: `cargo bench -p prolog-rs-tests --bench embedding`.

use prolog_rs_engine::{Engine, ErrorKind, Limits, Term};
use std::fmt::Write;
use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

/// The median, over 21 batches, of the time that `work` takes.
fn median(batch: u32, mut work: impl FnMut()) -> Duration {
    let mut times = [(); 21].map(|()| {
        let start = Instant::now();
        (0..batch).for_each(|_| work());
        start.elapsed() / batch
    });
    times.sort();
    times[10]
}

/// The resident memory of the process, where Linux tells it.
fn resident() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    line.unwrap_or("unknown").trim().into()
}

fn hello() {
    let mut pl = Engine::new();
    pl.consult("parent(tom, bob). parent(tom, liz).").unwrap();
    assert!(pl.query("parent(tom, Child)").first().unwrap().is_some());
}

/// 1,000 rules and 100,000 facts.
fn policy() -> Engine {
    let mut text = String::from(":- dynamic role/2.\n");
    (0..100_000).for_each(|n| writeln!(text, "role(user{n}, role{}).", n % 1000).unwrap());
    (0..1000).for_each(|n| writeln!(text, "may(U, action{n}) :- role(U, role{n}).").unwrap());
    let mut pl = Engine::new();
    pl.consult(text).unwrap();
    assert!(pl.query("may(user7, action7)").holds().unwrap());
    pl
}

fn request(rules: &Engine, goal: &Term) {
    let mut pl = rules.clone();
    for role in ["role1", "role2", "role7"] {
        pl.assertz(Term::compound("role", ("guest", role)).unwrap()).unwrap();
    }
    assert!(pl.query(goal).bind("User", "guest").holds().unwrap());
}

/// How many times more work two threads do than one: the median of eleven pairs of runs.
fn scaling(work: impl Fn() + Sync) -> f64 {
    let time = |threads| {
        let start = Instant::now();
        thread::scope(|scope| (0..threads).for_each(|_| drop(scope.spawn(&work))));
        start.elapsed().as_secs_f64()
    };
    let mut ratios = [(); 11].map(|()| 2.0 * time(1) / time(2));
    ratios.sort_by(f64::total_cmp);
    ratios[5]
}

/// Both threads clone one engine and use one goal.
fn threads(rules: &Engine, goal: &Term) {
    let report = |name: &str, work: &(dyn Fn() + Sync)| {
        println!("two threads do {:.2} times the {name}", scaling(work));
    };
    report("work that shares nothing, which is the machine's bound", &|| {
        (0..1_000_000).for_each(|number| drop(black_box(format!("{number:>40}"))));
    });
    report("prepared queries", &|| {
        let mut pl = rules.clone();
        for _ in 0..50_000 {
            assert!(pl.query(goal).bind("User", "user7").holds().unwrap());
        }
    });
    report("queries from text, with an answer", &|| {
        let mut pl = rules.clone();
        for _ in 0..30_000 {
            assert!(pl.query("role(user7, Role)").first().unwrap().is_some());
        }
    });
    report("cycles of clone, assert three, query, drop", &|| {
        (0..6000).for_each(|_| request(rules, goal));
    });
}

fn overshoot() {
    let limit = Duration::from_millis(200);
    let pl = prolog_rs_tests::engine("loop :- loop. grow(L) :- grow([x|L]). deep :- deep, loop.");
    for goal in [
        "loop",
        "repeat, fail",
        "grow([])",
        "deep",
        "call_cleanup(loop, loop)",
        "sleep(10)",
        "repeat, assertz(fact(1)), fail",
        "findall(X, between(1, inf, X), _)",
        "findall(X, (between(1, 1000000, _), random(X)), L), repeat, msort(L, _), fail",
        "between(1, inf, N), _ is 7 ** (N * 500000), fail",
        "X is 7 ** 300000, repeat, atom_length(X, _), fail",
        "format(atom(A), '~*c', [5000000, 0'x]), repeat, atom_chars(A, _), fail",
    ] {
        let mut pl = pl.clone();
        let start = Instant::now();
        let error = pl.query(goal).limits(Limits::new().time(limit)).holds().unwrap_err();
        let over = (start.elapsed().as_secs_f64() - limit.as_secs_f64()) * 1000.0;
        assert_eq!(error.kind(), ErrorKind::TimeLimit, "{goal}");
        println!("past a limit of {limit:?}: {over:6.1} ms  {goal}");
    }
}

fn main() {
    let start = Instant::now();
    hello();
    println!("new engine, consult and query, first in the process: {:.1?}", start.elapsed());
    println!("new engine, consult and query: {:.1?}", median(20, hello));

    let rules = policy();
    let (mut pl, goal) = (rules.clone(), rules.parse("may(User, action7)").unwrap());
    let ask = |pl: &mut Engine| assert!(pl.query(&goal).bind("User", "user7").holds().unwrap());
    println!("prepared query: {:.2?}", median(2000, || ask(&mut pl)));
    println!("clone, assert three, query, drop: {:.1?}", median(100, || request(&rules, &goal)));

    threads(&rules, &goal);

    for half in ["first", "second"] {
        let before = resident();
        for n in 0..500_000 {
            assert!(!pl.query(&goal).bind("User", format!("{half}{n}")).holds().unwrap());
        }
        println!("{half} half million queries, each with a new atom: {before} to {}", resident());
    }
    let before = resident();
    (0..100_000).for_each(|_| request(&rules, &goal));
    println!("100,000 clones: {before} to {}", resident());

    overshoot();
}
