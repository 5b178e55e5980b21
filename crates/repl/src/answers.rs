//! Shows the answers of a query one after another, for as long as more are wanted.

use crate::editor::Purpose;
use crate::host::Host;
use crate::keyboard::{CTRL_C, CTRL_D};
use crate::layout::wrap;
use crate::message::Message;
use crate::status::Status;
use console::Term;
use prolog_rs_engine::{Answer, Answers, Result};
use prolog_rs_parser::characters::is_symbol;
use std::task::Poll;
use std::time::{Duration, Instant};

/// How much of each value a terminal shows until it is asked for the rest.
const BRIEF: usize = 5000;
/// The greatest precision that a format can have.
const LONGER: usize = u16::MAX as usize;
const SILENCE: Duration = Duration::from_secs(2);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS_BETWEEN_LOOKS: u64 = 20_000;

const KEYS: &str = "
  ; space n r Tab  the next answer      *  all the answers that are left
  . Enter a        stop                 w  whole values;  p  cut them again
";

/// What decides whether another answer is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// A key on the terminal.
    Keys,
    /// A line of the input that holds `;`.
    Lines,
    /// The number of answers so far.
    UpTo(u64),
}

struct Dialogue<'a> {
    host: &'a Host,
    pace: Pace,
    count: u64,
    is_brief: bool,
}

/// Gives `True` if there was an answer.
pub fn show(host: &Host, mut answers: Answers, pace: Pace) -> Result<Status> {
    let mut dialogue = Dialogue { host, pace, count: 0, is_brief: pace == Pace::Keys };
    while let Some(answer) = next(host, &mut answers).transpose()? {
        dialogue.count += 1;
        let is_last = answers.size_hint().1 == Some(0);
        let wants_more = match host.report().map(|mut report| report.answer_line(&answer)) {
            None => dialogue.offer(&answer, is_last),
            Some(Some(line)) => {
                host.print(&line);
                pace != Pace::UpTo(dialogue.count)
            }
            Some(None) => {
                host.tell(&Message::error("the answer is too large to write as JSON"));
                return Ok(Status::Error);
            }
        };
        if !wants_more {
            return Ok(Status::True);
        }
    }
    if host.report().is_none() {
        host.end_line();
        host.print("false.\n");
    }
    Ok(if dialogue.count == 0 { Status::False } else { Status::True })
}

/// Finds the next answer, with a status line whenever the search has been silent for long.
fn next(host: &Host, answers: &mut Answers) -> Option<Result<Answer>> {
    let (started, steps_before) = (Instant::now(), answers.engine().steps_taken());
    let mut drawn = started;
    host.screen().clear_aside();
    loop {
        if let Poll::Ready(answer) = answers.run_for(STEPS_BETWEEN_LOOKS) {
            return answer;
        }
        if host.keyboard.is_editing()
            && host.screen().silent_for() >= SILENCE
            && drawn.elapsed() >= REDRAW
        {
            drawn = Instant::now();
            let engine = answers.engine();
            host.screen().show_aside(&format!(
                "% {:.1} s, {:.1} million inferences, {} MB; Ctrl-C stops it",
                started.elapsed().as_secs_f64(),
                engine.steps_taken().saturating_sub(steps_before) as f64 / 1e6,
                engine.memory_used().div_ceil(1 << 20),
            ));
        }
    }
}

impl Dialogue<'_> {
    /// Prints an answer with its punctuation, and says whether another is wanted.
    fn offer(&mut self, answer: &Answer, is_last: bool) -> bool {
        self.host.end_line();
        let (text, is_cut) = self.text(answer);
        if is_last && !(is_cut && self.pace == Pace::Keys) {
            // A full stop straight after a symbol would be part of it.
            let stop = if text.ends_with(is_symbol) { " .\n" } else { ".\n" };
            self.host.print(&(text + stop));
            return false;
        }
        self.host.print(&(text + " "));
        let wants_more = match self.pace {
            Pace::Keys => match self.ask(is_cut) {
                Some(wants_more) => wants_more && !is_last,
                None => return self.offer(answer, is_last),
            },
            Pace::Lines => self.finds_semicolon(),
            Pace::UpTo(most) => self.count < most,
        };
        self.host.print(if wants_more { ";\n" } else { ".\n" });
        wants_more
    }

    /// An answer as it is shown, and whether anything was left out.
    fn text(&self, answer: &Answer) -> (String, bool) {
        let text = if self.is_brief { format!("{answer:.BRIEF$}") } else { answer.to_string() };
        let is_cut = self.is_brief && text.contains("...") && text != format!("{answer:.LONGER$}");
        let size = Term::stdout().size_checked();
        (size.map(|(_, width)| wrap(&text, width.into())).unwrap_or(text), is_cut)
    }

    /// Whether a key asks for another answer; `None` if this one is to be shown again.
    fn ask(&mut self, is_cut: bool) -> Option<bool> {
        if is_cut {
            self.host.screen().show_aside("% w shows the rest");
        }
        loop {
            match self.host.keyboard.read_key().unwrap_or(CTRL_D) {
                ';' | ' ' | 'n' | 'r' | '\t' => return Some(true),
                '.' | '\r' | 'a' | 'c' | 'q' | '\x1b' | CTRL_C | CTRL_D => return Some(false),
                '*' => {
                    self.pace = Pace::UpTo(u64::MAX);
                    return Some(true);
                }
                key @ ('w' | 'p') => {
                    self.is_brief = key == 'p';
                    return None;
                }
                'h' | '?' => {
                    self.host.print(KEYS);
                    return None;
                }
                _ => self.host.screen().show_aside("% ; for more, Enter to stop, h for help"),
            }
        }
    }

    /// Takes a `;` if that comes next. Anything else stays in the input, as the next query.
    fn finds_semicolon(&self) -> bool {
        let keyboard = &self.host.keyboard;
        while keyboard.unread().trim().is_empty() {
            keyboard.unread().clear();
            if !keyboard.fetch("", Purpose::Data).unwrap_or(false) {
                return false;
            }
        }
        let mut unread = keyboard.unread();
        let Some(rest) = unread.trim_start().strip_prefix(';') else { return false };
        *unread = rest.trim_start().into();
        true
    }
}
