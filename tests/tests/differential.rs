//! Runs the goals in `differential/` and compares each result with the one recorded on SWI-Prolog.

use prolog_rs_engine::{Engine, Limits, Source, TermView};
use prolog_rs_tests::repository;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

/// A line for each goal in `file`, as the driver writes it.
fn results(file: &Path) -> String {
    let limits = Limits::new().time(Duration::from_secs(600)).memory(1 << 28);
    let mut engine = Engine::builder().allow_all().limits(limits).build();
    let driver = Source::file(file.with_file_name("driver.pl")).expect("there is a driver");
    engine.consult(driver).expect("the driver loads");
    let goal = format!("driver_results({:?}, Results)", file.display().to_string());
    let answer = engine.query(&goal).output(Vec::new()).first();
    let answer = answer.unwrap_or_else(|error| panic!("{goal}: {error}")).expect("it succeeds");
    match answer.bindings().next().map(|(_, results)| results.view()) {
        Some(TermView::Atom(results)) => results.into(),
        _ => panic!("{goal} gave no text"),
    }
}

#[test]
fn results_are_those_of_swi_prolog_but_for_the_listed_differences() {
    let folder = repository("tests/differential");
    let listed = fs::read_to_string(folder.join("differences")).expect("there is a list");
    let listed: BTreeSet<_> = listed.lines().filter(|line| line.contains("  ==>  ")).collect();
    let (mut unused, mut problems, mut goals) = (listed.clone(), Vec::new(), 0);
    let files = fs::read_dir(&folder).expect("there are goals").flatten().map(|entry| entry.path());
    let files = files.filter(|file| file.extension().is_some_and(|suffix| suffix == "txt"));
    let runs: Vec<_> = files.map(|file| thread::spawn(move || (results(&file), file))).collect();
    for run in runs {
        let (ours, file) = run.join().expect("the driver ends");
        let theirs = fs::read_to_string(file.with_extension("expected")).expect("it is recorded");
        assert_eq!(ours.lines().count(), theirs.lines().count(), "record {file:?} again");
        goals += ours.lines().count();
        for (ours, theirs) in ours.lines().zip(theirs.lines()).filter(|(a, b)| a != b) {
            unused.remove(ours);
            if !listed.contains(ours) {
                problems.push(format!("here:  {ours}\nswipl: {theirs}"));
            }
        }
    }
    problems.extend(unused.iter().map(|line| format!("listed, but not seen: {line}")));
    assert!(goals > 4000, "only {goals} goals ran");
    assert!(problems.is_empty(), "{} of {goals} differ:\n{}", problems.len(), problems.join("\n"));
}
