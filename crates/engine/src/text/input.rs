//! Taking characters and clauses from an input stream.

use super::streams::make_room;
use super::{Device, Encoding, EofAction, Source, StreamId, Streams, io_failure};
use crate::term::{Exception, Heap, Outcome};
use prolog_rs_parser::{Lexer, Problem, TokenKind};

impl Heap {
    /// Adds `c` to a text whose length only the input decides.
    #[inline]
    pub(crate) fn push_character(&mut self, text: &mut String, c: char) -> Outcome<()> {
        if text.capacity() - text.len() < c.len_utf8() {
            self.reserve_bytes(text.len() * 2)?;
        }
        text.push(c);
        self.meter.charge(1)
    }
}

impl Streams {
    /// Does what the stream says to do once its end has been read, and gives its encoding.
    pub(crate) fn begin_reading(&mut self, heap: &mut Heap, id: StreamId) -> Outcome<Encoding> {
        let stream = self.get(heap, id)?;
        match (stream.eof_action, &mut stream.device) {
            _ if !stream.is_past_end => {}
            (EofAction::Error, _) => {
                return Err(Exception::permission("input", "past_end_of_stream", id.term(heap)));
            }
            (EofAction::Reset, Device::Input(input)) => {
                (input.has_ended, stream.is_past_end) = (false, false);
            }
            _ => {}
        }
        Ok(stream.encoding)
    }

    /// The character `offset` bytes ahead in an input stream and its length; `None` at the end.
    #[inline]
    pub(crate) fn peek(
        &mut self,
        heap: &mut Heap,
        id: StreamId,
        offset: usize,
        encoding: Encoding,
    ) -> Outcome<Option<(char, usize)>> {
        loop {
            let Device::Input(input) = &self.get(heap, id)?.device else { return Ok(None) };
            let ahead = input.pending().get(offset..).unwrap_or_default();
            let found = encoding.decode(ahead, input.has_ended);
            if found.is_some() || input.has_ended {
                return Ok(found);
            }
            self.fetch(heap, id)?;
        }
    }

    #[cold]
    fn fetch(&mut self, heap: &mut Heap, id: StreamId) -> Outcome<()> {
        if id == StreamId::INPUT {
            self.grants.require_stdio(heap)?;
            let prompt = self.first_prompt.take().unwrap_or_else(|| self.prompt.clone());
            if self.column(StreamId::OUTPUT) == 0 {
                self.console.extend_from_slice(prompt.as_bytes());
            }
            self.flush_console(heap)?;
        }
        let Some(stream) = self.table.get_mut(&id) else { return Ok(()) };
        let before = stream.bytes();
        let Device::Input(input) = &mut stream.device else { return Ok(()) };
        make_room(heap, input.pending().len(), 1 << 13)?;
        let line = match input.source {
            Source::Standard => self.line_reader.read(&self.grants, &heap.meter)?,
            _ => Ok(Vec::new()),
        };
        let fetched = line.and_then(|line| input.fetch(&line));
        let after = stream.bytes();
        self.held = self.held + after - before;
        fetched.map_err(|error| io_failure(heap, "read", id, &error))?;
        heap.meter.check()
    }

    /// Reads a character, or the end.
    #[inline]
    pub(crate) fn take(
        &mut self,
        heap: &mut Heap,
        id: StreamId,
        encoding: Encoding,
    ) -> Outcome<Option<char>> {
        let next = self.peek(heap, id, 0, encoding)?;
        let stream = self.get(heap, id)?;
        match next {
            Some((c, length)) => stream.consume(c, length),
            None => stream.is_past_end = true,
        }
        Ok(next.map(|(c, _)| c))
    }

    /// The text ahead as far as the next full stop, or else all of it. Nothing is consumed, and a
    /// terminal is not asked for a line that is not needed.
    pub(crate) fn next_clause(
        &mut self,
        heap: &mut Heap,
        id: StreamId,
        encoding: Encoding,
    ) -> Outcome<String> {
        let is_interactive = match &self.get(heap, id)?.device {
            Device::Input(input) => matches!(input.source, Source::Standard),
            _ => false,
        };
        let (mut text, mut offset) = (String::new(), 0);
        // The tokens before `settled` cannot change, whatever follows.
        let (mut settled, mut next_look) = (0, 0);
        while let Some((c, length)) = self.peek(heap, id, offset, encoding)? {
            let may_end = text.ends_with('.') && (c == '%' || c.is_whitespace());
            heap.push_character(&mut text, c)?;
            offset += length;
            if !may_end || text.len() < next_look {
                continue;
            }
            heap.meter.spend(text.len() - settled);

            for token in Lexer::new(&text, settled, heap.dialect) {
                let is_open = match token.kind {
                    TokenKind::End => return Ok(text),
                    TokenKind::Invalid(Problem::UnclosedQuote) => {
                        !heap.is_iso() || !ends_a_line(&text[token.span.start..])
                    }
                    kind => kind == TokenKind::Invalid(Problem::UnclosedComment),
                };
                if is_open {
                    break;
                }
                settled = token.span.start;
            }
            // Going over a long quote or comment at each of its dots would take quadratic time.
            let unsettled = text.len() - settled;
            next_look = if is_interactive || unsettled < 256 { 0 } else { text.len() + unsettled };
        }
        Ok(text)
    }
}

/// Whether `text` holds a line break that no backslash continues.
fn ends_a_line(text: &str) -> bool {
    text.match_indices('\n').any(|(at, _)| !text[..at].ends_with('\\'))
}
