//! Tilesets, and the way from a global id to a tile's picture.

use std::{collections::BTreeMap, rc::Rc};

use glam::{UVec2, Vec2};
use quadrille_render::{Paint, Picture, PlacedTile, TileArt};

use super::{Builder, node::Node};
use crate::{
    LevelError,
    error::{Result, fail},
    import::context::Source,
    model::terrain::check_grid,
};

/// A global tile id, with its flips in the top bits.
#[derive(Clone, Copy)]
pub(super) struct Gid(pub u32);

impl Gid {
    /// The fourth bit is a hexagonal map's rotation, which Tiled can leave behind in any map.
    pub(super) fn id(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    /// Across, down and diagonally.
    pub(super) fn flips(self) -> [bool; 3] {
        [31, 30, 29].map(|bit| self.0 >> bit & 1 != 0)
    }

    pub(super) fn placed(self, position: Vec2, art: u32) -> PlacedTile {
        let mut tile = PlacedTile::new(position, art);
        [tile.flip_x, tile.flip_y, tile.flip_diagonal] = self.flips();
        tile
    }
}

pub(super) struct Tileset {
    /// The file that its paths start from.
    pub file: String,
    pub node: Node,
    pub offset: Vec2,
    /// The tiles that have anything said about them, by id.
    tiles: BTreeMap<u32, Node>,
    tile_size: UVec2,
}

/// One tile of a tileset.
#[derive(Clone)]
pub(super) struct TileRef {
    pub set: Rc<Tileset>,
    pub id: u32,
}

impl TileRef {
    pub(super) fn node(&self) -> Option<&Node> {
        self.set.tiles.get(&self.id)
    }
}

#[derive(Default)]
pub(super) struct Tilesets {
    by_first_gid: BTreeMap<u32, Rc<Tileset>>,
    by_file: BTreeMap<String, Rc<Tileset>>,
    /// By path and transparent color.
    images: BTreeMap<(String, Option<[u8; 4]>), Source>,
    /// A picture with no pixels.
    blank: Option<Source>,
    /// By the tileset's address, the tile's id, and the bits of its size and rotation.
    art: BTreeMap<(usize, u32, [u32; 3]), u32>,
}

impl Tileset {
    fn new(mut node: Node, file: &str) -> Result<Rc<Self>> {
        let tile_size = UVec2::new(node.required("tilewidth")?, node.required("tileheight")?);
        if node.get("image").is_some() {
            tile_size.to_array().into_iter().try_for_each(check_grid)?;
        }
        let offset =
            node.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.pair(["x", "y"], Vec2::ZERO))?;
        let tiles = node.children.extract_if(.., |child| child.tag == "tile");
        let tiles = tiles.map(|tile| Ok((tile.required("id")?, tile))).collect::<Result<_>>()?;
        Ok(Rc::new(Self { file: file.into(), node, offset, tiles, tile_size }))
    }
}

impl Builder<'_, '_> {
    pub(super) fn open_tilesets(&mut self) -> Result<()> {
        for entry in self.map.all("tileset") {
            let first = entry.required("firstgid").map_err(|error| error.at("tileset"))?;
            let set = self.tileset(entry, self.file)?;
            self.tilesets.by_first_gid.insert(first, set);
        }
        Ok(())
    }

    /// The tileset that an entry of `file` holds or refers to.
    pub(super) fn tileset(&mut self, entry: &Node, file: &str) -> Result<Rc<Tileset>> {
        let Some(stored) = entry.get("source") else {
            let place = format!("tileset {:?}", entry.text("name"));
            return Tileset::new(entry.clone(), file).map_err(|error| error.at(place));
        };
        let file = self.import.beside(file, stored);
        if let Some(set) = self.tilesets.by_file.get(&file) {
            return Ok(set.clone());
        }
        let bytes = self.import.read(&file).map_err(|error| error.at(format_args!("tileset {stored:?}")))?;
        let set = Node::parse(&bytes, "tileset").and_then(|node| Tileset::new(node, &file));
        let set = set.map_err(|error| error.in_file(&file))?;
        self.tilesets.by_file.insert(file, set.clone());
        Ok(set)
    }

    pub(super) fn tile(&self, gid: Gid) -> Result<TileRef> {
        match self.tilesets.by_first_gid.range(..=gid.id()).next_back() {
            Some((first, set)) => Ok(TileRef { set: set.clone(), id: gid.id() - first }),
            None => fail!("tile {} is out of range of every tileset", gid.id()),
        }
    }

    /// The whole image of a tileset, a tile or an image layer. It is loaded only now that something uses it.
    ///
    /// With neither the pixels nor a stored size, it is as large as an image can be.
    pub(super) fn image(&mut self, node: &Node, file: &str) -> Result<Source> {
        let key = (
            self.import.beside(file, node.text("image")),
            node.color("transparentcolor")?.map(|color| color.0),
        );
        if let Some(&source) = self.tilesets.images.get(&key) {
            return Ok(source);
        }
        let mut picture = self.import.picture(&key.0)?;
        if let Some((picture, color)) = picture.as_mut().zip(key.1) {
            self.import.spend(picture.rgba().len())?;
            *picture = without(picture, color)?;
        }
        let saved = saved_size(node)?;
        let source = self.art.add_picture(picture, saved.unwrap_or(UVec2::splat(Picture::MAX_SIDE)));
        self.warn_if_resized(&key.0, saved, Some(source.size));
        self.tilesets.images.insert(key, source);
        Ok(source)
    }

