//! Which file a source of a log reads: when it resumes, when a file ends, and after a truncation.

use std::path::Path;

use concepta_io::printable_path;

use super::SourceError;
use super::open::{Mark, Open, TELLING_BYTES};
use super::rotated::{Family, Past, names};

type Result<T> = std::result::Result<T, SourceError>;

/// A file to read, and what to tell of it.
pub(super) struct Stop {
    pub open: Open,
    /// Whether it is an earlier part of the log.
    pub is_part: bool,
    pub words: Option<String>,
    /// If it is another text than the one before: what the store has left once it turns to it.
    pub past: Option<Past>,
}

impl Stop {
    pub fn within(open: Open, is_part: bool, words: Option<String>) -> Self {
        Self { open, is_part, words, past: None }
    }
}

pub(super) struct Route<'a> {
    pub log: &'a Path,
    pub past: &'a Past,
    pub is_utf8: bool,
}

impl Route<'_> {
    /// The log, if it is there and starts with a mark.
    pub fn log_at(&self, mark: Mark) -> Result<Option<Open>> {
        Ok(if self.log.try_exists()? { Open::at(self.log, self.is_utf8, mark)? } else { None })
    }

    /// The file that a mark is in.
    pub fn resume(&self, mark: Mark) -> Result<Option<Stop>> {
        if let Some(open) = self.log_at(mark)?.filter(|open| !open.is_bare()) {
            return Ok(Some(Stop::within(open, false, None)));
        }
        Family::ask(self.log, self.past, self.is_utf8, |family| {
            if let Some(open) = self.log_at(mark)? {
                let words = match family.anchored()? {
                    Some(Some(_)) => None,
                    Some(None) => Some(None),
                    None => {
                        let alike = family.matches(mark);
                        let is_unread = |it: &(_, Open)| !family.has_read(it.0);
                        if self.past.anchor.is_some() && alike.iter().any(is_unread) {
                            return Err(family.doubt(None, "the last part that was read is gone"));
                        }
                        let alike = names(alike.iter().map(|it| it.0));
                        Some((!alike.is_empty()).then(|| {
                            format!(
                                "the store stopped at its very start, which {alike} beside it \
                                 share; if it was rotated since, --new-source takes such a part"
                            )
                        }))
                    }
                };
                if let Some(words) = words {
                    return Ok(Some(Stop::within(open, false, words)));
                }
            }
            Ok(family.holder(mark)?.map(|(_, open)| Stop::within(open, true, None)))
        })
    }

    /// Whether a log that is called new is reached through its parts, and so keeps their layout.
    pub fn leads_on(&self, mark: Mark) -> Result<bool> {
        Family::ask(self.log, self.past, self.is_utf8, |family| {
            let Some((part, mut open)) = family.holder(mark)? else { return Ok(false) };
            let first_line = |path: &Path| {
                let start = Open::new(path, true)?.read(TELLING_BYTES)?;
                let line = start.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
                // Lines of JSON have one layout, whatever their keys.
                Ok::<_, SourceError>(if line.starts_with(b"{") { vec![b'{'] } else { line.into() })
            };
            let new = first_line(self.log)?;
            if new.is_empty() || new == first_line(&part.path)? {
                return Ok(true);
            }
            if open.read(1)?.is_empty() && family.after(part, false)?.is_none() {
                return Ok(false);
            }
            let why = "its parts have unread lines, and start otherwise (if the layout is the same, \
                       leave out --new-source)";
            Err(family.doubt(Some(part), why))
        })
    }

    /// What follows a file that was read to its end. The log does only if it `has_text`.
    pub fn next(&self, done: &Open, is_part: bool, has_text: bool) -> Result<Option<Stop>> {
        Family::ask(self.log, self.past, self.is_utf8, |family| {
            let (read, mut past) = (done.passed.mark(), self.past.clone());
            let renamed = family.renamed(done)?;
            let at = match renamed {
                None if done.is_bare() => family.anchored()?.flatten(),
                None => family.holder(read)?.map(|(part, _)| part),
                part => part,
            };
            let was_moved = !is_part && (renamed.is_some() || at.is_some_and(|it| it.is_packed));
            if !was_moved
                && !done.is_bare()
                && let Some(open) = self.log_at(read)?
            {
                return match at.filter(|_| is_part) {
                    Some(at) => Err(family.copy(at, &at.path, self.log)),
                    // It was replaced by a longer copy of itself, as `rsync` does.
                    None => Ok(Some(Stop::within(open, false, None))),
                };
            }
            let (mut words, mut next) = ("it was rotated".to_owned(), None);
            let unread = match at {
                Some(at) => {
                    past.step(done);
                    next = family.after(at, !is_part)?;
                    family.strangers(at)
                }
                None if is_part && !family.names().is_empty() => {
                    return Err(family.doubt(None, "the part that was being read is gone"));
                }
                None => {
                    past.leave(read);
                    family.names()
                }
            };
            let open = if let Some(part) = next {
                words +=
                    &format!(" more than once, and {} is read next", printable_path(&part.path));
                Open::new(&part.path, self.is_utf8)?
            } else if has_text {
                words += ", and is read from its new start";
                if !unread.is_empty() {
                    words += &format!("; not known to come in between, and not read: {unread}");
                }
                Open::new(self.log, self.is_utf8)?
            } else {
                return Ok(None);
            };
            Ok(Some(Stop { open, is_part: next.is_some(), words: Some(words), past: Some(past) }))
        })
    }

    /// The copy that has the rest of a text that was truncated, if one was made first.
    pub fn copy_of(&self, cut: &Open) -> Result<Option<Stop>> {
        Family::ask(self.log, self.past, self.is_utf8, |family| {
            if cut.is_bare() && self.past.anchor.is_none() {
                return Ok(None);
            }
            let copy = family.holder(cut.passed.mark())?;
            Ok(copy.filter(|(_, open)| open.handle != cut.handle).map(|(part, open)| {
                let name = printable_path(&part.path);
                let words = format!("it was truncated, and is finished from its copy {name}");
                Stop::within(open, true, Some(words))
            }))
        })
    }
}
