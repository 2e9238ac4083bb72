use crate::Desk;

#[test]
fn the_terminal_game_explains_hints_and_undoes() {
    let typed = "a1b1\na1a3\nmoves\nhint\nＣ１Ｃ２\nundo\nd1d2\nquit\n";
    let (shown, _) =
        Desk::new().expect(0, "play heuristic:depth=1 --rules two-tigers-fixed", typed);
    for words in [
        "that home is full",
        "only a tiger jumps",
        "a1a2 b1b2 c1c2 d1d2 e1e2",
        "Try ",
        "2  . . 1 . .",
        "had 2 plies",
    ] {
        assert!(shown.contains(words), "{words}\n{shown}");
    }
}

#[test]
fn the_terminal_game_says_why_it_ended() {
    let (shown, _) =
        Desk::new().expect(0, "play random --side tigers --set rules.max_plies=3", "T@a5\nt@e5\n");
    assert!(shown.contains("A draw: the move limit is reached."), "{shown}");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let desk = Desk::new();
    let (help, completions) = (desk.ok("--help"), desk.ok("completions bash"));
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    let commands = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let commands: Vec<_> = commands.filter(|&command| command != "help").collect();
    assert!(commands.len() >= 15);
    for command in commands {
        let help = desk.ok(&format!("{command} --help"));
        assert!(
            help.split("Example").nth(1).unwrap().contains(&format!("laohu {command}")),
            "{command}"
        );
        assert!(completions.contains(&format!("laohu,{command})")), "{command}");
    }
}

#[test]
fn a_review_marks_the_move_that_threw_the_game_away() {
    let desk = Desk::new();
    desk.ok("eval random --against heuristic:depth=2 --games 1 --save games.jsonl");
    let (games, reviews) =
        (desk.json_lines("replay games.jsonl", ""), desk.json_lines("review games.jsonl", ""));
    assert_eq!(reviews.len(), 2);
    for (game, review) in games.iter().zip(&reviews) {
        let judged = review["moves"].as_array().unwrap();
        assert_eq!(judged.len(), game["moves"].as_array().unwrap().len());
        assert!(
            judged
                .iter()
                .all(|each| each["turning_point"] == false || each["best"] != each["move"])
        );
    }
    let by_random_children = reviews.iter().find(|review| review["children"] == "random").unwrap();
    let mut judged = by_random_children["moves"].as_array().unwrap().iter();
    assert!(judged.any(|each| each["turning_point"] == true && each["side"] == "children"));
}
