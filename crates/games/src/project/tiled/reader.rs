//! The files that the `tiled` crate asks for, checked first for what it takes on trust.

use std::io::{self, Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use callsheet_formats::text::UTF_8;
use callsheet_mount::Folder;
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::{Document, Node, ParsingOptions};

use super::{MOST_CELLS_A_SIDE, json};

pub(super) struct Reader(pub(super) Folder);

impl tiled::ResourceReader for Reader {
    type Resource = Cursor<String>;
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<Cursor<String>> {
        let name = path.to_string_lossy();
        let fault = |cause: String| io::Error::other(format!("{name}: {cause}"));
        let file = self.0.find_file(&name).ok_or_else(|| fault("not found".into()))?;
        let text = file.open().and_then(|bytes| bytes.to_text(UTF_8)).map_err(io::Error::other)?;
        let is_json = path.extension().is_some_and(|own| {
            ["tmj", "tsj", "tj", "json"].iter().any(|json| own.eq_ignore_ascii_case(json))
        });
        let xml =
            if is_json { json::to_xml(&text).map_err(fault)? } else { text.trim_start().into() };
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(&xml, options)
            .map_err(|error| fault(error.to_string()))?;
        check(document.root_element()).map_err(fault)?;
        Ok(Cursor::new(with_references_closed(&document)))
    }
}

/// The crate indexes a layer's data without counting it, and follows a template that names a template.
fn check(root: Node) -> Result<(), String> {
    const DEEPEST: usize = 64;
    for node in root.descendants().filter(Node::is_element) {
        if node.ancestors().nth(DEEPEST).is_some()
            || root.has_tag_name("template") && node.has_attribute("template")
        {
            return Err("its groups, properties or templates nest too deep".into());
        }
        if node.has_tag_name("layer") && root.attribute("infinite") != Some("1") {
            check_layer(node).map_err(|cause| {
                format!("the layer {} {cause}", node.attribute("name").unwrap_or_default())
            })?;
        }
    }
    Ok(())
}

fn check_layer(layer: Node) -> Result<(), String> {
    let side = |name| {
        layer
            .attribute(name)?
            .parse::<u16>()
            .ok()
            .filter(|&side| side <= MOST_CELLS_A_SIDE)
            .map(usize::from)
    };
    let wanted = side("width").zip(side("height")).map(|(width, height)| width * height);
    let wanted = wanted.ok_or(format!("must have sides of at most {MOST_CELLS_A_SIDE} tiles"))?;
    let mut all = layer.children().filter(|child| child.has_tag_name("data")).peekable();
    all.peek().ok_or("has no data")?;
    for data in all {
        let text = data.text().unwrap_or_default().trim();
        let found = match data.attribute("encoding") {
            Some("csv") => text.split(',').count(),
            Some("base64") => {
                let bytes = BASE64_STANDARD
                    .decode(text)
                    .map_err(|error| format!("cannot be decoded: {error}"))?;
                let unpacked: Box<dyn Read> = match data.attribute("compression") {
                    None => Box::new(&bytes[..]),
                    Some("zlib") => Box::new(ZlibDecoder::new(&bytes[..])),
                    Some("gzip") => Box::new(GzDecoder::new(&bytes[..])),
                    Some(other) => {
                        return Err(format!(
                            "is compressed with {other}; choose CSV or zlib in Map Properties"
                        ));
                    }
                };
                let length = io::copy(&mut unpacked.take(4 * wanted as u64 + 4), &mut io::sink())
                    .map_err(|error| format!("cannot be unpacked: {error}"))?;
                usize::try_from(length.div_ceil(4)).ok().filter(|_| length % 4 == 0).unwrap_or(0)
            }
            _ => return Err("is in Tiled's old XML format; choose CSV in Map Properties".into()),
        };
        if found != wanted {
            return Err(format!("has {found} tiles, and its size is {wanted}"));
        }
    }
    Ok(())
}

/// The crate takes the end tag of `<tileset source="…"></tileset>` for that of the map, and drops the rest.
fn with_references_closed(document: &Document) -> String {
    let mut xml = document.input_text().to_owned();
    for reference in document
        .root_element()
        .children()
        .rev()
        .filter(|node| node.has_tag_name("tileset") && node.has_attribute("source"))
    {
        let attributes_end = reference.attributes().map(|attribute| attribute.range().end).max();
        xml.replace_range(attributes_end.unwrap_or_default()..reference.range().end, "/>");
    }
    xml
}
