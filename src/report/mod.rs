//! Pictures and the HTML page.

pub mod comparison;
pub mod html;
pub mod output;
pub mod picture;
pub mod source;
