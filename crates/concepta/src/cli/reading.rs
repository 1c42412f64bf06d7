//! The options for reading an input, and for scaling it if it is a table.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::Degree;
use crate::io::scale::{DateOrder, Decimal, Scale, Scales};
use crate::io::table::{Options, Table};
use crate::io::{Format, printable, printable_path};
use crate::store::{self, Draft};
use anyhow::{Context as _, Result, bail};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};

use crate::cli::failure::Usage;
use crate::cli::fitness::{Inputs, Kind};
use crate::cli::model::ModelOptions;
use crate::cli::names;
use crate::cli::options::Running;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct TableOptions {
    /// The input's format [default: by its first line and extension]
    #[arg(long, value_name = "NAME", value_parser = format_parser())]
    pub format: Option<Format>,

    /// What stands between cells: a character, `tab` or `space` [default: detected]
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,

    /// The first row is the header, whatever it looks like
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// There is no header; the columns are `column 1` and so on
    #[arg(long)]
    no_header: bool,

    /// The sheet of a workbook, by name or from 1 [default: the first that holds a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The decimal mark [default: as the numbers show]
    #[arg(long, value_name = "MARK", value_parser = choice([("point", Decimal::Point), ("comma", Decimal::Comma)]))]
    decimal: Option<Decimal>,

    /// How to read 01/02/2024 [default: as the other dates show]
    #[arg(long, value_name = "ORDER", value_parser = choice([("day-first", DateOrder::DayFirst), ("month-first", DateOrder::MonthFirst)]))]
    dates: Option<DateOrder>,

    #[command(flatten)]
    scaling: Scaling,
    #[command(flatten)]
    pub model: ModelOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Scaling a table")]
struct Scaling {
    /// Take attributes from only these columns, and those given a --scale
    #[arg(long, value_name = "A,B")]
    columns: Vec<String>,

    /// A word that counts as an empty cell; repeatable
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// How to scale a column: nominal, bins:32,50, quantiles:4, ordinal[:32,50], interordinal,
    /// dichotomic[:VALUE], list[:SEPARATOR], fuzzy:cold=32,mild=59,hot=86, degree, hour,
    /// weekday, month, cross, names or skip; repeatable
    #[arg(long, value_name = "COL=SCALE", value_parser = Scale::assignment)]
    scale: Vec<(String, Scale)>,

    /// The least degree that counts as having an attribute. If no column has a fuzzy or degree
    /// scale, it also says that the numbers in the table are degrees [default: 0.5]
    #[arg(long, value_name = "DEGREE", allow_negative_numbers = true)]
    confidence: Option<Degree>,

    /// Take scales from a file; --scale overrides it
    #[arg(long, value_name = "FILE.toml")]
    scales: Option<PathBuf>,
    /// That file is read once, since a pipe would be empty the second time.
    #[arg(skip)]
    scales_read: OnceLock<Scales>,

    /// Write the scales in use to a file, to edit and give to --scales
    #[arg(long, value_name = "FILE.toml", value_parser = toml_path())]
    save_scales: Option<PathBuf>,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let names = Format::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

fn choice<T: Copy + Send + Sync + 'static>(
    [first, second]: [(&'static str, T); 2],
) -> impl TypedValueParser<Value = T> {
    let parser = PossibleValuesParser::new([first.0, second.0]);
    parser.map(move |name| if name == first.0 { first.1 } else { second.1 })
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("expected one ASCII character other than a quote, or `tab` or `space`"),
    }
}

fn toml_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => Ok(path),
        _ => Err("scales are written as TOML; use .toml"),
    })
}

impl TableOptions {
    pub fn options(&self) -> Result<Options> {
        let mut options = self.without_zone()?;
        self.model.zone.apply(&mut options.scales)?;
        Ok(options)
    }

