//! Makes doctests of the code in the README and the manual.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md",
    web: "../docs/web.md",
    physics: "../docs/physics.md",
    movement: "../docs/movement.md",
    overlaps: "../docs/overlaps.md",
    crowds: "../docs/crowds.md",
    ai: "../docs/ai.md",
    input: "../docs/input.md",
    time: "../docs/time.md",
    tweens: "../docs/tweens.md",
    entities: "../docs/entities.md",
    smoothing: "../docs/smoothing.md",
    mistakes: "../docs/mistakes.md",
    determinism: "../docs/determinism.md",
    drawing: "../docs/drawing.md",
    saving: "../docs/saving.md",
    text: "../docs/text.md",
    menus: "../docs/menus.md",
    shaders: "../docs/shaders.md",
    levels: "../docs/levels.md",
    ldtk_guide: "../docs/ldtk-guide.md",
}

#[cfg(feature = "sound")]
pages! { sound: "../docs/sound.md", }

#[cfg(feature = "netplay")]
pages! { netplay: "../docs/netplay.md", }
