//! TMX, TSX and TX files as [`Node`]s. The parser streams, so deep nesting cannot overflow the stack.

use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use super::node::{Budget, Node};
use crate::{
    LevelError,
    error::{Result, fail},
};

pub(super) fn parse(text: &str) -> Result<Node> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader).map_err(|error| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        error.at(format_args!("line {}", before.filter(|&byte| byte == b'\n').count() + 1))
    })
}

fn invalid(error: impl Into<quick_xml::Error>) -> LevelError {
    let error = error.into();
    let detail = std::error::Error::source(&error).unwrap_or(&error);
    match error {
        quick_xml::Error::Syntax(_) => LevelError::new(format!("the file is cut off or damaged: {detail}")),
        _ => LevelError::new(format!("it is not valid XML: {detail}")),
    }
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Node> {
    let (mut open, mut budget) = (Vec::<(Node, String)>::new(), Budget::default());
    loop {
        let depth = open.len();
        match (reader.read_event().map_err(invalid)?, open.last_mut()) {
            // The oldest encoding, an element for each cell, is turned into CSV as it comes.
            (Event::Start(start), Some((parent, text)))
                if start.name().0 == "tile" && matches!(&*parent.tag, "data" | "chunk") =>
            {
                *text += element(&start, Node::default())?.get("gid").unwrap_or("0");
                text.push(',');
                reader.read_to_end(start.name()).map_err(invalid)?;
            }
            (Event::Start(start), _) => {
                open.push((element(&start, budget.node(start.name().0, depth)?)?, String::new()));
            }
            (Event::Text(more), Some((_, text))) => *text += &more.xml10_content(),
            (Event::CData(more), Some((_, text))) => *text += &more.xml10_content(),
            (Event::GeneralRef(name), Some((_, text))) => {
                *text += &unescape(&format!("&{};", &*name)).map_err(invalid)?;
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some((node, text)), Some((parent, _))) => close(node, text, parent)?,
                (root, _) => return Ok(root.unwrap_or_default().0),
            },
            (Event::Eof, _) => fail!("the file is cut off"),
            _ => {}
        }
    }
}

fn element(start: &BytesStart, mut node: Node) -> Result<Node> {
    for attribute in start.attributes() {
        let attribute = attribute.map_err(invalid)?;
        node.set(attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0).map_err(invalid)?)?;
    }
    Ok(node)
}

/// Hands an element to its parent, dissolving those that JSON does without.
fn close(mut node: Node, text: String, parent: &mut Node) -> Result<()> {
    match &*node.tag {
        "properties" | "animation" => parent.children.append(&mut node.children),
        "ellipse" | "capsule" | "point" => parent.set(&node.tag, "true")?,
        "polygon" | "polyline" => parent.set(&node.tag, node.text("points"))?,
        "data" => {
            parent.children.append(&mut node.children);
            parent.set("data", text)?;
            node.into_attributes().into_iter().try_for_each(|(name, value)| parent.set(&name, value))?;
        }
        "image" => {
            let names = [
                ("source", "image"),
                ("width", "imagewidth"),
                ("height", "imageheight"),
                ("trans", "transparentcolor"),
            ];
            if node.get("data").is_some() {
                fail!("an image is embedded in the file: keep it in a PNG file instead");
            }
            for (own, flat) in names {
                node.get(own).map(|value| parent.set(flat, value)).transpose()?;
            }
        }
        tag => {
            match tag {
                "chunk" => node.set("data", text)?,
                "text" => node.set("text", text)?,
                "property" | "item" if node.get("value").is_none() => node.set("value", text)?,
                _ => {}
            }
            parent.children.push(node);
        }
    }
    Ok(())
}
