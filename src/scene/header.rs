//! What the name of a column of numbers means.

use crate::support::names;

/// Whether the column only numbers the rows.
pub fn numbers_rows(name: &str) -> bool {
    ["id", "index", "idx", "i", "n", "no", "row"].contains(&canonical(name).as_str())
}

/// Whether a column's name is that of some fetch's argument.
pub fn is_argument(name: &str) -> bool {
    let name = canonical(name);
    ["x", "y", "z", "layer", "level", "comp"].contains(&name.as_str()) || name.starts_with("dpd")
}

/// A column's name, with the usual other spellings folded together.
pub fn canonical(name: &str) -> String {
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
