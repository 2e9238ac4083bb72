//! A program against all of the first release's public API. It must go on compiling, unchanged.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::PathBuf;

use laohu::game::{Game, Move, Outcome, Position, Rules, Side};
use laohu::{Config, Error, Evaluation, Metrics, Player, Result, Score, Stop, Trainer, evaluate};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn plain<T: Debug + Clone + Send + Sync + 'static>() {}
fn small<T: Copy + Eq + Display + Serialize>() {}
fn stored<T: Serialize + DeserializeOwned>() {}
fn compared<T: PartialEq>() {}
fn hashed<T: Hash>() {}
fn shown<T: Display>() {}
fn sent<T: Send + Sync>() {}
fn error<T: std::error::Error + Eq>() {}

#[test]
fn the_types_have_their_traits() {
    let checks: &[&[fn()]] = &[
        &[plain::<Game>, stored::<Game>],
        &[plain::<Move>, small::<Move>, hashed::<Move>],
        &[plain::<Outcome>, small::<Outcome>, stored::<Outcome>],
        &[plain::<Position>, small::<Position>, stored::<Position>, hashed::<Position>],
        &[plain::<Rules>, small::<Rules>, stored::<Rules>],
        &[plain::<Side>, small::<Side>, stored::<Side>, hashed::<Side>],
        &[plain::<Config>, compared::<Config>],
        &[plain::<Error>, error::<Error>],
        &[plain::<Evaluation>, stored::<Evaluation>, compared::<Evaluation>, shown::<Evaluation>],
        &[plain::<Metrics>, stored::<Metrics>, compared::<Metrics>, shown::<Metrics>],
        &[plain::<Score>, stored::<Score>, compared::<Score>],
        &[plain::<Player>, shown::<Player>, plain::<Stop>, sent::<Trainer>],
    ];
    checks.concat().iter().for_each(|check| check());
    assert_eq!(serde_json::json!(Config::load("smoke", &[]).unwrap())["train"]["iterations"], 4);
}

#[test]
fn the_game_is_played_as_it_was() -> Result<()> {
    let rules: Rules =
        Rules::preset("two-tigers")?.with(&["children=13", r#"placement=["b4", "d4"]"#])?;
    assert_eq!(rules, "two-tigers-fixed,children=13".parse()?);
    assert_ne!(rules, Rules::default());
    let parsed: std::result::Result<Position, Error> =
        Position::parse("...../.T.T./...../...../23332 c", &rules);
    let position = parsed?;
    assert_eq!((position, position.to_move().opponent()), (Position::start(&rules), Side::Tigers));
    let (count, cells, winner): (u8, [i8; 25], Option<Side>) =
        (position.child_count(), position.cells(), position.winner(&rules));
    assert_eq!((count, cells[0], winner), (13, 2, None));

    let mut game: Game = Game::from_position(rules, position)?;
    let legal: Vec<Move> = game.legal_moves();
    let action: usize = legal[0].action();
    game.try_play(legal[0])?;
    game.try_play("b4b5")?;
    let (moves, positions): (&[Move], &[Position]) = (game.moves(), game.positions());
    assert_eq!(
        (moves[0].action(), positions[2], game.rules()),
        (action, game.position(), Game::new(rules).rules())
    );
    assert!(matches!(game.try_play("a1a5"), Err(Error::Input(text)) if text.contains("a1a5")));
    let ended = match game.outcome() {
        Some(
            Outcome::Win(Side::Tigers | Side::Children) | Outcome::Repetition | Outcome::MoveLimit,
        ) => true,
        None => false,
    };
    assert!(!ended);
    Ok(())
}

#[test]
fn agents_are_trained_and_measured_as_they_were() -> Result<()> {
    let folder = tempfile::tempdir().map_err(|cause| Error::Failure(cause.to_string()))?;
    let config = Config::load(PathBuf::from("smoke"), &["train.iterations=2"])?;
    let rules: Rules = *config.rules();
    let (mut trainer, stop) = (Trainer::open(config, &folder)?, Stop::default());
    let metrics: Option<&Metrics> = trainer.step(&stop)?;
    let Some(Metrics {
        iteration, samples, simulations, policy_loss, value_loss, evaluation, ..
    }) = metrics.cloned()
    else {
        panic!("there is an iteration to run");
    };
    let _: (u32, u64, u64, f64, f64, Option<Evaluation>) =
        (iteration, samples, simulations, policy_loss, value_loss, evaluation);
    let (history, warnings): (&[Metrics], &[String]) = (trainer.history(), trainer.warnings());
    assert_eq!((history.len(), warnings.len()), (1, 0));
    stop.request();
    assert_eq!(trainer.step(&stop).err(), Some(Error::Interrupted));

    let player = Player::load("heuristic:depth=2", &rules)?;
    let chosen: Option<Move> = player.choose(&Game::new(rules), 1_u64)?;
    assert!(chosen.is_some());
    let Evaluation { as_tigers, as_children, .. } =
        evaluate(&player, &Player::load("random", &rules)?, &rules, 4_usize, 1_u64)?;
    let Score { wins, losses, repetitions, move_limits, games, distinct_games, .. } = as_tigers;
    assert_eq!(
        [wins, losses, repetitions, move_limits, games, distinct_games],
        [4_usize, 0, 0, 0, 4, 4]
    );
    let _: (f64, [f64; 2], [f64; 2]) =
        (as_children.mean_plies, as_children.win_interval, as_children.loss_interval);
    Ok(())
}
