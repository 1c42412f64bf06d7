//! The page's files, embedded in the binary.

/// The media type and text of the file at a path. `/` is the page.
pub fn get(path: &str) -> Option<(&'static str, &'static str)> {
    let page = "<!doctype html><html lang=\"en\"><title>concepta</title></html>";
    (path == "/").then_some(("text/html; charset=utf-8", page))
}
