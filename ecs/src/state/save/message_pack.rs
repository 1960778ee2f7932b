//! Reading the MessagePack that rmp-serde writes.
//!
//! rmp-serde's own reader compiles every kind of value for every type. With all that a game can save, that is
//! megabytes of a web build. This one compiles only the kind that a type asks for.

use rmp::{Marker, decode};
use serde::{
    de::{
        self, DeserializeSeed, Deserializer, Error as _, Expected, Unexpected, Visitor,
        value::{BorrowedStrDeserializer, Error},
    },
    forward_to_deserialize_any,
};

/// Deep enough for any data that is not a linked list, and shallow enough for a browser's stack.
const MAX_NESTING: usize = 128;

pub(super) struct Reader<'de> {
    rest: &'de [u8],
    depth: usize,
}

/// A plain value, or the start of a list or a map with its length.
#[derive(Clone, Copy)]
enum Token<'de> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    Single(f32),
    Double(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    List(u32),
    Map(u32),
}

impl Token<'_> {
    #[cold]
    fn is_not(self, expected: &dyn Expected) -> Error {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::Single(value) => Unexpected::Float(value.into()),
            Self::Double(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::List(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }
}

fn take_token<'de>(rest: &mut &'de [u8]) -> Option<Token<'de>> {
    use Marker::*;
    Some(match Marker::from_u8(*rest.first()?) {
        Null => decode::read_nil(rest).map(|()| Token::Nil).ok()?,
        True | False => Token::Bool(decode::read_bool(rest).ok()?),
        FixPos(_) | U8 | U16 | U32 | U64 => Token::Unsigned(decode::read_int(rest).ok()?),
        FixNeg(_) | I8 | I16 | I32 | I64 => Token::Signed(decode::read_int(rest).ok()?),
        F32 => Token::Single(decode::read_f32(rest).ok()?),
        F64 => Token::Double(decode::read_f64(rest).ok()?),
        FixStr(_) | Str8 | Str16 | Str32 => {
            let length = decode::read_str_len(rest).ok()?;
            Token::Text(str::from_utf8(rest.split_off(..length as usize)?).ok()?)
        }
        Bin8 | Bin16 | Bin32 => {
            let length = decode::read_bin_len(rest).ok()?;
            Token::Bytes(rest.split_off(..length as usize)?)
        }
        FixArray(_) | Array16 | Array32 => Token::List(decode::read_array_len(rest).ok()?),
        FixMap(_) | Map16 | Map32 => Token::Map(decode::read_map_len(rest).ok()?),
        _ => return None,
    })
}

impl<'de> Reader<'de> {
    pub(super) fn new(bytes: &'de [u8]) -> Self {
        Self { rest: bytes, depth: 0 }
    }

    #[inline(never)]
    fn token(&mut self) -> Result<Token<'de>, Error> {
        take_token(&mut self.rest).ok_or_else(|| Error::custom("its data is cut off or damaged"))
    }

    /// A number of 128 bits is written as its bytes.
    fn wide_number(&mut self) -> Result<u128, Error> {
        match self.token()? {
            Token::Bytes(bytes) => bytes.try_into().map(u128::from_be_bytes).map_err(Error::custom),
            other => Err(other.is_not(&"a number of 128 bits")),
        }
    }

    /// Reads the inside of a list or a map.
    fn inside<T>(
        &mut self,
        count: u32,
        read: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if self.depth == MAX_NESTING {
            return Err(Error::custom("its data is nested too deep"));
        }
        self.depth += 1;
        let mut items = Items { reader: self, left: count };
        let value = read(&mut items)?;
        if items.left > 0 {
            return Err(Error::custom("its data has more items than its type"));
        }
        self.depth -= 1;
        Ok(value)
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Nil => visitor.visit_unit(),
            Token::Bool(value) => visitor.visit_bool(value),
            Token::Unsigned(value) => visitor.visit_u64(value),
            Token::Signed(value) => visitor.visit_i64(value),
            Token::Single(value) => visitor.visit_f32(value),
            Token::Double(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(count) => self.inside(count, |items| visitor.visit_seq(items)),
            Token::Map(count) => self.inside(count, |items| visitor.visit_map(items)),
        }
    }

    forward_to_deserialize_any!(bool u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 char str string bytes byte_buf unit ignored_any);

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u128(self.wide_number()?)
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i128(self.wide_number()?.cast_signed())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.rest.strip_prefix(&[Marker::Null.to_u8()]) {
            Some(rest) => {
                self.rest = rest;
                visitor.visit_none()
            }
            None => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Nil | Token::List(0) => visitor.visit_unit(),
            other => Err(other.is_not(&visitor)),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::List(count) => self.inside(count, |items| visitor.visit_seq(items)),
            other => Err(other.is_not(&visitor)),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let count = match self.token()? {
            Token::Map(count) => count,
            // A struct that had no fields when it was saved.
            Token::List(0) => 0,
            other => return Err(other.is_not(&visitor)),
        };
        self.inside(count, |items| visitor.visit_map(items))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Text(name) => visitor.visit_borrowed_str(name),
            other => Err(other.is_not(&visitor)),
        }
    }

    /// A variant is its name, or a map from that to what it holds.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        match self.token()? {
            Token::Text(name) => visitor.visit_enum(BorrowedStrDeserializer::new(name)),
            Token::Map(1) => {
                self.inside(1, |items| visitor.visit_enum(de::value::MapAccessDeserializer::new(items)))
            }
            other => Err(other.is_not(&visitor)),
        }
    }
}

/// What is left of a list or a map.
struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: u32,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        // Each takes a byte at least, whatever the length claims.
        Some(self.reader.rest.len().min(self.left as usize))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Serialize};

    use super::super::envelope::{read_value, write_value};

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Empty;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(i32),
        Text(String),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Bare,
        Inner(Box<Shape>),
        Numbers(u8, i64, u64, f32, f64, i128, u128),
        Named { letter: char, maybe: [Option<bool>; 2], table: BTreeMap<i16, Either>, empty: (Empty, ()) },
    }

    fn bytes_of(value: &impl Serialize) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_value(value, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn every_kind_of_value_reads_back_and_no_part_of_one_does() {
        let table = BTreeMap::from([(-300, Either::Number(-1)), (2, Either::Text("é".repeat(200)))]);
        let shapes = vec![
            Shape::Inner(Box::new(Shape::Bare)),
            Shape::Numbers(200, i64::MIN, u64::MAX, 0.1, 0.1, -5, u128::MAX),
            Shape::Named { letter: 'あ', maybe: [None, Some(false)], table, empty: (Empty, ()) },
        ];
        let bytes = bytes_of(&shapes);
        assert_eq!(read_value::<Vec<Shape>>(&bytes), Ok(shapes));
        assert!((0..bytes.len()).all(|end| read_value::<Vec<Shape>>(&bytes[..end]).is_err()));
    }

    #[test]
    fn data_that_is_too_deep_or_too_long_is_refused() {
        let deep = (0..=super::MAX_NESTING).fold(Shape::Bare, |inner, _| Shape::Inner(Box::new(inner)));
        assert_eq!(read_value::<Shape>(&bytes_of(&deep)), Err("its data is nested too deep".into()));
        assert_eq!(
            read_value::<[u8; 2]>(&bytes_of(&[1, 2, 3])),
            Err("its data has more items than its type".into())
        );
    }
}
