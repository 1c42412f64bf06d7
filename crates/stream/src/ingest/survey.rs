//! Telling from a sample how a source is laid out, and what its scales should be.

use concepta_io::scale::{CellFault, Learned, Scale, TimeError, learn};
use concepta_io::table::{JsonParser, Note, Options, Table, delimiter_of};
use concepta_io::{Cause, Format, Input, Loaded, ReadError, Reader};

use super::Plan;
use super::error::{IngestError, Result};
use super::layout::{Header, Layout, Syntax};
use super::split::{Ending, Splitter, is_line_break};
use crate::source::{Sample, SourceError};

/// No more rows than this say nothing about those to come.
const FEW_ROWS: u64 = 20;
/// The lines that show a format, and the rows that show how many cells a row has.
const FIRST_ROWS: usize = 100;
const SNIFFED_BYTES: usize = 64 << 10;

/// What the scales of a new store were learned from, and what they are.
pub struct Survey {
    /// The sample's good rows.
    pub table: Table,
    /// The scales.
    pub learned: Learned,
    /// Whether the table is all of the source.
    pub is_all: bool,
    /// Whether the table has all the columns that there will be.
    pub has_header: bool,
}

impl Survey {
    /// Whether it has enough rows to say something about those to come.
    pub fn is_telling(&self) -> bool {
        self.table.rows() > FEW_ROWS
    }
}

pub(super) fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_line_break).map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

pub(super) fn syntax(name: &str, text: &[u8], plan: &Plan) -> Result<Syntax> {
    let start = &text[..text.len().min(SNIFFED_BYTES)];
    let delimited = |default| {
        Syntax::Delimited(plan.tables.delimiter.unwrap_or_else(|| delimiter_of(start, default)))
    };
    match plan.format.map_or_else(|| format(name, start, plan), Ok)? {
        Format::Csv => Ok(delimited(b',')),
        Format::Tsv => Ok(delimited(b'\t')),
        Format::JsonLines => Ok(Syntax::Json),
        Format::Fimi => Ok(Syntax::Fimi),
        other => Err(SourceError::Failed(format!(
            "it is read as {}, and a stream has to be csv, tsv, jsonl or fimi",
            other.name()
        )))?,
    }
}

