//! Fonts, measuring and labels, with no window.

use quadrille::{DrawList, Quad, Rng, prelude::*};

use crate::tiny_font::{self, Kerning};

/// A letter advances by 6 pixels, and a line is 10 high.
fn style(font: Typeface) -> TextStyle {
    TextStyle::new(0xffffff).font(font, 10.0).plain()
}

fn drawn(game: &Game) -> Vec<Quad> {
    let mut list = DrawList::default();
    list.build(game);
    list.quads().copied().collect()
}

fn label_quads(text: &str, style: TextStyle) -> Vec<Quad> {
    let mut game = Game::new(Visuals);
    game.spawn((Body::at(Position::default()), Label::new(text, style)));
    drawn(&game)
}

#[test]
fn kerning_is_read_from_each_kind_of_table() {
    for kerning in [Kerning::OldTable, Kerning::Pairs, Kerning::Classes] {
        let style = style(tiny_font::load("AV", kerning));
        let widths = ["A", "AV", "VA", "AA"].map(|text| style.measure(text).x.round());
        assert_eq!(widths, [6.0, 10.0, 12.0, 12.0], "{kerning:?}");
        let lefts: Vec<_> = label_quads("AV", style).iter().map(|quad| quad.corner().x).collect();
        assert_eq!(lefts[1] - lefts[0], 4.0);
    }
}

#[test]
fn a_saved_label_is_drawn_as_it_was_in_its_font_and_its_fallback() {
    let font = tiny_font::load("AV", Kerning::Pairs).with_fallback(tiny_font::load("あい", Kerning::Pairs));
    let build = || Game::new((TileMap::default(), Visuals));
    let (mut saved, mut loaded) = (build(), build());
    saved.spawn((Label::new("AVあ", style(font)), Body::at(Position::default())));
    loaded.load(&saved.save().unwrap()).unwrap();
    let boxes = |game: &Game| Vec::from_iter(drawn(game).iter().map(|quad| (quad.corner(), quad.opposite())));
    assert_eq!(boxes(&loaded).len(), 3);
    assert_eq!(boxes(&loaded), boxes(&saved));
}

#[test]
fn a_missing_letter_comes_from_the_fallback_then_the_built_in_font_and_is_at_last_a_box() {
    let latin = tiny_font::load("AV", Kerning::Pairs);
    let both = latin.with_fallback(tiny_font::load("あい", Kerning::Pairs));
    assert_eq!([latin.has('あ'), both.has('あ'), both.has('é')], [false, true, false]);
    let sizes = label_quads("Aあé☃", style(both)).into_iter().map(|quad| quad.opposite() - quad.corner());
    let is_built_in: Vec<_> = sizes.map(|size| size == vec2(6.0, 12.0)).collect();
    assert_eq!(is_built_in, [false, false, true, true]);
    assert_eq!(
        ["あい", "Aい"].map(|text| style(both).measure(text).x.round()),
        [10.0, 12.0],
        "one font kerns"
    );
}

#[test]
fn wrapped_text_fits_its_width_and_loses_no_letter() {
    let mut rng = Rng::new(5);
    let font = tiny_font::load("AV", Kerning::Classes);
    for _ in 0..300 {
        let text: String =
            (0..60).map(|_| *rng.pick(&['A', 'V', 'é', ' ', ' ', '-', '\n', '☃']).unwrap()).collect();
        let width = rng.float(6.0..90.0);
        let wrapped = style(font).wrapped(width);
        let inked = |text: &str| text.replace([' ', '\n'], "");
        assert_eq!(inked(&wrapped.lines(&text).collect::<String>()), inked(&text));
        assert!(wrapped.lines(&text).all(|line| style(font).measure(line.trim_end()).x <= width), "{text:?}");
        assert_eq!(wrapped.measure(&text).y, 10.0 * wrapped.lines(&text).count() as f32);
    }
}

