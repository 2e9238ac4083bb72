//! The page itself is played in a browser, in `tests/web`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::Desk;

pub struct Server {
    child: Child,
    address: String,
    desk: Desk,
}

impl Server {
    fn start() -> Self {
        let desk = Desk::new();
        desk.copy_sample("v1/model.safetensors");
        Self::start_at(desk, "")
    }

    pub fn start_at(desk: Desk, flags: &str) -> Self {
        let mut child = desk.command(&format!("serve --port 0 --json {flags}")).spawn().unwrap();
        let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        assert!(url.starts_with("http://127.0.0.1:"));
        Self { child, address: url["http://".len()..url.len() - 1].to_owned(), desk }
    }

    fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        let request = request.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    pub fn post(&self, route: &str, body: &Value) -> (u16, Value) {
        let (host, body) = (&self.address, body.to_string());
        let head = format!(
            "POST /api/{route} HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\nContent-Type: application/json"
        );
        let (status, answer) =
            self.send(&format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()));
        (status, serde_json::from_str(&answer).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn the_server_knows_the_rules_and_the_players() {
    let server = Server::start();
    let (_, game) =
        server.post("game", &json!({"rules": "three-tigers", "moves": ["T@b4", "T@a4"]}));
    assert_eq!(
        [&game["objections"]["T@a5"], &game["objections"]["T@c2"]],
        ["fixed_triangle", "placement_point"]
    );
    let (_, choice) = server.post(
        "move",
        &json!({"rules": "three-tigers", "moves": game["moves"], "player": "trained:sims=8"}),
    );
    assert!(
        game["legal"].as_array().unwrap().contains(&choice["move"]) && choice["value"].is_number()
    );
    let (status, refusal) =
        server.post("game", &json!({"rules": "two-tigers-fixed", "moves": ["a1b1"]}));
    assert!(status == 400 && refusal["error"].as_str().unwrap().ends_with("that home is full"));
}

#[test]
fn the_page_may_ask_for_the_top_level_or_for_a_time() {
    let server = Server::start();
    for (route, player) in [
        ("move", "trained:level=8"),
        ("move", "trained:movetime=5"),
        ("review", "trained:movetime=5"),
    ] {
        let query = json!({"rules": "two-tigers-fixed", "moves": ["c1c2"], "player": player});
        assert_eq!(server.post(route, &query).0, 200, "{route} {player}");
    }
}

#[test]
fn the_page_cannot_name_a_file_a_command_or_an_endless_search() {
    let server = Server::start();
    for player in [
        "v1/model.safetensors",
        "ugi:true",
        "random:tables=v1",
        "heuristic:depth=16",
        "trained:sims=1000000",
        "trained:movetime=60000",
    ] {
        let (status, refusal) =
            server.post("move", &json!({"rules": "two-tigers", "moves": [], "player": player}));
        assert!(
            status == 400
                && refusal["error"].as_str().unwrap().contains("only for built-in players"),
            "{player}"
        );
    }
    assert_eq!(server.post("game", &json!({"rules": "v1/model.safetensors", "moves": []})).0, 400);
}

#[test]
fn other_sites_and_oversized_requests_are_refused() {
    let server = Server::start();
    let host = format!("Host: {}", server.address);
    for (request, status) in [
        (format!("GET / HTTP/1.1\r\n{host}\r\nSec-Fetch-Site: cross-site"), 200),
        ("GET / HTTP/1.1\r\nHost: other.example".into(), 403),
        (format!("POST /api/game HTTP/1.1\r\n{host}\r\nOrigin: http://other.example"), 403),
        (format!("GET /api/setup HTTP/1.1\r\n{host}\r\nSec-Fetch-Site: cross-site"), 403),
        (format!("POST /api/game HTTP/1.1\r\n{host}\r\nContent-Type: text/plain"), 415),
        (format!("POST /api/game HTTP/1.1\r\n{host}\r\nContent-Length: 99999999"), 413),
        (format!("GET / HTTP/1.1\r\n{host}\r\nPadding: {}", "x".repeat(30_000)), 431),
        (format!("GET /../v1/model.safetensors HTTP/1.1\r\n{host}"), 404),
        ("nonsense".into(), 400),
    ] {
        assert_eq!(server.send(&format!("{request}\r\n\r\n")).0, status, "{request:.80}");
    }
}

#[test]
fn http_works_as_specified_while_other_connections_idle() {
    let server = Server::start();
    let _idle = [(); 64].map(|()| TcpStream::connect(&server.address).unwrap());
    let host = format!("Host: {}", server.address);
    assert_eq!(server.send(&format!("HEAD / HTTP/1.1\r\n{host}\r\n\r\n")), (200, String::new()));
    for line in ["GET /api/game", "DELETE /", "POST /api/setup"] {
        assert_eq!(server.send(&format!("{line} HTTP/1.1\r\n{host}\r\n\r\n")).0, 405, "{line}");
    }
    let post = format!("POST /api/game HTTP/1.1\r\n{host}\r\nContent-Type: application/json");
    let body = r#"{"rules": "two-tigers", "moves": []}"#;
    let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
    assert_eq!(
        server.send(&format!("{post}\r\nTransfer-Encoding: chunked\r\n\r\n{chunks}")).0,
        200
    );

    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(stream, "{post}\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n", body.len())
        .unwrap();
    let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "HTTP/1.1 100 Continue");
    write!(stream, "{body}").unwrap();
    assert_eq!(lines.nth(1).unwrap(), "HTTP/1.1 200 OK");
}

#[test]
fn the_server_keeps_its_tree_while_a_game_goes_on() {
    let server = Server::start();
    let think = |moves: &[Value]| {
        server.post("move", &json!({"rules": "two-tigers-fixed", "moves": moves})).1
    };
    let first = think(&[]);
    let line = &first["line"].as_array().unwrap()[..2];
    let second = think(line);
    let visits = second["candidates"]
        .as_array()
        .unwrap()
        .iter()
        .map(|each| each["visits"].as_u64().unwrap());
    assert!(visits.sum::<u64>() > 200, "{second}");
    assert_eq!([think(line), think(&[])], [second, first]);
}

#[test]
fn hints_are_held_to_the_tables_and_perfect_plays_from_them() {
    let (desk, rules) = (Desk::new(), "two-tigers,children=5,resign_below=4");
    desk.ok(&format!("solve --rules {rules} --out tables --distances"));
    desk.ok("puzzles --tables tables --count 8 --out puzzles.jsonl");
    let puzzles = desk.text("puzzles.jsonl");
    let server = Server::start_at(desk, "--tables tables");
    for line in puzzles.lines() {
        let puzzle: Value = serde_json::from_str(line).unwrap();
        for (route, player) in [("hint", "trained:sims=4"), ("move", "perfect")] {
            let query = json!({"rules": rules, "position": puzzle["position"], "moves": [], "player": player});
            assert_eq!(server.post(route, &query).1["move"], puzzle["solution"]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_review_stops_when_its_client_has_gone() {
    let server = Server::start();
    server.desk.ok("eval trained:level=3 --against trained:level=3 --games 1 --save g");
    let mut moves = server.desk.json("replay g --game 1")["moves"].take();
    moves.as_array_mut().unwrap().truncate(100);
    let body =
        json!({"rules": "two-tigers", "moves": moves, "player": "rollouts:sims=10000"}).to_string();
    let head = format!(
        "POST /api/review HTTP/1.1\r\nHost: {}\r\nContent-Type: application/json",
        server.address
    );
    let mut stream = TcpStream::connect(&server.address).unwrap();
    write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    drop(stream);

    // The whole review takes many seconds of the processor, and a stopped one a fraction of one.
    let ticks = || {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", server.child.id())).unwrap();
        status.split(' ').nth(13).unwrap().parse::<u32>().unwrap()
    };
    let mut spent = u32::MAX;
    while std::mem::replace(&mut spent, ticks()) != spent {
        std::thread::sleep(std::time::Duration::from_millis(700));
    }
    assert!(spent < 200, "{spent} hundredths of a second");
}
