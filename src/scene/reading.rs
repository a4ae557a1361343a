//! Queries from the command line, CSV and NPY.

use std::path::Path;

use super::{Columns, Fetch, Queries, SceneOptions, Table};
use crate::support::{files, names};
use crate::texture::{Layout, Shape};
use crate::{Result, bad_input};

impl Queries {
    /// One query from each `u,v,...`. `options` give the fetch, and the layer, level or component that the
    /// rows leave out. Without a fetch, the columns choose it.
    pub fn parse(rows: &[String], options: &SceneOptions, layout: &Layout) -> Result<Self> {
        from_table(&Table::parse(rows)?, options, layout)
    }

    /// Likewise, from each row of an NPY or CSV file.
    pub fn read(path: &Path, options: &SceneOptions, layout: &Layout) -> Result<Self> {
        let table = match files::extension(path).as_str() {
            "npy" => Table::read_npy(path, layout.shape == Shape::D1)?,
            _ => Table::read_csv(path)?,
        };
        from_table(&table, options, layout).map_err(|error| error.about(path.display()))
    }
}

/// Where one argument of every fetch comes from.
#[derive(Clone, Copy)]
enum Argument {
    Column(usize),
    Given(f32),
}

fn from_table(table: &Table, options: &SceneOptions, layout: &Layout) -> Result<Queries> {
    if table.values.is_empty() {
        bad_input!("there are no queries");
    }
    let fetches = options.fetch.map_or(vec![Fetch::Base, Fetch::Lod, Fetch::Grad], |fetch| vec![fetch]);
    let names = |fetch| Columns::of(fetch, layout.shape).names();
    let used = used_columns(table)?;
    let header: Vec<String> = table.header.iter().map(|name| canonical(name)).collect();
    let is_named = header.len() == table.width && table.header.iter().any(|name| is_argument(name));
    // As in CUDA, the component may be left out.
    let given = |name: &str| match name {
        "layer" => options.layer.map(|layer| layer as f32),
        "level" => options.lod,
        "comp" => Some(options.component.unwrap_or(0) as f32),
        _ => None,
    };

    // A header that has the fetch's names says which column is which. A named fetch may leave others unused.
    let by_name = |fetch| {
        let column =
            |name: &String| header.iter().position(|own| *own == canonical(name)).map(Argument::Column);
        let all = names(fetch)
            .iter()
            .map(|name| column(name).or(given(name).map(Argument::Given)))
            .collect::<Option<Vec<_>>>()?;
        let count = all.iter().filter(|argument| matches!(argument, Argument::Column(_))).count();
        (is_named && (options.fetch.is_some() || count == used.len())).then_some((fetch, all))
    };
    let in_order = |fetch, takes_options: bool| {
        // A header may use names of its own, but not another argument's.
        let fits = |name: &String, column: usize| {
            !is_named || !is_argument(&header[column]) || header[column] == canonical(name)
        };
        let mut columns = used.iter().copied();
        let next = |name: &String| match given(name).filter(|_| takes_options) {
            Some(value) => Some(Argument::Given(value)),
            None => columns.next().filter(|&column| fits(name, column)).map(Argument::Column),
        };
        let all = names(fetch).iter().map(next).collect::<Option<Vec<_>>>()?;
        (columns.next().is_none() && (!is_named || options.fetch.is_some())).then_some((fetch, all))
    };
    let ordered = |takes_options| fetches.iter().find_map(|&fetch| in_order(fetch, takes_options));
    let found =
        fetches.iter().find_map(|&fetch| by_name(fetch)).or_else(|| ordered(false)).or_else(|| ordered(true));
    let Some((fetch, arguments)) = found else {
        fetches[0].validate(layout)?;
        let (function, wanted) = (fetches[0].function(layout), names(fetches[0]));
        let own = if is_named {
            format!("the columns {}", table.header.join(", "))
        } else {
            used.len().to_string()
        };
        bad_input!(
            "{function} takes {} numbers ({}), not {own}; see --fetch",
            wanted.len(),
            wanted.join(", ")
        );
    };
    fetch.validate(layout)?;

    let column = |&argument: &Argument| {
        table.values.chunks(table.width).map(move |row| match argument {
            Argument::Column(column) => row[column],
            Argument::Given(value) => value,
        })
    };
    let chosen = [
        ("layer", options.layer.is_some()),
        ("level", options.lod.is_some()),
        ("comp", options.component.is_some()),
    ];
    for (name, argument) in names(fetch).iter().zip(&arguments) {
        if chosen.contains(&(name, true)) && column(argument).any(|value| Some(value) != given(name)) {
            bad_input!("the rows give one {name}, and an option or the preset gives another");
        }
    }
    if fetch == Fetch::Gather
        && column(&arguments[2]).any(|component| ![0.0, 1.0, 2.0, 3.0].contains(&component))
    {
        bad_input!("the component to gather must be 0, 1, 2 or 3");
    }
    Queries::from_columns(fetch, layout.shape, arguments.iter().flat_map(column).collect())
}

/// The columns, less those that number the rows.
fn used_columns(Table { header, width, .. }: &Table) -> Result<Vec<usize>> {
    if header.len() != *width && header.first().is_some_and(|name| canonical(name) == "x") {
        bad_input!("the header names {} columns, and the rows have {width}", header.len());
    }
    let is_skipped = |column: usize| header.len() == *width && *width > 1 && numbers_rows(&header[column]);
    Ok((0..*width).filter(|&column| !is_skipped(column)).collect())
}

pub(super) fn numbers_rows(name: &str) -> bool {
    ["id", "index", "idx", "i", "n", "no", "row"].contains(&canonical(name).as_str())
}

/// Whether a column's name is that of some fetch's argument.
pub(super) fn is_argument(name: &str) -> bool {
    let name = canonical(name);
    ["x", "y", "z", "layer", "level", "comp"].contains(&name.as_str()) || name.starts_with("dpd")
}

/// A column's name, with the usual other spellings folded together.
fn canonical(name: &str) -> String {
    // Units may follow in brackets.
    let name = names::folded(name.split(['(', '[']).next().unwrap_or(name).trim()).replace(['.', '/'], "");
    let common = match name.as_str() {
        "u" | "s" => "x",
        "v" | "t" => "y",
        "w" => "z",
        "lod" | "mip" | "miplevel" => "level",
        "component" | "channel" => "comp",
        "dudx" => "dpdxx",
        "dvdx" => "dpdxy",
        "dwdx" => "dpdxz",
        "dudy" => "dpdyx",
        "dvdy" => "dpdyy",
        "dwdy" => "dpdyz",
        other => other,
    };
    common.to_owned()
}
