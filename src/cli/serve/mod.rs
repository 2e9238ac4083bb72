//! The game in a browser. The page only draws: the rules and the search stay here.

mod api;
mod http;

use std::net::{IpAddr, TcpListener, TcpStream};
use std::thread;

use api::Api;
use http::{Refusal, Request, Response};
use serde_json::json;

use super::{Globals, output};
use crate::player::ModelSource;
use crate::{Error, Result, Stop};

/// Each takes one connection at a time, which also bounds the searches that run at once.
const WORKERS: usize = 16;
const FILES: [(&str, &str, &str); 5] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/app.js", "text/javascript", include_str!("page/app.js")),
    ("/board.js", "text/javascript", include_str!("page/board.js")),
    ("/words.js", "text/javascript", include_str!("page/words.js")),
];

/// Play in a browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu serve --port 8080")]
pub struct Args {
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// The port; 0 takes any free one
    #[arg(long, default_value = "8080")]
    port: u16,
    /// A model file or a run's folder, to play in place of the shipped models
    #[arg(long, default_value = "trained")]
    model: String,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { "127.0.0.1" } else { text }.parse()
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, model) = globals.model(&self.model)?;
        let is_users = ModelSource::new(&self.model) != ModelSource::Trained;
        let api = Api::new(rules, is_users.then_some(model));
        let listen = || {
            TcpListener::bind((self.host, self.port))
                .and_then(|listener| Ok((listener.local_addr()?, listener)))
        };
        let (address, listener) = listen().map_err(|cause| {
            Error::Failure(format!(
                "cannot listen on {}:{}: {cause}; choose another --port",
                self.host, self.port
            ))
        })?;
        output::result(
            globals,
            &json!({"url": format!("http://{address}/")}),
            format_args!("Play at http://{address}/ (Ctrl-C ends it)"),
        )?;
        thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| {
                    listener.incoming().flatten().for_each(|stream| answer(stream, &api, stop))
                });
            }
        });
        Ok(())
    }
}

fn answer(mut stream: TcpStream, api: &Api, stop: &Stop) {
    let response = Request::read(&mut stream).and_then(|request| route(&request, api, stop));
    response.unwrap_or_else(Response::from).send(stream);
}

fn route(request: &Request, api: &Api, stop: &Stop) -> Result<Response, Refusal> {
    require_own_page(request)?;
    let file = FILES.iter().find(|(path, ..)| *path == request.path);
    match (request.method.as_str(), request.path.as_str(), file) {
        ("GET", _, Some((_, kind, text))) => Ok(Response::new(200, kind, (*text).to_owned())),
        ("GET", "/api/setup", _) => Ok(Response::json(&api.setup())),
        ("POST", "/api/game", _) => api::game(&request.json()?).map(|state| Response::json(&state)),
        ("POST", "/api/move", _) => {
            api.think(&request.json()?, stop).map(|choice| Response::json(&choice))
        }
        _ => Err(Refusal::new(404, "there is nothing here")),
    }
}

/// Another site can reach this server by a name of its own that resolves here, or by a request
/// from its pages. The first shows in `Host`, and the second in `Origin` or `Sec-Fetch-Site`.
fn require_own_page(request: &Request) -> Result<(), Refusal> {
    let host = request.header("host").unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |(name, _)| name);
    let is_our_name =
        name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let is_our_origin =
        request.header("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
    // A link to a game may be followed from anywhere.
    let is_ours = request.path == "/"
        || request
            .header("sec-fetch-site")
            .is_none_or(|site| ["same-origin", "none"].contains(&site));
    if is_our_name && is_our_origin && is_ours {
        Ok(())
    } else {
        Err(Refusal::new(403, "only this server's own page may ask, by localhost or an IP address"))
    }
}
