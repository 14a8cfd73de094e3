//! As much JSON as `api.json` needs, so that the crate depends on no other.

use std::{iter::Peekable, ops::Index, str::Chars};

pub enum Json {
    /// A string, or the spelling of a number, a bool or null.
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn text(&self) -> &str {
        let Json::Text(text) = self else { panic!("api.json has a collection in place of a text") };
        text
    }

    pub fn is_true(&self) -> bool {
        self.text() == "true"
    }

    pub fn items(&self) -> &[Json] {
        let Json::List(items) = self else { panic!("api.json lacks a list") };
        items
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, name: &str) -> &Json {
        let Json::Object(fields) = self else { panic!("api.json lacks an object") };
        let field = fields.iter().find(|(key, _)| key == name);
        &field.unwrap_or_else(|| panic!("api.json lacks the field {name}")).1
    }
}

pub fn parse(text: &str) -> Option<Json> {
    Parser(text.chars().peekable()).value()
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    fn take(&mut self, wanted: char) -> bool {
        while self.0.next_if(char::is_ascii_whitespace).is_some() {}
        self.0.next_if_eq(&wanted).is_some()
    }

    fn value(&mut self) -> Option<Json> {
        if self.take('[') {
            self.items(']', Self::value).map(Json::List)
        } else if self.take('{') {
            self.items('}', Self::field).map(Json::Object)
        } else if self.take('"') {
            self.rest_of_string().map(Json::Text)
        } else {
            let is_part = |c: &char| c.is_ascii_alphanumeric() || "+-.".contains(*c);
            let word: String = std::iter::from_fn(|| self.0.next_if(is_part)).collect();
            (!word.is_empty()).then_some(Json::Text(word))
        }
    }

    fn field(&mut self) -> Option<(String, Json)> {
        let Json::Text(name) = self.value()? else { return None };
        self.take(':').then_some(())?;
        Some((name, self.value()?))
    }

    fn items<T>(&mut self, end: char, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(end) {
            (items.is_empty() || self.take(',')).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    /// The library escapes only quotes, backslashes and, with `\u`, control characters.
    fn rest_of_string(&mut self) -> Option<String> {
        let mut text = String::new();
        loop {
            text.push(match self.0.next()? {
                '"' => return Some(text),
                '\\' if self.0.next_if_eq(&'u').is_some() => {
                    let digits: String = self.0.by_ref().take(4).collect();
                    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                }
                '\\' => self.0.next()?,
                plain => plain,
            });
        }
    }
}
