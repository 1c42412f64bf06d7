//! The scripts and style sheets that show a [`Scene`](crate::Scene) in a browser.

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../web/", $name)))),*] };
}

/// The ES modules by file name, each after those that it imports.
///
/// The HTML format joins them into one script. So no two may declare one name, and an import has
/// to fit on a line and rename nothing.
pub const SCRIPTS: &[(&str, &str)] = files![
    "dom.js",
    "camera.js",
    "shapes.js",
    "pointers.js",
    "keys.js",
    "diagram.js",
    "search.js",
    "lists.js",
    "frame.js"
];

/// The style sheets by file name.
pub const STYLES: &[(&str, &str)] = files!["page.css", "diagram.css"];
