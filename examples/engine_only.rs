//! A whole game with the engine alone, as a frontend would drive it:
//! `cargo run --no-default-features --example engine_only`.

use laohu::game::{Game, Rules, Side};
use laohu::search::Search;
use laohu::{Agent, Model};

fn main() -> laohu::Result<()> {
    let rules = Rules::preset("two-tigers")?;
    let model = Model::from_bytes(include_bytes!("../models/two-tigers.safetensors"))?;
    let (mut search, tigers) = (Search::new(&model), Agent::with_model(&model, "level=4")?);

    let mut game = Game::new(rules);
    loop {
        let choice = if game.position().to_move() == Side::Tigers {
            tigers.choose(&game, 1)
        } else {
            search.begin(&game, 200);
            // A frontend would draw a frame between steps, and may stop at any of them.
            while search.step() {}
            search.choice()
        };
        let Some(choice) = choice else { break };
        let line: Vec<String> = choice.line.iter().map(ToString::to_string).collect();
        println!("{}  {:+.2}  {}", game.position(), choice.value.unwrap_or(0.0), line.join(" "));
        game.play(choice.chosen)?;
    }
    if let Some(outcome) = game.outcome() {
        println!("After {} plies: {outcome}.", game.moves().len());
    }
    Ok(())
}
