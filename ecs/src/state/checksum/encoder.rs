//! The bytes that a checksum hashes for a value: postcard's wire format, which is the same on every machine.
//!
//! postcard's own serializer cannot treat floats specially, and takes several times as long.

use postcard::{Error, Result};
use serde::{Serialize, Serializer, ser};

/// Each is the encoding of the replay format with the same number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    /// Floats have their own bits.
    Version1,
    /// -0.0 is written as 0.0, and every NaN as one NaN. Which of them `min`, `max` or `0.0 / 0.0` gives depends on the
    /// processor and on the optimizer.
    Version2,
}

impl Encoding {
    pub(crate) const CURRENT: Self = Self::Version2;
}

const F32_NAN: u32 = 0x7fc0_0000;
const F64_NAN: u64 = 0x7ff8_0000_0000_0000;
/// The top bit of a varint's byte, which says that another follows.
const MORE: u8 = 0x80;

pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    encoding: Encoding,
}

impl Encoder {
    pub(super) fn new(encoding: Encoding, capacity: usize) -> Self {
        Self { bytes: Vec::with_capacity(capacity), encoding }
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Result<()> {
        self.bytes.extend_from_slice(&bytes);
        Ok(())
    }

    /// Seven bits to a byte, lowest first. The lengths of coordinates are too varied for a loop's branch to be
    /// predicted, so up to eight bytes are made in one word.
    #[inline(always)]
    fn varint(&mut self, value: u64) -> Result<()> {
        if value < u64::from(MORE) {
            return self.put([value as u8]);
        }
        if value >> 56 != 0 {
            return self.long_varint(value.into());
        }
        // Each line halves the groups of bits and moves the upper halves up: 56 in one, 28 in each half of the word,
        // 14 in each quarter, 7 in each byte.
        let halves = value & 0x0fff_ffff | (value & 0x00ff_ffff_f000_0000) << 4;
        let quarters = halves & 0x0000_3fff_0000_3fff | (halves & 0x0fff_c000_0fff_c000) << 2;
        let groups = quarters & 0x007f_007f_007f_007f | (quarters & 0x3f80_3f80_3f80_3f80) << 1;
        let spare_bytes = groups.leading_zeros() / 8;
        let more = u64::from_le_bytes([MORE; 8]) >> 8 >> (8 * spare_bytes);
        let end = self.bytes.len() + 8 - spare_bytes as usize;
        self.put((groups | more).to_le_bytes())?;
        self.bytes.truncate(end);
        Ok(())
    }

    #[inline(never)]
    fn long_varint(&mut self, mut value: u128) -> Result<()> {
        while value >= u128::from(MORE) {
            self.bytes.push(value as u8 | MORE);
            value >>= 7;
        }
        self.put([value as u8])
    }

    /// Zigzag: 0, -1, 1, -2 become 0, 1, 2, 3, so that small numbers of either sign are short.
    #[inline(always)]
    fn signed_varint(&mut self, value: i64) -> Result<()> {
        self.varint((value << 1 ^ value >> 63) as u64)
    }

    #[inline(always)]
    fn length(&mut self, length: Option<usize>) -> Result<&mut Self> {
        self.varint(length.ok_or(Error::SerializeSeqLengthUnknown)? as u64)?;
        Ok(self)
    }
}

/// Methods of `Serializer`, each as `name(arguments) -> output { body }`. They are all inlined, so that a derived
/// `Serialize` becomes straight code.
macro_rules! methods {
    ($this:ident; $($name:ident $(<$generic:ident>)? ($($argument:tt: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<$generic: Serialize + ?Sized>)? ($this, $($argument: $type),*) -> Result<$output> $body
    )*};
}

type Name = &'static str;

impl Serializer for &mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline(always)]
    fn serialize_f32(self, value: f32) -> Result<()> {
        let bits = match self.encoding {
            Encoding::Version1 => value.to_bits(),
            Encoding::Version2 if value.is_nan() => F32_NAN,
            // Adding zero turns -0.0 into 0.0, and changes nothing else.
            Encoding::Version2 => (value + 0.0).to_bits(),
        };
        self.put(bits.to_le_bytes())
    }

    #[inline(always)]
    fn serialize_f64(self, value: f64) -> Result<()> {
        let bits = match self.encoding {
            Encoding::Version1 => value.to_bits(),
            Encoding::Version2 if value.is_nan() => F64_NAN,
            Encoding::Version2 => (value + 0.0).to_bits(),
        };
        self.put(bits.to_le_bytes())
    }

    #[inline]
    fn serialize_bytes(self, bytes: &[u8]) -> Result<()> {
        self.length(Some(bytes.len()))?.bytes.extend_from_slice(bytes);
        Ok(())
    }

