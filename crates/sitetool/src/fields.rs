//! What a tool reads from its last page, and the JSON that it makes of that.

use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::JsonObject;
use crate::number::number;
use crate::parameters::Type;

const DEEPEST: usize = 3;
const MOST_ROWS: u32 = 1000;

#[derive(Default, Deserialize)]
pub struct Fields(IndexMap<String, Written>);

/// A selector alone, or a table.
struct Written(Field);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Field {
    /// Where the value is. Without a selector, it is in the element of the field around this one.
    selector: Option<String>,
    /// It is a list, of what this selects within that.
    each: Option<String>,
    fields: Fields,
    attribute: Option<String>,
    r#type: Type,
    decimal_comma: bool,
    optional: bool,
    description: String,
    /// It is a list of the rows of the table that `selector` names, each by its headings.
    table: bool,
    /// What leads to more of a list: a selector to click, or `scroll`.
    next: Option<String>,
    limit: Option<u32>,
    /// It is the address of the page at which the steps ended.
    address: bool,
}

/// A field that is read as `extract` reads rows.
pub struct Listing {
    /// The field's place among the tool's.
    pub index: usize,
    pub selector: String,
    /// The fields of each row as `Wanted[]`, or `None` for a table.
    pub wanted: Option<Value>,
    pub next: Option<String>,
    pub limit: u32,
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Field;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(
                    "a selector in quotes, or a table such as { selector = \".total\", type = \"number\" }",
                )
            }

            fn visit_str<E>(self, selector: &str) -> Result<Field, E> {
                Ok(Field { selector: Some(selector.into()), ..Field::default() })
            }

            fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<Field, M::Error> {
                Field::deserialize(MapAccessDeserializer::new(table))
            }
        }
        from.deserialize_any(Either).map(Self)
    }
}

impl Fields {
    fn all(&self) -> impl Iterator<Item = (&String, &Field)> {
        self.0.iter().map(|(name, Written(field))| (name, field))
    }

    pub(crate) fn check(&self, depth: usize) -> Result<(), String> {
        for (name, field) in self.all() {
            crate::name::check_name(name, "a field")?;
            let problem = match field {
                _ if depth == 0 && name == "notes" => "has a name that Berth uses itself",
                _ if depth > 0 && (field.is_listing() || field.address) => {
                    "has `table`, `next`, `limit` or `address`, which only the outermost fields can"
                }
                Field { address: true, selector: None, each: None, .. } if !field.is_listing() => continue,
                Field { address: true, .. } => "has `address`, which needs no selector",
                Field { table: true, each, fields, .. } if each.is_some() || !fields.0.is_empty() => {
                    "has `table`, which needs only `selector`"
                }
                Field { table: false, each: None, .. } if field.is_listing() => {
                    "has `next` or `limit`, which need `each` or `table`"
                }
                _ if field.selector.iter().chain(&field.each).any(|it| it.contains('{')) => {
                    "has a {, but only steps take parameters"
                }
                _ if depth >= DEEPEST => "is nested too deeply",
                Field { selector: None, each: None, .. } if depth == 0 => "needs `selector` or `each`",
                Field { attribute: Some(_), fields, .. } if !fields.0.is_empty() => {
                    "has both `attribute` and `fields`"
                }
                _ => {
                    field.fields.check(depth + 1)?;
                    continue;
                }
            };
            return Err(format!("the field {name} {problem}"));
        }
        Ok(())
    }

    pub(crate) fn schema(&self) -> Value {
        let properties: Value = self.all().map(|(name, field)| (name, field.schema())).collect();
        let required: Vec<_> = self.all().filter(|(_, it)| !it.optional).map(|(name, _)| name).collect();
        json!({ "type": "object", "properties": properties, "required": required })
    }

    /// Returns the fields as the `Wanted[]` that `crates/scripts/js/see/extract.js` takes.
    pub fn wanted(&self) -> Value {
        self.all()
            .map(
                |(_, it)| {
                    if it.is_listing() { it.wanted(&None, &None) } else { it.wanted(&it.selector, &it.each) }
                },
            )
            .collect()
    }

    /// Reads the `fields` of `extract`, which are those of one row and may have any name.
    pub fn of_row(json: &str) -> Result<Self, String> {
        let fields: Self = serde_json::from_str(json)
            .map_err(|it| it.to_string().split(" at line ").next().unwrap_or_default().to_owned())?;
        let unfit = fields.all().find(|(_, it)| it.is_listing() || it.address).map(|(name, _)| name.clone());
        match unfit {
            Some(name) => {
                Err(format!("{name:?} has `table`, `next`, `limit` or `address`, which a row's field cannot"))
            }
            None => Ok(fields),
        }
    }

