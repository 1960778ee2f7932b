//! The paths that level files store.

pub(crate) use quadrille_ecs::paths::given;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(crate) use quadrille_ecs::paths::normalize;

/// The file that `stored`, a path written inside the normalized `file`, refers to.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(crate) fn beside(file: &str, stored: &str) -> String {
    let folder = file.rfind('/').filter(|_| !is_absolute(stored)).map_or("", |slash| &file[..=slash]);
    normalize(&format!("{folder}{stored}"))
}

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(crate) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.get(1..2) == Some(":")
}
