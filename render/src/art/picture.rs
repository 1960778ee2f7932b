use std::{fmt, io::Cursor, sync::Arc};

use glam::UVec2;
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageEncoder, ImageError,
    codecs::png::{PngDecoder, PngEncoder},
    io::Limits,
};

/// Pixels in memory: RGBA, eight bits each, not premultiplied, top row first. Clones share them.
///
/// ```
/// # use quadrille_render::Picture;
/// let red = Picture::from_rgba(1, 1, [255, 0, 0, 255])?;
/// assert_eq!(red.size().to_array(), [1, 1]);
/// assert!(Picture::from_png(b"not a PNG").is_err());
/// # Ok::<(), quadrille_render::PictureError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    size: UVec2,
    rgba: Arc<Vec<u8>>,
}

/// Why some bytes are not a [`Picture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// Another format, or no image at all.
    #[error("not a PNG image")]
    NotPng,
    /// A PNG that is cut off or damaged, with the decoder's explanation.
    #[error("the PNG image is cut off or damaged: {0}")]
    Damaged(String),
    /// A width and height outside the limits.
    #[error("the image is {0} x {1} pixels, but each side must be from 1 to {max}", max = Picture::MAX_SIDE)]
    Size(u32, u32),
    /// The number of bytes does not match the size.
    #[error("{expected} bytes of RGBA were expected, but there are {found}")]
    Length {
        /// Four for each pixel.
        expected: usize,
        /// How many were given.
        found: usize,
    },
}

impl Picture {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    /// Decodes a PNG of any color type and depth.
    ///
    /// # Errors
    /// If it is not a whole PNG, or a side is over [`Self::MAX_SIDE`], which the header alone decides.
    pub fn from_png(bytes: &[u8]) -> Result<Self, PictureError> {
        if !bytes.starts_with(b"\x89PNG") {
            return Err(PictureError::NotPng);
        }
        let damaged = |error: ImageError| PictureError::Damaged(error.to_string());
        let decoder = PngDecoder::with_limits(Cursor::new(bytes), Limits::default()).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        checked_size(width, height)?;
        Self::from_rgba(
            width,
            height,
            DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().into_raw(),
        )
    }

    /// Takes pixels that are already decoded.
    ///
    /// # Errors
    /// If a side is 0 or over [`Self::MAX_SIDE`], or there are not four bytes for each pixel.
    pub fn from_rgba(width: u32, height: u32, rgba: impl Into<Vec<u8>>) -> Result<Self, PictureError> {
        let size = checked_size(width, height)?;
        let (rgba, expected) = (rgba.into(), (width * height * 4) as usize);
        if rgba.len() != expected {
            return Err(PictureError::Length { expected, found: rgba.len() });
        }
        Ok(Self { size, rgba: Arc::new(rgba) })
    }

    /// Encodes it as a PNG file's bytes.
    pub fn to_png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        // Its size and length were checked when it was made, and writing to memory cannot fail.
        let _ = PngEncoder::new(&mut png).write_image(&self.rgba, self.size.x, self.size.y, ColorType::Rgba8);
        png
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Four bytes for each pixel, row by row.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

fn checked_size(width: u32, height: u32) -> Result<UVec2, PictureError> {
    let fits = |side| (1..=Picture::MAX_SIDE).contains(&side);
    if fits(width) && fits(height) {
        Ok(UVec2::new(width, height))
    } else {
        Err(PictureError::Size(width, height))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} x {})", self.size.x, self.size.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey_png(width: u32) -> Vec<u8> {
        let mut png = Vec::new();
        PngEncoder::new(&mut png).write_image(&vec![7; width as usize], width, 1, ColorType::L8).unwrap();
        png
    }

    #[test]
    fn any_color_type_becomes_rgba() {
        assert_eq!(Picture::from_png(&grey_png(2)).unwrap().rgba(), [7, 7, 7, 255, 7, 7, 7, 255]);
    }

    #[test]
    fn the_header_alone_refuses_a_wide_image() {
        assert!(Picture::from_png(&grey_png(8192)).is_ok());
        assert_eq!(Picture::from_png(&grey_png(8193)[..45]), Err(PictureError::Size(8193, 1)));
    }

    #[test]
    fn bad_bytes_are_errors() {
        assert_eq!(Picture::from_png(b"GIF89a"), Err(PictureError::NotPng));
        assert!(matches!(Picture::from_png(&grey_png(64)[..44]), Err(PictureError::Damaged(_))));
        assert_eq!(Picture::from_rgba(0, 1, []), Err(PictureError::Size(0, 1)));
        assert_eq!(Picture::from_rgba(1, 1, [0; 3]), Err(PictureError::Length { expected: 4, found: 3 }));
    }
}