    pub fn without_zone(&self) -> Result<Options> {
        let mut options = Options::default();
        options.delimiter = self.delimiter.or((self.format == Some(Format::Tsv)).then_some(b'\t'));
        options.header = (self.header || self.no_header).then_some(self.header);
        options.sheet.clone_from(&self.sheet);
        options.notation.decimal = self.decimal;
        options.notation.dates = self.dates;
        options.scales = self.scaling.scales(&self.model)?;
        options.columns = self.scaling.selection();
        let has_role = |name: &str| self.model.roles().any(|(column, _)| column == name);
        let Scaling { columns: lists, scale, .. } = &self.scaling;
        let mut listed = lists.iter().flat_map(|list| split(list)).peekable();
        if listed.peek().is_some() && listed.all(has_role) && scale.is_empty() {
            let reason = "--object, --entity and --time name columns that give no attributes";
            bail!(Usage(format!("--columns lists nothing to take attributes from; {reason}")));
        }
        Ok(options)
    }

    /// Checks each option against the inputs, of which those that are saved have these scales.
    /// Times can also be typed or asked for, apart from any table.
    pub fn check_use(&self, inputs: &Inputs, saved: &Scales, has_times: bool) -> Result<()> {
        let (never, always) = (|_: Kind| false, |_: Kind| true);
        let is = |format| move |kind| kind == Kind::File(format);
        let format = self.format.map(|_| "--format");
        inputs.check(format, "files other than .concepta", Kind::is_file, never)?;
        let sheet = self.sheet.as_ref().map(|_| "--sheet");
        inputs.check(sheet, "workbook files", is(Format::Xlsx), never)?;
        let is_blank =
            |kind| is(Format::Fimi)(kind) && matches!(self.delimiter, Some(b' ' | b'\t'));
        let delimiter = self.delimiter.map(|_| "--delimiter");
        inputs.check(delimiter, "files of delimited text", Kind::is_delimited, is_blank)?;

        let may_have_header = |kind: Kind| kind.is_delimited() || is(Format::Xlsx)(kind);
        let has_none = |kind: Kind| kind.is_file() && !kind.is_table();
        let what = "files of delimited text, and workbooks";
        let has_one = |kind: Kind| kind.is_file() && kind.names_its_columns();
        inputs.check(self.header.then_some("--header"), what, may_have_header, has_one)?;
        inputs.check(self.no_header.then_some("--no-header"), what, may_have_header, has_none)?;

        inputs.check(self.decimal.map(|_| "--decimal"), "tables", Kind::is_table, always)?;
        let reads_times = |kind: Kind| has_times || kind.is_table();
        let what = "tables and --during";
        inputs.check(self.dates.map(|_| "--dates"), what, reads_times, always)?;
        let zone = self.model.zone.is_given().then_some("--timezone");
        inputs.check(zone, "tables, --during and --per", reads_times, always)?;

        for (_, role) in self.model.roles() {
            inputs.check(Some(&format!("--{role}")), "tables", Kind::is_table, never)?;
        }
        let given = self.scaling.scales(&self.model)?;
        let has_words = given.missing().iter().all(|word| saved.missing().contains(word));
        let has_scales = given.iter().all(|(column, scale)| saved.get(column) == Some(scale));
        let missing = self.scaling.missing.first().map(|_| "--missing");
        let has_cells = |kind: Kind| kind.is_table() || kind.is_list();
        inputs
            .check(missing, "tables and lists", has_cells, |kind| kind.is_saved() && has_words)?;
        let takes_all =
            |kind: Kind| kind.is_table() || has_cells(kind) && given.iter().count() == 0;
        let is_so = |kind: Kind| kind.is_saved() && has_words && has_scales;
        inputs.check(self.scaling.scales.as_ref().map(|_| "--scales"), "tables", takes_all, is_so)
    }

