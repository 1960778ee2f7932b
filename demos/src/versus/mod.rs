//! Two foxes and a few coins: the first to hold ten wins. At one keyboard, against the AI, or over the network.

mod ai;
mod looks;
mod noises;
mod rules;

use std::net::SocketAddr;

pub use ai::Ai;
use quadrille::{Intent, Scaling, TouchButton, prelude::*};
pub use rules::Score;

use crate::{
    Failure, Options, Pilot, art, hud,
    menus::{self, Title},
    phone,
    run::net,
};

const ARENA: &str = "
    #..................#
    #..................#
    #..................#
    #.o......o.......o.#
    #---....----....---#
    #..................#
    #.....o......o.....#
    #...----....----...#
    #..................#
    #o.1......o.....2.o#
    ####################
    ####################";

/// The versus demo's own flags.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// Two people at this keyboard, instead of one against the AI
    #[arg(long, conflicts_with = "net")]
    pub two_players: bool,
    /// Play over UDP as player 1 or 2, against a process that is the other
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    pub net: Option<u8>,
    /// Listen here [default: 127.0.0.1:7001 for player 1, and :7002 for player 2]
    #[arg(long, value_name = "IP:PORT", requires = "net")]
    pub listen: Option<SocketAddr>,
    /// Where the other player listens [default: that player's default]
    #[arg(long, value_name = "IP:PORT", requires = "net")]
    pub peer: Option<SocketAddr>,
    /// Give up if the other player has not come in this many seconds [default: 30]
    #[arg(long, value_name = "SECONDS", requires = "net")]
    pub wait: Option<u16>,
}

/// The game, with its players and, if the flags ask for it, its connection.
///
/// # Errors
/// If the embedded art is damaged, or the socket cannot be opened.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let mut game = Game::builder().id("versus").seed(options.seed).build(art::atlas()?);
    rules::install(&mut game, Level::from_ascii(ARENA)?)?;
    let (own, seed) = (args.net.map_or(0, |number| usize::from(number) - 1), options.seed);
    looks::install(&mut game, (options.pilot() == Pilot::Player && !args.two_players).then_some(own));
    noises::install(&mut game)?;
    install_controls(&mut game, args, options);

    (0..2).for_each(|player| game.inputs().set(player, Ai::new(seed, player)));
    if options.pilot() == Pilot::Player {
        match args.two_players {
            true => {
                (0..2).for_each(|player| game.inputs().set(player, DeviceInput::new(half_keyboard(player))))
            }
            false => game.inputs().set(own, DeviceInput::default()),
        }
    }
    // A replay of a match over the network needs no peer.
    if args.net.is_some() && options.replay.is_none() {
        let loopback = |player: usize| SocketAddr::from(([127, 0, 0, 1], 7001 + player as u16));
        let (listen, peer) = (args.listen.unwrap_or(loopback(own)), args.peer.unwrap_or(loopback(1 - own)));
        net::connect(&mut game, own, listen, peer, args.wait.unwrap_or(30))?;
    }
    Ok(game)
}

fn install_controls(game: &mut Game, args: &Args, options: &Options) {
    let (goal, keys): (_, &[_]) = if args.two_players {
        let keys =
            &[("WASD", "Orange moves"), ("F", "throws"), ("Arrows", "Blue moves"), ("Right Shift", "throws")];
        ("First to 10 coins wins", keys)
    } else {
        let keys =
            &[("Arrows", "run"), ("Space", "jump"), ("Down+Space", "drop"), ("X", "throw"), ("M", "mute")];
        ("You are the orange fox.\nFirst to 10 coins wins", keys)
    };
    let mut buttons = [Intent::Left, Intent::Right, Intent::Down].map(phone::arrow).to_vec();
    buttons.push(TouchButton::action("jump", Button::Jump, phone::LOWER));
    buttons.push(TouchButton::action("throw", Button::Fire, phone::UPPER));
    let whole_arena = game.cosmetics().get::<GameCamera>().view;
    phone::install(game, whole_arena, Scaling::Fit, buttons);
    // The other player's game would not wait for a menu.
    if args.net.is_some() {
        hud::list_keys(game, keys, "quit");
        game.on_pre(hud::quit_on_escape).always();
    } else {
        hud::list_keys(game, keys, "pause");
        Title { name: "VERSUS", goal, touch_hint: None }.install(game, options);
        menus::add_pause(game, |_, _| {});
    }
}

fn half_keyboard(player: usize) -> Bindings {
    let keys = [
        [Key::A, Key::D, Key::S, Key::W, Key::F],
        [Key::Left, Key::Right, Key::Down, Key::Up, Key::RightShift],
    ];
    let intents = [Intent::Left, Intent::Right, Intent::Down, Button::Jump.into(), Button::Fire.into()];
    let pad = Bindings::empty().with_gamepad(player as u8);
    intents.into_iter().zip(keys[player]).fold(pad, |bindings, (intent, key)| bindings.with(intent, key))
}
