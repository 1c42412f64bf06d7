//! One HTML file that holds a scene and the viewer, and loads nothing.

use crate::{Scene, viewer};

const PAGE: &str = include_str!("../../web/offline.js");

pub(super) fn document(scene: &Scene) -> String {
    let style: String = viewer::STYLES.iter().map(|(_, text)| *text).collect();
    let modules = viewer::SCRIPTS.iter().map(|(_, text)| *text).chain([PAGE]);
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // Without a `<`, no name can end its element or open a comment.
    let data = serde_json::json!({ "scene": scene, "roster": *scene.roster });
    let data = data.to_string().replace('<', "\\u003c");
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<title>Concept lattice</title>
<link rel="icon" href="data:,">
<style>
{style}</style>
<script type="application/json" id="lattice">{data}</script>
<script type="module">
{script}</script>
</head>
<body><noscript>This diagram needs JavaScript.</noscript></body>
</html>
"#
    )
}
