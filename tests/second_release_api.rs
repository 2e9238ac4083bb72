//! A program against all that the second release added to the public API. It must go on compiling,
//! unchanged.

use std::fmt::{Debug, Display};

use laohu::game::{Game, IllegalMove, Move, Objection, Position, Rules};
use laohu::search::{Candidate, Choice, Search};
use laohu::{Agent, Config, Error, Model, ModelError, Player, Result, Score, Trainer, evaluate};
use serde::Serialize;

const MODEL: &[u8] = include_bytes!("data/v2/model.safetensors");

fn plain<T: Debug + Clone + Send + Sync + 'static>() {}
fn written<T: Serialize + PartialEq>() {}
fn compared<T: PartialEq>() {}
fn copied<T: Copy>() {}
fn shown<T: Display + Eq>() {}
fn sent<T: Send>() {}
fn error<T: std::error::Error + Eq + Into<Error>>() {}

#[test]
fn the_types_have_their_traits() {
    let checks: &[&[fn()]] = &[
        &[plain::<Agent>, sent::<Search>],
        &[plain::<Model>, compared::<Model>, plain::<ModelError>, error::<ModelError>],
        &[plain::<Choice>, written::<Choice>],
        &[plain::<Candidate>, written::<Candidate>, copied::<Candidate>],
        &[plain::<IllegalMove>, error::<IllegalMove>, copied::<IllegalMove>],
        &[plain::<Objection>, written::<Objection>, shown::<Objection>, copied::<Objection>],
    ];
    checks.concat().iter().for_each(|check| check());
    let config =
        serde_json::json!(Config::load("smoke", &["search.hope=1", "targets.prior=0.5"]).unwrap());
    assert_eq!([&config["search"]["hope"], &config["targets"]["prior"]], [1.0, 0.5]);
}

#[test]
fn moves_are_played_refused_and_taken_back_as_they_were() -> Result<()> {
    let mut game = Game::new(Rules::preset("two-tigers-fixed")?.with(&["must_capture=true"])?);
    let first: Move = game.legal_moves()[0];
    let played: std::result::Result<(), IllegalMove> = game.play(first);
    played?;
    let Err(IllegalMove::Refused { chosen, position, objection }) = game.play(first) else {
        panic!("it is the tigers' turn");
    };
    assert_eq!((chosen, position, objection), (first, game.position(), Objection::NotYourPiece));
    let Err(IllegalMove::NoSuchAction { action, position }) = game.play_action(124) else {
        panic!("the tigers are placed");
    };
    let _: (usize, Position) = (action, position);
    assert_eq!(game.undo(), Some(first));
    assert_eq!(game.play_action(first.action())?, first);
    let objections = [
        Objection::Unreadable,
        Objection::GameOver,
        Objection::PlaceFirst,
        Objection::AllPlaced,
        Objection::PlacementPoint,
        Objection::Occupied,
        Objection::HomeFull,
        Objection::TooFar,
        Objection::NothingToJump,
        Objection::StackProtected,
        Objection::FixedTriangle,
        Objection::MustCapture,
        Objection::NoRetreat,
    ];
    assert_eq!(serde_json::json!(objections)[6], "home_full");
    Ok(())
}

#[test]
fn models_search_and_play_as_they_did() -> Result<()> {
    let read: std::result::Result<Model, ModelError> = Model::from_bytes(MODEL);
    let (model, game) = (read?, Game::new(Rules::preset("two-tigers-fixed")?));
    let rules: &Rules = model.rules();
    assert_eq!(Model::shipped(rules)?.rules(), rules);
    assert_eq!(Model::from_bytes(b"no model").err(), Some(ModelError::Foreign));
    let _ = [ModelError::Damaged(String::new()), ModelError::Newer(9_u32), ModelError::TooLarge];

    let mut search = Search::new(&model);
    search.begin(&game, 40_u32);
    while search.step() {}
    let Some(Choice { chosen, value, candidates, line, .. }) = search.choice() else {
        panic!("the game is not over");
    };
    let Candidate { legal, visits, prior, value: of_move, .. } = candidates[0];
    let _: (Option<f32>, u32, f32, Option<f32>) = (value, visits, prior, of_move);
    assert_eq!([legal, line[0]], [chosen; 2]);

    let choice: Option<Choice> = Agent::with_model(&model, "sims=40")?.choose(&game, 1_u64);
    assert_eq!(choice.map(|choice| choice.chosen), Some(chosen));
    assert!(Agent::new("trained:level=3,hope=0", game.rules())?.choose(&game, 1).is_some());
    Ok(())
}

#[test]
fn runs_and_matches_say_what_they_did() -> Result<()> {
    let folder = tempfile::tempdir().map_err(|cause| Error::Failure(cause.to_string()))?;
    assert!(!Trainer::open(Config::load("smoke", &[])?, &folder)?.is_finished());
    let random = Player::load("random", &Rules::default())?;
    let Score { forfeits, own_forfeits, .. } =
        evaluate(&random, &random, &Rules::default(), 1, 1)?.as_tigers;
    assert_eq!([forfeits, own_forfeits], [0_usize; 2]);
    Ok(())
}
