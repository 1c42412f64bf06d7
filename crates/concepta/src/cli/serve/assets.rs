//! The page's files, embedded in the binary.

use crate::draw::viewer;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../web/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = files![
    "api.js",
    "chart.js",
    "controls.js",
    "explorer.css",
    "explorer.js",
    "icon.svg",
    "index.html",
    "main.js",
    "panel.js",
    "rows.js",
    "state.js",
    "status.js",
    "timeline.js"
];

/// The media type and text of the file at a path. `/` is the page. The viewer's files are where the
/// page's relative imports lead, which are those that hold among the sources.
pub fn get(path: &str) -> Option<(&'static str, &'static str)> {
    let (name, text) = match path.strip_prefix("/draw/web/") {
        Some(name) => viewer::SCRIPTS.iter().chain(viewer::STYLES).find(|file| file.0 == name),
        None => {
            let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
            PAGE.iter().find(|file| file.0 == name)
        }
    }?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
