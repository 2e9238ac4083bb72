//! Trains a small agent, measures it, and lets it play a game: `cargo run --release --example
//! train_and_play`.

use laohu::game::Game;
use laohu::{Config, Player, Stop, Trainer, evaluate};

fn main() -> laohu::Result<()> {
    let config = Config::load("smoke", &["train.iterations=20"])?;
    let rules = *config.rules();
    let mut trainer = Trainer::open(config, "runs/example")?;
    while let Some(metrics) = trainer.step(&Stop::default())? {
        println!("iteration {}: value loss {:.3}", metrics.iteration, metrics.value_loss);
    }

    let agent = Player::load("runs/example:sims=50", &rules)?;
    println!("{}", evaluate(&agent, &Player::load("random", &rules)?, &rules, 20, 1)?);

    let mut game = Game::new(rules);
    while let Some(chosen) = agent.choose(&game, 1)? {
        game.try_play(chosen)?;
    }
    if let Some(outcome) = game.outcome() {
        println!("Against itself, after {} plies: {outcome}.", game.moves().len());
    }
    Ok(())
}