    /// Says where the scales were written, and which listed columns give no attributes.
    pub fn tell(&self, running: &Running) {
        let listed = self.scaling.selection().unwrap_or_default();
        for (column, role) in self.model.roles().filter(|(column, _)| listed.contains(column)) {
            let column = printable(column);
            running.note(format_args!(
                "note: `{column}` is in --columns, but as the column of --{role} it gives no attributes"
            ));
        }
        if let Some(path) = &self.scaling.save_scales {
            let path = path.to_string_lossy();
            running.confirm(format_args!("Wrote the scales to {}", printable(&path)));
        }
    }

    pub fn saves_scales(&self) -> bool {
        self.scaling.save_scales.is_some()
    }

    /// Fails if an option names a column that none of the tables has.
    pub fn check_columns(&self, tables: &[&Table]) -> Result<()> {
        let columns = || tables.iter().flat_map(|table| table.columns());
        let is_known = |name: &str| columns().any(|column| column == name);
        let Scaling { columns: lists, scale, .. } = &self.scaling;
        let listed = lists.iter().filter(|list| !is_known(list)).flat_map(|list| split(list));
        let roles = self.model.roles().map(|(column, _)| column);
        let scaled = scale.iter().map(|(column, _)| column).chain(roles).map(String::as_str);
        match listed.chain(scaled).find(|name| !is_known(name)) {
            Some(name) if tables.is_empty() => bail!(
                "the column `{}` is asked for, but no input is a table that is yet to be scaled",
                printable(name)
            ),
            Some(name) => Err(names::unknown_column(name, columns().collect())),
            None => Ok(()),
        }
    }

    /// Takes the scales that came to be used: fails if they leave an option with nothing to apply
    /// to, and saves them if asked.
    pub fn save(&self, scales: &Scales) -> Result<()> {
        if self.scaling.confidence.is_some() && !scales.is_fuzzy() {
            bail!(
                "--confidence is given, but no column has degrees\n  \
                 --scale COL=degree reads them; --scale COL=fuzzy:cold=32,hot=86 makes them"
            );
        }
        let Some(path) = &self.scaling.save_scales else { return Ok(()) };
        let save = || -> store::Result<()> {
            let draft = Draft::begin(path)?;
            draft.file().write_all(scales.to_string().as_bytes())?;
            draft.commit()
        };
        save().with_context(|| format!("cannot write {}", printable_path(path)))
    }
}

fn split(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}

impl Scaling {
    fn scales(&self, model: &ModelOptions) -> Result<Scales> {
        if let (Some(path), None) = (&self.scales, self.scales_read.get()) {
            let read = || -> Result<Scales> { Ok(fs::read_to_string(path)?.parse()?) };
            let scales = read().with_context(|| printable_path(path))?;
            self.scales_read.get_or_init(|| scales);
        }
        let mut scales = self.scales_read.get().cloned().unwrap_or_else(Scales::new);
        let roles = model.roles().map(|(column, role)| (column.clone(), role));
        let given: Vec<_> = self.scale.iter().cloned().chain(roles).collect();
        for (place, (column, scale)) in given.iter().enumerate() {
            if let Some((_, other)) = given[..place].iter().find(|(name, _)| name == column) {
                let both = format!("`{column}` is given two scales, {other} and {scale}");
                bail!("the column {}; give it one", printable(&both));
            }
            scales.set(column, scale.clone());
        }
        self.confidence.inspect(|&confidence| scales.set_confidence(confidence));
        self.missing.iter().for_each(|word| scales.add_missing(word));
        Ok(scales)
    }

    fn selection(&self) -> Option<Vec<String>> {
        // A list that is the very name of a column, commas and all, stands for that column.
        let listed = self.columns.iter().flat_map(|list| split(list).chain([list.as_str()]));
        let scaled = self.scale.iter().map(|(column, _)| column.as_str());
        let is_skipped = |name: &str| self.scale.contains(&(name.into(), Scale::Skip));
        let names = listed.chain(scaled).filter(|name| !is_skipped(name));
        (!self.columns.is_empty()).then(|| names.map(String::from).collect())
    }
}
