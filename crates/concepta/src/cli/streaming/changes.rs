//! The JSON Lines of `--changes`.
//!
//! A thread writes them, so that a reader who has stopped reading cannot keep a signal from ending
//! the stream. It takes one buffer at a time, so a slow reader slows the stream and fills nothing.

use std::io::{self, Write, stdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::io::json_string;
use crate::stream::{Change, Event, Model};
use crate::{AttributeId, Context};
use crossbeam_channel::{SendTimeoutError, Sender, bounded};

use crate::cli::json;

const BUFFER_BYTES: usize = 64 << 10;
/// How long a reader can be stuck after a signal before it is given up.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Changes {
    buffer: Vec<u8>,
    /// Absent once the reader is gone, or given up.
    buffers: Option<Sender<Vec<u8>>>,
    writer: Option<JoinHandle<io::Result<()>>>,
    /// Whether the writer may still be at work.
    is_writing: bool,
    is_signalled: &'static AtomicBool,
    /// The last event, and what each of its lines says of it.
    stamp: (Option<u64>, String),
    /// The attributes of the vocabulary, as JSON.
    names: Vec<String>,
}

impl Changes {
    pub fn new(is_signalled: &'static AtomicBool) -> io::Result<Self> {
        let (buffers, received) = bounded::<Vec<u8>>(0);
        let write = move || received.iter().try_for_each(|buffer| stdout().write_all(&buffer));
        Ok(Self {
            buffer: Vec::new(),
            buffers: Some(buffers),
            writer: Some(thread::Builder::new().spawn(write)?),
            is_writing: false,
            is_signalled,
            stamp: Default::default(),
            names: Vec::new(),
        })
    }

    pub fn change(&mut self, event: &Event, change: Change) {
        self.begin(if change.is_born { "born" } else { "gone" }, event);
        match change.intent {
            Some(intent) => self.intent(intent, change.context),
            None => self.put(json::NULL),
        }
        self.put(r#", "support": "#);
        self.put(itoa::Buffer::new().format(change.support));
        self.end();
    }

    pub fn novel(&mut self, event: &Event, model: Model, intent: &[AttributeId], names: &Context) {
        self.begin("novel", event);
        self.intent(intent, names);
        if model != Model::Rows {
            let name = model.object_name(event.key, model.bucket_of(event.time.unwrap_or(0)));
            self.put(r#", "object": "#);
            self.put(&json_string(&name));
        }
        self.end();
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.buffer.extend(text.as_bytes());
    }

    fn begin(&mut self, kind: &str, event: &Event) {
        if self.stamp.0 != Some(event.position) {
            let (position, time) = (event.position, json::time(event.time));
            let text = format!(r#"", "position": {position}, "time": {time}, "intent": "#);
            self.stamp = (Some(position), text);
        }
        self.put(r#"{"change": ""#);
        self.put(kind);
        self.buffer.extend(self.stamp.1.as_bytes());
    }

    fn intent(&mut self, intent: &[AttributeId], vocabulary: &Context) {
        let new = (self.names.len()..vocabulary.attribute_count()).map(AttributeId::new);
        self.names.extend(new.map(|id| json_string(vocabulary.attribute_name(id))));
        self.put("[");
        for (place, id) in intent.iter().enumerate() {
            if place > 0 {
                self.put(", ");
            }
            self.buffer.extend(self.names[id.index()].as_bytes());
        }
        self.put("]");
    }

    fn end(&mut self) {
        self.put("}\n");
        if self.buffer.len() >= BUFFER_BYTES {
            self.send();
        }
    }

    fn send(&mut self) {
        self.is_writing = !self.buffer.is_empty();
        let next = Vec::with_capacity(self.buffer.capacity());
        let mut buffer = std::mem::replace(&mut self.buffer, next);
        while let Some(buffers) = &self.buffers {
            let was_signalled = self.is_signalled.load(Relaxed);
            match buffers.send_timeout(buffer, PATIENCE) {
                Ok(()) => return,
                Err(SendTimeoutError::Timeout(unsent)) if !was_signalled => buffer = unsent,
                Err(error) => {
                    // A writer that is stuck is never waited for.
                    self.writer.take_if(|_| error.is_timeout());
                    self.buffers = None;
                    return;
                }
            }
        }
    }

    /// Returns once all is written: the writer takes an empty buffer only after the last.
    pub fn flush(&mut self) {
        while !self.buffer.is_empty() || self.is_writing {
            self.send();
        }
    }

    /// Whether standard output takes no more.
    pub fn is_closed(&self) -> bool {
        self.buffers.is_none()
    }

    /// Why it does not, unless it was given up.
    pub fn fault(&mut self) -> io::Result<()> {
        let writer = self.writer.take_if(|_| self.buffers.is_none());
        writer.map_or(Ok(()), |writer| writer.join().expect("writing does not panic"))
    }
}
