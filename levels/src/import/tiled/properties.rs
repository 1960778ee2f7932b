//! Custom properties as typed fields.

use std::collections::BTreeMap;

use super::{Builder, node::Node};
use crate::{
    Field, Fields,
    error::{Result, fail},
    import::paths::{beside, is_absolute},
};

impl Builder<'_, '_> {
    /// The properties of these nodes, each with its file. Later ones override earlier ones.
    pub(super) fn fields(&mut self, owners: &[(&Node, &str)]) -> Result<Fields> {
        let mut fields = BTreeMap::new();
        for (owner, file) in owners {
            self.add_fields(owner, file, "", &mut fields)?;
        }
        Ok(Fields::new(fields.into_iter().collect()))
    }

    /// The members of a class become fields named `outer.inner`.
    fn add_fields(
        &mut self,
        owner: &Node,
        file: &str,
        outer: &str,
        fields: &mut BTreeMap<String, Field>,
    ) -> Result<()> {
        for property in owner.all("property") {
            let name = format!("{outer}{}", property.text("name"));
            self.import.spend(name.len())?;
            if property.text("type") == "class" {
                self.add_fields(property, file, &(name + "."), fields)?;
            } else {
                let field = self.field(property, file, !outer.is_empty());
                let field = field.map_err(|error| error.at(format_args!("property {name:?}")))?;
                fields.insert(name, field);
            }
        }
        Ok(())
    }

    /// JSON stores no types within a class, so there both formats give only booleans, numbers, text and lists.
    fn field(&mut self, property: &Node, file: &str, in_class: bool) -> Result<Field> {
        let value = property.text("value");
        // Templates and tiles hand their properties to any number of objects.
        self.import.spend(value.len() + 4 * size_of::<Field>())?;
        Ok(match property.text("type") {
            "bool" => Field::Bool(property.flag("value") == Some(true)),
            "int" | "float" | "object" if in_class => match value.trim().parse() {
                Ok(whole) => Field::Int(whole),
                Err(_) => float(property)?,
            },
            "list" => Field::Array(
                property.all("item").map(|item| self.field(item, file, false)).collect::<Result<_>>()?,
            ),
            _ if in_class => Field::Text(value.into()),
            "int" => Field::Int(property.required("value")?),
            "float" => float(property)?,
            "color" => property.color("value")?.map_or(Field::Null, Field::Color),
            "file" if value.is_empty() => Field::Null,
            "file" => Field::File(self.relative_to_map(file, value)),
            "object" => match property.required::<u32>("value")? {
                0 => Field::Null,
                id => Field::Reference { level: self.level.id.clone(), object: id.to_string() },
            },
            "" | "string" if property.get("propertytype").is_some() => Field::Enum(value.into()),
            "" | "string" => Field::Text(value.into()),
            other => {
                self.import
                    .warnings
                    .insert(format!("properties of type {other:?} are not understood, and are left empty"));
                Field::Null
            }
        })
    }

    /// A path that is stored in `file`, as the map would store it.
    fn relative_to_map(&self, file: &str, stored: &str) -> String {
        if file == self.file || is_absolute(stored) {
            return beside("", stored);
        }
        // A file that was found by following a link has a full path, which must not get into the level.
        let real_map =
            self.import.real_path(self.file).filter(|_| self.import.real_path(file).as_deref() == Some(file));
        let folder = beside(real_map.as_deref().unwrap_or(self.file), ".");
        let target = beside(file, stored);
        let parts = |path| str::split(path, '/').filter(|part| !part.is_empty());
        let shared = parts(&target).zip(parts(&folder)).take_while(|(a, b)| a == b).count();
        parts(&folder)
            .skip(shared)
            .map(|_| "..")
            .chain(parts(&target).skip(shared))
            .collect::<Vec<_>>()
            .join("/")
    }
}

fn float(property: &Node) -> Result<Field> {
    match property.required::<f64>("value")? {
        number if number.is_finite() => Ok(Field::Float(number)),
        number => fail!("its value of {number} is not a finite number"),
    }
}