#[test]
fn a_typewriter_leaves_each_letter_where_it_will_stay() {
    let style = TextStyle::new(0xffffff).plain().wrapped(40.0);
    let whole = label_quads("où est\nl'été", style);
    for (characters, inked) in [(0, 0), (2, 2), (3, 2), (4, 3), (8, 6), (99, 10)] {
        assert_eq!(label_quads("où est\nl'été", style.revealed(characters)), whole[..inked]);
    }
}

#[test]
fn a_shadow_or_an_outline_lies_under_all_the_letters_and_fades_with_them() {
    let faint = TextStyle::new(Rgba([255, 255, 255, 51]));
    for (style, corner, opposite) in
        [(faint.shadowed(0xff0000), 1.0, 1.0), (faint.outlined(0xff0000), -1.0, 1.0)]
    {
        let quads = label_quads("ab", style);
        assert_eq!(quads.iter().map(|quad| quad.tint().0[1]).collect::<Vec<_>>(), [0, 0, 255, 255]);
        assert_eq!(quads[0].tint(), Rgba([255, 0, 0, 51]));
        assert_eq!(quads[0].corner() - quads[2].corner(), Vec2::splat(corner));
        assert_eq!(quads[0].opposite() - quads[2].opposite(), Vec2::splat(opposite));
    }
}

#[test]
fn labels_go_by_layer_are_culled_and_leave_the_checksum_alone() {
    let [mut game, mut bare] = [(); 2].map(|()| Game::new((Visuals, TileMap::default())));
    for (x, layer, color) in [(0.0, 2, 0x0000ff), (0.0, 0, 0xff0000), (99.0, 0, 0xffffff)] {
        let body = Body::at(Position::new(x, 0.0));
        game.spawn((body, Label::new(7, TextStyle::new(color).plain()).on_layer(layer)));
        bare.spawn((body,));
    }
    let sprite = (Body::at(Position::default()), Sprite::solid(0x00ff00).on_layer(1));
    game.spawn(sprite);
    bare.spawn(sprite);
    let quads = drawn(&game);
    assert_eq!(
        quads.iter().map(Quad::tint).collect::<Vec<_>>(),
        [0xff0000, 0x00ff00, 0x0000ff].map(Rgba::from)
    );
    assert_eq!(quads[0].opposite(), vec2(163.0, 90.0), "it stands centered on the position");
    assert_eq!(game.checksum().unwrap(), bare.checksum().unwrap());
}

#[test]
fn a_bad_font_is_an_error_that_names_the_file_and_the_cause() {
    let whole = tiny_font::file("AV", Kerning::Pairs);
    let load = |bytes: &[u8]| Typeface::load(&Embedded::new(&[("a/b.ttf", bytes)]), "a/b.ttf");
    let message = |bytes: &[u8]| load(bytes).unwrap_err().to_string();
    assert_eq!(message(b"<html>"), "a/b.ttf: it is not a TTF or OTF font");
    assert!(message(b"wOF2....").contains("convert it"));
    assert!(message(&vec![0; Typeface::MAX_BYTES + 1]).contains("over the limit of 64 MiB"));
    (4..whole.len()).for_each(|length| assert_eq!(message(&whole[..length]), "a/b.ttf: the font is cut off"));
    assert!(Typeface::load(&Disk, "no/such.ttf").unwrap_err().to_string().starts_with("no/such.ttf: "));
    assert_eq!(load(&whole), load(&whole), "it is kept once");
}

#[test]
fn damage_to_any_byte_of_a_font_gives_an_error_or_text() {
    let whole = tiny_font::file("AV", Kerning::Classes);
    let mut refused = 0;
    for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0), (at, 0x7f), (at, 0xff)]) {
        let mut bytes = whole.clone();
        bytes[at] = byte;
        match Typeface::load(&Embedded::new(&[("f.ttf", &bytes)]), "f.ttf") {
            Ok(font) => assert!(label_quads("AV", style(font).outlined(0)).len() <= 4),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}
