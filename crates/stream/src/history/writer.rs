//! Appending events to a log.
//!
//! The open block is held in memory. A commit stores what is new in it as one more *piece* of the
//! tail. When the block is full, or the pieces are many, they are replaced, so small commits leave
//! no trace in the end.

use concepta_store::Shelf;

use super::History;
use super::block::Builder;
use super::codec::Encoder;
use super::error::Result;
use super::tree::{Node, Span};
use crate::Event;

const MOST_PIECES: u64 = 64;

pub(super) struct Writer {
    /// The log, with the head as the next commit will have it.
    pub history: History,
    pub open: Builder,
    /// How many of the open block's events, and of the attributes, are in the log.
    stored_events: usize,
    stored_attributes: usize,
}

impl Writer {
    pub fn new(history: History) -> Result<Self> {
        let (open, stored_attributes) = (history.tail()?, history.vocabulary.attribute_count());
        Ok(Self { stored_events: open.block.len(), open, stored_attributes, history })
    }

    /// Adds an event whose position is above the last of its stream.
    #[inline]
    pub fn push(&mut self, event: Event) -> Result<()> {
        self.history.head.has_degrees |= !event.partial.is_empty();
        self.open.push(event);
        if self.open.is_full() { self.seal() } else { Ok(()) }
    }

    /// Makes later events those of this stream.
    pub fn turn_to(&mut self, stream: u64) -> Result<()> {
        if self.open.block.len() > 0 {
            self.seal()?;
        }
        (self.history.head.stream, self.open.block.stream) = (stream, stream);
        Ok(())
    }

    #[cold]
    pub fn seal(&mut self) -> Result<()> {
        let mut node = Node::block(self.history.head.blocks);
        self.history.put_block(node.index, &self.open.block)?;
        self.history.head.blocks += 1;
        while let Some(parent) = node.parent(self.history.head.blocks) {
            self.history.roll_up(parent)?;
            node = parent;
        }
        self.replace_open(self.blank())
    }

    pub fn blank(&self) -> Builder {
        Builder::new(self.history.head.stream, self.history.head.settings.has_keys())
    }

    pub fn replace_open(&mut self, open: Builder) -> Result<()> {
        self.open = open;
        self.drop_pieces()
    }

    fn drop_pieces(&mut self) -> Result<()> {
        self.history.log.remove(Shelf::Tail, 0..self.history.head.pieces)?;
        (self.history.head.pieces, self.stored_events) = (0, 0);
        Ok(())
    }

    /// Has the next commit store the tail as one piece, and frees the space of the others.
    pub fn tidy(&mut self) -> Result<()> {
        if self.history.head.pieces > 1 {
            self.drop_pieces()?;
        }
        Ok(self.history.log.shrink()?)
    }

    pub fn commit(&mut self) -> Result<()> {
        self.store_attributes()?;
        self.store_piece()?;
        let history = &mut self.history;
        history.head.tail = self.open.block.span();
        let join = |whole: Span, root| history.label(root).map(|label| whole.join(label.span));
        history.head.whole = history.roots().into_iter().try_fold(Span::default(), join)?;
        history.log.put(Shelf::Head, 0, &history.head.encode())?;
        Ok(history.log.commit()?)
    }

    fn store_attributes(&mut self) -> Result<()> {
        let History { log, head, vocabulary, .. } = &mut self.history;
        if vocabulary.attribute_count() > self.stored_attributes {
            let (mut names, mut out) = (Encoder::default(), Encoder::default());
            let fresh = vocabulary.attributes().skip(self.stored_attributes);
            fresh.for_each(|attribute| names.bytes(vocabulary.attribute_name(attribute)));
            out.count(names.0.len());
            out.compressed(&names.0);
            log.put(Shelf::Attributes, head.attribute_lists, &out.0)?;
            head.attribute_lists += 1;
            self.stored_attributes = vocabulary.attribute_count();
        }
        Ok(())
    }

    fn store_piece(&mut self) -> Result<()> {
        if self.stored_events == self.open.block.len() {
            return Ok(());
        }
        if self.history.head.pieces >= MOST_PIECES {
            self.drop_pieces()?;
        }
        let open = &self.open.block;
        let record = match self.stored_events {
            0 => open.encode(),
            stored => {
                let mut piece = self.blank();
                piece.take(open, stored..open.len(), open.outline.position(stored));
                piece.block.encode()
            }
        };
        self.history.log.put(Shelf::Tail, self.history.head.pieces, &record)?;
        self.history.head.pieces += 1;
        self.stored_events = open.len();
        Ok(())
    }
}
