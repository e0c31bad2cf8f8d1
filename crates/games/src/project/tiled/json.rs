//! Tiled's JSON formats as its XML ones, which are all that the `tiled` crate reads.

use serde_json::Value;

pub(super) fn to_xml(text: &str) -> Result<String, String> {
    let root: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let name = root["type"]
        .as_str()
        .filter(|name| matches!(*name, "tileset" | "template"))
        .unwrap_or("map");
    let mut xml = String::new();
    element(&mut xml, name, &root);
    Ok(xml)
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Each plain field is an attribute, and each list that matters is a run of elements.
fn element(xml: &mut String, name: &str, value: &Value) {
    xml.extend(["<", name]);
    for (key, field) in value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| key.chars().all(char::is_alphanumeric) && *key != "data")
    {
        let text = match field {
            Value::String(text) => escaped(text),
            Value::Bool(value) if name != "property" => u8::from(*value).to_string(),
            Value::Bool(_) | Value::Number(_) => field.to_string(),
            _ => continue,
        };
        xml.extend([" ", key, "=\"", &text, "\""]);
    }
    xml.push('>');

    let list = |key: &str| value[key].as_array().map_or(&[][..], Vec::as_slice);
    xml.push_str("<properties>");
    for property in list("properties")
        .iter()
        .filter(|property| !property["value"].is_object() && !property["value"].is_array())
    {
        element(xml, "property", property);
    }
    xml.push_str("</properties>");
    for (key, child) in [("tilesets", "tileset"), ("tiles", "tile"), ("objects", "object")] {
        for inner in list(key) {
            element(xml, child, inner);
        }
    }
    for child in ["tileset", "object"].into_iter().filter(|&child| value[child].is_object()) {
        element(xml, child, &value[child]);
    }
    for layer in list("layers") {
        match layer["type"].as_str() {
            Some("tilelayer") => element(xml, "layer", layer),
            Some(kind @ ("objectgroup" | "group")) => element(xml, kind, layer),
            _ => {}
        }
    }
    match (&value["data"], value["compression"].as_str().filter(|name| !name.is_empty())) {
        (Value::Array(tiles), _) => xml.extend([
            "<data encoding=\"csv\">",
            &escaped(&tiles.iter().map(Value::to_string).collect::<Vec<_>>().join(",")),
            "</data>",
        ]),
        (Value::String(data), None) => {
            xml.extend(["<data encoding=\"base64\">", &escaped(data), "</data>"]);
        }
        (Value::String(data), Some(packing)) => xml.extend([
            "<data encoding=\"base64\" compression=\"",
            &escaped(packing),
            "\">",
            &escaped(data),
            "</data>",
        ]),
        _ => {}
    }
    xml.extend(["</", name, ">"]);
}