    /// Where a tile's pixels are.
    pub(super) fn source(&mut self, tile: &TileRef) -> Result<Source> {
        let place = format!("tileset {:?}", tile.set.node.text("name"));
        let found = match tile.node().filter(|node| node.get("image").is_some()) {
            Some(node) => self.in_collection(node, &tile.set.file),
            None if tile.set.node.get("image").is_some() => self.in_sheet(tile),
            None => Ok(None),
        };
        let missing = || LevelError::new(format!("tile {} is out of range of {place}", tile.id));
        found.map_err(|error| error.at(&place))?.ok_or_else(missing)
    }

    fn in_collection(&mut self, node: &Node, file: &str) -> Result<Option<Source>> {
        let whole = self.image(node, file)?;
        let corner = node.pair(["x", "y"], Vec2::ZERO)?.as_uvec2();
        let size = node.pair(["width", "height"], whole.size.as_vec2())?.as_uvec2();
        Ok(whole.part(corner, size.max(UVec2::ONE)))
    }

    fn in_sheet(&mut self, tile: &TileRef) -> Result<Option<Source>> {
        let Tileset { node, file, tile_size, .. } = &*tile.set;
        let whole = self.image(node, file)?;
        let gap = |name| node.int::<u16>(name).map(|gap| u32::from(gap.unwrap_or(0)));
        let margin = gap("margin")?;
        let spacing = gap("spacing")?;
        let cut_from = |sheet: Source| {
            let step = *tile_size + spacing;
            let count = (sheet.size + spacing).saturating_sub(UVec2::splat(margin)) / step;
            let cell =
                (tile.id < count.x * count.y).then(|| UVec2::new(tile.id % count.x, tile.id / count.x))?;
            sheet.part(cell * step + margin, *tile_size)
        };
        if let Some(source) = cut_from(whole) {
            return Ok(Some(source));
        }
        // The image may have grown or shrunk since the map was saved. A tile that lies within either size is taken,
        // with or without images, so that a server and its players agree. Here it has no pixels to draw.
        let path = self.import.beside(file, node.text("image"));
        let saved = saved_size(node)?;
        let real = self.import.size_of_picture(&path);
        self.warn_if_resized(&path, saved, real);
        let Some(found) =
            [saved, real].into_iter().flatten().find_map(|size| cut_from(Source { size, ..whole }))
        else {
            return Ok(None);
        };
        let blank = self.tilesets.blank.get_or_insert_with(|| self.art.add_picture(None, UVec2::ONE));
        Ok(Some(Source { picture: blank.picture, ..found }))
    }

    fn warn_if_resized(&mut self, path: &str, saved: Option<UVec2>, real: Option<UVec2>) {
        if let Some((saved, real)) = saved.zip(real).filter(|(saved, real)| saved != real) {
            self.import
                .warnings
                .insert(format!("{path} is {real} pixels, but was {saved} when it was saved in Tiled"));
        }
    }

    /// The art that shows a tile, with its animation, at this size and rotation.
    pub(super) fn tile_art(&mut self, tile: &TileRef, size: Vec2, rotation: f32) -> Result<u32> {
        let key = (Rc::as_ptr(&tile.set).addr(), tile.id, [size.x, size.y, rotation].map(f32::to_bits));
        if let Some(&art) = self.tilesets.art.get(&key) {
            return Ok(art);
        }
        let mut art = TileArt::new(self.source(tile)?.paint(), size);
        art.rotation = rotation;
        for frame in tile.node().iter().flat_map(|node| node.all("frame")) {
            self.import.spend(size_of::<(Paint, u32)>())?;
            let shown = TileRef { set: tile.set.clone(), id: frame.required("tileid")? };
            art.frames.push((self.source(&shown)?.paint(), frame.required("duration")?));
        }
        self.art.scenery.art.push(art);
        Ok(*self.tilesets.art.entry(key).or_insert(self.art.scenery.art.len() as u32 - 1))
    }
}

impl Tileset {
    /// The size that a picture is drawn at within a box, and how far that is from the box's edges.
    pub(super) fn fit(&self, picture: Vec2, room: Vec2) -> (Vec2, Vec2) {
        let keeps_aspect = self.node.text("fillmode") == "preserve-aspect-fit";
        let size = if keeps_aspect { picture * (room / picture).min_element() } else { room };
        (size, (room - size) / 2.0)
    }
}

fn saved_size(node: &Node) -> Result<Option<UVec2>> {
    let size = node.int("imagewidth")?.zip(node.int("imageheight")?).map(UVec2::from);
    Ok(size.filter(|size| (1..=Picture::MAX_SIDE).contains(&size.max_element())))
}

fn without(picture: &Picture, color: [u8; 4]) -> Result<Picture> {
    let pixels = picture.rgba().as_chunks().0.iter();
    let rgba: Vec<u8> = pixels.flat_map(|&pixel| if pixel == color { [0; 4] } else { pixel }).collect();
    Picture::from_rgba(picture.size().x, picture.size().y, rgba).map_err(LevelError::new)
}
