//! The head: the one record that every commit rewrites, and that says which others there are.

use concepta_core::Size;
use concepta_io::scale::{Scale, Scales};

use super::codec::{Decoder, Encoder};
use super::error::{HistoryError, Result, damaged, ensure};
use super::tree::Span;
use crate::{Model, Time};

/// What is fixed when a store is made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// What an object is.
    pub model: Model,
    /// Whether events have times. In the temporal model they must.
    pub has_times: bool,
    /// How columns become attributes, as a saved table has it. It is not interpreted here.
    pub scales: String,
    /// Where keys and times come from, in words that suit a message, such as `--time day`. It is
    /// compared when a store is reopened, but not in a merge.
    pub columns: String,
}

impl Settings {
    /// Settings with no scales or columns.
    pub fn new(model: Model, has_times: bool) -> Self {
        Self { model, has_times, scales: String::new(), columns: String::new() }
    }

    /// The settings of a stream whose columns have these scales, of those that `has_column`
    /// accepts. The scales `object`, `entity` and `time` choose the model.
    pub fn from_scales(
        scales: &Scales,
        bucket: Option<Time>,
        has_column: impl Fn(&str) -> bool,
    ) -> Result<Self> {
        let roles = [Scale::Object, Scale::Entity, Scale::Clock];
        let columns = roles.each_ref().map(|role| {
            scales
                .iter()
                .find(|&(column, scale)| scale == role && has_column(column))
                .map(|it| it.0)
        });
        let model = match (columns, bucket) {
            ([None, None, _], _) => Model::Rows,
            ([Some(_), None, _], _) => Model::Pairs,
            ([None, Some(_), Some(_)], Some(bucket)) => Model::Temporal { bucket },
            _ => return Err(HistoryError::NoBucket),
        };
        let flags =
            roles.iter().zip(columns).filter_map(|(role, it)| Some(format!("--{role} {}", it?)));
        let (has_times, columns) = (columns[2].is_some(), flags.collect::<Vec<_>>().join(" "));
        Ok(Self { model, has_times, scales: scales.to_string(), columns })
    }

    pub(super) fn has_keys(&self) -> bool {
        self.model != Model::Rows
    }

    /// Refuses the first setting that differs.
    pub(crate) fn check(&self, given: &Self) -> Result<()> {
        let words = |settings: &Self| {
            let quoted = |what, text: &str| match text.trim() {
                "" => format!("no {what}"),
                text => format!("the {what} `{text}`"),
            };
            [
                settings.model.to_string(),
                if settings.has_times { "times" } else { "events without times" }.into(),
                quoted("columns", &settings.columns),
                quoted("scales", &settings.scales),
            ]
        };
        match words(self).into_iter().zip(words(given)).find(|(stored, given)| stored != given) {
            Some((stored, given)) => Err(HistoryError::Mismatch { stored, given }),
            None => Ok(()),
        }
    }
}

#[derive(Clone)]
pub(super) struct Head {
    pub settings: Settings,
    pub size: Size,
    pub has_degrees: bool,
    /// The stream of the tail, and so of a whole store.
    pub stream: u64,
    pub next_position: u64,
    /// The numbers of records on the shelves.
    pub attribute_lists: u64,
    pub blocks: u64,
    pub pieces: u64,
    pub bad: u64,
    pub held: u64,
    /// All events that are there, and those of the tail.
    pub whole: Span,
    pub tail: Span,
    /// Where the open snapshot began, and the newest time that was not held back.
    pub cut: u64,
    pub clock: Time,
    pub pruned: Vec<Span>,
    pub source_state: Vec<u8>,
}

impl Head {
    pub fn new(settings: Settings, stream: u64) -> Self {
        Self {
            settings,
            size: Size::default(),
            has_degrees: false,
            stream,
            next_position: 0,
            attribute_lists: 0,
            blocks: 0,
            pieces: 0,
            bad: 0,
            held: 0,
            whole: Span::default(),
            tail: Span::default(),
            cut: 0,
            clock: Time::MIN,
            pruned: Vec::new(),
            source_state: Vec::new(),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut out = Encoder::default();
        out.signed(match self.settings.model {
            Model::Rows => 0,
            Model::Pairs => -1,
            Model::Temporal { bucket } => bucket,
        });
        out.number(u64::from(self.settings.has_times) | u64::from(self.has_degrees) << 1);
        out.bytes(&self.settings.scales);
        out.bytes(&self.settings.columns);
        out.bytes(self.size.min_support.to_string());
        out.bytes(self.size.top.map(|top| top.to_string()).unwrap_or_default());
        let Self { stream, next_position, attribute_lists, blocks, pieces, bad, held, cut, .. } =
            *self;
        for number in [stream, next_position, attribute_lists, blocks, pieces, bad, held, cut] {
            out.number(number);
        }
        out.signed(self.clock);
        out.count(self.pruned.len());
        self.pruned.iter().chain([&self.whole, &self.tail]).for_each(|span| span.encode(&mut out));
        out.bytes(&self.source_state);
        out.0
    }

    pub fn decode(record: &[u8]) -> Result<Self> {
        let input = &mut Decoder(record);
        let model = match input.signed()? {
            0 => Model::Rows,
            -1 => Model::Pairs,
            bucket => ensure(bucket > 0).map(|()| Model::Temporal { bucket })?,
        };
        let (flags, scales, columns) = (input.count(3)?, input.text()?, input.text()?);
        let (has_times, has_degrees) = (flags & 1 != 0, flags & 2 != 0);
        let (min_support, top) = (input.text()?.parse(), input.text()?);
        let top = (!top.is_empty()).then(|| top.parse()).transpose();
        let (Ok(min_support), Ok(top)) = (min_support, top) else {
            return Err(damaged("it has no criterion of size"));
        };
        let head = Self {
            settings: Settings { model, has_times, scales: scales.into(), columns: columns.into() },
            size: Size { min_support, top },
            has_degrees,
            stream: input.number()?,
            next_position: input.number()?,
            attribute_lists: input.number()?,
            blocks: input.number()?,
            pieces: input.number()?,
            bad: input.number()?,
            held: input.number()?,
            cut: input.number()?,
            clock: input.signed()?,
            pruned: (0..input.number()?).map(|_| Span::decode(input)).collect::<Result<_>>()?,
            whole: Span::decode(input)?,
            tail: Span::decode(input)?,
            source_state: input.bytes()?.into(),
        };
        ensure(head.blocks < 1 << 48 && head.cut <= head.next_position).map(|()| head)
    }
}