    methods! {
        self;
        serialize_bool(value: bool) -> () { self.put([value.into()]) }
        serialize_u8(value: u8) -> () { self.put([value]) }
        serialize_u16(value: u16) -> () { self.varint(value.into()) }
        serialize_u32(value: u32) -> () { self.varint(value.into()) }
        serialize_u64(value: u64) -> () { self.varint(value) }
        serialize_u128(value: u128) -> () { self.long_varint(value) }
        serialize_i8(value: i8) -> () { self.put([value as u8]) }
        serialize_i16(value: i16) -> () { self.signed_varint(value.into()) }
        serialize_i32(value: i32) -> () { self.signed_varint(value.into()) }
        serialize_i64(value: i64) -> () { self.signed_varint(value) }
        serialize_i128(value: i128) -> () { self.long_varint((value << 1 ^ value >> 127) as u128) }
        serialize_char(value: char) -> () { self.serialize_str(value.encode_utf8(&mut [0; 4])) }
        serialize_str(text: &str) -> () { self.serialize_bytes(text.as_bytes()) }

        serialize_none() -> () { self.put([0]) }
        serialize_some<T>(value: &T) -> () { self.put([1]).and_then(|()| value.serialize(self)) }
        serialize_seq(length: Option<usize>) -> Self { self.length(length) }
        serialize_map(length: Option<usize>) -> Self { self.length(length) }

        // A struct or a tuple is just its fields.
        serialize_unit() -> () { Ok(()) }
        serialize_unit_struct(_: Name) -> () { Ok(()) }
        serialize_newtype_struct<T>(_: Name, value: &T) -> () { value.serialize(self) }
        serialize_tuple(_: usize) -> Self { Ok(self) }
        serialize_tuple_struct(_: Name, _: usize) -> Self { Ok(self) }
        serialize_struct(_: Name, _: usize) -> Self { Ok(self) }

        // A variant is its number, then its fields.
        serialize_unit_variant(_: Name, variant: u32, _: Name) -> () { self.varint(variant.into()) }
        serialize_newtype_variant<T>(_: Name, variant: u32, _: Name, value: &T) -> () {
            self.varint(variant.into()).and_then(|()| value.serialize(self))
        }
        serialize_tuple_variant(_: Name, variant: u32, _: Name, _: usize) -> Self {
            self.varint(variant.into()).map(|()| self)
        }
        serialize_struct_variant(_: Name, variant: u32, _: Name, _: usize) -> Self {
            self.varint(variant.into()).map(|()| self)
        }
    }
}

/// The parts of a compound value follow each other with nothing between or after them.
macro_rules! compounds {
    ($($trait:ident: $($method:ident($($key:ty)?)),*;)*) => {$(
        impl ser::$trait for &mut Encoder {
            type Ok = ();
            type Error = Error;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<()> {
                    value.serialize(&mut **self)
                }
            )*

            #[inline(always)]
            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(Name);
    SerializeStructVariant: serialize_field(Name);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Rng;

    fn assert_is_postcard(value: &(impl Serialize + std::fmt::Debug)) {
        let mut encoder = Encoder::new(Encoding::Version1, 0);
        value.serialize(&mut encoder).unwrap();
        assert_eq!(encoder.bytes, postcard::to_stdvec(value).unwrap(), "{value:?}");
    }

    #[test]
    fn numbers_of_every_length_are_written_as_postcard_writes_them() {
        let mut rng = Rng::new(1);
        for shift in 0..64 {
            for bits in [1 << shift, (1 << shift) - 1, u64::MAX << shift, rng.bits() >> shift] {
                let wide = u128::from(bits) << shift;
                assert_is_postcard(&(bits as u8, bits as u16, bits as u32, bits, wide));
                assert_is_postcard(&(bits as i8, bits as i16, bits as i32, bits as i64, !(wide as i128)));
                assert_is_postcard(&(f32::from_bits(bits as u32), f64::from_bits(bits)));
            }
        }
    }

    #[test]
    fn so_is_every_shape_of_value() {
        #[derive(Debug, Serialize)]
        enum Shape {
            Unit,
            Newtype(Option<char>),
            Tuple(bool, ()),
            Struct { text: String, table: BTreeMap<u8, Vec<i16>> },
        }
        #[derive(Debug, Serialize)]
        struct Pair(Shape, Shape);
        let table = BTreeMap::from([(1, vec![-300; 200]), (2, Vec::new())]);
        assert_is_postcard(&Pair(Shape::Unit, Shape::Tuple(true, ())));
        assert_is_postcard(&[Shape::Newtype(Some('é')), Shape::Newtype(None)]);
        assert_is_postcard(&Shape::Struct { text: "café".into(), table });
    }
}