    /// Reads a row of `extract`, where one odd row must not fail the rest: what is missing is null, and what is no number
    /// stays text.
    pub fn read_row(&self, found: &Value) -> JsonObject {
        self.all()
            .enumerate()
            .map(|(index, (name, field))| (name.clone(), field.read_leniently(&found[index])))
            .collect()
    }

    /// Lists the fields that are to be read as rows, and put into what the page gave for [`Self::wanted`].
    pub fn listings(&self) -> Vec<Listing> {
        let listing = |(index, (_, it)): (usize, (_, &Field))| Listing {
            index,
            selector: it.selector.iter().chain(&it.each).cloned().collect::<Vec<_>>().join(" >> "),
            wanted: (!it.table).then(|| json!([it.wanted(&None, &None)])),
            next: it.next.clone(),
            limit: it.limit.unwrap_or(MOST_ROWS).clamp(1, MOST_ROWS),
        };
        self.all().enumerate().filter(|(_, (_, it))| it.is_listing()).map(listing).collect()
    }

    /// Lists the places of the fields that are the page's address.
    pub fn addresses(&self) -> Vec<usize> {
        self.all().enumerate().filter(|(_, (_, it))| it.address).map(|(index, _)| index).collect()
    }

    /// Reads the result from what the page gave for [`Self::wanted`]. The error names a field, and quotes nothing of
    /// the page.
    pub fn read(&self, found: &Value) -> Result<JsonObject, String> {
        let mut read = JsonObject::new();
        for (index, (name, field)) in self.all().enumerate() {
            let value = field.read(&found[index]).map_err(|why| format!("{name}{why}"))?;
            read.extend(value.map(|value| (name.clone(), value)));
        }
        Ok(read)
    }
}

impl Field {
    fn is_listing(&self) -> bool {
        self.table || self.next.is_some() || self.limit.is_some()
    }

    fn wanted(&self, selector: &Option<String>, each: &Option<String>) -> Value {
        let is_number = matches!(self.r#type, Type::Integer | Type::Number);
        let selector = selector.as_ref().filter(|it| !it.trim().is_empty());
        json!({ "selector": selector, "each": each, "attribute": self.attribute, "isNumber": is_number, "fields": self.fields.wanted() })
    }

    fn read_leniently(&self, found: &Value) -> Value {
        let one = |found: &Value| match found {
            Value::Array(_) => self.fields.read_row(found).into(),
            _ => self.one(found).unwrap_or_else(|_| found.clone()),
        };
        match found {
            Value::Array(items) if self.each.is_some() => items.iter().map(one).collect(),
            _ => one(found),
        }
    }

    fn schema(&self) -> Value {
        let one = if self.table {
            json!({ "type": "object" })
        } else if self.fields.0.is_empty() {
            json!({ "type": self.r#type.name() })
        } else {
            self.fields.schema()
        };
        let mut schema =
            if self.each.is_some() || self.table { json!({ "type": "array", "items": one }) } else { one };
        if !self.description.trim().is_empty() {
            schema["description"] = self.description.trim().into();
        }
        schema
    }

    fn read(&self, found: &Value) -> Result<Option<Value>, String> {
        let is_blank = self.r#type != Type::String && found == "";
        match found {
            _ if self.table => Ok(Some(found.clone())),
            _ if self.r#type == Type::Boolean && self.each.is_none() => self.one(found).map(Some),
            _ if self.optional && (found.is_null() || is_blank) => Ok(None),
            Value::Array(items) if self.each.is_some() => {
                let item = |(index, it)| self.one(it).map_err(|why| format!("[{index}]{why}"));
                items.iter().enumerate().map(item).collect::<Result<Value, _>>().map(Some)
            }
            _ => self.one(found).map(Some),
        }
    }

    fn one(&self, found: &Value) -> Result<Value, String> {
        match (self.r#type, found) {
            (Type::Boolean, _) => Ok((!found.is_null()).into()),
            (_, Value::Null) => {
                let attribute =
                    self.attribute.iter().map(|it| format!(", attribute {it}")).collect::<String>();
                let selector = self.selector.as_ref().or(self.each.as_ref()).map_or("", String::as_str);
                Err(format!(" ({selector:?}{attribute}) is not on the page"))
            }
            _ if !self.fields.0.is_empty() => {
                self.fields.read(found).map(Into::into).map_err(|why| format!(".{why}"))
            }
            (Type::String, _) => Ok(found.clone()),
            (wanted, _) => number(found.as_str().unwrap_or_default(), self.decimal_comma)
                .filter(|it| wanted == Type::Number || it.is_i64())
                .ok_or_else(|| {
                    format!(
                        " does not read as one plain {} with a decimal {}",
                        wanted.name(),
                        if self.decimal_comma { "comma" } else { "point" }
                    )
                }),
        }
    }
}
