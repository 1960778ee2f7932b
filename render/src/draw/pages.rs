use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::Picture;

/// Every device that macroquad runs on has textures this large. A larger picture gets a page of its own size.
const PAGE_SIDE: u32 = 2048;
/// A picture that has not been drawn for this many frames gives its place up.
const IDLE_FRAMES: u64 = 1024;

/// Where a picture lies among the pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Place {
    pub(crate) page: u32,
    pub(crate) corner: UVec2,
}

struct Resident {
    /// Keeps the pixels, and so their address, from being reused.
    _picture: Picture,
    place: Place,
    allocation: AllocId,
    last_used: u64,
}

/// Packs pictures onto a few large textures, so that sprites of different pictures share a draw call.
#[derive(Default)]
pub(crate) struct Pages {
    pub(crate) allocators: Vec<AtlasAllocator>,
    /// By the address of their pixels.
    residents: FxHashMap<usize, Resident>,
    /// Pictures that the graphics card has yet to get.
    pub(crate) uploads: Vec<(Picture, Place)>,
    frame: u64,
}

impl Pages {
    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
        if self.frame.is_multiple_of(IDLE_FRAMES / 4) {
            for (_, idle) in
                self.residents.extract_if(|_, resident| resident.last_used + IDLE_FRAMES < self.frame)
            {
                self.allocators[idle.place.page as usize].deallocate(idle.allocation);
                self.uploads.retain(|(_, place)| *place != idle.place);
            }
        }
    }

    pub(crate) fn place(&mut self, picture: &Picture) -> Place {
        let resident = self.residents.entry(picture.rgba().as_ptr().addr()).or_insert_with(|| {
            let size = size2(picture.size().x as i32, picture.size().y as i32);
            let (page, allocation) = loop {
                let mut pages = self.allocators.iter_mut().zip(0..);
                match pages.find_map(|(allocator, page)| Some((page, allocator.allocate(size)?))) {
                    Some(found) => break found,
                    None => {
                        // The allocator rounds heights up, by 64 at most.
                        let side = |length: i32| (length as u32).next_multiple_of(64).max(PAGE_SIDE) as i32;
                        self.allocators.push(AtlasAllocator::new(size2(side(size.width), side(size.height))));
                    }
                }
            };
            let corner = UVec2::new(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32);
            self.uploads.push((picture.clone(), Place { page, corner }));
            Resident {
                _picture: picture.clone(),
                place: Place { page, corner },
                allocation: allocation.id,
                last_used: 0,
            }
        });
        resident.last_used = self.frame;
        resident.place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank(width: u32, height: u32) -> Picture {
        Picture::from_rgba(width, height, vec![0; (width * height * 4) as usize]).unwrap()
    }

    #[test]
    fn pictures_of_any_legal_size_find_a_place_once() {
        let mut pages = Pages::default();
        let pictures =
            [(1, 1), (300, 200), (8192, 1), (1, 8192), (2049, 2049), (2048, 2047)].map(|(w, h)| blank(w, h));
        let places = pictures.each_ref().map(|picture| pages.place(picture));
        assert_eq!(places, pictures.each_ref().map(|picture| pages.place(picture)));
        assert_eq!((pages.uploads.len(), places[0].page, places[1].page), (6, 0, 0));
    }

    #[test]
    fn pictures_that_come_and_go_reuse_one_page() {
        let mut pages = Pages::default();
        for _ in 0..8 {
            assert_eq!(pages.place(&blank(2000, 1500)).page, 0);
            (0..2 * IDLE_FRAMES).for_each(|_| pages.next_frame());
        }
    }
}