fn format(name: &str, start: &[u8], plan: &Plan) -> Result<Format, ReadError> {
    // Any of the lines can be a bad event, the first too.
    let vote =
        |line: &[u8]| if line.starts_with(br#"{""#) || line.starts_with(b"{ ") { 1 } else { -1 };
    let votes: Vec<i32> = filled_lines(start).take(FIRST_ROWS).map(vote).collect();
    if votes.contains(&1) && votes.iter().sum::<i32>() >= 0 {
        return Ok(Format::JsonLines);
    }
    let Options { scales, columns, delimiter, header, .. } = &plan.tables;
    let is_delimited = plan.fields.is_some() || delimiter.is_some() || header.is_some();
    let has_columns = scales.iter().next().is_some() || columns.is_some();
    match Input::new(name, start)?.format() {
        Ok(Format::Oal | Format::Fimi) | Err(_) if is_delimited => Ok(Format::Csv),
        Ok(Format::Oal) | Err(_) if has_columns => Ok(Format::Csv),
        found => found,
    }
}

/// The layout of a source that has not been seen before, and its sample as a table unless it is FIMI.
pub(super) fn layout(
    name: &str,
    syntax: Syntax,
    text: &[u8],
    plan: &Plan,
) -> Result<(Layout, Header, Option<Table>)> {
    let (mut layout, mut options) = (Layout::new(syntax), plan.tables.clone());
    if plan.fields.is_some() && !matches!(syntax, Syntax::Delimited(_)) {
        Err(SourceError::Failed(format!("it is read as {syntax}, and --fields is for CSV")))?;
    }
    let (format, text) = match syntax {
        Syntax::Fimi => return Ok((layout, Header::No, None)),
        Syntax::Json => (Format::JsonLines, good_objects(text)),
        Syntax::Delimited(delimiter) => {
            options.delimiter = Some(delimiter);
            options.header = plan.fields.as_ref().map_or(options.header, |_| Some(true));
            let header = plan.fields.as_ref().map(|fields| header_line(fields, delimiter));
            (Format::Csv, good_rows(&[&header.unwrap_or_default(), text].concat(), syntax))
        }
    };
    options.is_sample = true;
    let reader = Reader::new().format(format).tables(options);
    let Loaded::Table(table) = reader.load(Input::new(name, &text[..])?)? else {
        unreachable!("both formats hold tables");
    };
    table.notations().for_each(|(column, notation)| layout.set_notation(column, notation));
    let title = table.notes().iter().find_map(|note| match note {
        Note::Title { header } => Some(*header),
        _ => None,
    });
    if format == Format::Csv {
        layout.columns = table.notations().map(|(column, _)| column.into()).collect();
    }
    let header = match &plan.fields {
        _ if format != Format::Csv => Header::No,
        Some(fields) => {
            layout.header_row.clone_from(fields);
            Header::No
        }
        None if plan.tables.header == Some(false) => Header::No,
        None => Header::From(title.unwrap_or(1)),
    };
    Ok((layout, header, Some(*table)))
}

fn header_line(fields: &[String], delimiter: u8) -> Vec<u8> {
    let quoted =
        fields.iter().map(|name| format!("\"{}\"", name.replace('"', "\"\"")).into_bytes());
    [quoted.collect::<Vec<_>>().join(&delimiter), b"\n".into()].concat()
}

/// The text with blank lines in place of those that `keeps` turns down, so that a table can be
/// read from it, and its lines keep their numbers.
fn sifted(
    text: &[u8],
    syntax: Syntax,
    mut keeps: impl FnMut(&[u8], &mut Splitter) -> bool,
) -> Vec<u8> {
    let (mut splitter, mut kept, mut rest) =
        (Splitter::new(syntax), Vec::with_capacity(text.len()), text);
    while let Some((taken, flaw)) = splitter.split(rest, Ending::Closed) {
        let event = rest.split_off(..taken.bytes).unwrap_or_default();
        match flaw.is_none() && str::from_utf8(event).is_ok() && keeps(event, &mut splitter) {
            true => kept.extend(event),
            false => kept.extend(b"\r\n".repeat(taken.lines as usize)),
        }
    }
    kept
}

fn good_objects(text: &[u8]) -> Vec<u8> {
    let mut parser = JsonParser::new();
    sifted(text, Syntax::Json, |line, splitter| parser.parse(line, &mut splitter.record).is_ok())
}

/// The first row, the rows of the usual length, and the shorter ones that can be a title above them.
fn good_rows(text: &[u8], syntax: Syntax) -> Vec<u8> {
    let (mut splitter, mut lengths, mut rest) = (Splitter::new(syntax), Vec::new(), text);
    while let Some((taken, flaw)) = splitter.split(rest, Ending::Closed)
        && lengths.len() < FIRST_ROWS
    {
        lengths
            .extend((flaw.is_none() && !splitter.record.is_blank()).then(|| splitter.record.len()));
        rest = &rest[taken.bytes..];
    }
    let count = |&length: &usize| lengths.iter().filter(|&&other| other == length).count();
    // Of equally common lengths this takes the earliest.
    let usual = lengths.iter().copied().rev().max_by_key(count).unwrap_or_default();
    let (mut is_first, mut has_begun) = (true, false);
    sifted(text, syntax, |_, Splitter { record, .. }| {
        if record.is_blank() {
            return true;
        }
        has_begun |= record.len() == usual;
        std::mem::take(&mut is_first) || record.len() == usual || !has_begun && record.len() < usual
    })
}

/// Learns a new store's scales. The start of a live source decides less than a file does.
pub(super) fn scales(
    table: Table,
    syntax: Syntax,
    sample: &Sample,
    is_file: bool,
    options: &Options,
) -> Result<Survey> {
    let is_telling = table.rows() > FEW_ROWS || sample.is_all;
    let has_header = syntax != Syntax::Json;
    if has_header || is_telling {
        check_roles(Some(&table), options)?;
    }
    let (mut learned, mut unscaled) = (learn([&table], options)?, Vec::new());
    for column in table.columns().filter(|_| !sample.is_all) {
        let (given, found) = (options.scales.get(column), learned.scales.get(column).cloned());
        let scale = match (given, found) {
            (_, None | Some(Scale::Skip)) => continue,
            (Some(given), _) if given.is_fixed() || !(is_file && is_telling) => given.clone(),
            (None, Some(bins @ Scale::Bins(_))) if !(is_file && is_telling) => {
                unscaled.push((column.into(), Some(bins)));
                continue;
            }
            (_, Some(found)) if matches!(found, Scale::List(_)) || found.is_fuzzy() => continue,
            _ if is_telling || column.is_empty() => continue,
            _ if options.columns.as_ref().is_some_and(|all| all.iter().all(|it| it != column)) => {
                Scale::Skip
            }
            _ if table.has_fractions(column) => {
                unscaled.push((column.into(), None));
                continue;
            }
            _ => Scale::Nominal,
        };
        learned.scales.set(column, scale);
    }
    match unscaled.is_empty() {
        true => Ok(Survey { table, learned, is_all: sample.is_all, has_header }),
        false => Err(IngestError::Unscaled(unscaled)),
    }
}

/// Refuses the options that need columns.
pub(super) fn check_fimi(options: &Options) -> Result<()> {
    check_roles(None, options)?;
    if options.columns.is_some() || options.scales.iter().next().is_some() {
        Err(SourceError::Failed(
            "it is read as FIMI, which has no columns to choose or scale".into(),
        ))?;
    }
    Ok(())
}

/// Refuses a source in which every event would be bad for want of its key or time.
pub(super) fn check_roles(table: Option<&Table>, options: &Options) -> Result<()> {
    let columns: Vec<_> = table.into_iter().flat_map(Table::columns).map(String::from).collect();
    for (name, scale) in
        options.scales.iter().filter(|(_, it)| it.is_role() && **it != Scale::Names)
    {
        let Some(table) = table.filter(|_| columns.iter().any(|column| column == name)) else {
            return Err(IngestError::NoColumn { name: name.into(), columns });
        };
        if *scale == Scale::Clock
            && let Some(error) = table.time_fault(name, &options.scales)
            && (table.rows() > FEW_ROWS || error.fault == CellFault::Time(TimeError::Ambiguous))
        {
            return Err(ReadError::new(table.name(), Cause::Cell(error)).into());
        }
    }
    Ok(())
}
