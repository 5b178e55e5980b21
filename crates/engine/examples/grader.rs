//! Marks a folder of submissions in parallel, though some loop, print without end or pry.
//!
//! Each `NAME/surround.pl` must define `is_surrounded/1`: the `neg/1` cells of a 4 x 4 board that
//! no chain of `neg` cells joins to the edge.

use prolog_rs_engine::{Engine, ErrorKind, Limits, Result, Source};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

const SUBMISSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/submissions");
const BOARD: &str = "neg(2/1). neg(2/2). neg(3/3).";

fn is_correct(mut pl: Engine, file: &Path) -> Result<bool> {
    pl.consult(Source::file(file)?)?;
    // A sink that is full ends the query.
    let mut output = [0; 4096];
    let query = pl.query("setof(Cell, is_surrounded(Cell), Cells), Cells == [3/3]");
    query.output(&mut output[..]).holds()
}

fn mark(pl: Engine, folder: &Path) -> String {
    match is_correct(pl, &folder.join("surround.pl")) {
        Ok(true) => "correct".into(),
        Ok(false) => "wrong".into(),
        Err(error) => match error.kind() {
            ErrorKind::StepLimit | ErrorKind::TimeLimit | ErrorKind::MemoryLimit => {
                "does not end".into()
            }
            _ => error.to_string(),
        },
    }
}

fn mark_all(submissions: &Path) -> Result<Vec<(PathBuf, String)>, Box<dyn std::error::Error>> {
    let limits = Limits::new().steps(1_000_000).time(Duration::from_secs(30)).memory(64 << 20);
    let mut board = Engine::builder().limits(limits).build();
    board.consult(BOARD)?;
    let entries = submissions.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut folders = entries.collect::<io::Result<Vec<_>>>()?;
    folders.sort();
    let marks: Vec<String> = thread::scope(|scope| {
        let workers: Vec<_> =
            folders.iter().map(|folder| scope.spawn(|| mark(board.clone(), folder))).collect();
        workers.into_iter().map(|worker| worker.join().expect("no worker panics")).collect()
    });
    Ok(folders.into_iter().zip(marks).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let submissions = std::env::args_os().nth(1).unwrap_or(SUBMISSIONS.into());
    for (folder, mark) in mark_all(Path::new(&submissions))? {
        println!("{}: {}", folder.display(), mark.escape_debug());
    }
    Ok(())
}

#[test]
fn every_submission_gets_its_mark() {
    let marks = mark_all(Path::new(SUBMISSIONS)).unwrap();
    let expected =
        ["correct", "does not end", "cannot write the output", "does not allow reading", "wrong"];
    assert_eq!(marks.len(), expected.len());
    for ((folder, mark), expected) in marks.iter().zip(expected) {
        assert!(mark.contains(expected), "{}: {mark}", folder.display());
    }
}
