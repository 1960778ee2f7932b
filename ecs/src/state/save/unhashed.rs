//! For a field that saves keep and checksums leave out: `#[serde(default, with = "unhashed")]`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// # Errors
/// Those of the field.
pub fn serialize<S: Serializer>(value: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() { value.serialize(serializer) } else { serializer.serialize_unit() }
}

/// # Errors
/// Those of the field.
pub fn deserialize<'de, T: Deserialize<'de> + Default, D: Deserializer<'de>>(
    reader: D,
) -> Result<T, D::Error> {
    if reader.is_human_readable() {
        T::deserialize(reader)
    } else {
        <()>::deserialize(reader).map(|()| T::default())
    }
}
