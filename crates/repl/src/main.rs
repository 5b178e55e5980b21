//! The `prolog-rs` command.
#![forbid(unsafe_code)]

use clap::Parser;
use prolog_rs_engine::{Diagnostic, Engine, Error, ErrorKind, Source};
use std::path::PathBuf;

/// A Prolog interpreter.
#[derive(Parser)]
#[command(name = "prolog-rs", version)]
struct Options {
    /// The programs to consult, in order
    files: Vec<PathBuf>,
    /// Run a goal and exit
    #[arg(short)]
    goal: Vec<String>,
    /// Follow the ISO standard
    #[arg(long)]
    iso: bool,
}

fn show(diagnostic: &Diagnostic) {
    let place = diagnostic.location().map_or(String::new(), |at| format!("{at}: "));
    eprintln!("{place}{:?}: {diagnostic}", diagnostic.severity());
}

fn run(options: &Options) -> Result<i32, Error> {
    let builder = Engine::builder().allow_all().on_diagnostic(show);
    let (mut engine, mut status) = (if options.iso { builder.iso() } else { builder }.build(), 0);
    for file in &options.files {
        match engine.consult(Source::file(file)?) {
            Err(error) if error.kind() == ErrorKind::Load => status = 2,
            outcome => drop(outcome?),
        }
    }
    let mut holds = engine.entry_point().map_or(Ok(true), |goal| engine.query(goal).holds())?;
    for goal in &options.goal {
        holds = holds && engine.query(goal).holds()?;
    }
    Ok(status.max(i32::from(!holds)))
}

fn main() {
    std::process::exit(run(&Options::parse()).unwrap_or_else(|error| {
        error.exit_status().unwrap_or_else(|| {
            error.diagnostics().iter().for_each(show);
            2
        })
    }));
}
