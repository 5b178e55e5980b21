//! Runs the `prolog-rs` binary in a folder of its own.

use crate::binary;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A temporary folder, which is also the home of the commands that run in it.
pub struct Folder(PathBuf);

/// What a command wrote, and how it ended.
#[derive(Debug)]
pub struct Ran {
    /// Its exit status.
    pub status: i32,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub errors: String,
}

impl Folder {
    /// One that holds files with these names and texts.
    pub fn with(files: &[(&str, &str)]) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let name = format!("prolog-rs-command-{}-{number}", std::process::id());
        let folder = Self(std::env::temp_dir().join(name));
        std::fs::create_dir_all(&folder.0).expect("the folder can be made");
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Adds or replaces a file.
    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.join(name), text).expect("the file can be written");
    }

    /// The command with those arguments and with pipes for its streams, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(arguments).current_dir(&self.0).env("HOME", &self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs the command to its end, on an input that fits in a pipe.
    pub fn run(&self, arguments: &[&str], input: &str) -> Ran {
        let mut child = self.command(arguments).spawn().expect("the binary starts");
        // It need not read its input.
        let _ = child.stdin.take().expect("the input is a pipe").write_all(input.as_bytes());
        let ended = child.wait_with_output().expect("the binary ends");
        let text = |bytes| String::from_utf8(bytes).expect("it writes UTF-8");
        let status = ended.status.code().expect("no signal ends it");
        Ran { status, output: text(ended.stdout), errors: text(ended.stderr) }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}
