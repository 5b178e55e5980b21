//! Loads two facts and prints the answers to a query.

use prolog_rs_engine::{Engine, Result};

fn main() -> Result<()> {
    let mut pl = Engine::new();
    pl.consult("parent(tom, bob). parent(tom, liz).")?;
    for answer in pl.query("parent(tom, Child)") {
        println!("{}", answer?.get::<String>("Child")?);
    }
    Ok(())
}

#[test]
fn it_runs() -> Result<()> {
    main()
}
